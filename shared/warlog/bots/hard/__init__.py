"""The strongest bot: `routes` finds ways to take land, `judge` values the result, `planner` picks."""
