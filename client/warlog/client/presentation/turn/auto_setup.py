"""Finishes a long setup for a player, by ordinary commands."""

from collections.abc import Callable
from functools import partial
from random import Random

from warlog.client.joining.followed import FollowedGame
from warlog.client.net.link import Link
from warlog.client.presentation.core.commands import wait_until_in_step
from warlog.client.presentation.core.work_queue import WorkQueue
from warlog.client.presentation.text.odds_thread import in_odds_thread
from warlog.client.presentation.text.setup import check_setting_up, is_setting_up
from warlog.client.presentation.turn.hurry import hurry_bots
from warlog.rules.commands import Move
from warlog.rules.errors import Refusal, WarlogError
from warlog.rules.settings import BotLevel
from warlog.rules.state import State


class AutoSetup:
    def __init__(self, joined: FollowedGame, work: WorkQueue, skip_ahead: Callable[[], None]) -> None:
        self._joined, self._work, self._skip_ahead = joined, work, skip_ahead
        self.seats: set[int] = set()  # those whose setup is being finished for them
        self._is_placing = False

    def start(self, seat: int) -> None:
        check_setting_up(self._joined.link.state)
        self.seats.add(seat)
        self._work.at_once(partial(hurry_bots, self._joined))

    def stop(self) -> None:
        self.seats.clear()

    def places_for(self, seat: int | None) -> bool:
        return seat in self.seats and is_setting_up(self._joined.link.state)

    def update(self, state: State) -> None:
        """Begins the next move, if it is the turn of one of the `seats`."""
        if self.seats and not is_setting_up(state):
            self.stop()
            self._skip_ahead()
        link = self._joined.link_of(state.to_move())
        if link and link.seat in self.seats and not (self._is_placing or link.notice or link.failure):
            self._is_placing = True
            self._work.at_once(partial(self._place, link, state))

    async def _place(self, link: Link, state: State) -> None:
        seat = state.position.turn
        try:
            await link.until(lambda: link.state.seq >= state.seq)
            move = await in_odds_thread(partial(_normal_bots_move, link.state, seat))
            # `state` may be another person's view, in which the fog hides this seat's last move.
            if seat in self.seats and link.state.moved_at <= state.seq:
                await link.submit(move, state.seq)
                await wait_until_in_step(self._joined.links)
                self._skip_ahead()
                await hurry_bots(self._joined)
        except Refusal as refusal:
            self.seats.discard(seat)
            raise WarlogError(f"{refusal} The rest is yours to place.") from refusal
        finally:
            self._is_placing = False


def _normal_bots_move(state: State, seat: int) -> Move:
    from warlog.bots import View
    from warlog.bots.roster import builtin

    return builtin(BotLevel.NORMAL).choose(View(state, seat, Random(state.turns)))
