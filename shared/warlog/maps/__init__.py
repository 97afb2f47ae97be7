"""The bundled maps, and readers of map files. `loading.py` is the way in."""

from warlog.maps.loading import bundled_names as bundled_names
from warlog.maps.loading import classic as classic
from warlog.maps.loading import load_map as load_map
