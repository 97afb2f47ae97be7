"""One small map in each of the three formats, and the community maps where they are at hand."""

import csv
from pathlib import Path

from warlog.maps import load_map

COMMUNITY = Path(__file__).resolve().parents[3] / "shared" / "maps"

DOMINATION = """\
; six valleys
name Valleys

[files]
crd valleys.cards

[continents]
Upper_Land 2 red
Côte 3 #00ff00

[countries]
1 Alder 1 10 10
2 Birch_Wood 1 50 10
3 Cœur 1 90 10
4 Dale 2 90 60
5 Elm 2 50 60
6 Fen 2 10 60

[borders]
1 2 6
2 1 3 5
3 2 4
4 3 5
5 4 6
6 5 1
"""

CONQUEST = """\
[Map]
image=valleys.bmp

[Continents]
Upper Land=2
Côte=3

[Territories]
Alder,10,10,Upper Land,Birch Wood,Fen
Birch Wood,50,10,Upper Land,Alder,Cœur,Elm
Cœur,90,10,Upper Land,Birch Wood,Dale

Dale,90,60,Côte,Cœur,Elm
Elm,50,60,Côte,Dale,Fen
Fen,10,60,Côte,Elm,Alder
"""

TOML = """\
[continents]
"Upper Land" = 2
"Côte" = 3

[territories]
Alder = { continent = "Upper Land", at = [10, 10], borders = ["Birch Wood", "Fen"] }
"Birch Wood" = { continent = "Upper Land", at = [50, 10], borders = ["Cœur"], one_way = ["Elm"] }
"Cœur" = { continent = "Upper Land", at = [90, 10], borders = ["Dale"] }
Dale = { continent = "Côte", at = [90, 60], borders = ["Elm"] }
Elm = { continent = "Côte", at = [50, 60], borders = ["Fen"] }

[territories.Fen]
continent = "Côte"
at = [10, 60]
"""

CARDS = """\
[cards]
Infantry 1
Cavalry 2
Cannon 3
Cannon 3
wildcard

[missions]
0\t0 0\t2 * 0\tHold the coast and one more.
0\t4 2\t0 0 0\tHold four with two armies each.
2\t5 1\t0 0 0\tDestroy PLAYER2.
"""


def load(folder, content, name="Valleys.map"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_map(str(path))


def edit(text, old, new):
    assert old in text
    return text.replace(old, new)


def ring(size, name="T{}".format):
    """A Conquest map of one continent whose territories stand in a circle."""
    lines = (f"{name(n)},{n},{n % 7},Land,{name((n + 1) % size)},{name((n - 1) % size)}" for n in range(size))
    return "[Continents]\nLand=1\n[Territories]\n" + "\n".join(lines)


def community_rows():
    """Empty, which skips the tests that take them, where the maps are absent."""
    table = COMMUNITY / "expected.tsv"
    lines = table.read_text(encoding="utf-8").splitlines() if table.exists() else []
    return list(csv.DictReader(lines, delimiter="\t"))
