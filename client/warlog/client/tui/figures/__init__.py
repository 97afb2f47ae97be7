"""Odds, reports, reviews and standings drawn with Rich, for the command line and the screen alike."""
