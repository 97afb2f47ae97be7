"""When a player is shown the recap, and the quick rerun of its moves. Neither ever holds the game up."""

import time
from bisect import bisect_right
from itertools import accumulate

from warlog.client.presentation.core.actions import Do, offer
from warlog.client.presentation.core.recap import Recap, recap_of
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.core.wording import Emphasis, Happened, Prompt, quiet
from warlog.client.presentation.turn.local_seats import LocalSeats
from warlog.log.timeline import History
from warlog.rules import events as e
from warlog.rules.errors import InputError

LONGEST_RERUN = 8.0  # seconds, like those below
OWN_LAND_HOLD, BATTLE_HOLD, OTHER_HOLD = 0.8, 0.3, 0.12
LATE_SKIP = 0.4  # a key or a click that comes this soon after the end was meant to skip


class Rerun:
    """Which record is on show at each moment."""

    def __init__(self, timeline: History, seat: int, recap: Recap) -> None:
        holds = [_hold(timeline.records[seq].events[0], seat) for seq in recap.moves]
        squeeze = min(1.0, LONGEST_RERUN / sum(holds))
        self._moves, self._began = recap.moves, time.perf_counter()
        self._ends = list(accumulate(hold * squeeze for hold in holds))
        self.at = recap.moves[0]

    def advance(self) -> bool:
        """Returns whether there is still something to show."""
        index = bisect_right(self._ends, time.perf_counter() - self._began)
        self.at = self._moves[min(index, len(self._moves) - 1)]
        return index < len(self._moves)


def _hold(event: e.Event, seat: int) -> float:
    if isinstance(event, e.Attacked):
        return OWN_LAND_HOLD if event.defender == seat else BATTLE_HOLD
    return OTHER_HOLD


class Recapping:
    def __init__(self, seats: LocalSeats) -> None:
        self._seats = seats
        self.rerun: Rerun | None = None
        self._ended_at = float("-inf")
        self._cached: tuple[object, Recap | None] = None, None
        self._was_offline = False
        self._come_back()  # opening a screen is coming back

    def _come_back(self) -> None:
        self._choice = self.occasion, not self._is_old

    def current(self) -> Recap | None:
        """At a shared keyboard, only for whoever has just been handed it."""
        return self._recap() if self._seats.is_private else None

    def _recap(self) -> Recap | None:
        pacer, seat = self._seats.pacer, self._seats.link.seat
        if seat is None:
            return None
        # Nothing more happens to someone who is out, but that their recap grows old.
        key = seat, pacer.at if pacer.state.is_active(seat) else (pacer.state.stage, pacer.state.turns)
        if self._cached[0] != key:
            self._cached = key, recap_of(pacer.feed.timeline, seat, pacer.at)
        return self._cached[1]

    @property
    def _is_own_turn(self) -> bool:
        return self._seats.pacer.state.position.turn == self._seats.link.seat

    @property
    def _is_old(self) -> bool:
        return (recap := self._recap()) is not None and recap.is_old

    @property
    def occasion(self) -> object:
        """Opening or putting it away lasts until the player's turn starts, they move, or it grows old."""
        return (recap := self._recap()) and recap.since, self._is_own_turn, self._is_old

    @property
    def is_due(self) -> bool:
        """Whether to show it unasked. Its land is marked either way."""
        occasion, is_open = self._choice
        return self.current() is not None and (is_open if occasion == self.occasion else self._is_own_turn)

    @property
    def is_rerunning(self) -> bool:
        return self.rerun is not None

    @property
    def lost(self) -> tuple[int, ...]:
        """Nothing is marked for someone who is out, since no move of theirs would clear it."""
        recap = None if self._seats.are_out or self.rerun else self.current()
        return recap.lost if recap else ()

    def open(self) -> None:
        if self.current() is None:
            raise InputError("Nothing has happened since your last move.")
        self._choice = self.occasion, True

    def put_away(self) -> None:
        self._choice = self.occasion, False

    def start_rerun(self) -> None:
        if not self._seats.is_shared:
            self._seats.skip_ahead()
        recap, seat = self.current(), self._seats.link.seat
        if recap is None or seat is None or not recap.moves:
            raise InputError("You have seen no move since your last one.")
        self.rerun = Rerun(self._seats.pacer.feed.timeline, seat, recap)

    def skip(self, at: float | None = None) -> bool:
        """Ends a rerun. Returns whether input given at `at`, by `time.perf_counter`, was meant for that."""
        if self.rerun:
            self.rerun, self._ended_at = None, time.perf_counter()
            return True
        return (time.perf_counter() if at is None else at) < self._ended_at + LATE_SKIP

    def tick(self) -> None:
        if self.rerun and not (self.rerun.advance() and self.current()):
            self.rerun, self._ended_at = None, time.perf_counter()
        is_offline = bool(self._seats.link.notice)
        if self._was_offline and not is_offline:
            self._come_back()
        self._was_offline = is_offline

    def prompt(self, view: GameView) -> Prompt:
        move, skip = Happened(view.latest_move), offer("skip", Do.SKIP)
        text = move, quiet("  Any key skips.")
        return Prompt("REPLAY", (text,), colour=Emphasis.CALM, task=(move,), buttons=(skip,))
