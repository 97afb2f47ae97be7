"""Keeps a `Session` connected, and lets async code wait on it."""

import asyncio
import errno
import secrets
import socket
import ssl
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import Self, TypeVar, cast

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake, WebSocketException
from websockets.frames import CloseCode

from warlog.client.net.address import Address
from warlog.client.net.session import Credentials, Interrupted, Session
from warlog.log.codec import pack
from warlog.protocol import messages as m
from warlog.protocol.limits import MAX_REPLY_BYTES, MAX_REQUEST_BYTES
from warlog.protocol.site import Dial, Socket
from warlog.rules.errors import Refusal, WarlogError
from warlog.rules.state import Stage, State

CONNECT_SECONDS = 4.0
LONGEST_BACKOFF = 1.0
REQUEST_PATIENCE = 15.0
MAX_DROPS = 4  # connections lost over one request, or over one record

R = TypeVar("R", bound=m.Reply)

# Given a game's id, finds the server that has it now.
Relocate = Callable[[str], Awaitable[Address | None]]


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


class _NoRedirects(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        return exc  # tokens and passwords go only where the player sent them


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
    ) -> None:
        """`patience` is for how many seconds the first connection is tried again.

        `dial` reaches a server in this process, and then only the password of `address` is used.
        """
        self.address = address
        self.session = Session(secrets.token_hex(6), address.password, credentials)
        self.problem: str | None = None  # why it is reconnecting
        self.failure: WarlogError | None = None  # why it has given up
        self.listeners: list[Callable[[], None]] = []
        self._relocate, self._dial = relocate, dial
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
        self._task.cancel()
        await asyncio.gather(self._task, return_exceptions=True)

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
        return bool(self.session.credentials and self.session.credentials.host_token)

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

    async def ask(self, build: Callable[[str], m.Request], expected: type[R]) -> R:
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
        return reply

    async def submit(self, command: m.WireCommand, seen: int | None = None) -> int:
        """Returns the record's number once it is committed and folded into `state`."""
        based_on = self.state.seq if seen is None else seen
        return (await self.ask(lambda id_: m.Submit(id_, based_on, command), m.Committed)).seq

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
                self.session.closed()
                self._retry_or_give_up(error)
            self._notify()
            if self.failure:
                return
            failures += 1
            await asyncio.sleep(min(LONGEST_BACKOFF, 0.05 * 2 ** min(failures, 8)))
            if self._relocate and self.session.credentials and failures > 2:
                self.address = await self._relocate(self.session.credentials.game) or self.address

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
            self.failure = Unreachable(self._explain(error))
        elif isinstance(error, Interrupted):
            self.problem = str(error)
        elif isinstance(error, ssl.SSLCertVerificationError):
            self.problem = self._explain(error)
        else:
            self.problem = self.problem or "The connection was lost."

    def _explain(self, error: Exception) -> str:
        if isinstance(error, Interrupted):
            return f"{self.address}: {error}"
        if isinstance(error, socket.gaierror):
            return f"No machine is called {self.address.host}. Check the address on the host's screen."
        if isinstance(error, ssl.SSLCertVerificationError):
            return (
                f"The certificate of {self.address} is not trusted: {error.verify_message.rstrip('.')}. "
                "Use the name that it was made for. If the host made it, set SSL_CERT_FILE to a copy of it."
            )
        if isinstance(error, InvalidHandshake | ConnectionClosed | ConnectionResetError | ssl.SSLError):
            other = "without TLS, write ws://" if self.address.tls else "with TLS, write wss://"
            return (
                f"Something answers at {self.address}, but not as a warlog server. Check the port. "
                f"For a server {other} before its address."
            )
        if sys.platform == "darwin" and getattr(error, "errno", None) == errno.EHOSTUNREACH:
            return (
                f"This Mac cannot reach {self.address}. Check the address, and that your terminal is allowed "
                "under System Settings > Privacy & Security > Local Network."
            )
        return (
            f"No server answers at {self.address}. Check the address, and that the host's firewall allows it."
        )

    def _connect(self) -> AbstractAsyncContextManager[Socket[bytes]]:
        connecting = _NoRedirects(
            self.address.url,
            proxy=None,
            compression=None,
            max_size=MAX_REPLY_BYTES,
            open_timeout=CONNECT_SECONDS,
            ping_interval=None,  # the session watches for silence itself
            close_timeout=0.3,
        )
        return cast(AbstractAsyncContextManager[Socket[bytes]], connecting)  # the session refuses text

    async def _talk(self) -> None:
        async with (self._dial or self._connect)() as connection:
            self.session.opened(time.monotonic())
            self._has_outgoing.set()
            sender = asyncio.create_task(self._send(connection))
            try:
                await self._receive(connection)
            finally:
                sender.cancel()
                await asyncio.gather(sender, return_exceptions=True)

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
                    self.problem = None
                self._has_outgoing.set()
                self._notify()
                await asyncio.sleep(0)  # let those who wait see it, even in a flood
            self.session.check(time.monotonic())

    def _notify(self) -> None:
        changed, self._changed = self._changed, asyncio.Event()
        changed.set()
        for listener in list(self.listeners):
            listener()
