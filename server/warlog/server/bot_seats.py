"""The bots at one table."""

import hmac
from random import Random

import structlog

from warlog.bots import Bot, View
from warlog.bots.roster import builtin
from warlog.rules.check import check_move
from warlog.rules.choices import Choices
from warlog.rules.commands import Move
from warlog.rules.redact import view
from warlog.rules.settings import BotLevel
from warlog.rules.state import Phase, State

logger = structlog.get_logger()

# Moving in and setting up are dull to watch, so they take part of the delay only.
_BRISK_PHASES = (Phase.CLAIM, Phase.DEPLOY, Phase.CAPITAL, Phase.MOVE_IN, Phase.FORTIFY)
_BRISK_SHARE = 0.5


def pause_before_move(state: State) -> float:
    return state.settings.bot_delay_ms / 1000 * (_BRISK_SHARE if state.position.phase in _BRISK_PHASES else 1)


class BotSeats:
    def __init__(self, secret: bytes) -> None:
        self._secret = secret
        self._seated: dict[tuple[int, BotLevel], tuple[Bot, Random]] = {}

    def choose(self, state: State, level: BotLevel) -> Move:
        """The move of the seat whose turn it is. A faulty bot must not stop the game."""
        seat = state.position.turn
        try:
            if (seat, level) not in self._seated:
                rng = Random(hmac.digest(self._secret, b"bot\0" + bytes([seat]), "sha256"))
                self._seated[seat, level] = builtin(level), rng
            bot, rng = self._seated[seat, level]
            move = bot.choose(View(view(state, seat), seat, rng))
            check_move(state, seat, move)
        except Exception as error:
            # Only the kind of error is logged: its text might mention the bot's cards.
            logger.error("bot failed", game=state.game, level=level.value, error=type(error).__name__)
            return Choices(state, seat).passive()
        return move
