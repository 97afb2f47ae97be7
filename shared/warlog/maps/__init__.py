"""The bundled maps, and readers of map files. Start reading at `loading.py`."""

from warlog.maps.loading import bundled_names as bundled_names, classic as classic, load_map as load_map
