"""Makes a map of real places from GeoJSON. Start reading at `reader.py`."""
