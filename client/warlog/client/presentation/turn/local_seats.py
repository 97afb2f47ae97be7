"""The seats that are played at one screen, and the hand-over between people who share its keyboard."""

import asyncio

from warlog.client.joining.followed import FollowedGame
from warlog.client.net.link import Link
from warlog.client.presentation.core.commands import seat_called_you
from warlog.client.presentation.core.front_end import BoardFrontEnd
from warlog.client.presentation.core.work_queue import WorkQueue
from warlog.client.presentation.text.setup import is_setting_up
from warlog.client.presentation.turn.pacing import Pacer
from warlog.rules.state import known
from warlog.rules.table_commands import awaited_voters


class LocalSeats:
    def __init__(self, front: BoardFrontEnd, joined: FollowedGame, work: WorkQueue) -> None:
        self._front, self.joined, self._work = front, joined, work
        self._pacers = [Pacer(link, seat_called_you(joined)) for link in joined.links]
        movers = (pacer for pacer in self._pacers if pacer.link.seat == pacer.state.position.turn)
        self.pacer = next(movers, self._pacers[0])  # of whoever had a turn last
        self.is_covered = False  # while the keyboard is being handed over
        self.handed_to: int | None = None  # who has said that the shared keyboard is theirs
        self.secrets_stay_shown = False  # then even a turn of the setup ends with a hand-over
        self._announced_turn = -1
        self._cover: asyncio.Task[object] | None = None

    @property
    def link(self) -> Link:
        return self.pacer.link

    @property
    def is_shared(self) -> bool:
        return len(self._pacers) > 1

    @property
    def numbers(self) -> list[int]:
        """Empty for a spectator."""
        return [pacer.link.seat for pacer in self._pacers if pacer.link.seat is not None]

    @property
    def voter(self) -> int | None:
        """Someone at this screen who has yet to answer a rewind."""
        return next((seat for seat in awaited_voters(self.pacer.state) if seat in self.numbers), None)

    @property
    def voters_link(self) -> Link:
        """The current player's, if nobody here has to vote."""
        return self.joined.link_of(self.voter) or self.link

    @property
    def are_out(self) -> bool:
        """Whether nobody at this screen has a move or a vote left."""
        return not any(map(self.pacer.state.is_active, self.numbers)) and self.voter is None

    @property
    def may_show_secrets(self) -> bool:
        """At a shared keyboard, only to the player to move, and not while others have a vote."""
        state = self.pacer.state
        is_private = state.to_move() == self.link.seat and not (state.rewind_votes or self.is_covered)
        return is_private or not self.is_shared

    @property
    def is_private(self) -> bool:
        """Whether only the player of `link` is looking, so that their secrets can show unasked."""
        return not self.is_shared or (self.may_show_secrets and self.handed_to == self.link.seat)

    @property
    def awaits_first_cover(self) -> bool:
        """Under fog even the board is somebody's secret, so it waits until they have the keyboard."""
        is_unclaimed = self.is_shared and self.handed_to is None and not self.is_covered
        return is_unclaimed and self.link.state.settings.has_fog and self._next_to_move() is not None

    def _next_to_move(self) -> Pacer | None:
        """Of the people here, the one whose turn it is, even in a pause, or else whose turn comes first."""
        state = self.link.state
        order, turn = state.position.order, state.position.turn
        if state.outcome or turn not in order:
            return None
        pacers, at = {pacer.link.seat: pacer for pacer in self._pacers}, order.index(turn)
        coming = (seat for seat in order[at:] + order[:at] if state.is_active(seat))
        return next((pacers[seat] for seat in coming if seat in pacers), None)

    def skip_ahead(self) -> None:
        self.pacer.skip()

    def drop_lost_seats(self) -> bool:
        """The others go on when a seat is opened elsewhere. Returns whether its viewer changed."""
        kept = [pacer for pacer in self._pacers if not pacer.link.failure]
        if len(kept) in (0, len(self._pacers)):
            return False
        for link in (pacer.link for pacer in self._pacers if pacer not in kept):
            self._front.toast(f"{link.state.name_of(known(link.seat))} has left this screen. {link.failure}")
        self._pacers = kept
        if not self.is_shared:
            kept[0].call_you(kept[0].link.seat)
        if self.pacer in kept:
            return not self.is_shared
        self.pacer, self.handed_to = kept[0], None
        self.pacer.skip()
        if self.pacer.state.settings.has_fog or self.is_covered:
            self._cover_for(self.pacer)
        return True

    def announce_turn(self) -> None:
        """Once the screen has reached a turn of one of these seats: ring, and hand the keyboard over."""
        self._call_next_person()
        state, mover = self.pacer.state, self.pacer.state.to_move()
        if mover is None or mover not in self.numbers or state.turns == self._announced_turn:
            return
        pacer = next(pacer for pacer in self._pacers if pacer.link.seat == mover)
        is_behind = self.pacer.at < self.pacer.last or pacer.link.state.seq < state.seq
        is_free = pacer is self.pacer if self.is_covered else self._front.is_active or not self.is_shared
        if is_behind or not is_free:
            return
        self._announced_turn = state.turns
        self._front.bell()
        if self.is_shared and self.handed_to != mover and not self.is_covered:
            pacer.skip()
            has_secrets = state.settings.has_fog or (self.secrets_stay_shown and pacer is not self.pacer)
            self.pacer, self.handed_to = pacer, None
            # The setup goes round too fast for a cover each time, so secrets stay hidden unless asked for.
            if has_secrets or not is_setting_up(state):
                self._cover_for(pacer)

    def _call_next_person(self) -> None:
        """The clock runs on under a cover, so whom it names may have to change."""
        is_first = self.awaits_first_cover and self._front.is_active
        if not (is_first or self.is_covered) or (pacer := self._next_to_move()) is None:
            return
        if (is_first or pacer is not self.pacer) and pacer.link.state.seq >= self.link.state.seq:
            self._cover_for(pacer)

    def _cover_for(self, pacer: Pacer) -> None:
        pacer.skip()
        self.pacer, self.handed_to, self.is_covered = pacer, None, True
        self._work.at_once(self._hand_over)

    async def _hand_over(self) -> None:
        if self._cover:
            self._cover.cancel()
        self._cover, seat = asyncio.current_task(), known(self.link.seat)
        await self._front.hand_over(seat)
        if seat == self.link.seat:  # or else another's view is under the cover, and theirs is on its way
            self.handed_to, self.is_covered, self.secrets_stay_shown = seat, False, False
