"""The bots at one table: what they play, and when."""

import asyncio
from collections.abc import Callable
from functools import partial

import structlog
from attrs import evolve as replace, frozen

from warlog.bots.seated import Chosen, choose
from warlog.rules.board import Board
from warlog.rules.choices import Choices
from warlog.rules.commands import Move
from warlog.rules.dice import mac
from warlog.rules.settings import BotLevel
from warlog.rules.state import Phase, Stage, State
from warlog.rules.update import updated
from warlog.server.game.runtime import Runtime
from warlog.workers.pickled import PickledOnce
from warlog.workers.pool import LARGE_MAP, Lane

logger = structlog.get_logger()

# Moving in and setting up are dull to watch, so they take part of the delay only.
_QUICK_PHASES = (Phase.CLAIM, Phase.DEPLOY, Phase.CAPITAL, Phase.MOVE_IN, Phase.FORTIFY)
_QUICK_SHARE = 0.5
_NO_BOARD = Board("", (), (), (), ())


@frozen
class _Thought:
    moved_at: int  # the position that it is about
    level: BotLevel
    began: float
    chosen: asyncio.Future[Chosen | str]


class BotSeats:
    def __init__(self, runtime: Runtime, secret: bytes, is_watched: Callable[[], bool]) -> None:
        self._runtime, self._secret, self._is_watched = runtime, secret, is_watched
        # The pace changes no outcome, so a change of it is no part of the log.
        self.delay_ms: int | None = None  # in place of the setting
        self.hurried = False  # until it is a person's turn
        self._thought: _Thought | None = None
        self._memories: dict[tuple[int, BotLevel], bytes] = {}
        self._board: PickledOnce[Board] | None = None

    def due_move(self, state: State, ask_again: Callable[[], None]) -> Move | None:
        """The move of the bot whose turn it is, once it has thought and paused. Asking makes it think."""
        level = state.seats[state.position.turn].bot if state.stage is Stage.PLAYING else None
        if self._thought and (self._thought.moved_at, self._thought.level) != (state.moved_at, level):
            self._thought.chosen.cancel()
            self._thought = None
        if level is None or state.paused:
            self.hurried = False
        elif self._thought is None:
            self._thought = _Thought(state.moved_at, level, self._runtime.now(), self._think(state, level))
            self._thought.chosen.add_done_callback(lambda _: ask_again())
        elif self._thought.chosen.done() and self._runtime.now() >= self._thought.began + self._pause(state):
            return self._play(state, self._thought)
        return None

    def _pause(self, state: State) -> float:
        delay_ms = state.settings.bot_delay_ms if self.delay_ms is None else self.delay_ms
        share = 0 if self.hurried else _QUICK_SHARE if state.position.phase in _QUICK_PHASES else 1
        return delay_ms / 1000 * share

    def _think(self, state: State, level: BotLevel) -> asyncio.Future[Chosen | str]:
        seat = state.position.turn
        self._board = self._board or PickledOnce(replace(state.board, shapes=b""))  # it goes with every move
        slim = updated(state, board=_NO_BOARD, undo_points=state.undo_points[-1:], turn_start=None)
        seed = mac(self._secret, b"bot\0" + bytes([seat]))
        return self._runtime.workers.submit(
            partial(choose, slim, self._board, level, seed, self._memories.get((seat, level))),
            Lane.LARGE_MOVE if len(state.board.territories) > LARGE_MAP else Lane.MOVE,
            state.game,
            is_awaited=self._is_watched,
        )

    def _play(self, state: State, thought: _Thought) -> Move:
        """Only a move that is played changes its bot. A faulty bot must not stop the game."""
        seat, fault = state.position.turn, thought.chosen.exception()
        chosen = type(fault).__name__ if fault else thought.chosen.result()
        if isinstance(chosen, str):
            logger.error("bot failed", game=state.game, level=thought.level.value, error=chosen)
            return Choices(state, seat).passive()
        self._memories[seat, thought.level] = chosen.memory
        return chosen.move
