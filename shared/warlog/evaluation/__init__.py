"""What a position is worth: the win-chance model and the fast simulator."""
