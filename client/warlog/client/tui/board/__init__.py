"""Paints a picture of the board, and shows it in a widget."""
