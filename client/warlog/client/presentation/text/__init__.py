"""A game in words: sentences to show, and typed commands to read."""
