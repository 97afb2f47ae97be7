"""The bundled maps, and readers of map files. `loading.py` is the way in."""

from warlog.maps.loading import bundled_names as bundled_names, classic as classic, load_map as load_map
