"""The group's table, folded from finished games: `results` sums one up, and `table` rates the players."""
