"""`hard`'s planner, with a judge that has learned from games and a look at what the rivals would answer."""
