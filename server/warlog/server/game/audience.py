"""Who follows one game, in which seats, and when they are due a fresh status."""

from collections.abc import Callable

from warlog.log.features import Features
from warlog.protocol import limits
from warlog.rules.commands import Command, Leave
from warlog.rules.state import State
from warlog.server.sessions.peer import Peer
from warlog.server.versions import upgrade_text

# Spectators come in crowds. Telling everyone of each one at once would cost the square of their number.
SPECTATOR_NEWS_SECONDS = 0.5


class Audience:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self.peers: list[Peer] = []
        self.seated: dict[int, Peer] = {}  # by seat
        self.has_come = False  # whether anyone has, since the server started
        self.left_at = self._now()
        self._announce_at = self._now() + limits.HEARTBEAT_SECONDS

    def admit(self, peer: Peer, state: State) -> None:
        self.peers.append(peer)
        self.has_come = peer.needs_status = True
        peer.wake()
        peer.seat = state.seat_of(peer.player)
        if peer.seat is not None:
            # By when they were opened: a late word from a dead connection must not unseat the one after it.
            rival = self.seated.get(peer.seat)
            if rival is None or rival.opened_at <= peer.opened_at:
                self.seated[peer.seat] = peer
            if rival:
                loser = rival if self.seated[peer.seat] is peer else peer
                loser.close("replaced", "Your seat was opened in another window.")
        self._tell_of(peer)

    def leave(self, peer: Peer) -> None:
        self.peers.remove(peer)
        if peer.seat is not None and self.seated.get(peer.seat) is peer:
            del self.seated[peer.seat]
        self.left_at = self._now()
        self._tell_of(peer)

    def show(self, before: State, state: State, command: Command | None) -> None:
        for peer in self.peers:
            peer.wake()  # its connection then pulls the new record
        if state.seats != before.seats:
            for peer in self._reseat(state):
                if not isinstance(command, Leave):  # whoever leaves stays to see that it is done
                    peer.close("removed", "The host has removed you from this game.")
            self.announce()
        elif state.settings.turn_seconds and state.turns != before.turns:
            self.announce()

    def unseat(self, player: int) -> None:
        for peer in [peer for peer in self.seated.values() if peer.player == player]:
            peer.close("seat_moved", "Your seat was moved to another computer.")

    def dismiss_those_without(self, features: Features) -> None:
        for peer in list(self.peers):
            if missing := features - peer.features:
                peer.close("upgrade_needed", upgrade_text(missing))

    def _reseat(self, state: State) -> list[Peer]:
        """Seats shift in the lobby. Returns those who have lost theirs, and are spectators from now on."""
        players, self.seated = self.seated.values(), {}
        for peer in players:
            peer.seat = state.seat_of(peer.player)
            if peer.seat is None:
                peer.player = None
            else:
                self.seated[peer.seat] = peer
        return [peer for peer in players if peer.seat is None]

    def announce(self) -> None:
        self._announce_at = self._now() + limits.HEARTBEAT_SECONDS
        for peer in self.peers:
            peer.needs_status = True
            peer.wake()

    def tick(self) -> None:
        if self._now() >= self._announce_at:
            self.announce()

    def _tell_of(self, peer: Peer) -> None:
        if peer.seat is None:
            self._announce_at = min(self._announce_at, self._now() + SPECTATOR_NEWS_SECONDS)
        else:
            self.announce()
