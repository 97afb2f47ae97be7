"""The real server on an event loop with virtual time. The test decides when work on a thread is done."""

import asyncio
import warnings
from random import Random

import async_solipsism

from warlog.server.game.runtime import Runtime
from warlog.server.sessions.door import DoorPolicy
from warlog.server.sessions.hub import Hub
from warlog.server.storage.async_store import AsyncStore

OWNER_KEY = "the key of the owner"

# Two timers may be less than a microsecond apart. Both still run, in order.
warnings.simplefilter("ignore", async_solipsism.ResolutionWarning)


class VirtualLoop(async_solipsism.EventLoop):
    """It has no threads. `run_job` is given each job that would go to one, and `deliver` its result."""

    def __init__(self, run_job, deliver):
        super().__init__()
        self._run_job, self._deliver = run_job, deliver
        self.faults = []
        self.set_exception_handler(lambda _, context: self.faults.append(context))

    def run_in_executor(self, executor, function, *arguments):
        future = self.create_future()

        def job():
            try:
                finish, outcome = future.set_result, function(*arguments)
            except Exception as error:
                finish, outcome = future.set_exception, error
            self._deliver(lambda: future.done() or finish(outcome))

        self._run_job(job)
        return future

    def run_until_idle(self):
        """No time passes."""
        while self._ready:
            self.stop()
            self.run_forever()

    def close(self):
        """A fault in a callback or a task fails the test."""
        self.run_until_idle()
        super().close()
        if self.faults:
            raise self.faults[0].get("exception") or AssertionError(self.faults[0])


class NoProcesses:
    """In place of the pool: a job is run like one for a thread."""

    def submit(self, work, lane, game, **_):
        return asyncio.get_running_loop().run_in_executor(None, work)


class VirtualServer(Runtime):
    """One run of a server, from its start to a crash. `clock` has `now` and `unix_ms`."""

    def __init__(self, loop, clock, rng: Random, store, tick_seconds, password="", is_open=False):
        super().__init__(NoProcesses())
        self.now, self.unix_ms, self.entropy = clock.now, clock.unix_ms, rng.randbytes
        self._loop, self.tick_seconds = loop, tick_seconds
        self.hub = Hub(
            self,
            AsyncStore(store, store),
            server_id="virtual",
            policy=DoorPolicy(OWNER_KEY, password, is_open, "virtual", "den"),
        )
        self.start(self.hub.start())

    def start(self, coroutine):
        """As `spawn`, from outside the loop too."""
        self._tasks.add(task := self._loop.create_task(coroutine))
        task.add_done_callback(self._tasks.discard)
        return task

    def connect(self, address, wake, is_own_machine=True):
        """The peer, and a function that hands in its frames in order, as a socket would. None hangs up."""
        peer, frames = self.hub.connect(address, wake, is_own_machine=is_own_machine), asyncio.Queue()

        async def read():
            while (frame := await frames.get()) is not None:
                await self.hub.receive(peer, frame)
            self.hub.disconnect(peer)

        self.start(read())
        return peer, frames.put_nowait

    def crash(self):
        for task in self._tasks:
            task.cancel()
