"""The group's records. They are chained like a game's, and stored in the same table."""

from attrs import Factory, frozen

from warlog.log.codec import pack
from warlog.log.record import FORMAT, NO_HASH, digest
from warlog.server.group.commands import Command
from warlog.server.group.decide import decide
from warlog.server.group.events import Event
from warlog.server.group.evolve import apply
from warlog.server.group.state import Group


@frozen
class GroupRecord:
    seq: int
    time: int
    command: Command
    events: tuple[Event, ...]
    prev: bytes
    format: int = FORMAT


@frozen
class GroupHead:
    """The end of the group's log: all that it takes to write the next record."""

    group: Group = Factory(Group)
    hash: bytes = NO_HASH

    def append(self, command: Command, time: int) -> "GroupEntry":
        record = GroupRecord(self.group.seq + 1, time, command, decide(self.group, command), self.hash)
        after, body = apply(self.group, record.seq, time, record.events), pack(record)
        return GroupEntry(record, body, GroupHead(after, digest(body)))


@frozen
class GroupEntry:
    record: GroupRecord
    body: bytes
    head: GroupHead

    @property
    def seq(self) -> int:
        return self.record.seq

    @property
    def hash(self) -> bytes:
        return self.head.hash
