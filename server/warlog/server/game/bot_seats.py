"""The bots at one table: what they play, and when."""

import asyncio
from collections.abc import Callable
from functools import partial
from random import Random

import structlog
from attrs import frozen

from warlog.bots import Bot, View
from warlog.bots.roster import builtin
from warlog.rules.check import check_move
from warlog.rules.choices import Choices
from warlog.rules.commands import Move
from warlog.rules.dice import mac
from warlog.rules.redact import view
from warlog.rules.settings import BotLevel
from warlog.rules.state import Phase, State
from warlog.server.game.runtime import Runtime

logger = structlog.get_logger()

# Moving in and setting up are dull to watch, so they take part of the delay only.
_QUICK_PHASES = (Phase.CLAIM, Phase.DEPLOY, Phase.CAPITAL, Phase.MOVE_IN, Phase.FORTIFY)
_QUICK_SHARE = 0.5


@frozen
class _Thought:
    moved_at: int  # the position that it is about
    began: float
    move: asyncio.Future[Move]


class BotSeats:
    def __init__(self, runtime: Runtime, secret: bytes) -> None:
        self._runtime, self._secret = runtime, secret
        # The pace changes no outcome, so a change of it is no part of the log.
        self.delay_ms: int | None = None  # in place of the setting
        self.hurried = False  # until it is a person's turn
        self._thought: _Thought | None = None
        self._seated: dict[tuple[int, BotLevel], tuple[Bot, Random]] = {}

    def due_move(self, state: State, ask_again: Callable[[], None]) -> Move | None:
        """The move of the bot whose turn it is, once it has thought and paused. Asking makes it think."""
        seat = state.to_move()
        if seat is None or (level := state.seats[seat].bot) is None:
            self.hurried = False
            return None
        thought, now = self._thought, self._runtime.now()
        if thought and not thought.move.done():
            return None
        if thought and thought.moved_at == state.moved_at:
            return thought.move.result() if now >= thought.began + self._pause(state) else None
        self._thought = _Thought(state.moved_at, now, self._runtime.think(partial(self.choose, state, level)))
        self._thought.move.add_done_callback(lambda _: ask_again())
        return None

    def _pause(self, state: State) -> float:
        delay_ms = state.settings.bot_delay_ms if self.delay_ms is None else self.delay_ms
        share = 0 if self.hurried else _QUICK_SHARE if state.position.phase in _QUICK_PHASES else 1
        return delay_ms / 1000 * share

    def choose(self, state: State, level: BotLevel) -> Move:
        """The move of the seat whose turn it is. A faulty bot must not stop the game."""
        seat = state.position.turn
        try:
            if (seat, level) not in self._seated:
                rng = Random(mac(self._secret, b"bot\0" + bytes([seat])))
                self._seated[seat, level] = builtin(level), rng
            bot, rng = self._seated[seat, level]
            move = bot.choose(View(view(state, seat), seat, rng))
            check_move(state, seat, move)
        except Exception as error:
            # Only the kind of error is logged: its text might mention the bot's cards.
            logger.error("bot failed", game=state.game, level=level.value, error=type(error).__name__)
            return Choices(state, seat).passive()
        return move
