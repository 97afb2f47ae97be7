"""The bundled maps, and readers of map files."""

from warlog.maps.build import LoadedMap
from warlog.maps.loading import bundled_names, classic, load_map

__all__ = ["LoadedMap", "bundled_names", "classic", "load_map"]
