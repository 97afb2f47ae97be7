"""The group's table: `results` sums up one game, `table` folds the results, and `cached` keeps both.

`rating` is how one game moves the ratings. `places` is the finishing order, which the result card shares.
"""
