"""What forms ask besides the map and the game's own options: who plays a seat."""

from warlog.client.presentation.core.front_end import Choice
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


def level_field(label: str, *, or_person: bool = False) -> OneOf:
    person = {None: "You play this seat, or a friend does."} if or_person else {}
    names = {level: f"{level} bot" if level else "a person" for level in (None, *BotLevel)}
    return OneOf(label, "", dict([*person.items(), *_LEVELS.items()]), names)
