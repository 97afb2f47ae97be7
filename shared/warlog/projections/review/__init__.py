"""Where a game was won and lost. `forecast` has the chances; `luck` and `error` judge a turn."""
