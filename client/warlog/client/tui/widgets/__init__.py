"""The widgets that screens are made of, besides the board."""
