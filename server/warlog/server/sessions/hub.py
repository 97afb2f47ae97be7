"""Where every connection arrives: who may come in, and how much they may say."""

import asyncio
import hmac
import sqlite3
from collections.abc import Callable
from functools import partial
from typing import NoReturn

import structlog

from warlog.log.codec import DecodeError
from warlog.protocol import limits, messages as m
from warlog.protocol.wire import VERSION, BadRequest, decode_hello, decode_request, mismatch_text
from warlog.rules.errors import Refusal
from warlog.server.game.games import Games
from warlog.server.game.runtime import Runtime
from warlog.server.sessions.guards import ConnectionLimits, PasswordAttempts
from warlog.server.sessions.peer import Peer
from warlog.server.sessions.requests import GetStandings, Requests
from warlog.server.storage.async_store import AsyncStore

# These read the store, make a game or guess at a code, so each counts as many messages.
_COSTLY = {m.ListGames, m.GetStandings, m.Export, m.Follow, m.NewGame, m.JoinGame, m.RedeemCode}
_COSTLY_WEIGHT = 25
_MALFORMED_WEIGHT = 100  # finding the id in one can take milliseconds
_QUICK_BYTES = 4_096  # a longer request, such as one with a map, is decoded off the event loop
_PASSWORD_POLL_SECONDS = 0.25

logger = structlog.get_logger()


class Hub:
    def __init__(
        self,
        runtime: Runtime,
        store: AsyncStore,
        *,
        server_id: str,
        password: str = "",
        standings: GetStandings | None = None,
    ) -> None:
        self.games = Games(runtime, store)
        self._connections = ConnectionLimits[Peer]()
        self.peers = self._connections.members.keys()
        self._runtime, self._store, self._password = runtime, store, password
        self._welcome = m.Welcome(limits.PROTOCOL_VERSION, VERSION, server_id)
        self._requests = Requests(runtime, store, self.games, standings)
        self._attempts = PasswordAttempts()
        self._stopping = False
        self._heartbeat_at = runtime.now()

    async def start(self) -> None:
        """Its tasks run until the runtime is closed."""
        self._runtime.spawn(self._store.run())
        await self.games.start_loading_unfinished()
        self._runtime.spawn(self._keep_time())

    def shut_down(self) -> None:
        self._stopping = True
        for peer in self.peers:
            _say_stopping(peer)

    def connect(self, address: str, wake: Callable[[], None]) -> Peer:
        """`wake` is called whenever the peer may have a frame to send."""
        peer = Peer(address, self._runtime.now(), wake)
        if self._stopping:
            _say_stopping(peer)
        elif limit := self._connections.admit(peer, address):
            peer.close("too_many_connections", f"The server has its limit of {limit}.", retry=True)
        return peer

    def disconnect(self, peer: Peer, *, on_purpose: bool = False) -> None:
        """Commands that the peer sent are still carried out."""
        if on_purpose and peer.following:
            table, follower = peer.following
            table.wishes.note_goodbye(follower)
        peer.closing = True
        peer.unfollow()
        self._connections.discard(peer)

    async def receive(self, peer: Peer, frame: bytes | str) -> None:
        """Await this before the peer's next frame. A command is only queued, and is answered later."""
        if not self._may_spend(peer, 1 + len(frame) // limits.BYTES_PER_MESSAGE):
            return
        try:
            if peer.welcomed:
                await self._serve(peer, frame)
            else:
                await self._greet(peer, decode_hello(frame))
        except BadRequest as error:
            peer.send(m.Refused(error.request_id, "bad_message", f"That request is malformed: {error}."))
            self._may_spend(peer, _MALFORMED_WEIGHT)
        except DecodeError as error:
            logger.info("malformed message", address=peer.address, cause=str(error))
            peer.close("bad_message", f"That is not a warlog message: {error}.")
        finally:
            peer.is_being_served = False

    def _may_spend(self, peer: Peer, messages: int) -> bool:
        if not peer.closing and not peer.rate_limit.spend(messages, self._runtime.now()):
            logger.info("flooding client dropped", address=peer.address)
            limit = f"{limits.MESSAGES_PER_SECOND:,} messages a second"
            peer.close("too_fast", f"This connection went over the limit of {limit}.", retry=True)
        return not peer.closing

    async def _greet(self, peer: Peer, hello: m.Hello) -> None:
        peer.said_hello = True
        if hello.protocol != self._welcome.protocol:
            peer.close("version_mismatch", mismatch_text(self._welcome, hello))
        elif self._password:
            await self._check_password(peer, hello.password)
        if not peer.closing:
            peer.welcomed = True
            peer.send(self._welcome)

    async def _check_password(self, peer: Peer, password: str) -> None:
        if not password:
            return peer.close("password_needed", "This server needs a password. Ask the host for it.")
        while not self._attempts.may_try(peer.address, self._runtime.now()):  # right or wrong, it waits
            await asyncio.sleep(_PASSWORD_POLL_SECONDS)
            if peer.closing or self._runtime.now() - peer.opened_at >= limits.HELLO_SECONDS:
                text = "Too many wrong passwords. Wait a little and try again."
                return peer.close("too_many_tries", text, retry=True)
        if not hmac.compare_digest(password.encode(), self._password.encode()):
            logger.info("wrong password", address=peer.address)
            self._attempts.failed(peer.address, self._runtime.now())
            peer.close("wrong_password", "That password is wrong. Ask the host for it.")
        return None

    async def _serve(self, peer: Peer, frame: bytes | str) -> None:
        """Each request gets its one reply, whatever goes wrong."""
        peer.is_being_served, decode = True, partial(decode_request, frame)
        request = decode() if len(frame) <= _QUICK_BYTES else await self._runtime.work(decode)
        if type(request) in _COSTLY and not self._may_spend(peer, _COSTLY_WEIGHT):
            return
        try:
            if reply := await self._requests.serve(peer, request):
                peer.send(reply)
        except Refusal as refusal:
            peer.send(m.Refused(request.id, refusal.code, refusal.message))
        except sqlite3.Error as error:
            logger.error("store cannot be read", cause=str(error))
            peer.send(m.Refused(request.id, "storage_failed", f"The server cannot read its games ({error})."))
        except Exception:
            logger.exception("request failed", request=request.tag)
            peer.send(m.Refused(request.id, "server_fault", "The server hit a fault in that request."))

    async def _keep_time(self) -> NoReturn:
        """Runs the turn clocks, the bots' pauses, the heartbeats and the deadline for a hello."""
        while True:
            await asyncio.sleep(self._runtime.tick_seconds)
            self.games.tick()
            now = self._runtime.now()
            if is_heartbeat := now - self._heartbeat_at >= limits.HEARTBEAT_SECONDS:
                self._heartbeat_at = now
            for peer in self.peers:
                if is_heartbeat and peer.is_being_served:
                    peer.send(m.Part(b"", last=False))
                elif not peer.said_hello and now - peer.opened_at >= limits.HELLO_SECONDS:
                    text = f"No hello came within {limits.HELLO_SECONDS:.0f} seconds."
                    peer.close("no_hello", text, retry=True)


def _say_stopping(peer: Peer) -> None:
    peer.close("shutdown", "The host has stopped the server. The game is saved.", retry=True)
