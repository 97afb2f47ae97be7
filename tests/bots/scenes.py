"""Asking bots about the positions that the rule tests set up."""

from itertools import islice
from random import Random

from tests.rules.scenes import ANN, AT
from warlog.bots import View
from warlog.bots.roster import builtin
from warlog.rules.decide import decide
from warlog.rules.dice import CommittedDice
from warlog.rules.fold import apply
from warlog.rules.settings import BotLevel


def land(seat, **armies):
    """`land(ANN, North_Africa=3)`"""
    return {AT[name.replace("_", " ")]: (seat, number) for name, number in armies.items()}


def at_least(count, results):
    """It stops once that many are true, since further games could not change the answer."""
    return len(list(islice(filter(None, results), count))) == count


def view_of(scene):
    return View(scene.state, ANN, Random(0))


def move_of(level, scene):
    return builtin(BotLevel(level)).choose(view_of(scene))


def turn_of(level, scene):
    """The moves of Ann's whole turn, with fixed dice, and the state after it."""
    bot, state, moves = builtin(BotLevel(level)), scene.state, []
    while state.to_move() == ANN:
        moves.append(bot.choose(View(state, ANN, Random(0))))
        state = apply(state, decide(state, ANN, moves[-1], CommittedDice(b"fixed", ())))
    return moves, state
