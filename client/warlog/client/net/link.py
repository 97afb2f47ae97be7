"""Keeps a `Session` connected, and lets async code wait on it."""

import asyncio
import secrets
import ssl
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from types import UnionType
from typing import Self, TypeVar, cast

from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.frames import CloseCode

from warlog.client.net.address import Address
from warlog.client.net.diagnosis import why_unreachable
from warlog.client.net.session import Credentials, Interrupted, Session
from warlog.client.net.tasks import cancel_and_wait
from warlog.client.net.tls import OtherServer, open_socket
from warlog.log.codec import pack
from warlog.protocol import messages as m
from warlog.protocol.limits import MAX_REQUEST_BYTES, PROTOCOL_VERSION
from warlog.protocol.site import Dial, Socket
from warlog.protocol.wire import VERSION
from warlog.rules.errors import Refusal, WarlogError
from warlog.rules.state import Stage, State

LONGEST_BACKOFF = 1.0
REQUEST_PATIENCE = 15.0
MAX_DROPS = 4  # connections lost over one request, or over one record

R = TypeVar("R", bound=m.Reply)

# Finds the server again, if it has moved to another address.
Relocate = Callable[[], Awaitable[Address | None]]
# Makes the hello for the server with this identity.
Greeting = Callable[[str], m.Hello]


class Unreachable(WarlogError):
    pass


def _is_too_much(error: Exception) -> bool:
    """Unlike a lost connection, this will happen again at the same place."""
    if isinstance(error, ConnectionClosed):
        return error.sent is not None and error.sent.code == CloseCode.MESSAGE_TOO_BIG
    return isinstance(error, Interrupted) and error.code == "too_slow"


def _cause(error: Exception) -> str:
    if isinstance(error, Interrupted):
        return str(error)
    return "A message was too large." if _is_too_much(error) else "The connection was lost."


class Link:
    """Use it with `async with`. One that follows a game reconnects for ever, once it has been in."""

    def __init__(
        self,
        address: Address,
        credentials: Credentials | None = None,
        *,
        patience: float = 0.0,
        relocate: Relocate | None = None,
        dial: Dial | None = None,
        greeting: Greeting | None = None,
    ) -> None:
        """`patience` is for how many seconds the first connection is tried again.

        `dial` reaches a server in this process, whose identity is empty. Without a `greeting`, the hello
        has only the password and the invitation of `address`.
        """
        self.address = address  # it gains the fingerprint of the first server that answers
        self.identity = "" if dial else address.fingerprint  # or a name that an authority vouches for
        self.session = Session(secrets.token_hex(6), credentials)
        self.problem: str | None = None  # why it is reconnecting
        self.is_adjourned = False  # it is reconnecting because the server was stopped on purpose
        self.failure: WarlogError | None = None  # why it has given up
        self.listeners: list[Callable[[], None]] = []
        self._relocate, self._dial, self._greeting = relocate, dial, greeting
        self._was_host = False
        self._give_up_at = time.monotonic() + patience
        self._drops: list[str] = []  # why each connection that was in use was lost
        self._stuck_at: list[int] = []  # how many records there were whenever the next was too much
        self._changed = asyncio.Event()
        self._has_outgoing = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._task = asyncio.create_task(self._stay_connected())
        self._task.add_done_callback(self._stopped)
        try:
            await self.until(lambda: self.session.is_current)
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await cancel_and_wait(self._task)

    @property
    def state(self) -> State:
        assert self.session.state is not None
        return self.session.state

    @property
    def seat(self) -> int | None:
        return self.state.seat_of(self.session.player)

    @property
    def is_over(self) -> bool:
        return self.state.stage is Stage.OVER

    @property
    def is_host(self) -> bool:
        """While it reconnects, as the server last said."""
        return self.session.status.is_host if self.session.status else self._was_host

    @property
    def can_rematch(self) -> bool:
        """A second try has none. While it reconnects, it is taken that any other game can."""
        return not self.state.is_private and (self.session.status is None or self.session.status.can_rematch)

    @property
    def is_left_out(self) -> bool:
        """Whether the rematch has started without this player."""
        return bool(self.session.status and self.session.status.is_left_out)

    @property
    def plays_in_rematch(self) -> bool:
        return self.seat is not None and not self.is_left_out

    @property
    def may_change_rematch(self) -> bool:
        return self.can_rematch and self.is_host and not self.is_left_out

    @property
    def is_earlier_talk_withheld(self) -> bool:
        """As on a new device that its player has not vouched for."""
        seats, own = (
            self.session.group.seats if self.session.group else (),
            (self.state.game, self.session.person),
        )
        return any(seat.talk_from for seat in seats if (seat.game, seat.person) == own)

    @property
    def notice(self) -> str | None:
        """Why play cannot go on just now, if it cannot."""
        if self.problem:
            return f"{self.problem} Reconnecting..."
        return self.session.status.trouble if self.session.status else None

    def seconds_left(self) -> float | None:
        status = self.session.status
        if status is None or status.clock_ms is None:
            return None
        gone = time.monotonic() - self.session.status_at if status.clock_running else 0.0
        return max(0.0, status.clock_ms / 1000 - gone)

    async def changed(self) -> None:
        """Wait for news of any kind. Raises once the link has given up."""
        if self.failure:
            raise self.failure
        await self._changed.wait()

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self.changed()

    async def ask(self, build: Callable[[str], m.Request], expected: type[R] | UnionType) -> R:
        """`build` is given the request's id. A refusal is raised.

        Only a command is repeated for as long as it takes, since it may have been carried out.
        """
        if len(pack(request := build(""))) > MAX_REQUEST_BYTES - 64:
            raise Refusal(
                "too_large", f"That is over the limit of {MAX_REQUEST_BYTES:,} bytes for a message."
            )
        replies: list[m.Reply] = []
        answer, last_drop = replies.append, len(self._drops) + MAX_DROPS
        self.session.ask(build, answer, time.monotonic())
        self._has_outgoing.set()
        await self.until(lambda: replies or (len(self._drops) >= last_drop and type(request) is not m.Submit))
        if not replies:
            self.session.withdraw(answer)
            raise Unreachable(f"{self.address} gave no answer in {MAX_DROPS} tries. {self._drops[-1]}")
        if isinstance(reply := replies[0], m.Refused):
            raise Refusal(reply.code, reply.message)
        if not isinstance(reply, expected):
            raise Refusal("bad_server", "The server's answer does not fit the question.")
        return cast(R, reply)

    async def submit(self, command: m.WireCommand, seen: int | None = None) -> int:
        """Returns the record's number once it is committed and folded into `state`."""
        based_on = self.state.seq if seen is None else seen
        return (await self.ask(lambda id_: m.Submit(id_, based_on, command), m.Committed)).seq

    def set_answering(self, can_answer: bool) -> None:
        """Tells the server whether anybody here could let a friend in."""
        self.session.set_answering(can_answer)
        self._has_outgoing.set()

    async def _stay_connected(self) -> None:
        failures = 0
        while True:
            try:
                await self._talk()
            except (Refusal, Interrupted, OSError, WebSocketException) as error:
                if self.session.is_current:
                    self._drops.append(_cause(error))
                    failures = 0
                    patience = float("inf") if self.session.credentials else REQUEST_PATIENCE
                    self._give_up_at = time.monotonic() + patience
                elif self.session.waiting:
                    self._give_up_at = max(self._give_up_at, time.monotonic() + REQUEST_PATIENCE)
                self._was_host = self.is_host
                self.session.closed()
                self._retry_or_give_up(error)
            self._notify()
            if self.failure:
                return
            failures += 1
            await asyncio.sleep(min(LONGEST_BACKOFF, 0.05 * 2 ** min(failures, 8)))
            if self._relocate and self.session.credentials and failures > 2:
                moved = await self._relocate()
                if moved and self.identity in ("", moved.fingerprint):
                    self.address = moved

    def _stopped(self, task: asyncio.Task[None]) -> None:
        """A fault, in a listener perhaps, must not leave anyone waiting for ever."""
        if not task.cancelled() and (error := task.exception()):
            self.failure = WarlogError(f"The connection hit a fault ({type(error).__name__}). Join again.")
            self.failure.__cause__ = error
            self._changed.set()

    def _retry_or_give_up(self, error: Exception) -> None:
        if _is_too_much(error):
            self._stuck_at.append(len(self.session.records))
        if isinstance(error, Refusal):
            self.failure = error
        elif self._stuck_at[-MAX_DROPS - 1 :] == [len(self.session.records)] * (MAX_DROPS + 1):
            self.failure = Unreachable(f"{self.address} cannot send this game. {_cause(error)}")
        elif time.monotonic() >= self._give_up_at:
            self.failure = Unreachable(why_unreachable(self.address, error))
        elif isinstance(error, Interrupted):
            self.problem, self.is_adjourned = str(error), error.code == "shutdown"
        elif isinstance(error, ssl.SSLCertVerificationError | OtherServer):
            self.problem = why_unreachable(self.address, error)
        else:
            self.problem = self.problem or "The connection was lost."

    @asynccontextmanager
    async def _connect(self) -> AsyncIterator[Socket[bytes]]:
        async with open_socket(self.address, self.identity) as opened:
            self.address, self.identity = opened.address, opened.identity
            yield opened.socket

    def _hello(self) -> m.Hello:
        if self._greeting is not None:
            return self._greeting(self.identity)
        return m.Hello(PROTOCOL_VERSION, VERSION, self.address.password, invitation=self.address.invitation)

    async def _talk(self) -> None:
        async with (self._dial or self._connect)() as connection:
            self.session.opened(time.monotonic(), self._hello())
            self._has_outgoing.set()
            sender = asyncio.create_task(self._send(connection))
            try:
                await self._receive(connection)
            finally:
                await cancel_and_wait(sender)

    async def _send(self, connection: Socket[bytes]) -> None:
        while await self._has_outgoing.wait():
            self._has_outgoing.clear()
            for frame in self.session.take_outgoing():
                await connection.send(frame)

    async def _receive(self, connection: Socket[bytes]) -> None:
        while True:
            try:
                async with asyncio.timeout(1):
                    frame = await connection.recv()
            except TimeoutError:
                pass
            else:
                self.session.receive(frame, time.monotonic())
                if self.session.is_current:
                    self.problem, self.is_adjourned = None, False
                self._has_outgoing.set()
                self._notify()
                await asyncio.sleep(0)  # let those who wait see it, even in a flood
            self.session.check(time.monotonic())

    def _notify(self) -> None:
        changed, self._changed = self._changed, asyncio.Event()
        changed.set()
        for listener in list(self.listeners):
            listener()
