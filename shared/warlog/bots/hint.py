"""What the expert bot would do in a player's place, and why."""

from random import Random

from warlog.bots.api import View
from warlog.bots.expert.bot import ExpertBot
from warlog.bots.hard.bot import Hint
from warlog.rules.check import check_turn
from warlog.rules.state import State


def hint(state: State, seat: int) -> Hint:
    """It uses only what the seat may know. Out of turn it raises the `Refusal` that a move would get."""
    check_turn(state, seat)
    return ExpertBot().advise(View(state, seat, Random(0)))
