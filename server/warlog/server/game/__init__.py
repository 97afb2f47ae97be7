"""Live games: the command path, and all that a table does by itself."""
