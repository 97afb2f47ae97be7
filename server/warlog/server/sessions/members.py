"""The group as it is connected right now: whose each connection is, and what it may see."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress

from attrs import evolve as replace

from warlog.protocol import limits
from warlog.protocol.group import Role, Standing, WayIn
from warlog.protocol.summary import Summary
from warlog.rules.errors import Refusal
from warlog.rules.names import free_name, name_key, visible_name
from warlog.rules.state import Seat, Stage, State
from warlog.server.game.loading import unknown_game
from warlog.server.game.runtime import Runtime
from warlog.server.group.commands import Arrival, Attend
from warlog.server.group.log import GroupLog
from warlog.server.group.state import Device, Group
from warlog.server.sessions.guards import Allowances
from warlog.server.sessions.peer import Peer


class Members:
    def __init__(self, runtime: Runtime, log: GroupLog, peers: Collection[Peer]) -> None:
        self.on_rights_lost: Iterable[Callable[[bytes], object]] = ()  # each is given the device
        self.log, self.peers = log, peers
        self.screens: dict[Peer, None] = {}  # people's and televisions', in the order of their coming
        self.revision = 0  # counts the changes in who serves whom
        self._runtime = runtime
        self._new_devices, self._new_names = (
            Allowances(limits.NEW_DEVICES_PER_HOUR / 3600, limits.NEW_DEVICES_PER_HOUR) for _ in range(2)
        )
        log.on_membership_change = self._cut_off

    @property
    def group(self) -> Group:
        return self.log.state

    def device_of(self, peer: Peer) -> Device | None:
        return self.group.devices.get(peer.visitor.device or b"")

    def people_of(self, peer: Peer) -> frozenset[int]:
        """A television or a bot is nobody, even on someone's laptop."""
        return self.group.people_of(peer.visitor.device if peer.visitor.role is Role.PERSON else None)

    def name_of(self, peer: Peer) -> str | None:
        """The name of the person in the connection's seat, or else of the device's first person."""
        if peer.following and (seated := peer.following[1].person) is not None:
            return self.group.people.get(seated)
        device = self.device_of(peer)
        return self.group.people[device.bindings[0].person] if device and device.bindings else None

    def check_serves(self, peer: Peer, person: int | None) -> None:
        if person is not None and person not in self.people_of(peer):
            raise Refusal(
                "unknown_person", "This device is not that person's any more. Give your name again."
            )

    def people_screens(self) -> list[Peer]:
        """The connections at which there is a person."""
        return [peer for peer in self.screens if peer.visitor.role is Role.PERSON and not peer.closing]

    def is_member(self, peer: Peer) -> bool:
        """One whom the owner can remove, or who is on this machine. Only they may let others in."""
        return not peer.visitor.is_guest and (peer.has_no_limits or self.device_of(peer) is not None)

    def connected_people(self) -> set[int]:
        return {person for peer in self.people_screens() for person in self.people_of(peer)}

    def name_for(self, peer: Peer, typed: str, seats: Iterable[Seat] = ()) -> str:
        """For someone who is no person: never another's name, or one that only looks like a player's."""
        group, own = self.group, self.group.people_of(peer.visitor.device)
        seated = {name_key(seat.name) for seat in seats if not seat.is_open}

        def is_taken(name: str) -> bool:
            return name_key(name) in seated or group.person_called(name) not in (None, *own)

        return free_name(visible_name(typed), is_taken)

    def arrival_of(self, peer: Peer) -> Arrival:
        """For a command that puts its device in the group, if it is not there yet."""
        if (arrival := peer.visitor.arrival) is None:
            raise Refusal("no_key", "That takes a device, so the hello must have a `key`.")
        if arrival.device not in self.group.devices:
            self._spend(peer, self._new_devices, "devices")
        return arrival

    def promote(self, peer: Peer, way_in: WayIn) -> Arrival:
        """A guest for whom a member has vouched is a member. Returns how its device got in."""
        visitor = peer.visitor
        assert visitor.arrival is not None
        if visitor.is_guest:
            visitor.standing = Standing.MEMBER
            visitor.arrival = replace(visitor.arrival, way_in=way_in, invitation=self.group.invitation)
        return visitor.arrival

    def note_new_name(self, peer: Peer) -> None:
        self._spend(peer, self._new_names, "names")

    def _spend(self, peer: Peer, allowances: Allowances, things: str) -> None:
        if not peer.has_no_limits and not allowances.spend(peer.address, self._runtime.now()):
            limit = f"{limits.NEW_DEVICES_PER_HOUR} new {things} an hour"
            raise Refusal("too_many_devices", f"The server takes at most {limit} from one address.")

    def attend(self, peer: Peer, game: str, person: int | None = None) -> None:
        """As the `person` whose seat it has. Until that is on the disk, this connection remembers."""
        visitor, people = peer.visitor, self.people_of(peer)
        if visitor.role is Role.TELEVISION:
            return
        visitor.attended.add(game)
        if person is None and len(people) == 1:
            (person,) = people
        with suppress(Refusal):
            self.log.submit(Attend(self.arrival_of(peer), game, person))

    def has_attended(self, peer: Peer, game: str) -> bool:
        device = self.device_of(peer)
        return game in peer.visitor.attended or (device is not None and device.has_attended(game))

    def is_own_game(self, peer: Peer, game: str) -> bool:
        opening = self.group.openings.get(game)
        return self.has_attended(peer, game) or (
            opening is not None and opening.device == peer.visitor.device
        )

    def may_see(self, peer: Peer, game: Summary | State) -> bool:
        visitor = peer.visitor
        if visitor.is_owner or visitor.is_shared_screen or self.is_own_game(peer, game.game):
            return True
        is_hidden = game.is_private or game.game in self.group.removed_games
        return not is_hidden and not (visitor.is_guest and game.stage is Stage.OVER)

    def check_may_see(self, peer: Peer, game: Summary | State) -> None:
        if not self.may_see(peer, game):
            raise unknown_game()

    def _cut_off(self, before: Group) -> None:
        """A device loses what was a person's in the moment that it stops serving them."""
        self.revision += 1
        for key, known in before.devices.items():
            if key not in self.group.devices or known.people - self.group.people_of(key):
                for void in self.on_rights_lost:
                    void(key)
        for peer in list(self.peers):
            device = peer.visitor.device
            if device in before.devices and device not in self.group.devices and not peer.visitor.is_owner:
                peer.close("put_out", "This device has been removed from the group.")
            elif before.invitation != self.group.invitation and self._came_by_invitation_alone(peer):
                peer.close("put_out", "The invitation has been replaced. Ask for the new one.")
            elif peer.following:
                table, follower = peer.following
                follower.people &= self.people_of(peer)
                seat = None if follower.seat is None else table.state.seats[follower.seat]
                is_removed = (
                    seat is not None and seat.person in before.people.keys() - self.group.people.keys()
                )
                if is_removed or follower.person not in (None, *follower.people):
                    peer.close("seat_moved", "That seat is not on this device any more.")
                else:
                    follower.needs_status = True

    def _came_by_invitation_alone(self, peer: Peer) -> bool:
        """A program that has a seat plays on."""
        is_seated = peer.following is not None and peer.following[1].seat is not None
        return peer.visitor.way_in is WayIn.INVITATION and not self.is_member(peer) and not is_seated
