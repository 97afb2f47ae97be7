"""One game's committed log in memory, ready to be shown to each viewer."""

from attrs import frozen

from warlog.log.codec import pack_compact
from warlog.log.record import Head, Sealed
from warlog.protocol import limits
from warlog.protocol.wire import records_frame
from warlog.rules import commands as c
from warlog.rules.board import Board
from warlog.rules.errors import Refusal
from warlog.rules.events import Event
from warlog.rules.fold import apply
from warlog.rules.redact import is_public, viewer_of
from warlog.rules.sight import TELEVISION, Viewer
from warlog.rules.state import MAX_SEATS, Stage, State
from warlog.server.game.milestones import Milestones

RECORDS_PER_FRAME = 100

_Essential = (  # commands that bring a game nearer its end
    c.Move
    | c.Resign
    | c.AnswerRewind
    | c.Join
    | c.Start
    | c.Pause
    | c.HandToBot
    | c.CallLastRound
    | c.Abandon
    | c.TakeHost
)


def command_key(player: int | None, command: c.Command, command_id: str) -> str:
    """Each player, the host and the spectators have ids of their own, so none can shadow another's."""
    return f"{'spectator' if isinstance(command, c.SpectatorSay) else player or 'host'} {command_id}"


@frozen
class Entry:
    """A record with the state after it and each viewer's copy. Any thread may make one."""

    sealed: Sealed
    head: Head
    # For a spectator. If it holds a secret, then also for each seat, and last for a television.
    views: tuple[bytes, ...]

    @property
    def seq(self) -> int:
        return self.sealed.record.seq

    @property
    def state(self) -> State:
        assert self.head.state is not None
        return self.head.state

    @classmethod
    def of(cls, before: State | None, sealed: Sealed, head: Head) -> "Entry":
        after = head.state
        assert after is not None
        if is_public(sealed.record.events, after):
            return cls(sealed, head, (pack_compact(sealed.redacted_for(None, before, after)),))
        return cls(sealed, head, _packed_views(sealed, before, after))


class Journal:
    """Of each record it keeps only bytes: they are small, and the garbage collector skips them."""

    def __init__(self, secret: bytes) -> None:
        self.head = Head(secret)
        self.hashes: list[bytes] = []
        self.answered: dict[str, int] = {}  # the record of each command, by `command_key`
        self.last_command: c.Command | None = None
        self.created = self.updated = 0  # the times of the first record and the last
        self.milestones = Milestones()
        self._bytes = 0
        self._map_bytes = 0  # of the records that hold a board
        self._repeatable_moves = 0  # in this turn
        self._shown: list[bytes] = []  # as a spectator sees it
        # Only for records that hold a secret: the tag of the first event, and the copies after the first.
        self._shown_to_seats: dict[int, tuple[str, tuple[bytes, ...]]] = {}

    @property
    def state(self) -> State:
        assert self.head.state is not None
        return self.head.state

    @property
    def is_full(self) -> bool:
        """Whether there is room only for the record that ends the game."""
        return len(self.hashes) + 1 >= limits.MAX_RECORDS or self._bytes >= limits.MAX_LOG_BYTES

    def add_stored(self, sealed: Sealed) -> None:
        state = apply(self.head.state, sealed.record.events)
        self.add(Entry.of(self.head.state, sealed, Head(self.head.secret, state, sealed.hash)))

    def add(self, entry: Entry) -> None:
        sealed, head, record = entry.sealed, entry.head, entry.sealed.record
        if record.command_id:
            player = None if record.seat is None else self.state.seats[record.seat].player
            self.answered[command_key(player, record.command, record.command_id)] = record.seq
        if not record.seq or entry.state.turns != self.state.turns:
            self._repeatable_moves = 0
        elif isinstance(record.command, c.RepeatableMove):
            self._repeatable_moves += 1
        self._bytes += len(sealed.body)
        if isinstance(record.command, c.Create | c.Configure) and record.command.board:
            self._map_bytes += len(sealed.body)
        self.created = self.created or record.time
        self.milestones.note(record, entry.state)
        self.head, self.last_command, self.updated = head, record.command, record.time
        self.hashes.append(sealed.hash)
        self._shown.append(entry.views[0])
        if len(entry.views) > 1:
            self._shown_to_seats[record.seq] = record.events[0].tag, entry.views[1:]

    def empty(self) -> None:
        """Frees the log piece by piece, on a thread. In one go, a long one would hold up every other game."""
        for by_key in (self.answered, self._shown_to_seats):
            while by_key:
                by_key.popitem()
        while self._shown:
            del self._shown[-1_000:], self.hashes[-1_000:]

    def check_room(self, command: c.Command) -> None:
        """A full log ends its game, so nobody may fill one with commands that lead nowhere."""
        if self._repeatable_moves >= limits.MAX_REPEATABLE_MOVES and isinstance(command, c.RepeatableMove):
            limit = f"{limits.MAX_REPEATABLE_MOVES:,} undos and fortifying moves"
            raise Refusal("too_many_moves", f"A turn takes at most {limit}. Play on, or end it.")
        crowded = len(self.hashes) >= limits.CROWDED_RECORDS or self._bytes >= limits.CROWDED_BYTES
        if crowded and not isinstance(command, _Essential):
            raise Refusal("log_full", "This game's log is so long that it takes only moves now.")
        if isinstance(command, c.Configure) and command.board and self.state.stage is Stage.LOBBY:
            self._check_room_for_map(command.board)

    def _check_room_for_map(self, board: Board) -> None:
        """A record holds its board twice. It may take half of what is left, so a smaller map still fits."""
        if 2 * len(board.shapes) >= (limits.MAP_BYTES_PER_LOG - self._map_bytes) / 2:
            raise Refusal(
                "log_full",
                "This lobby has changed its map too often to take that one. "
                "Choose a simpler map, or open a new lobby.",
            )

    def frame(self, start: int, viewer: Viewer, talk_from: int = 0) -> tuple[bytes, int]:
        """The next records from `start` as this viewer may see them, and where to go on from.

        Private talk from before record `talk_from` is left out.
        """
        packed, room = self._shown[start : start + RECORDS_PER_FRAME], limits.PAGE_BYTES
        for index, shown in enumerate(packed):
            if viewer is not None and start + index in self._shown_to_seats:
                packed[index] = shown = self._for_seat(start + index, viewer, talk_from)
            if (room := room - len(shown)) < 0:
                del packed[index + 1 :]
        return records_frame(packed), start + len(packed)

    def _for_seat(self, seq: int, seat: int, talk_from: int) -> bytes:
        first_event, copies = self._shown_to_seats[seq]
        if seat == TELEVISION:
            return copies[-1]
        seated_at = max(talk_from, self.state.taken_over_at(self.state.seats[seat].player))
        viewer = viewer_of(first_event, seq, seat, seated_at)
        return self._shown[seq] if viewer is None else copies[viewer]


def _packed_views(sealed: Sealed, before: State | None, after: State) -> tuple[bytes, ...]:
    """In the order of `Entry.views`. Each distinct view is encoded once."""
    seats = range(MAX_SEATS if after.stage is Stage.LOBBY else len(after.seats))
    copies = [sealed.redacted_for(viewer, before, after) for viewer in (None, *seats)]
    is_for_spectators = after.settings.open_spectating or isinstance(sealed.record.command, c.SpectatorSay)
    copies.append(sealed.redacted_for(TELEVISION, before, after) if is_for_spectators else copies[0])
    views: dict[tuple[Event, ...], bytes] = {}
    return tuple(
        views.get(shown.events) or views.setdefault(shown.events, pack_compact(shown)) for shown in copies
    )
