"""Keeps each person's and each television's screen up with the group."""

from collections.abc import Iterable, Mapping

from attrs import evolve as replace, frozen

from warlog.protocol import messages as m
from warlog.protocol.group import EntryRequest, NewDevice, OwnSeat, Person
from warlog.server.game.games import Games
from warlog.server.group.decide import new_devices
from warlog.server.group.keys import Invitations
from warlog.server.group.tonight import Tonight
from warlog.server.sessions.entry_requests import EntryRequests
from warlog.server.sessions.members import Members
from warlog.server.sessions.peer import Peer


@frozen
class _Facts:
    """All that statuses are made of. While these stay the same, nobody's status need be looked at."""

    revision: int
    tonight: str | None
    invitation: str
    seats: Mapping[int, list[OwnSeat]]  # by person
    requests: Mapping[Peer, Mapping[str, EntryRequest]]
    askers: tuple[str, ...]


class GroupStatuses:
    def __init__(
        self,
        games: Games,
        members: Members,
        invitations: Invitations,
        tonight: Tonight,
        requests: EntryRequests,
    ) -> None:
        self._games, self._members, self._invitations = games, members, invitations
        self._tonight, self._requests = tonight, requests
        self._told: _Facts | None = None

    def tell_all(self) -> None:
        if not self._members.screens:
            self._told = None
            self._tonight.game()
        elif (facts := self._facts()) != self._told:
            self._told = facts
            self._tell(self._members.screens, facts)

    def tell(self, peer: Peer) -> None:
        """Call this before a reply that changes its status, so that the client has both by then."""
        if peer in self._members.screens:
            if (facts := self._facts()) != self._told:
                self._told = None  # or a change that is undone before the next look would stay on this screen
            self._tell([peer], facts)

    def _facts(self) -> _Facts:
        seats: dict[int, list[OwnSeat]] = {}
        for state in (table.state for table in self._games.unfinished()):
            for seat in state.seats:
                if seat.person is not None:
                    seats.setdefault(seat.person, []).append(OwnSeat(state.game, seat.person, seat.held))
        invitation = self._invitations.current(self._members.group.invitation)
        requests = self._requests
        return _Facts(
            self._members.revision,
            self._tonight.game(),
            invitation,
            seats,
            requests.by_approver(),
            requests.words(),
        )

    def _tell(self, peers: Iterable[Peer], facts: _Facts) -> None:
        for peer in list(peers):
            if (status := self._status(peer, facts)) != peer.group_status:
                peer.group_status = status
                peer.send(status)

    def _status(self, peer: Peer, facts: _Facts) -> m.GroupStatus:
        group, visitor, device = self._members.group, peer.visitor, self._members.device_of(peer)
        bindings = device.bindings if device and self._members.people_of(peer) else ()
        is_shown = not visitor.is_guest or self._guest_sees(peer, facts.tonight)
        return m.GroupStatus(
            standing=visitor.standing,
            people=tuple(Person(each.person, group.people[each.person]) for each in bindings),
            seats=tuple(
                replace(seat, talk_from=each.first_talk_in(seat.game))
                for each in bindings
                for seat in facts.seats.get(each.person, ())
            ),
            invitation=facts.invitation if self._members.is_member(peer) else "",
            tonight=facts.tonight if is_shown else None,
            requests=tuple(facts.requests.get(peer, {}).values()),
            new_devices=tuple(
                NewDevice(new.number, group.people[new.person], new.agreed_by, new.time)
                for _, new in (new_devices(group, visitor.device) if bindings else ())
            ),
            own_request=self._requests.words_of(peer),
        )

    def _guest_sees(self, peer: Peer, game: str | None) -> bool:
        table = self._games.tables.get(game or "")
        return table is not None and self._members.may_see(peer, table.state)
