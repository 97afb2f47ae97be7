"""One game's committed log in memory, ready to be shown to each viewer."""

from attrs import frozen

from warlog.log.codec import pack_compact
from warlog.log.features import NO_FEATURES
from warlog.log.record import Head, Sealed
from warlog.protocol import limits
from warlog.protocol.wire import records_frame
from warlog.rules import commands as c
from warlog.rules.errors import Refusal
from warlog.rules.events import Event, PrivateTalk
from warlog.rules.fold import apply
from warlog.rules.redact import is_public
from warlog.rules.sight import Viewer
from warlog.rules.state import MAX_SEATS, Stage, State

RECORDS_PER_FRAME = 100

_Shuffle = c.Undo | c.Fortify
_Essential = (
    c.Move
    | c.Resign
    | c.AnswerRewind
    | c.Join
    | c.Start
    | c.Pause
    | c.HandToBot
    | c.CallLastRound
    | c.Abandon
)


def command_key(player: int | None, command: c.Command, command_id: str) -> str:
    """Each player, the host and the spectators have ids of their own, so none can shadow another's."""
    return f"{'spectator' if isinstance(command, c.SpectatorSay) else player or 'host'} {command_id}"


@frozen
class Entry:
    """A record with all that takes time to work out from it, so that adding it to a journal takes none."""

    sealed: Sealed
    head: Head
    views: tuple[bytes, ...]  # for a spectator, and then for each seat if it holds a secret

    @classmethod
    def of(cls, before: State | None, sealed: Sealed, head: Head) -> "Entry":
        after = head.state
        assert after is not None
        if is_public(sealed.record.events, after):
            return cls(sealed, head, (pack_compact(sealed.redacted_for(None, before, after)),))
        return cls(sealed, head, _packed_views(sealed, before, after))


class Journal:
    """Of each record it keeps only bytes: they are small, and the garbage collector passes them by."""

    def __init__(self, secret: bytes) -> None:
        self.head = Head(secret)
        self.hashes: list[bytes] = []
        self.done: dict[str, int] = {}
        self.features = NO_FEATURES  # of all its records
        self.updated = 0  # the time of the last record
        self._bytes = 0
        self._shuffles = 0  # in this turn
        self._shown: list[bytes] = []  # as a spectator sees it
        self._shown_to_seat: dict[int, tuple[bytes, ...]] = {}  # only for records that hold a secret
        self._private_talk: set[int] = set()

    @property
    def state(self) -> State:
        assert self.head.state is not None
        return self.head.state

    @property
    def is_full(self) -> bool:
        """With just enough room left to end the game."""
        return len(self.hashes) + 1 >= limits.MAX_RECORDS or self._bytes >= limits.MAX_LOG_BYTES

    def add_stored(self, sealed: Sealed) -> None:
        state = apply(self.head.state, sealed.record.events)
        self.add(Entry.of(self.head.state, sealed, Head(self.head.secret, state, sealed.hash)))

    def add(self, entry: Entry) -> None:
        sealed, head = entry.sealed, entry.head
        record, state = sealed.record, head.state
        assert state is not None
        if record.command_id:
            player = None if record.seat is None else self.state.seats[record.seat].player
            self.done[command_key(player, record.command, record.command_id)] = record.seq
        same_turn = record.seq and state.turns == self.state.turns
        self._shuffles = self._shuffles + isinstance(record.command, _Shuffle) if same_turn else 0
        self._bytes += len(sealed.body)
        self.features = self.features.union(record.features)
        self.head, self.updated = head, record.time
        self.hashes.append(sealed.hash)
        if isinstance(record.events[0], PrivateTalk):
            self._private_talk.add(record.seq)
        self._shown.append(entry.views[0])
        if len(entry.views) > 1:
            self._shown_to_seat[record.seq] = entry.views[1:]

    def empty(self) -> None:
        """Piece by piece, for a thread: freeing a long log all at once would stop every other game."""
        for by_key in (self.done, self._shown_to_seat):
            while by_key:
                by_key.popitem()
        while self._shown:
            del self._shown[-1_000:], self.hashes[-1_000:]

    def check_room(self, command: c.Command) -> None:
        """A full log ends its game, so nobody may fill one with commands that lead nowhere."""
        if self._shuffles >= limits.MAX_SHUFFLES_PER_TURN and isinstance(command, _Shuffle):
            limit = f"{limits.MAX_SHUFFLES_PER_TURN:,} undos and fortifying moves"
            raise Refusal("too_many_moves", f"A turn takes at most {limit}. Play on, or end it.")
        crowded = len(self.hashes) >= limits.CROWDED_RECORDS or self._bytes >= limits.CROWDED_BYTES
        if crowded and not isinstance(command, _Essential):
            raise Refusal("log_full", "This game's log is so long that it takes only moves now.")

    def frame(self, start: int, viewer: Viewer) -> tuple[bytes, int]:
        """The next records from `start` as this viewer may see them, and where to go on from."""
        packed, room = self._shown[start : start + RECORDS_PER_FRAME], limits.PAGE_BYTES
        for index, shown in enumerate(packed):
            if viewer is not None and start + index in self._shown_to_seat:
                packed[index] = shown = self._for_seat(start + index, viewer)
            if (room := room - len(shown)) < 0:
                del packed[index + 1 :]
        return records_frame(packed), start + len(packed)

    def _for_seat(self, seq: int, seat: int) -> bytes:
        """A late friend gets the seat's cards and sight, but not what was said to whoever had it before."""
        if seq in self._private_talk and seq < self.state.taken_over_at(self.state.seats[seat].player):
            return self._shown[seq]
        return self._shown_to_seat[seq][seat]


def _packed_views(sealed: Sealed, before: State | None, after: State) -> tuple[bytes, ...]:
    """For a spectator and then for each seat. Each distinct view is encoded once."""
    seats = range(MAX_SEATS if after.stage is Stage.LOBBY else len(after.seats))
    views: dict[tuple[Event, ...], bytes] = {}
    return tuple(
        views.get(shown.events) or views.setdefault(shown.events, pack_compact(shown))
        for shown in (sealed.redacted_for(viewer, before, after) for viewer in (None, *seats))
    )
