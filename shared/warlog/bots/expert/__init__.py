"""The `expert` bot: `hard`'s planner, with an evaluator that has learned from games."""
