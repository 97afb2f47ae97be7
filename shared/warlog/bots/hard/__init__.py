"""The `hard` bot: `routes` finds ways to take land, `evaluator` values the result, and `planner` picks."""
