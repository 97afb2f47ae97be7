"""Moving along a game's timeline, and its review."""
