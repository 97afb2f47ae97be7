"""Writes a board in warlog's own format, laid out for people to edit."""

import json
import re
from collections.abc import Iterable, Iterator

from warlog.maps.deck import make_deck
from warlog.maps.missions import make_missions
from warlog.maps.shapes import Shape, shapes_of
from warlog.rules.board import Board, Mission, Symbol

_WIDTH = 100


def to_toml(board: Board, description: str = "") -> str:
    """Text that reads back as the same board. A deck or missions that were made from the map are left out."""
    settings = {"name": board.name, "description": description, "drawing": board.drawing}
    blocks: list[Iterable[str]] = [
        [f"{key} = {_text(value)}" for key, value in settings.items() if value],
        ["[continents]", *(f"{_key(c.name)} = {c.bonus}" for c in board.continents)],
        *(_territory(board, index, shape) for index, shape in enumerate(shapes_of(board))),
    ]
    if board.cards != make_deck(len(board.territories)):
        blocks.append(_cards(board))
    if board.missions != make_missions(board):
        blocks += (_mission(board, mission) for mission in board.missions)
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def _text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # every JSON string without control codes is TOML too


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _text(name)


def _names(key: str, names: list[str]) -> Iterator[str]:
    line = f"{key} = [{', '.join(map(_text, names))}]"
    if len(line) > _WIDTH:
        yield from (f"{key} = [", *(f"    {_text(name)}," for name in names), "]")
    elif names:
        yield line


def _territory(board: Board, index: int, shape: Shape) -> Iterator[str]:
    territory = board.territories[index]
    yield f"[territories.{_key(territory.name)}]"
    yield f"code = {_text(territory.code)}"
    yield f"continent = {_text(board.continents[territory.continent].name)}"
    if territory.position:
        yield f"at = {list(territory.position)}"
    for key, mutual in (("borders", True), ("one_way", False)):
        chosen = (n for n in territory.neighbours if (index in board.neighbours[n]) == mutual)
        yield from _names(key, [board.territories[n].name for n in chosen])
    if shape:
        # Single quotes, which tomllib reads many times faster.
        rings = (" ".join(f"{x},{y}" for x, y in ring) for ring in shape)
        yield from ("shape = [", *(f"    '{ring}'," for ring in rings), "]")


def _cards(board: Board) -> Iterator[str]:
    yield "[cards]"
    for symbol in Symbol:
        shown = (card.territory for card in board.cards if card.symbol is symbol)
        yield from _names(symbol, [board.territories[t].name for t in shown if t is not None])
    yield f"wild = {sum(card.symbol is Symbol.WILD for card in board.cards)}"


def _mission(board: Board, mission: Mission) -> Iterator[str]:
    yield "[[missions]]"
    if mission.target is not None:
        yield f"eliminate = {mission.target + 1}"
    yield from _names("continents", [board.continents[index].name for index in mission.continents])
    if mission.continent_count:
        yield f"continent_count = {mission.continent_count}"
    if mission.territories:
        yield f"territories = {mission.territories}"
    if mission.armies > 1:
        yield f"armies = {mission.armies}"
