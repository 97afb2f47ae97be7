"""The land of a board that carries shapes, made ready to draw. These modules load Shapely."""
