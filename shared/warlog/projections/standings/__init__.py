"""The group's table: `results` sums up one game, `table` folds the results, and `cached` keeps both."""
