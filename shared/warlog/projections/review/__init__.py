"""Where a game was won and lost. `forecast` has the win chances, and `luck` and `error` assess a turn."""
