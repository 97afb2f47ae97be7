"""One game's committed log in memory, ready to be shown to each viewer."""

from collections.abc import Iterable

from warlog.log.codec import pack
from warlog.log.record import Head, Sealed
from warlog.protocol import limits
from warlog.protocol.wire import records_frame
from warlog.rules import commands as c
from warlog.rules.errors import Refusal
from warlog.rules.events import Event, TurnStarted
from warlog.rules.fold import apply
from warlog.rules.redact import Viewer
from warlog.rules.state import State

RECORDS_PER_FRAME = 100

CommandKey = tuple[int | None, bool, str]

_Shuffle = c.Undo | c.Fortify
_Essential = c.Move | c.Resign | c.AnswerRewind | c.Join | c.Start | c.Pause | c.HandToBot | c.Abandon


def command_key(player: int | None, command: c.Command, command_id: str) -> CommandKey:
    """Each player, the host and the spectators have ids of their own, so none can shadow another's."""
    return player, isinstance(command, c.SpectatorSay), command_id


class Journal:
    def __init__(self, secret: bytes, records: Iterable[Sealed]) -> None:
        self.head = Head(secret)
        self.records: list[Sealed] = []
        self.done: dict[CommandKey, int] = {}
        self._bytes = 0
        self._shuffles = 0  # in this turn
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
        turn_began = any(isinstance(event, TurnStarted) for event in record.events)
        self._shuffles = 0 if turn_began else self._shuffles + isinstance(record.command, _Shuffle)
        self._bytes += len(sealed.body)
        self.head = head
        self.records.append(sealed)
        self._packed.append({})

    def check_room(self, command: c.Command) -> None:
        """A full log ends its game, so nobody may fill one with commands that lead nowhere."""
        if isinstance(command, _Shuffle) and self._shuffles >= limits.MAX_SHUFFLES_PER_TURN:
            limit = f"{limits.MAX_SHUFFLES_PER_TURN:,} undos and fortifying moves"
            raise Refusal("too_many_moves", f"A turn takes at most {limit}. Play on, or end it.")
        crowded = len(self.records) >= limits.CROWDED_RECORDS or self._bytes >= limits.CROWDED_BYTES
        if crowded and not isinstance(command, _Essential):
            raise Refusal("log_full", "This game's log is so long that it takes only moves now.")

    def frame(self, start: int, viewer: Viewer) -> tuple[bytes, int]:
        """The next records from `start` as this viewer may see them, and where to go on from."""
        packed, room = [], limits.PAGE_BYTES
        for seq in range(start, min(len(self.records), start + RECORDS_PER_FRAME)):
            packed.append(self._packed_for(seq, viewer))
            if (room := room - len(packed[-1])) < 0:
                break
        return records_frame(packed), start + len(packed)

    def _packed_for(self, seq: int, viewer: Viewer) -> bytes:
        shown, views = self.records[seq].shown_to(viewer), self._packed[seq]
        return views.get(shown.events) or views.setdefault(shown.events, pack(shown))
