"""The bundled maps, and readers of map files."""

import tomllib
from functools import cache
from pathlib import Path

from attrs import frozen

from warlog.rules.board import Board, Card, Continent, Mission, Symbol, Territory
from warlog.rules.errors import InputError

_BUNDLED = Path(__file__).with_name("bundled")


@frozen
class LoadedMap:
    board: Board
    warnings: tuple[str, ...] = ()


def bundled_names() -> list[str]:
    return sorted(path.stem for path in _BUNDLED.glob("*.toml"))


@cache
def classic() -> Board:
    return load_map("classic").board


def load_map(name_or_path: str) -> LoadedMap:
    if name_or_path not in bundled_names():
        raise InputError(f"There is no map called {name_or_path}. See `warlog map list`.")
    document = tomllib.loads((_BUNDLED / f"{name_or_path}.toml").read_text(encoding="utf-8"))
    continents, names = list(document["continents"]), list(document["territories"])
    territories = tuple(
        Territory(
            name,
            entry["code"],
            continents.index(entry["continent"]),
            tuple(sorted(map(names.index, entry["borders"]))),
            tuple(entry["at"]),
        )
        for name, entry in document["territories"].items()
    )
    missions = tuple(
        Mission(
            tuple(map(continents.index, entry.get("continents", ()))),
            entry.get("continent_count", 0),
            entry.get("territories", 0),
            entry.get("armies", 1),
            entry["eliminate"] - 1 if "eliminate" in entry else None,
        )
        for entry in document["missions"]
    )
    cards = (*(Card(list(Symbol)[t % 3], t) for t in range(len(names))), Card(Symbol.WILD), Card(Symbol.WILD))
    bonuses = tuple(Continent(*entry) for entry in document["continents"].items())
    return LoadedMap(Board(document["name"], bonuses, territories, cards, missions, document["drawing"]))
