"""The bots at one table: what they play, and when."""

from collections.abc import Callable
from functools import partial
from random import Random

import structlog

from warlog.bots import Bot, View
from warlog.bots.roster import builtin
from warlog.rules.check import check_move
from warlog.rules.choices import Choices
from warlog.rules.commands import Move
from warlog.rules.dice import mac
from warlog.rules.redact import view
from warlog.rules.settings import BotLevel
from warlog.rules.state import Phase, State
from warlog.server.world import World

logger = structlog.get_logger()

# Moving in and setting up are dull to watch, so they take part of the delay only.
_BRISK_PHASES = (Phase.CLAIM, Phase.DEPLOY, Phase.CAPITAL, Phase.MOVE_IN, Phase.FORTIFY)
_BRISK_SHARE = 0.5


class BotSeats:
    def __init__(self, world: World, secret: bytes) -> None:
        self._world, self._secret = world, secret
        # The pace changes no outcome, so a change of it is no part of the log.
        self.delay_ms: int | None = None  # in place of the setting
        self.hurried = False  # until it is a person's turn
        self._thinking = False
        self._chosen: tuple[int, float, Move] | None = None  # for which position, and since when
        self._seated: dict[tuple[int, BotLevel], tuple[Bot, Random]] = {}

    def due_move(self, state: State, ask_again: Callable[[], None]) -> Move | None:
        """The move of the bot whose turn it is, once it has thought and paused. Asking sets it thinking."""
        seat = state.to_move()
        if seat is None or (level := state.seats[seat].bot) is None:
            self.hurried = False
            return None
        if self._thinking:
            return None
        if self._chosen and self._chosen[0] == state.moved_at:
            return self._chosen[2] if self._world.now() >= self._chosen[1] + self._pause(state) else None
        since = self._world.now()

        def chosen(move: Move) -> None:
            self._thinking, self._chosen = False, (state.moved_at, since, move)
            ask_again()

        self._thinking = True
        self._world.think(partial(self.choose, state, level), chosen)
        return None

    def _pause(self, state: State) -> float:
        delay_ms = state.settings.bot_delay_ms if self.delay_ms is None else self.delay_ms
        share = 0 if self.hurried else _BRISK_SHARE if state.position.phase in _BRISK_PHASES else 1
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
