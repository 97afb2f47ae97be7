"""The real hub on a real store, with the clock and the disk in the test's hands."""

import asyncio
import sqlite3
from collections import deque
from itertools import count
from random import Random

from tests.rules.tables import NAMES, RING, fold
from tests.server.virtual import VirtualLoop, VirtualServer
from warlog.log.codec import pack
from warlog.log.upgrade import decode_record
from warlog.protocol import messages as m
from warlog.protocol.limits import PROTOCOL_VERSION
from warlog.protocol.wire import decode_server_message
from warlog.rules import commands as c
from warlog.rules.choices import Choices
from warlog.rules.settings import BotLevel, Settings, Setup
from warlog.server.storage.store import Store

HOST_TOKEN = "the token of the host"


def token_of(name):
    return f"the secret token of {name}"


class FailingStore(Store):
    failure = None  # what every commit fails with

    def commit(self, writes):
        if self.failure:
            raise sqlite3.OperationalError(self.failure)
        super().commit(writes)


class Bench:
    """Use it with `with`. The loop runs only inside its methods, so tests need no `await`."""

    def __init__(self, path=":memory:", password="", is_open=False):
        self.store, self.password, self.is_open = FailingStore(path), password, is_open
        self.held = False  # whether commits, reads and bots are kept waiting
        self.ids = (f"id-{number}" for number in count())
        self.skipped = 1000.0  # seconds that passed without a tick
        self.slept = 0.0  # seconds that only the wall clock saw
        self._rng, self._jobs, self._server = Random(0), deque(), None
        self._loop = VirtualLoop(self._run_job, lambda finish: finish())
        self.restart()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.crash()
        self._loop.close()
        self.store.close()

    def now(self):
        return self.skipped + self._loop.time()

    def unix_ms(self):
        return round((self.now() + self.slept) * 1000)

    def _run_job(self, job):
        if self.held:
            self._jobs.append(job)
        else:
            self._loop.call_soon(job)

    def restart(self, downtime=0):
        """As after a crash: only the store is left."""
        if self._server:
            self._server.crash()
        self.skipped += downtime
        self._jobs.clear()
        self._server = VirtualServer(
            self._loop, self, self._rng, self.store, 0.25, self.password, self.is_open
        )
        self.hub, self.connect = self._server.hub, self._server.connect
        self.settle()

    def step(self, jobs=1):
        """Let some of the jobs that are held go ahead."""
        for _ in range(jobs):
            self._jobs.popleft()()
            self._loop.run_until_idle()

    def settle(self):
        self._loop.run_until_idle()
        while self._jobs and not self.held:
            self.step()

    def run(self, coroutine):
        task = self._server.start(coroutine)
        self.settle()
        return task.result()

    def wait(self, seconds):
        self.settle()
        self._loop.run_until_complete(asyncio.sleep(seconds))
        self.settle()

    def pass_time(self, seconds):
        """Far quicker than `wait`, since the server ticks only at the end."""
        self.skipped += seconds
        self.wait(0.5)

    def caller(self, address="here", password=None):
        caller, password = Caller(self, address), self.password if password is None else password
        caller.send(m.Hello(PROTOCOL_VERSION, "test", password))
        return caller

    def new_game(self, people=2, bots=0, host_token=HOST_TOKEN, starts_when_full=True, **settings):
        settings = Settings(**{"setup": Setup.AUTO, "bot_delay_ms": 0} | settings)
        levels = (BotLevel.EASY,) * bots
        return self.caller().ask(m.NewGame, host_token, RING, settings, people, levels, starts_when_full)

    def game(self, people=2, seated=None, **options):
        """A game with its host following, and the first `seated` people (or all) in their seats."""
        game = Game(self, self.new_game(people, **options).game.game, options.get("host_token", HOST_TOKEN))
        for name in NAMES[: people if seated is None else seated]:
            game.players.append(game.join(name))
        return game


class Game:
    def __init__(self, bench, game, host_token):
        self.bench, self.id, self.players, self._host_token = bench, game, [], host_token
        self.host = self.follow(host_token=host_token)

    @property
    def table(self):
        return self.bench.run(self.bench.hub.games.open(self.id))

    @property
    def state(self):
        return self.table.state

    @property
    def mover(self):
        return self.players[self.state.position.turn]

    @property
    def waiter(self):
        return self.players[1 - self.state.position.turn]

    @property
    def stored(self):
        return self.bench.store.records(self.id)

    @property
    def records(self):
        return [decode_record(body) for body, _ in self.stored]

    def follow(self, name=None, host_token=None, token=None):
        caller = self.bench.caller(name or "here")
        caller.reply = caller.ask(m.Follow, self.id, token or (name and token_of(name)), host_token)
        return caller

    def join(self, name):
        assert isinstance(self.ask_to_join(name), m.GameFound)
        return self.follow(name)

    def ask_to_join(self, name, token=None):
        return self.bench.caller(name).ask(m.JoinGame, self.id, token or token_of(name), name, b"nonce")

    def reconnect(self):
        self.host = self.follow(host_token=self._host_token)
        self.players = [self.follow(name) for name in NAMES[: len(self.players)]]

    def passive(self):
        return Choices(self.state, self.state.position.turn).passive()

    def place_one(self):
        return c.Place(self.passive().territory, 1)

    def events(self, kind):
        return [event for record in self.records for event in record.events if isinstance(event, kind)]


class Caller:
    """One connection, which says just what the test tells it to."""

    def __init__(self, bench, address="here", is_own_machine=True):
        self.bench = bench
        self.peer, self._hand_in = bench.connect(address, lambda: None, is_own_machine)
        self.frames, self._heard = [], []

    @property
    def heard(self):
        while frames := self.peer.take_frames():
            self.frames += frames
            self._heard += map(decode_server_message, frames)
        return self._heard

    @property
    def follower(self):
        return self.peer.followed()[1]

    def all(self, kind):
        return [message for message in self.heard if isinstance(message, kind)]

    @property
    def records(self):
        return [shown for message in self.all(m.Records) for shown in message.records]

    @property
    def state(self):
        return fold(shown.events for shown in self.records)

    @property
    def status(self):
        self.follower.needs_status = True  # as at the next heartbeat
        return self.all(m.Status)[-1]

    @property
    def goodbye(self):
        return next(iter(self.all(m.Goodbye)), None)

    def send(self, message):
        self._hand_in(message if isinstance(message, bytes | str) else pack(message))
        self.bench.settle()

    def replies(self, request_id):
        return [message for message in self.heard if getattr(message, "id", None) == request_id]

    def ask(self, kind, *fields, id=None):
        """The reply, or None if there is none yet."""
        request_id = id or next(self.bench.ids)
        earlier = len(self.replies(request_id))
        self.send(kind(request_id, *fields))
        return next(iter(self.replies(request_id)[earlier:]), None)

    def submit(self, command, seen=None, id=None):
        last = self.records[-1].seq if seen is None else seen
        return self.ask(m.Submit, last, command, id=id)

    def do(self, command):
        reply = self.submit(command)
        assert isinstance(reply, m.Committed), reply
        return reply.seq

    def hang_up(self, on_purpose=False):
        self.bench.hub.disconnect(self.peer, on_purpose=on_purpose)
