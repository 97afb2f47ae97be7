"""Where every connection arrives: its hello, its requests, and how much it may say."""

import asyncio
import sqlite3
from collections.abc import Callable
from functools import partial
from typing import NoReturn

import structlog

from warlog.log.codec import DecodeError
from warlog.protocol import limits, messages as m
from warlog.protocol.group import Role, Standing
from warlog.protocol.wire import VERSION, BadRequest, decode_hello, decode_request, mismatch_text
from warlog.rules.errors import Refusal
from warlog.server.game.games import Games
from warlog.server.game.runtime import Runtime
from warlog.server.group.keys import Invitations
from warlog.server.group.log import GroupLog
from warlog.server.group.tonight import Tonight
from warlog.server.sessions.archive import Archive
from warlog.server.sessions.code_requests import CodeRequests
from warlog.server.sessions.consent import Consent
from warlog.server.sessions.door import Door, DoorPolicy
from warlog.server.sessions.entry_requests import EntryRequests
from warlog.server.sessions.group_status import GroupStatuses
from warlog.server.sessions.guards import ConnectionLimits
from warlog.server.sessions.making import Making
from warlog.server.sessions.map_requests import MapRequests
from warlog.server.sessions.members import Members
from warlog.server.sessions.owner import OwnerRequests
from warlog.server.sessions.peer import Peer
from warlog.server.sessions.people import People
from warlog.server.sessions.requests import GetStandings, Requests
from warlog.server.sessions.seat_codes import SeatCodes
from warlog.server.sessions.seating import Seating
from warlog.server.sessions.visitor import Visitor
from warlog.server.storage.async_store import AsyncStore
from warlog.server.storage.store import Store

# These use the disk, look through the group or guess at a code, so each counts as many messages.
_COSTLY = {
    m.ListGames,
    m.GetStandings,
    m.ListMaps,
    m.GetMap,
    m.Export,
    m.Follow,
    m.NewGame,
    m.JoinGame,
    m.RedeemCode,
    m.WithdrawSeatRequest,
    m.Spectate,
    m.Introduce,
    m.ClaimName,
    m.AnswerRequest,
    m.AnswerNewDevice,
    m.ForgetPerson,
}
_COSTLY_WEIGHT = 25
_MALFORMED_WEIGHT = 100  # finding the id in one can take milliseconds
_QUICK_BYTES = 4_096  # a longer request, such as one with a map, is decoded off the event loop
_GROUP_TICK_SECONDS = 0.2

logger = structlog.get_logger()


class Hub:
    def __init__(
        self,
        runtime: Runtime,
        store: AsyncStore,
        *,
        server_id: str,
        policy: DoorPolicy,
        standings: GetStandings | None = None,
        maps: MapRequests | None = None,
    ) -> None:
        self._runtime, self._store = runtime, store
        self._connections = ConnectionLimits[Peer]()
        self.peers = self._connections.members.keys()
        self.games = games = Games(runtime, store)
        self.members = members = Members(runtime, GroupLog(runtime, store), self.peers)
        self._tonight = tonight = Tonight(runtime, games, members.log)
        self._invitations = invitations = Invitations(policy.owner_key, runtime.unix_ms)
        consent, codes = Consent(members, games), SeatCodes(runtime)
        self._asking = asking = EntryRequests(runtime, members, consent)
        members.on_rights_lost = (codes.void_those_of, asking.void_agreements_of)
        self._door = Door(runtime, policy, members, invitations, asking, codes, self._welcome)
        self._statuses = GroupStatuses(games, members, invitations, tonight, asking)
        people = People(runtime, games, members, consent, asking)
        code_requests = CodeRequests(store, games, members, consent, people, codes)
        self.making = Making(runtime, store, games, members, tonight)
        self._requests = Requests(
            members,
            asking,
            people,
            code_requests,
            Seating(games, members, people, code_requests),
            self.making,
            Archive(runtime, store, games, members),
            OwnerRequests(games, members, invitations),
            maps or MapRequests(),
            standings,
        )
        self._greeting = m.Welcome(limits.PROTOCOL_VERSION, VERSION, server_id)
        self._has_started = asyncio.Event()
        self._stopping = False
        self._heartbeat_at = self._group_ticked_at = runtime.now()

    async def start(self) -> None:
        """Its tasks run until the runtime is closed."""
        self._runtime.spawn(self._store.run())
        await self.members.log.load()
        self._door.expect(await self._store.read(Store.old_tickets))
        await self.games.start_loading_unfinished()
        self._tonight.restore()
        self._runtime.spawn(self._keep_time())
        self._has_started.set()

    def invitation(self) -> str:
        return self._invitations.current(self.members.group.invitation)

    def shut_down(self) -> None:
        self._stopping = True
        for peer in self.peers:
            _say_stopping(peer)

    def connect(
        self, address: str, wake: Callable[[], None], *, is_own_machine: bool, is_shared_screen: bool = False
    ) -> Peer:
        """`wake` is called whenever the peer may have a frame to send."""
        peer = Peer(address, self._runtime.now(), wake, is_own_machine)
        if is_shared_screen:
            peer.visitor = Visitor(Standing.MEMBER, is_shared_screen=True)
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
        self._asking.withdraw(peer)
        self.members.screens.pop(peer, None)
        self._connections.discard(peer)

    async def receive(self, peer: Peer, frame: bytes | str) -> None:
        """Await this before the peer's next frame. A command is only queued, and is answered later."""
        if not self._may_spend(peer, 1 + len(frame) // limits.BYTES_PER_MESSAGE):
            return
        try:
            if peer.welcomed:
                await self._serve(peer, frame)
            elif peer.said_hello:
                raise DecodeError("it came before the welcome")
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
        if hello.protocol != self._greeting.protocol:
            return peer.close("version_mismatch", mismatch_text(self._greeting, hello))
        if peer.visitor.is_shared_screen:
            return self._welcome(peer)
        await self._has_started.wait()
        try:
            if not peer.closing:
                await self._door.knock(peer, hello)
        except Refusal as refusal:
            peer.close(refusal.code, refusal.message, retry=refusal.code == "too_many_tries")
        return None

    def _welcome(self, peer: Peer) -> None:
        peer.welcomed = True
        peer.send(self._greeting)
        if peer.visitor.role is not Role.PROGRAM:
            self.members.screens[peer] = None
            self._statuses.tell(peer)

    async def _serve(self, peer: Peer, frame: bytes | str) -> None:
        """Each request gets its one reply, whatever goes wrong."""
        peer.is_being_served, decode = True, partial(decode_request, frame)
        request = decode() if len(frame) <= _QUICK_BYTES else await self._runtime.work(decode)
        if type(request) in _COSTLY and not self._may_spend(peer, _COSTLY_WEIGHT):
            return
        try:
            if reply := await self._requests.serve(peer, request):
                self._statuses.tell(peer)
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
        """Runs the turn clocks, the bots' pauses, the group's news, the heartbeats and the deadlines."""
        while True:
            await asyncio.sleep(self._runtime.tick_seconds)
            self.games.tick(self.members.connected_people)
            now = self._runtime.now()
            if now - self._group_ticked_at >= _GROUP_TICK_SECONDS:
                self._group_ticked_at = now
                self._asking.tick()
                self._statuses.tell_all()
            if is_heartbeat := now - self._heartbeat_at >= limits.HEARTBEAT_SECONDS:
                self._heartbeat_at = now
            self._tick_peers(now, is_heartbeat)

    def _tick_peers(self, now: float, is_heartbeat: bool) -> None:
        """Not part of the endless loop, whose variable would keep the last peer in memory."""
        for peer in self.peers:
            if is_heartbeat and peer.is_being_served:
                peer.send(m.Part(b"", last=False))
            elif is_heartbeat and peer.said_hello and not peer.welcomed:
                self._door.remind(peer)
            elif not peer.said_hello and now - peer.opened_at >= limits.HELLO_SECONDS:
                text = f"No hello came within {limits.HELLO_SECONDS:.0f} seconds."
                peer.close("no_hello", text, retry=True)


def _say_stopping(peer: Peer) -> None:
    peer.close("shutdown", "The host has stopped the server. The game is saved.", retry=True)
