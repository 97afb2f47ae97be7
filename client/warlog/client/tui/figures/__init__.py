"""Odds and reports drawn with Rich, for the command line and the screen alike."""
