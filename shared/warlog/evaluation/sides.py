"""Who plays with whom, as one seat sees it. Without teams, each seat is a side of its own."""

from collections.abc import Sequence

from warlog.rules.state import MAX_OWNERS, State


class Sides:
    """A side's id is the seat of one of its members. For this seat's side, it is this seat."""

    def __init__(self, state: State, seat: int) -> None:
        self.seat, self.own = seat, state.side_of(seat)
        self.has_teams = len(self.own) > 1
        self.side_id = list(range(MAX_OWNERS + 1))  # by owner
        if self.has_teams:
            for owner in range(len(state.seats)):
                self.side_id[owner] = seat if owner in self.own else state.side_of(owner)[0]
        self.rivals = [player for player in state.active_seats() if player not in self.own]
        self.rival_side_ids = list(dict.fromkeys(self.side_id[rival] for rival in self.rivals))

    def side_ids(self, owners: Sequence[int]) -> Sequence[int]:
        """The side that owns each territory, so that a teammate's land looks like this seat's own."""
        return [self.side_id[owner] for owner in owners] if self.has_teams else owners
