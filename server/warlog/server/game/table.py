"""One live game: its parts put together, and what those who follow it are sent."""

from collections import defaultdict
from collections.abc import Callable

from attrs import evolve as replace

from warlog.log.codec import pack
from warlog.protocol import limits
from warlog.protocol.messages import Status
from warlog.protocol.summary import Summary, summarize
from warlog.rules.state import Stage, State
from warlog.server.game.audience import Audience
from warlog.server.game.checks import Gate
from warlog.server.game.clock import TurnClock, awaits_a_person
from warlog.server.game.journal import Journal
from warlog.server.game.referee import Referee
from warlog.server.game.tokens import Tokens
from warlog.server.holds import Holds
from warlog.server.pipeline import Pipeline
from warlog.server.saver import Saver
from warlog.server.sessions.guards import Allowance
from warlog.server.sessions.peer import Peer
from warlog.server.storage.store import Keys
from warlog.server.world import World


class Table:
    def __init__(
        self,
        world: World,
        journal: Journal,
        keys: Keys,
        tokens: Tokens,
        holds: Holds,
        clock_used_ms: int = 0,
        rematch: str | None = None,
    ) -> None:
        self.journal, self.keys, self.tokens, self.holds = journal, keys, tokens, holds
        self.rematch = rematch
        self.plays_again: dict[str, bool] = {}  # by name, for those who have asked for a rematch or left
        self.audience = Audience(world.now)
        self._world, self._clock = world, TurnClock(self.state, clock_used_ms / 1000)
        self.saver = Saver(world, journal, self._clock, self.audience)
        self._referee = Referee(world, journal, self._clock, self.saver, self.audience, holds)
        gate = Gate(journal, tokens, holds, self.audience)
        self.pipeline = Pipeline(world, journal, gate, self.saver, self.audience, self._referee)
        self.bots = self._referee.bots
        self._talk: dict[int | str, Allowance] = defaultdict(
            lambda: Allowance(limits.TALK_PER_SECOND, limits.TALK_BURST)
        )

    @property
    def state(self) -> State:
        return self.journal.state

    def summary(self) -> Summary:
        return self.summarizer()()

    def summarizer(self) -> Callable[[], Summary]:
        """The summary as of now, for any thread to work out."""
        facts = self.state, self.journal.updated, self.journal.features
        host_present = any(peer.is_host for peer in self.audience.peers)
        return lambda: replace(summarize(*facts), host_present=host_present)

    def seat_with(self, token: bytes) -> int | None:
        return self.state.seat_of(self.tokens.player_with(token))

    def awaits_copies(self) -> bool:
        return self.state.stage is Stage.OVER and not all(peer.has_copy for peer in self.audience.peers)

    def may_talk(self, who: int | str) -> bool:
        return self._talk[who].spend(1, self._world.now())

    def tick(self) -> None:
        """If this raises, the game cannot go on."""
        if self.pipeline.fault:
            raise self.pipeline.fault
        self.saver.tick()
        self.audience.tick()
        if self.state.settings.turn_seconds or not awaits_a_person(self.state):
            self.pipeline.advance()

    def wake_after(self, seconds: float) -> None:
        """The server was stopped or asleep, while the clocks on the players' screens ran on."""
        if seconds >= limits.SILENCE_SECONDS - limits.HEARTBEAT_SECONDS:
            self._referee.wait_for_return()
        self.audience.announce()

    def note_wish(self, peer: Peer, *, plays_again: bool) -> None:
        if peer.seat is not None:
            self.plays_again[self.state.name_of(peer.seat)] = plays_again

    def note_goodbye(self, peer: Peer) -> None:
        """Whoever hangs up on purpose has declined a rematch, unless it is to go to one."""
        if peer.seat is not None:
            self.plays_again.setdefault(self.state.name_of(peer.seat), False)

    def admit(self, peer: Peer) -> None:
        peer.followed = self
        self.audience.admit(peer, self.state)
        if peer.seat is not None and self.plays_again.get(name := self.state.name_of(peer.seat)) is False:
            del self.plays_again[name]
        self.pipeline.advance()

    def leave(self, peer: Peer) -> None:
        self.audience.leave(peer)

    def add_frames(self, peer: Peer, frames: list[bytes]) -> None:
        last = self.state.seq
        if peer.cursor <= last:
            frame, peer.cursor = self.journal.frame(peer.cursor, peer.seat)
            frames.append(frame)
        if peer.cursor <= last:
            peer.wake()
        elif peer.needs_status:
            peer.needs_status = False
            frames.append(pack(self._status()))

    def _status(self) -> Status:
        seated, left = self.audience.seated, self._clock.left(self.state, self._world.now())
        return Status(
            seq=self.state.seq,
            connected=tuple(sorted(seated)),
            spectators=len(self.audience.peers) - len(seated),
            clock_ms=None if left is None else round(left * 1000),
            clock_running=self._clock.running,
            trouble=self.saver.trouble,
            rematch=self.rematch,
            held=tuple(sorted(self.holds.by_seat(self.state).items())),
        )
