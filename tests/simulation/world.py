"""A server and a network on a clock of their own, where everything that can go wrong does, by seed."""

import asyncio
import sqlite3
from collections import Counter
from random import Random

from tests.server.virtual import OWNER_KEY, VirtualLoop, VirtualServer
from tests.simulation.evidence import Connection, Evidence, ServerRun
from warlog.protocol.limits import SILENCE_SECONDS
from warlog.server.storage.store import Store

TICK = 0.5
SLOWEST_RESULT = 0.05  # from the end of a job on a thread until the server knows


class Universe:
    """Runs the real server, with slow threads, a failing disk and crashes. Use it with `with`."""

    def __init__(self, seed, password=""):
        self.rng = Random(seed)
        self.password, self.is_open = password, False  # for the server's next start
        self.evidence = Evidence(OWNER_KEY)
        self._seconds_skipped = 0
        self.hazard = self.rng.choice([0.003, 0.01, 0.03])
        self.mishaps = Counter()
        self.store = FaultyStore(self)
        self.loop = VirtualLoop(
            run_job=lambda job: self.in_this_life(self.rng.uniform(0, 0.1), job),
            deliver=lambda finish: self.in_this_life(self.rng.uniform(0, SLOWEST_RESULT), finish),
        )
        self.server, self.wires = None, []
        self._boot()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.server:
            self.server.crash()
        self.store.close()
        self.loop.close()

    def now(self):
        return self.loop.time()

    def wall_time(self):
        return self.now() + self._seconds_skipped

    def unix_ms(self):
        return 1_700_000_000_000 + round(self.wall_time() * 1000)

    def after(self, delay, action):
        self.loop.call_later(delay, action)

    def run(self, until, seconds):
        async def watch():
            end = self.now() + seconds
            while self.now() < end and not until():
                await asyncio.sleep(TICK)

        self.loop.run_until_complete(watch())

    def befalls(self, mishap, weight=1.0):
        happens = self.rng.random() < self.hazard * weight
        self.mishaps[mishap] += happens
        return happens

    def in_this_life(self, delay, action):
        """Unless the server crashes first."""
        server = self.server
        self.after(delay, lambda: server and self.server is server and action())

    def crash(self, hours_off=0):
        """Only the store survives. What was on its way to a client may still arrive."""
        if self.server:
            self._stop()
        self._seconds_skipped += hours_off * 3600

    def _stop(self):
        self.server.crash()
        self.server_run.ended = self.wall_time()
        for record in self.evidence.stored:
            self.evidence.settled.setdefault(record, self.wall_time())
        for wire in self.wires:
            wire.to_client(None)
        self.server, self.wires = None, []
        self.after(self.rng.uniform(0.1, 3), self._boot)

    def _boot(self):
        self.server = VirtualServer(self.loop, self, self.rng, self.store, TICK, self.password, self.is_open)
        self.server_run = ServerRun(self.password, self.is_open)
        self.in_this_life(TICK, self._maybe_crash)

    def _maybe_crash(self):
        self.in_this_life(TICK, self._maybe_crash)
        if self.befalls("crash at any moment", 0.3):
            self.crash()


class FaultyStore(Store):
    def __init__(self, universe):
        super().__init__(":memory:")
        self._universe, self._is_committing = universe, False

    def commit(self, writes):
        if self._is_committing:  # the store calls itself for the writes that had not landed
            return super().commit(writes)
        universe = self._universe
        if universe.befalls("crash before a commit"):
            return universe.crash()
        if universe.befalls("failed commit"):
            raise sqlite3.OperationalError("disk full")
        self._is_committing = True
        try:
            super().commit(writes)
        finally:
            self._is_committing = False
        self._note(writes, universe.evidence.stored, universe.wall_time())
        if universe.befalls("crash after a commit"):
            return universe.crash()
        if universe.befalls("commit that landed and seemed to fail"):
            raise sqlite3.OperationalError("disk I/O error")
        return self._note(writes, universe.evidence.settled, universe.wall_time() + SLOWEST_RESULT + 1e-3)

    def _note(self, writes, times, time):
        for write in writes:
            if write.record:
                times.setdefault((write.game, write.record.seq), time)


class Wire:
    """One connection. Each direction keeps its order, as TCP does; None is the hang-up."""

    def __init__(self, universe, client, address, is_own_machine):
        self._universe, self._client, self._server = universe, client, universe.server
        self._clear_at = {"up": 0.0, "down": 0.0}
        self._pull_due = self._greeted = self._gone = False
        self._peer, self._hand_in = self._server.connect(address, self._wake, is_own_machine)
        self.connection = Connection(universe.server_run, is_own_machine)
        universe.evidence.connections.append(self.connection)
        universe.wires.append(self)

    def fall_silent(self):
        """The client is gone without a word, and the server finds out when its pings go unanswered."""
        self._universe.after(SILENCE_SECONDS, lambda: self._reach_server(None))

    def to_server(self, frame):
        self._carry("up", frame, self._reach_server, may_repeat=self._greeted)
        self._greeted = True

    def to_client(self, frame):
        self._carry("down", frame, lambda frame: self._client.hear(self, frame), may_repeat=True)

    def _carry(self, direction, frame, arrive, may_repeat):
        universe, rng = self._universe, self._universe.rng
        if universe.befalls("dropped message", 0.5):
            if frame is None:  # pings find that out
                universe.after(SILENCE_SECONDS, lambda: arrive(None))
            return
        delay = rng.uniform(0.5, 15) if universe.befalls("delayed message") else rng.uniform(0, 0.05)
        self._clear_at[direction] = max(self._clear_at[direction], universe.now() + delay) + 1e-6
        for _ in range(1 + (may_repeat and universe.befalls("repeated message", 3))):
            universe.loop.call_at(self._clear_at[direction], arrive, frame)

    def _reach_server(self, frame):
        if self._universe.server is self._server and not self._gone:
            self._gone = frame is None
            if self._gone:
                self.connection.closed = self._universe.wall_time()
            else:
                self.connection.heard.append((self._universe.wall_time(), frame))
            self._hand_in(frame)

    def _wake(self):
        if not self._pull_due:
            self._pull_due = True
            self._universe.in_this_life(0, self._pull)

    def _pull(self):
        self._pull_due = False
        for frame in () if self._gone else self._peer.take_frames():
            self.connection.sent.append((self._universe.wall_time(), frame))
            self.to_client(frame)
        if self._peer.closing and not self._gone:
            self._reach_server(None)
            self.to_client(None)
