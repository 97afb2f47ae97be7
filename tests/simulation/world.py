"""A server and a network on a clock of their own, where everything that can go wrong does, by seed."""

import heapq
from collections import Counter
from itertools import count
from random import Random

from warlog.server.sessions.hub import Hub
from warlog.server.storage.store import Store

TICK = 0.5


class Universe:
    """The real `Hub` and `Store`, with this as their `World`."""

    def __init__(self, seed):
        self.rng = Random(seed)
        self.time = 0.0
        self.hazard = self.rng.choice([0.003, 0.01, 0.03])
        self.mishaps = Counter()
        self.store = Store(":memory:")
        self.hub, self._life = None, 0
        self.wires = []
        self._agenda, self._order = [], count()
        self._boot()

    def after(self, delay, action):
        heapq.heappush(self._agenda, (self.time + delay, next(self._order), action))

    def run(self, until, seconds):
        end = self.time + seconds
        while self.time < end and not until():
            self.time, _, action = heapq.heappop(self._agenda)
            action()

    def befalls(self, mishap, weight=1.0):
        happens = self.rng.random() < self.hazard * weight
        self.mishaps[mishap] += happens
        return happens

    # What the server's core asks of its world

    def now(self):
        return self.time

    def unix_ms(self):
        return 1_700_000_000_000 + round(self.time * 1000)

    def entropy(self, size):
        return self.rng.randbytes(size)

    def think(self, choose, done):
        self.in_this_life(self.rng.uniform(0, 0.1), lambda: done(choose()))

    def work(self, task, done):
        self.in_this_life(self.rng.uniform(0, 0.1), lambda: done(task))

    def read(self, task, done):
        self.work(lambda: task(self.store), done)

    def commit(self, write, done):
        def land():
            if self.befalls("crash before a commit"):
                return self.crash()
            if self.befalls("failed commit"):
                return done("disk full")
            self.store.commit([write])
            if self.befalls("crash after a commit"):
                return self.crash()
            failure = "disk I/O error" if self.befalls("commit that landed and seemed to fail") else None
            return self.in_this_life(self.rng.uniform(0, 0.05), lambda: done(failure))

        self.in_this_life(self.rng.uniform(0, 0.1), land)

    # Lives of the server

    def in_this_life(self, delay, action):
        life = self._life
        self.after(delay, lambda: self._life == life and action())

    def crash(self):
        """Only the store survives. What was on its way to a client may still arrive."""
        self.hub, self._life = None, self._life + 1
        for wire in self.wires:
            wire.to_client(None)
        self.wires = []
        self.after(self.rng.uniform(0.1, 3), self._boot)

    def _boot(self):
        self.hub = Hub(self, self.store, server_id="simulated")
        self._tick()

    def _tick(self):
        self.in_this_life(TICK, self._tick)
        self.hub.tick()
        if self.befalls("crash at any moment", 0.3):
            self.crash()


class Wire:
    """One connection. Each direction keeps its order, as TCP does; None is the hang-up."""

    def __init__(self, universe, client):
        self._universe, self._client, self._hub = universe, client, universe.hub
        self._clear_at = {"up": 0.0, "down": 0.0}
        self._pull_due = self._greeted = self._gone = False
        self._peer = self._hub.connect(client.name, self._wake)
        universe.wires.append(self)

    def to_server(self, frame):
        self._carry("up", frame, self._reach_server, may_repeat=self._greeted)
        self._greeted = True

    def to_client(self, frame):
        self._carry("down", frame, lambda frame: self._client.hear(self, frame), may_repeat=True)

    def _carry(self, direction, frame, arrive, may_repeat):
        universe, rng = self._universe, self._universe.rng
        if universe.befalls("dropped message", 0.5):
            return
        delay = rng.uniform(0.5, 15) if universe.befalls("delayed message") else rng.uniform(0, 0.05)
        self._clear_at[direction] = max(self._clear_at[direction], universe.time + delay) + 1e-6
        for _ in range(1 + (may_repeat and universe.befalls("repeated message", 3))):
            universe.after(self._clear_at[direction] - universe.time, lambda: arrive(frame))

    def _reach_server(self, frame):
        if self._universe.hub is not self._hub or self._gone:
            return
        if frame is None:
            self._gone = True
            self._hub.disconnect(self._peer)
        else:
            self._hub.receive(self._peer, frame)

    def _wake(self):
        if not self._pull_due:
            self._pull_due = True
            self._universe.in_this_life(0, self._pull)

    def _pull(self):
        self._pull_due = False
        for frame in () if self._gone else self._peer.take_frames():
            self._client.sent_to_us.append(frame)
            self.to_client(frame)
        if self._peer.closing and not self._gone:
            self._reach_server(None)
            self.to_client(None)
