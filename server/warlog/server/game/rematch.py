"""What ties a finished game to its rematch: who wants to play again, and who has gone home."""

from collections.abc import Container, Iterable

from warlog.log.upgrade import for_another_game
from warlog.protocol.plan import Plan
from warlog.rules.commands import Command, HoldSeat, NameHost, NoteHost
from warlog.rules.errors import Refusal
from warlog.rules.state import Seat
from warlog.server.game.audience import Audience, Follower
from warlog.server.game.journal import Journal

ABSENCE_SECONDS = 60.0  # whoever is cut off from the old game for this long has gone home


class RematchWishes:
    """The wishes of one game's players, by name. They are kept only in memory."""

    def __init__(self, journal: Journal, audience: Audience) -> None:
        self._journal, self._audience = journal, audience
        self._plays_again: dict[str, bool] = {}

    def note(self, follower: Follower, *, plays_again: bool) -> None:
        if name := self._name_of(follower):
            self._plays_again[name] = plays_again

    def note_goodbye(self, follower: Follower) -> None:
        """To hang up on purpose is to decline, unless it is to go to the rematch."""
        if name := self._name_of(follower):
            self._plays_again.setdefault(name, False)

    def note_return(self, follower: Follower) -> None:
        if (name := self._name_of(follower)) in self.declined():
            del self._plays_again[name]

    def declined(self) -> list[str]:
        return [name for name, plays_again in self._plays_again.items() if not plays_again]

    def present(self) -> list[str]:
        return [self._name_of(follower) for follower in self._audience.seated.values()]

    def check_name_is_free(self, name: str) -> None:
        """Nobody may use the name of someone who is still here and has not asked for the rematch."""
        for taken in self.present():
            if taken.casefold() == name.casefold() and taken not in self._plays_again:
                raise Refusal(
                    "game_full", f"{taken}'s seat is held for the {taken} who is still at the last game."
                )

    def plan(self) -> tuple[Plan, list[Command]]:
        """The same table and host, with the people's seats open, and held for those who have not declined."""
        state, declined = self._journal.state, self.declined()
        seats = tuple(
            Seat(s.name, s.colour, bot=s.bot if s.player is None else None, team=s.team, hints=s.hints)
            for s in state.seats
        )
        holds = [
            HoldSeat(index, seat.name, seat.person)
            for index, seat in enumerate(state.seats)
            if seat.player is not None and seat.name not in declined
            if seat.person is not None or not state.parent  # a fork's names are not those of its players
        ]
        first: list[Command] = [*holds]
        if host := state.host:
            first.append(NameHost(host.person, host.name))
            if host.has_left or state.acting_host or all(hold.person != host.person for hold in holds):
                first.append(NoteHost(is_here=False))
        return Plan(*for_another_game(state.board, state.settings), seats, is_private=state.is_private), first

    def _name_of(self, follower: Follower) -> str:
        return "" if follower.seat is None else self._journal.state.name_of(follower.seat)


class Absences:
    def __init__(self) -> None:
        self._seen_at: dict[str, float] = {}

    def too_long(self, names: Iterable[str], present: Container[str], now: float) -> list[str]:
        self._seen_at = {name: now if name in present else self._seen_at.get(name, now) for name in names}
        return [name for name, seen_at in self._seen_at.items() if now - seen_at >= ABSENCE_SECONDS]
