"""One game's committed log in memory, ready to be shown to each viewer."""

from collections.abc import Iterable

from warlog.log.codec import pack
from warlog.log.record import Head, Sealed
from warlog.protocol.wire import records_frame
from warlog.rules.commands import Command, SpectatorSay
from warlog.rules.events import Event
from warlog.rules.fold import apply
from warlog.rules.redact import Viewer
from warlog.rules.state import State

RECORDS_PER_FRAME = 100

CommandKey = tuple[int | None, bool, str]


def command_key(player: int | None, command: Command, command_id: str) -> CommandKey:
    """Each player, the host and the spectators have ids of their own, so none can shadow another's."""
    return player, isinstance(command, SpectatorSay), command_id


class Journal:
    def __init__(self, secret: bytes, records: Iterable[Sealed]) -> None:
        self.head = Head(secret)
        self.records: list[Sealed] = []
        self.done: dict[CommandKey, int] = {}
        self._packed: list[dict[tuple[Event, ...], bytes]] = []
        for sealed in records:
            self.add(sealed, Head(secret, apply(self.head.state, sealed.record.events), sealed.hash))

    @property
    def state(self) -> State:
        assert self.head.state is not None
        return self.head.state

    def add(self, sealed: Sealed, head: Head) -> None:
        record = sealed.record
        if record.command_id:
            player = None if record.seat is None else self.state.seats[record.seat].player
            self.done[command_key(player, record.command, record.command_id)] = record.seq
        self.head = head
        self.records.append(sealed)
        self._packed.append({})

    def frame(self, start: int, viewer: Viewer) -> tuple[bytes, int]:
        """The next records from `start` as this viewer may see them, and where to go on from."""
        end = min(len(self.records), start + RECORDS_PER_FRAME)
        return records_frame([self._packed_for(seq, viewer) for seq in range(start, end)]), end

    def _packed_for(self, seq: int, viewer: Viewer) -> bytes:
        shown, views = self.records[seq].shown_to(viewer), self._packed[seq]
        return views.get(shown.events) or views.setdefault(shown.events, pack(shown))
