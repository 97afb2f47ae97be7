"""The seats of a rematch are held for those who played, until they come, decline or are passed over.

Holds are kept beside the log, which stays format 1. A player is known again by name.
"""

from collections.abc import Container, Iterable

from attrs import evolve as replace

from warlog.rules.commands import ChooseColour
from warlog.rules.errors import Refusal
from warlog.rules.state import Stage, State
from warlog.rules.text import listing
from warlog.server.storage.store import Hold

ABSENCE_SECONDS = 60.0  # whoever is cut off from the old game for this long has gone home


class Holds:
    def __init__(self, holds: Iterable[Hold] = ()) -> None:
        self._holds = {hold.name.casefold(): hold for hold in holds}
        self._seen_at: dict[str, float] = {}

    def by_seat(self, state: State) -> dict[int, str]:
        """The names. Each has the open seat with their old colour, or else any that is left."""
        standing = [hold for hold in self._holds.values() if hold.ended_by is None]
        if not standing or state.stage is not Stage.LOBBY:
            return {}
        seats = {seat.colour: index for index, seat in enumerate(state.seats) if seat.is_open}
        held = {seats[hold.colour]: hold.name for hold in standing if hold.colour in seats}
        others = [hold.name for hold in standing if hold.colour not in seats]
        return held | dict(zip([seat for seat in seats.values() if seat not in held], others, strict=False))

    def check_join(self, state: State, name: str) -> None:
        names = [*self.by_seat(state).values()]
        is_room = len(names) < sum(seat.is_open for seat in state.seats)
        if names and not is_room and name.casefold() not in map(str.casefold, names):
            raise Refusal(
                "game_full",
                f"This rematch is waiting for {listing(names)}. You can watch, or ask the host for a seat.",
            )

    def ending(self, names: Iterable[str], command_id: str = "") -> tuple[Hold, ...]:
        """The holds that stand for those names, as they are once they have ended."""
        found = (self._holds.get(name.casefold()) for name in names)
        return tuple(replace(hold, ended_by=command_id) for hold in found if hold and hold.ended_by is None)

    def note(self, holds: Iterable[Hold]) -> None:
        self._holds |= {hold.name.casefold(): hold for hold in holds}

    def was_ended_by(self, command_id: str) -> bool:
        return any(hold.ended_by == command_id for hold in self._holds.values())

    def lapsed(self, state: State, present: Container[str], now: float) -> list[str]:
        names = self.by_seat(state).values()
        self._seen_at = {name: now if name in present else self._seen_at.get(name, now) for name in names}
        return [name for name in names if now - self._seen_at[name] >= ABSENCE_SECONDS]

    def colour_swap(self, state: State) -> ChooseColour | None:
        """The rules give a newcomer the first open seat. If that was held, its colour is given back."""
        if not (held := self.by_seat(state)) or (newcomer := state.seat_of(state.seq)) is None:
            return None
        wanted = {hold.colour for hold in self._holds.values() if hold.name in held.values()}
        spare = [seat.colour for seat in state.seats if seat.is_open and seat.colour not in wanted]
        return ChooseColour(spare[0]) if spare and state.seats[newcomer].colour in wanted else None
