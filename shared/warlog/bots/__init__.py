"""Write a bot: subclass `Bot`, read the `View`, return a move. docs/bots.md has a complete one."""

from warlog.bots.api import Bot, View
from warlog.rules.commands import (
    Attack,
    Blitz,
    ChooseCapital,
    Claim,
    EndAttacks,
    EndTurn,
    Fortify,
    Move,
    MoveIn,
    Place,
    Trade,
    Undo,
)
from warlog.rules.state import Phase

__all__ = [
    "Attack",
    "Blitz",
    "Bot",
    "ChooseCapital",
    "Claim",
    "EndAttacks",
    "EndTurn",
    "Fortify",
    "Move",
    "MoveIn",
    "Phase",
    "Place",
    "Trade",
    "Undo",
    "View",
]
