"""Who may agree that a device is Ann's. If she is connected, only she can. Otherwise any member can."""

from collections.abc import Callable

from attrs import frozen

from warlog.rules.names import name_key
from warlog.server.game.games import Games
from warlog.server.game.table import Table
from warlog.server.sessions.members import Members
from warlog.server.sessions.peer import Peer


@frozen
class Approver:
    """Someone who has agreed. They may have left by the time that it is used."""

    device: bytes | None
    name: str | None
    is_member: bool
    is_owner: bool


class Consent:
    def __init__(self, members: Members, games: Games) -> None:
        self._members, self._games = members, games

    def approver_at(self, peer: Peer) -> Approver:
        visitor = peer.visitor
        return Approver(visitor.device, self._members.name_of(peer), not visitor.is_guest, visitor.is_owner)

    def seats_of(self, name: str) -> list[tuple[Table, int]]:
        """That person's seats in unfinished games, and the old seats of that name, as (table, player)."""
        person = self._members.group.person_called(name)
        seats = ((table, table.state.player_of(person)) for table in self._games.unfinished())
        return [(table, player) for table, player in seats if player is not None] + self.old_seats_of(name)

    def old_seats_of(self, name: str) -> list[tuple[Table, int]]:
        """The seats of that name from before there was a group, which belong to no person yet."""
        person = self._members.group.person_called(name)
        return [
            (table, seat.player)
            for table in self._games.unfinished()
            for index, seat in enumerate(table.state.seats)
            if seat.player is not None and table.old_token_at(index) and name_key(seat.name) == name_key(name)
            if table.state.player_of(person) is None
        ]

    def is_taken(self, name: str) -> bool:
        return self._members.group.person_called(name) is not None or bool(self.seats_of(name))

    def spelling_of(self, name: str) -> str:
        """As the group knows that person, or else their old seat, however it was typed."""
        group = self._members.group
        if (person := group.person_called(name)) is not None:
            return group.people[person]
        seats = (seat for table, _ in self.old_seats_of(name) for seat in table.state.seats)
        return next((seat.name for seat in seats if name_key(seat.name) == name_key(name)), name)

    def is_connected(self, name: str) -> bool:
        return self._members.group.person_called(name) in self._members.connected_people() or any(
            table.state.seat_of(player) in table.audience.seated for table, player in self.seats_of(name)
        )

    def is_own(self, approver: Approver, name: str) -> bool:
        group = self._members.group
        return group.person_called(name) in group.people_of(approver.device)

    def may_agree(self, name: str) -> Callable[[Approver], bool]:
        """The rule as it stands at this moment, for one approver or many."""
        is_away = not self.is_connected(name)
        return lambda approver: self.is_own(approver, name) or (is_away and _speaks_for_group(approver))

    def needs_nobody(self, asker: Peer, name: str) -> bool:
        """The owner is enough, and with nobody else to ask, so is having been let in."""
        if asker.visitor.is_guest or self.is_connected(name):
            return False
        screens = self._members.people_screens()
        others = (peer for peer in screens if peer.visitor.device != asker.visitor.device)
        return asker.visitor.is_owner or not any(_speaks_for_group(self.approver_at(peer)) for peer in others)


def _speaks_for_group(approver: Approver) -> bool:
    """A device that has only been let in, and has no name yet, does not."""
    return approver.is_owner or (approver.is_member and approver.name is not None)
