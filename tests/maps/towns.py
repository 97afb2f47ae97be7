"""Made-up GeoJSON, pictures for the sample maps, and maps to add to a data folder."""

import json
import math
from itertools import pairwise

from PIL import Image, ImageDraw

from tests.maps.samples import CONQUEST, DOMINATION, edit
from warlog.client.data.added_maps import add_map
from warlog.maps import load_map
from warlog.maps.draft import PropertyKeys

PICTURED_DOMINATION = edit(DOMINATION, "crd valleys.cards", "map valleys.gif")
PICTURED_CONQUEST = CONQUEST
# Left, top, right and bottom of the sample maps' territories, in their order.
BOXES = [(x, y, x + 39, y + 39) for x, y in ((2, 2), (42, 2), (82, 2), (82, 42), (42, 42), (2, 42))]


def square(x, y, size=1.0, inset=0.0):
    low, high = inset, size - inset
    return [[x + dx, y + dy] for dx, dy in ((low, low), (high, low), (high, high), (low, high), (low, low))]


def feature(name, *rings, **properties):
    """Each ring is a part of its own."""
    geometry = {"type": "MultiPolygon", "coordinates": [[ring] for ring in rings]}
    return {"type": "Feature", "properties": {"name": name, **properties}, "geometry": geometry}


def town(columns=3, rows=3, inset=0.0):
    """Squares named as on a chessboard, with A1 in the south-west."""
    return [
        feature(f"{chr(65 + x)}{y + 1}", square(x, y, inset=inset), side="Left" if x == 0 else "Right")
        for y in range(rows)
        for x in range(columns)
    ]


def winding_town(columns, rows, points):
    """Districts with so many `points` on each of their winding sides, in degrees near Paris."""

    def placed(x, y):
        ripples = [(0.11 / 2.1**n, 2.3**n) for n in range(7)]
        dx = sum(size * math.sin(pace * (2.1 * y + x) + pace) for size, pace in ripples) * 0.6
        dy = sum(size * math.sin(pace * (2.3 * x - y) - pace) for size, pace in ripples) * 0.6
        return [round(2.2 + (x + dx) / 70, 7), round(48.8 + (y + dy) / 100, 7)]

    def ring(x, y):
        corners = square(x, y)
        return [
            placed(a + (c - a) * step / points, b + (d - b) * step / points)
            for (a, b), (c, d) in pairwise(corners)
            for step in range(points)
        ]

    return [feature(f"District {x + 1}-{y + 1}", ring(x, y)) for y in range(rows) for x in range(columns)]


def collection(features):
    return json.dumps({"type": "FeatureCollection", "features": features})


def save_geojson(folder, features, name="town.geojson"):
    (folder / name).write_text(collection(features), "utf-8")
    return str(folder / name)


def load_geojson(folder, features, **keys):
    return load_map(save_geojson(folder, features), PropertyKeys(**keys))


def borders(board):
    names = [territory.name for territory in board.territories]
    return {"-".join(sorted((names[a], names[b]))) for a, own in enumerate(board.neighbours) for b in own}


def domination_picture(boxes=BOXES):
    """Its palette is in another order than the ids, as in some real maps."""
    picture = Image.new("P", (124, 84), 0)
    picture.putpalette([255] * 3 + [value for number in range(9, 0, -1) for value in (200, 0, number)])
    for number, box in enumerate(boxes, 1):
        ImageDraw.Draw(picture).rectangle(box, fill=10 - number)
    return picture


def conquest_picture(boxes=BOXES):
    picture = Image.new("RGB", (124, 84), "blue")
    for box in boxes:
        ImageDraw.Draw(picture).rectangle(box, fill="white", outline="black", width=2)
    return picture


def town_geojson(columns=4):
    """Three rows of square wards, with two properties to choose from."""
    wards = [
        feature(f"Ward {x}{y}", square(x, y), saint=f"Saint {x}{y}", bank="Left" if x < 2 else "Right")
        for x in range(columns)
        for y in range(3)
    ]
    return collection(wards)


def _added(folder, path, text):
    path.write_text(text, encoding="utf-8")
    return add_map(folder, path.stem, load_map(str(path))).board


def add_town(folder, tmp_path):
    """Its title is "Oakham"."""
    return _added(folder, tmp_path / "Oakham.geojson", town_geojson())


def add_valleys(folder, tmp_path):
    """A map without shapes, whose title looks like markup."""
    return _added(folder, tmp_path / "[b]Vale&amp;.map", CONQUEST)
