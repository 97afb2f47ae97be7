"""Where a game was won and lost. `game` is the way in, `chance` has the win chance, `judge` finds errors."""
