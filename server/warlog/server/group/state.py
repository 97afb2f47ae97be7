"""What the group is at one moment. Only `evolve` makes a new one."""

from collections.abc import Mapping

from attrs import Factory, frozen

from warlog.protocol.group import WayIn
from warlog.rules.names import name_key

TalkFrom = tuple[tuple[str, int], ...]  # games, each with the first record whose private talk may be read

# A device that came one of these ways is not let in by its key alone.
TEMPORARY_WAYS = (WayIn.OWN_MACHINE, WayIn.OPEN)


@frozen
class Binding:
    """A device serves a person."""

    person: int
    number: int  # the record that made it, so a lower one is older
    time: int
    vouched_from: int  # the `number` of the person's oldest binding that vouches for this, or else its own
    agreed_by: str | None = None
    talk_from: TalkFrom = ()
    attended: frozenset[str] = frozenset()  # the games that it played or watched as this person

    def first_talk_in(self, game: str) -> int:
        return dict(self.talk_from).get(game, 0)


@frozen
class Device:
    way_in: WayIn
    label: str
    since: int
    bindings: tuple[Binding, ...] = ()
    attended: frozenset[str] = frozenset()  # the games that it watched, or played with only a token

    def has_attended(self, game: str) -> bool:
        return game in self.attended or any(game in binding.attended for binding in self.bindings)

    @property
    def people(self) -> frozenset[int]:
        return frozenset(binding.person for binding in self.bindings)

    def binding(self, person: int | None) -> Binding | None:
        return next((binding for binding in self.bindings if binding.person == person), None)


@frozen
class GameOpening:
    device: bytes  # empty for a program that has no key
    address: str
    time: int


@frozen
class Group:
    seq: int = -1  # the last record folded in
    people: Mapping[int, str] = Factory(dict)  # names, by the record that introduced each
    devices: Mapping[bytes, Device] = Factory(dict)  # by the hash of their keys
    invitation: int = 0  # how often the invitation has been replaced
    spent_tickets: frozenset[bytes] = frozenset()
    openings: Mapping[str, GameOpening] = Factory(dict)  # who made each game
    removed_games: frozenset[str] = frozenset()
    tonight: str | None = None

    def person_called(self, name: str) -> int | None:
        key = name_key(name)
        return next((person for person, known in self.people.items() if name_key(known) == key), None)

    def devices_of(self, person: int) -> dict[bytes, Binding]:
        return {key: bound for key, device in self.devices.items() if (bound := device.binding(person))}

    def people_of(self, device: bytes | None) -> frozenset[int]:
        return self.devices[device].people if device and device in self.devices else frozenset()
