"""Before the game: seats, options and the invitation."""
