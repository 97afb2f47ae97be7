"""The door of the server: who may come in, and how much they may say. It does no I/O of its own."""

import hmac
from collections.abc import Callable
from functools import partial

import structlog

from warlog.log.codec import DecodeError
from warlog.log.features import NO_FEATURES
from warlog.protocol import limits, messages as m
from warlog.protocol.wire import VERSION, BadRequest, decode_hello, decode_request, own_features
from warlog.server.game.games import Games
from warlog.server.sessions.guards import Crowd, Guesses
from warlog.server.sessions.peer import Peer
from warlog.server.sessions.replies import attempt
from warlog.server.sessions.requests import Requests, Tally
from warlog.server.storage.store import Store
from warlog.server.versions import agreed_protocol
from warlog.server.world import Result, World

# These read the store, make a game or guess at a code, so each counts as many messages.
_COSTLY = {m.ListGames, m.GetStandings, m.Export, m.Follow, m.NewGame, m.JoinGame, m.RedeemCode}
_COSTLY_WEIGHT = 25
_QUICK_BYTES = 4_096  # a longer request, such as one with a map, is decoded off the loop

logger = structlog.get_logger()


class Hub:
    def __init__(
        self, world: World, store: Store, *, server_id: str, password: str = "", tally: Tally | None = None
    ) -> None:
        self.games = Games(world, store)
        self._crowd = Crowd[Peer]()
        self.peers = self._crowd.members.keys()
        self._world, self._server_id, self._password = world, server_id, password
        self._requests = Requests(world, self.games, tally)
        self._guesses = Guesses()
        self._stopping = False
        self._reassured_at = world.now()

    def connect(self, address: str, wake: Callable[[], None]) -> Peer:
        """`wake` is called whenever the peer may have a frame to send."""
        peer = Peer(address, self._world.now(), wake)
        if self._stopping:
            _say_stopping(peer)
        elif limit := self._crowd.admit(peer, address):
            peer.close("too_many_connections", f"The server has its limit of {limit}.", retry=True)
        return peer

    def disconnect(self, peer: Peer, *, on_purpose: bool = False) -> None:
        """Commands that the peer sent are still carried out."""
        if on_purpose and peer.followed:
            peer.followed.note_goodbye(peer)
        peer.closing = True
        peer.unfollow()
        self._crowd.discard(peer)

    def receive(self, peer: Peer, frame: bytes | str) -> None:
        if peer.closing or not self._afford(peer, 1 + len(frame) // limits.BYTES_PER_MESSAGE):
            return
        if peer.hello is None:
            try:
                peer.hello = decode_hello(frame)
            except DecodeError as error:
                _say_malformed(peer, error)
            else:
                self._greet(peer, peer.hello)
        elif not peer.welcomed:
            peer.close("too_early", "Wait for the welcome before sending anything else.", retry=True)
        elif len(frame) <= _QUICK_BYTES:
            self._serve(peer, partial(decode_request, frame))
        else:
            peer.suspend()
            self._world.work(partial(decode_request, frame), partial(self._serve_decoded, peer))

    def tick(self) -> None:
        """Call this several times a second: it runs the clocks, the bots' pauses and the retries."""
        self.games.tick()
        if self._world.now() - self._reassured_at >= limits.HEARTBEAT_SECONDS:
            self._reassured_at = self._world.now()
            for peer in self.peers:
                if peer.suspended and peer.takes_parts:
                    peer.send(m.Part(b"", last=False))
        for peer in self.peers:
            if peer.welcomed or peer.closing:
                continue
            if self._world.now() - peer.opened_at < limits.HELLO_SECONDS:
                if peer.hello:
                    self._greet(peer, peer.hello)
            elif peer.hello:
                peer.close(
                    "too_many_tries", "Too many wrong passwords. Wait a little and try again.", retry=True
                )
            else:
                peer.close(
                    "no_hello", f"No hello came within {limits.HELLO_SECONDS:.0f} seconds.", retry=True
                )

    def shut_down(self) -> None:
        self._stopping = True
        for peer in self.peers:
            _say_stopping(peer)

    def _afford(self, peer: Peer, messages: int) -> bool:
        if not peer.allowance.spend(messages, self._world.now()):
            logger.info("flooding client dropped", address=peer.address)
            limit = f"{limits.MESSAGES_PER_SECOND:,} messages a second"
            peer.close("too_fast", f"This connection went over the limit of {limit}.", retry=True)
        return not peer.closing

    def _greet(self, peer: Peer, hello: m.Hello) -> None:
        now = self._world.now()
        if (protocol := agreed_protocol(hello)) is None:
            peer.close(
                "version_mismatch",
                f"The server runs warlog {VERSION} (protocol {limits.PROTOCOL_VERSION}) and you run "
                f"{hello.version[:40] or 'another version'} (protocol {hello.protocol}). "
                "Upgrade the older one.",
            )
        elif self._password and not hello.password:
            peer.close("password_needed", "This server needs a password. Ask the host for it.")
        elif self._password and not self._guesses.may_try(peer.address, now):
            return  # right or wrong, the answer waits; `tick` comes back to it
        elif self._password and not hmac.compare_digest(hello.password.encode(), self._password.encode()):
            logger.info("wrong password", address=peer.address)
            self._guesses.failed(peer.address, now)
            peer.close("wrong_password", "That password is wrong. Ask the host for it.")
        else:
            peer.welcomed = True
            own = own_features() if protocol > limits.OLDEST_PROTOCOL else NO_FEATURES
            peer.features = own.intersection(hello.features)
            peer.send(m.Welcome(protocol, VERSION, self._server_id, tuple(sorted(own))))

    def _serve(self, peer: Peer, decoded: Result[m.Request]) -> None:
        try:
            request = decoded()
        except BadRequest as error:
            peer.send(m.Refused(error.request_id, "bad_message", f"That request is malformed: {error}."))
        except DecodeError as error:
            _say_malformed(peer, error)
        else:
            if type(request) not in _COSTLY or self._afford(peer, _COSTLY_WEIGHT):
                attempt(peer, request, partial(self._requests.serve, peer, request))

    def _serve_decoded(self, peer: Peer, decoded: Result[m.Request]) -> None:
        try:
            self._serve(peer, decoded)
        finally:
            peer.resume()


def _say_malformed(peer: Peer, error: DecodeError) -> None:
    logger.info("malformed message", address=peer.address, cause=str(error))
    peer.close("bad_message", f"That is not a warlog message: {error}.")


def _say_stopping(peer: Peer) -> None:
    peer.close("shutdown", "The host has stopped the server. The game is saved.", retry=True)
