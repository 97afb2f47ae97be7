"""Input is meant for the situation in which it was given, and must not act in a later one."""

import time

from warlog.client.presentation.core.actions import Action, Arrow, Do, Scout
from warlog.client.presentation.text import typed
from warlog.client.presentation.text.setup import is_setting_up
from warlog.client.presentation.turn.local_seats import LocalSeats
from warlog.log.timeline import Entry
from warlog.rules import events as e
from warlog.rules.errors import WarlogError

_NEVER_STALE = (Do.LEAVE, Do.MENU, Do.RECAP, Do.RERUN)


class StaleInputGuard:
    """Notes when the game last did something that a player who types ahead could not count on."""

    def __init__(self, seats: LocalSeats) -> None:
        self._seats = seats
        self.changed_at = self._turn_ended_at = self._confirmed_at = float("-inf")
        self._seen: object = None
        self._own_turn: int | None = None

    def update(self) -> None:
        state = self._seats.pacer.state
        seen = state.turns, state.stage, state.paused, state.rewind_votes
        if self._seen is not None and seen != self._seen:
            self.changed_at = time.perf_counter()
        if self._own_turn not in (None, state.turns):
            self._turn_ended_at = self.changed_at
        self._seen = seen
        self._own_turn = state.turns if state.position.turn in self._seats.numbers else None

    def note_attack(self, record: Entry, *, blitz: bool) -> None:
        """A player who blitzes expects to conquer, and one who rolls once expects to roll again."""
        if blitz != any(isinstance(event, e.Conquered) for event in record.events):
            self.note_surprise()

    def note_surprise(self) -> None:
        self.changed_at = time.perf_counter()

    def note_confirmed(self, at: float | None = None) -> None:
        """Enter has traded, or sent a line, and its double must not go on to place or attack."""
        self._confirmed_at = time.perf_counter() if at is None else at

    def check(self, wanted: Action | str, at: float) -> None:
        """Raises if the game has moved on since the action, or the typed line, was begun at `at`."""
        self.update()
        is_covered = self._seats.is_covered
        if isinstance(wanted, str):
            if typed.command_name(wanted) in ("yes", "no") and at < self.changed_at:
                raise WarlogError("That was begun before the question, so it is no answer.")
            if typed.is_personal(wanted) and (at < self._turn_ended_at or is_covered):
                raise WarlogError("That was typed for a turn that has ended, so it was not carried out.")
        elif self._could_move(wanted) and (at < self.changed_at or is_covered):
            raise WarlogError("The game moved on, so what was pressed ahead was dropped.")
        elif wanted is Do.CONFIRM and at <= self._confirmed_at:
            raise WarlogError("That was confirmed twice, and counted once.")

    def _could_move(self, action: Action) -> bool:
        state = self._seats.pacer.state
        if action in _NEVER_STALE or isinstance(action, Arrow | Scout) or self._seats.are_out:
            return False
        if action in (Do.AUTO, Do.BACK) and is_setting_up(state):
            return False
        return state.position.turn in self._seats.numbers or bool(state.rewind_votes or state.outcome)
