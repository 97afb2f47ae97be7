"""A client's side of the protocol, without I/O. It outlives connections, so nothing is missed or repeated."""

from collections.abc import Callable
from itertools import count

from attrs import define, evolve as replace, field, frozen

from warlog.log.codec import DecodeError, pack
from warlog.log.record import RedactedRecord
from warlog.log.replay_file import MAX_FILE_BYTES
from warlog.log.timeline import Timeline
from warlog.protocol import messages as m
from warlog.protocol.group import Role
from warlog.protocol.limits import MAX_CONNECTIONS, MAX_RECORDS, PROTOCOL_VERSION, SILENCE_SECONDS
from warlog.protocol.summary import is_game_id
from warlog.protocol.wire import VERSION, decode_server_message, mismatch_text
from warlog.rules.errors import Refusal
from warlog.rules.events import GameCreated
from warlog.rules.lobby import MAX_NAME
from warlog.rules.state import State

OnReply = Callable[[m.Reply], None]

# Refusals that say nothing about the request: the same one may work a moment later.
RETRYABLE_CODES = ("storage_failed", "too_fast", "too_many_waiting")

_FOLLOW_ID = "follow"
_LONGEST_TEXT = 300
_LONGEST_MESSAGE = MAX_FILE_BYTES  # once its parts are joined


class Interrupted(Exception):
    """This connection is no good, but a new one may be. A `Refusal`, by contrast, is final."""

    def __init__(self, text: str, code: str = "") -> None:
        super().__init__(text)
        self.code = code  # of the server's goodbye


@frozen
class Credentials:
    game: str
    token: str | None = field(default=None, repr=False)
    host_token: str | None = field(default=None, repr=False)
    person: int | None = None


@define
class _Pending:
    request: m.Request
    answer: OnReply
    committed: m.Committed | None = None


class Session:
    def __init__(self, id_prefix: str, credentials: Credentials | None = None) -> None:
        """`id_prefix` must differ between runs of a client, or new commands would pass for repeats."""
        self.credentials = credentials
        self.timeline = Timeline[RedactedRecord]()
        self.player: int | None = None
        self.person: int | None = None  # whose seat that is
        self.waiting: m.Waiting | None = None  # while the members are asked to let this device in
        self.group: m.GroupStatus | None = None  # the latest; a program is sent none
        self.status: m.Status | None = None  # None until this connection has caught up
        self.status_at = 0.0
        self._hello = m.Hello(PROTOCOL_VERSION, VERSION)
        self._ids = (f"{id_prefix}-{number}" for number in count(1))
        self._pending: dict[str, _Pending] = {}
        self._outgoing: list[bytes] = []
        self._parts = bytearray()  # of a long message, so far
        self._welcomed = self._open_for_requests = False
        self._can_answer = True
        self._heard_at = self._waiting_since = 0.0

    @property
    def records(self) -> list[RedactedRecord]:
        return self.timeline.records

    @property
    def state(self) -> State | None:
        return self.timeline.state

    @property
    def is_current(self) -> bool:
        return self._open_for_requests and (self.credentials is None or self.status is not None)

    def take_outgoing(self) -> list[bytes]:
        frames, self._outgoing = self._outgoing, []
        return frames

    def opened(self, now: float, hello: m.Hello | None = None) -> None:
        self.closed()
        self._hello = hello or self._hello
        self._heard_at = self._waiting_since = now
        self._outgoing = [pack(self._hello)]

    def closed(self) -> None:
        self._welcomed = self._open_for_requests = False
        self.status = self.waiting = None
        self._outgoing, self._parts = [], bytearray()

    def ask(self, build: Callable[[str], m.Request], answer: OnReply, now: float) -> None:
        """The request is repeated on every new connection until it is answered.

        A `Committed` is held back until its record is folded in, so `state` already shows its effect.
        """
        request = build(next(self._ids))
        if not self._pending:
            self._waiting_since = now
        self._pending[request.id] = _Pending(request, answer)
        if self._open_for_requests:
            self._outgoing.append(pack(request))

    def withdraw(self, answer: OnReply) -> None:
        """Stop repeating the request that was asked with this."""
        self._pending = {
            key: waiting for key, waiting in self._pending.items() if waiting.answer is not answer
        }

    def set_answering(self, can_answer: bool) -> None:
        """It holds for later connections too. Nothing waits for the reply."""
        if can_answer != self._can_answer and self._welcomed:
            self._outgoing.append(pack(m.SetAnswering(next(self._ids), can_answer)))
        self._can_answer = can_answer

    def check(self, now: float) -> None:
        """Call this now and then: a dead link makes no noise."""
        if self.status and self.status.trouble:
            self._waiting_since = now
        expects_traffic = self.credentials is not None or not self._open_for_requests
        silent = expects_traffic and now - self._heard_at > SILENCE_SECONDS
        unanswered = self._pending or not self._open_for_requests
        if silent or (unanswered and now - self._waiting_since > SILENCE_SECONDS):
            raise Interrupted("The server has stopped answering.")

    def receive(self, frame: bytes | str, now: float, *, is_joined: bool = False) -> None:
        self._heard_at = now
        try:
            message = decode_server_message(frame, _LONGEST_MESSAGE)
        except DecodeError as error:
            raise Refusal("bad_server", f"The server sent something that is not warlog: {error}.") from error
        match message:
            case m.Goodbye(code, text, retry):
                raise (
                    Interrupted(text[:_LONGEST_TEXT], code) if retry else Refusal(code, text[:_LONGEST_TEXT])
                )
            case m.Part() if is_joined:
                raise Refusal("bad_server", "The server sent parts within parts.")
            case m.Part():
                self._join(message, now)
            case m.Waiting(words, machine):
                self._waiting_since = now
                self.waiting = m.Waiting(words[:_LONGEST_TEXT], machine[:_LONGEST_TEXT])
            case m.Welcome():
                self._waiting_since = now
                self._greeted(message)
            case m.GroupStatus():
                self._note_group(message)
            case m.Records() | m.Status() if self.credentials is None:
                raise Refusal("bad_server", "The server sent a game that nobody asked for.")
            case m.Records(records):
                self._fold(records)
            case m.Status():
                self._note(message, now)
            case m.Following() if self._welcomed and not self._open_for_requests:
                self.player, self.person = message.player, message.person
                self._send_pending()
            case m.Refused("follow", code, text):
                raise (
                    Interrupted(text[:_LONGEST_TEXT])
                    if code in RETRYABLE_CODES
                    else Refusal(code, text[:_LONGEST_TEXT])
                )
            case m.Refused(request_id) if request_id in self._pending:
                self._waiting_since = now
                self._pending.pop(request_id).answer(
                    replace(message, message=message.message[:_LONGEST_TEXT])
                )
            case _ if message.id in self._pending:
                self._waiting_since = now
                if isinstance(message, m.Committed):
                    self._pending[message.id].committed = message
                else:
                    self._pending.pop(message.id).answer(message)
        self._answer_folded()

    def _join(self, part: m.Part, now: float) -> None:
        self._waiting_since = now
        self._parts += part.data
        if len(self._parts) > _LONGEST_MESSAGE:
            raise Refusal("too_large", f"The server sent a message of over {_LONGEST_MESSAGE // 2**20} MiB.")
        if part.last:
            whole, self._parts = bytes(self._parts), bytearray()
            self.receive(whole, now, is_joined=True)

    def _greeted(self, welcome: m.Welcome) -> None:
        if self._welcomed:
            return
        if welcome.protocol != PROTOCOL_VERSION:
            raise Refusal("version_mismatch", mismatch_text(welcome, self._hello))
        self._welcomed, self.waiting = True, None
        if not self._can_answer:
            self._outgoing.append(pack(m.SetAnswering(next(self._ids), can_answer=False)))
        if (own := self.credentials) is not None:
            seq, last_hash = (self.records[-1].seq, self.records[-1].hash) if self.records else (None, b"")
            follow = m.Follow(_FOLLOW_ID, own.game, own.token, own.host_token, seq, last_hash, own.person)
            self._outgoing.append(pack(follow))
        elif self._hello.role is Role.PROGRAM:  # any other waits for the group's status
            self._send_pending()

    def _note_group(self, group: m.GroupStatus) -> None:
        if not _is_sound(group):
            raise Refusal("bad_server", "The server described its group in a way that warlog never does.")
        self.group = group
        if self._welcomed and not self._open_for_requests and self.credentials is None:
            self._send_pending()

    def _send_pending(self) -> None:
        self._open_for_requests = True
        self._outgoing += [
            pack(waiting.request) for waiting in self._pending.values() if not waiting.committed
        ]

    def _fold(self, records: tuple[RedactedRecord, ...]) -> None:
        for shown in records:
            if shown.seq > len(self.records):
                raise Interrupted("Some records went missing.")
            if shown.seq < len(self.records):
                if shown.hash != self.records[shown.seq].hash:
                    raise Refusal(
                        "diverged", f"The server has changed record {shown.seq} since it was shown."
                    )
                continue
            try:
                created = [event.game for event in shown.events if isinstance(event, GameCreated)]
                if not self.credentials or any(game != self.credentials.game for game in created):
                    raise ValueError("it belongs to another game")
                if shown.seq >= MAX_RECORDS:
                    raise ValueError(f"a game has at most {MAX_RECORDS:,} records")
                self.timeline.append(shown)
            except ValueError as error:
                raise Refusal(
                    "bad_server", f"The server's record {shown.seq} is impossible: {error}."
                ) from error

    def _note(self, status: m.Status, now: float) -> None:
        if self.state is None or status.seq > self.state.seq:
            raise Interrupted("Some records went missing.")
        longest_ms = (self.state.settings.turn_seconds or 0) * 1000
        self.status_at = now
        self.status = replace(
            status,
            connected=tuple(seat for seat in range(len(self.state.seats)) if seat in status.connected),
            spectators=min(status.spectators, MAX_CONNECTIONS),
            clock_ms=None if status.clock_ms is None else min(status.clock_ms, longest_ms),
            trouble=status.trouble and status.trouble[:_LONGEST_TEXT],
            rematch=status.rematch if is_game_id(status.rematch or "") else None,
        )

    def _answer_folded(self) -> None:
        for request_id, waiting in list(self._pending.items()):
            if waiting.committed and waiting.committed.seq < len(self.records):
                self._pending.pop(request_id).answer(waiting.committed)


def _is_sound(group: m.GroupStatus) -> bool:
    """Whether a true server could have sent it. Files and links are named after games."""
    names = [each.name for part in (group.people, group.requests, group.new_devices) for each in part]
    texts = [group.invitation, group.own_request, *(request.words for request in group.requests)]
    games = [seat.game for seat in group.seats] + ([] if group.tonight is None else [group.tonight])
    return (
        all(len(name) <= MAX_NAME for name in names)
        and all(len(text) <= _LONGEST_TEXT for text in texts)
        and all(map(is_game_id, games))
    )
