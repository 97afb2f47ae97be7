"""A made-up town as GeoJSON, and as an added map."""

import json

from tests.maps.samples import CONQUEST
from warlog.client.data.added_maps import add_map
from warlog.maps import load_map


def town_geojson(columns=4):
    """Three rows of square wards."""

    def ward(x, y):
        ring = [[(x + dx) / 100, (y + dy) / 100] for dx, dy in ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))]
        properties = {"name": f"Ward {x}{y}", "saint": f"Saint {x}{y}", "bank": "Left" if x < 2 else "Right"}
        geometry = {"type": "Polygon", "coordinates": [ring]}
        return {"type": "Feature", "properties": properties, "geometry": geometry}

    wards = [ward(x, y) for x in range(columns) for y in range(3)]
    return json.dumps({"type": "FeatureCollection", "features": wards})


def _added(folder, path, text):
    path.write_text(text, encoding="utf-8")
    return add_map(folder, path.stem, load_map(str(path))).board


def add_town(folder, tmp_path):
    """Its title is "Oakham"."""
    return _added(folder, tmp_path / "Oakham.geojson", town_geojson())


def add_valleys(folder, tmp_path):
    """A map without shapes, whose title looks like markup."""
    return _added(folder, tmp_path / "[b]Vale&amp;.map", CONQUEST)
