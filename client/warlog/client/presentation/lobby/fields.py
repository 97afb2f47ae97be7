"""What forms ask besides the game's own options: the map, and who plays a seat."""

from functools import cache

from warlog.client.presentation.core.front_end import Choice
from warlog.maps import bundled_names, load_map
from warlog.rules.board import Board
from warlog.rules.options import OneOf
from warlog.rules.settings import BotLevel

_LEVELS = {
    BotLevel.EASY: "Attacks whenever it is the bigger.",
    BotLevel.NORMAL: "A decent club player.",
    BotLevel.HARD: "Plans whole turns by the exact odds.",
    BotLevel.EXPERT: "Has learned from thousands of games.",
}
BOT_CHOICES = [
    Choice(level, f"{level:<7} {_LEVELS[level]}", "x" if level is BotLevel.EXPERT else level[0])
    for level in sorted(_LEVELS, key=lambda level: level is not BotLevel.NORMAL)
]


@cache
def bundled_boards() -> dict[str, Board]:
    """By title, since a game's log records only that."""
    return {board.name: board for board in (load_map(name).board for name in bundled_names())}


def map_field(hint: str = "") -> OneOf:
    sizes = {title: len(board.territories) for title, board in bundled_boards().items()}
    return OneOf("Map", "", {title: f"{size} territories. {hint}".strip() for title, size in sizes.items()})


def level_field(label: str, *, or_person: bool = False) -> OneOf:
    person = {None: "You play this seat, or a friend does."} if or_person else {}
    names = {level: f"{level} bot" if level else "a person" for level in (None, *BotLevel)}
    return OneOf(label, "", dict([*person.items(), *_LEVELS.items()]), names)
