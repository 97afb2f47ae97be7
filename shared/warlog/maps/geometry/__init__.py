"""Shapes as Shapely and Pillow see them. Both are slow to load, so import these modules only where needed."""
