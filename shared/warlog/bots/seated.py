"""One move of a server's bot. Any worker process may make it, so the bot travels with each move."""

import pickle
from random import Random

from attrs import frozen

from warlog.bots.api import View
from warlog.bots.roster import builtin
from warlog.rules.board import Board
from warlog.rules.check import check_move
from warlog.rules.commands import Move
from warlog.rules.redact import view
from warlog.rules.settings import BotLevel
from warlog.rules.state import State
from warlog.rules.update import updated
from warlog.workers.pickled import PickledOnce


@frozen
class Chosen:
    move: Move
    memory: bytes  # the bot with its plan, and its generator. Pickled, so that the server loads no bot's code


def choose(
    state: State, board: PickledOnce[Board], level: BotLevel, seed: bytes, memory: bytes | None
) -> Chosen | str:
    """A failure gives only the kind of error, whose text might mention the bot's cards."""
    state, seat = updated(state, board=board.value), state.position.turn
    try:
        bot, rng = pickle.loads(memory) if memory else (builtin(level), Random(seed))
        move = bot.choose(View(view(state, seat), seat, rng))
        check_move(state, seat, move)
    except Exception as error:
        return type(error).__name__
    return Chosen(move, pickle.dumps((bot, rng)))


def load(level: BotLevel) -> None:
    """Imports the bot's code ahead of its first move."""
    builtin(level)
