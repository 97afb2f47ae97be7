"""What every presenter and front end shares: actions, the view of a game, and the front end protocol."""
