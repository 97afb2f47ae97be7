"""The three fixed pictures of the classic board, read from classic.txt."""

from functools import cache, lru_cache
from importlib.resources import files

from warlog.client.drawing.picture import WATER, Caption, Cell, Inset, Label, Lane, Picture
from warlog.rules.board import Board

SIZES = ("large", "medium", "compact")


def is_classic(board: Board) -> bool:
    """False for a board that names the classic drawing but differs from it."""
    return board.drawing == "classic" and _facts_of(board) == _facts_drawn()


@lru_cache(maxsize=8)
def classic_pictures(board: Board) -> tuple[Picture, ...]:
    """Largest first. Empty for any other board."""
    return tuple(_picture(board, size) for size in SIZES) if is_classic(board) else ()


_TerritoryFacts = set[tuple[str, str, str, int, frozenset[str]]]


def _facts_of(board: Board) -> _TerritoryFacts:
    """All that the pictures state about each territory."""
    facts: _TerritoryFacts = set()
    for territory in board.territories:
        continent = board.continents[territory.continent]
        neighbours = frozenset(board.territories[other].code for other in territory.neighbours)
        facts.add((territory.code, territory.name, continent.name, continent.bonus, neighbours))
    return facts


def _facts_drawn() -> _TerritoryFacts:
    continents = {key: (name, int(bonus)) for key, bonus, name in _rows("continents", 3)}
    facts: _TerritoryFacts = set()
    for _, code, continent, rest in _rows("legend", 4):
        name, neighbours = rest.split(" | ")
        facts.add((code, name, *continents[continent], frozenset(neighbours.split())))
    return facts


def _picture(board: Board, size: str) -> Picture:
    index = {territory.code: number for number, territory in enumerate(board.territories)}
    legend = _rows("legend", 4)
    keys = {".": WATER} | {key: index[code] for key, code, _, _ in legend}
    continents = {continent: board.territories[index[code]].continent for _, code, continent, _ in legend}
    labels = {
        code: Label(*_cell(cell), int(width), text) for code, cell, width, text in _rows(f"{size}.labels", 4)
    }
    [(corner, columns, rows)] = _rows(f"{size}.inset", 3)
    return Picture(
        pixels=tuple(tuple(keys[key] for key in line) for line in _sections()[f"{size}.grid"]),
        labels=tuple(labels[territory.code] for territory in board.territories),
        lanes=tuple(
            Lane(index[start], index[end], tuple(map(_cell, path.split())))
            for start, end, path in _rows(f"{size}.lanes", 3)
        ),
        captions=tuple(
            Caption(continents[key], _cell(cell), text) for key, cell, text in _rows(f"{size}.captions", 3)
        ),
        inset=Inset(_cell(corner), int(columns), int(rows)),
    )


def _cell(text: str) -> Cell:
    column, row = text.split(",")
    return int(column), int(row)


def _rows(section: str, fields: int) -> list[list[str]]:
    return [line.split(maxsplit=fields - 1) for line in _sections()[section]]


@cache
def _sections() -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    for line in (
        files("warlog.client.drawing").joinpath("classic.txt").read_text(encoding="utf-8").splitlines()
    ):
        if line.startswith("["):
            lines = sections[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            lines.append(line)
    return sections
