"""How long a map with shapes takes to load, and how many bytes its shapes add to the board.

The ratio is to the bare minimum: decoding the JSON and building its polygons, or decoding the picture.
Run from the checkout: python -m tests.benchmarks.maps
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from PIL import Image, ImageDraw
from shapely.geometry import shape

from tests.maps.towns import save_geojson, winding_town
from warlog.client.drawing.outlines import outline
from warlog.maps import load_map


def save_conquest(folder, columns, rows, side):
    """A picture of the same winding districts, each `side` pixels across."""
    picture = Image.new("P", ((columns + 1) * side, (rows + 1) * side), "blue")
    lines = ["[Map]", "image=town.bmp", "[Continents]", "Town=1", "[Territories]"]
    for index, district in enumerate(winding_town(columns, rows, side // 2)):
        [[ring]] = district["geometry"]["coordinates"]
        points = [(((x - 2.2) * 70 + 0.5) * side, ((y - 48.8) * 100 + 0.5) * side) for x, y in ring]
        ImageDraw.Draw(picture).polygon(points, fill="white", outline="black")
        y, x = divmod(index, columns)
        beside = [(x + dx, y + dy) for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))]
        names = ",".join(f"T{a}-{b}" for a, b in beside if 0 <= a < columns and 0 <= b < rows)
        lines.append(f"T{x}-{y},{(x + 1) * side},{(y + 1) * side},Town,{names}")
    picture.save(folder / "town.bmp")
    (folder / "town.map").write_text("\n".join(lines))
    return str(folder / "town.map")


def timed(work, *arguments):
    start = perf_counter()
    result = work(*arguments)
    return perf_counter() - start, result


def bare_geojson(path):
    return [shape(feature["geometry"]) for feature in json.loads(path.read_bytes())["features"]]


def report(title, path, source, bare):
    check = [sys.executable, "-m", "warlog.cli", "map", "check", path]
    command, _ = timed(subprocess.check_output, check)
    seconds, loaded = timed(load_map, path)
    ratio = seconds / timed(bare, source)[0]
    drawing, _ = timed(outline, loaded.board)
    print(
        f"{title}, {loaded.shape_count} shapes from {source.stat().st_size / 1e6:.1f} MB: "
        f"`map check` {command:.1f} s, loading {seconds:.2f} s ({ratio:.0f} times bare), "
        f"outline {drawing:.2f} s, shapes {len(loaded.board.shapes) / 1e3:.0f} kB"
    )


def main():
    with TemporaryDirectory() as name:
        folder = Path(name)
        outline(load_map(save_geojson(folder, winding_town(3, 3, 4))).board)  # for the imports
        for title, size in (("usual", (10, 6, 100)), ("ten times", (30, 20, 100)), ("limit", (40, 25, 470))):
            path = save_geojson(folder, winding_town(*size))
            report(f"GeoJSON, {title}", path, Path(path), bare_geojson)
        for title, size in (("usual", (10, 6, 75)), ("ten times", (30, 20, 80)), ("limit", (40, 25, 153))):
            path = save_conquest(folder, *size)
            report(f"Picture, {title}", path, folder / "town.bmp", lambda bmp: Image.open(bmp).convert("RGB"))


if __name__ == "__main__":
    main()
