"""Phones and laptops on the simulated network. Each tab of one is a real `Session`."""

import asyncio
from functools import partial

from tests.simulation.world import Wire
from warlog.client.net.session import RETRYABLE_CODES, Interrupted, Session
from warlog.protocol import messages as m
from warlog.protocol.group import Role
from warlog.protocol.limits import PROTOCOL_VERSION
from warlog.rules.errors import Refusal

POLL_SECONDS = 0.5


class Closed(Exception):
    """The tab was shut, or the server has turned it away for good."""


class Device:
    def __init__(self, universe, **hello):
        """`hello` has what its tabs say at the door, beside its key."""
        self.universe = universe
        self.address = f"10.0.{universe.rng.randrange(256)}.{universe.rng.randrange(256)}"
        self.hello = {"key": universe.rng.randbytes(16).hex(), "role": Role.PERSON, **hello}
        self.tabs = []
        self.host_tokens = {}  # by game
        self.words = ""  # of its latest request, as its screen shows them
        self.is_welcome = True  # what people answer when they see those words. None: they look away.

    def open(self, credentials=None):
        return Tab(self, credentials)

    def vanish(self):
        for tab in list(self.tabs):
            tab.close(silently=True)


class Tab:
    """It connects again and again, until it is refused or closed. Use it with `with`."""

    def __init__(self, device, credentials):
        self._device, self._universe = device, device.universe
        self.session = Session(self._universe.rng.randbytes(6).hex(), credentials=credentials)
        self._wire, self._waiting, self._end = None, [], None
        device.tabs.append(self)
        self._beat()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self, cause="closed", silently=False):
        if self._end is None:
            self._end = cause
            self._device.tabs.remove(self)
            self._hang_up(silently)
            for reply in self._waiting:
                _resolve(reply, None)

    def check_open(self):
        if self._end:
            raise Closed(self._end)

    async def until(self, condition, seconds=15):
        """A message may have been dropped, so whoever waits for too long gives the tab up."""
        for _ in range(round(seconds / POLL_SECONDS)):
            self.check_open()
            if condition():
                return
            await asyncio.sleep(POLL_SECONDS)
        raise Closed("gave up")

    async def ask(self, kind, *fields, taps=1):
        """The reply, which may be a refusal. Each of several taps is a request of its own."""
        while True:
            self.check_open()
            self._waiting.append(reply := self._universe.loop.create_future())
            for _ in range(taps):
                self.session.ask(
                    lambda id_: kind(id_, *fields), partial(_resolve, reply), self._universe.now()
                )
            self._flush()
            answer = await reply
            self._waiting.remove(reply)
            self.check_open()
            if not (isinstance(answer, m.Refused) and answer.code in RETRYABLE_CODES):
                return answer
            await asyncio.sleep(1)

    async def submit(self, command):
        return await self.ask(m.Submit, self.session.state.seq, command)

    def hear(self, wire, frame):
        if wire is self._wire and frame is None:
            self._hang_up()
        elif wire is self._wire:
            self._guarded(lambda: self.session.receive(frame, self._universe.now()))
            if self.session.waiting:
                self._device.words = self.session.waiting.words

    def _beat(self):
        if self._end:
            return
        universe = self._universe
        universe.after(universe.rng.uniform(0.5, 2), self._beat)
        if self._wire and universe.befalls("cut connection"):
            self._hang_up()
        elif self._wire:
            self._guarded(lambda: self.session.check(universe.now()))
        elif universe.server:
            self._wire = Wire(universe, self, self._device.address, is_own_machine=False)
            self.session.opened(universe.now(), m.Hello(PROTOCOL_VERSION, **self._device.hello))
            self._flush()

    def _guarded(self, step):
        try:
            step()
        except Interrupted:
            self._hang_up()
        except Refusal as refusal:
            assert refusal.code not in ("bad_server", "diverged"), refusal.message
            self.close(refusal.code)
        self._flush()

    def _flush(self):
        for frame in self.session.take_outgoing() if self._wire else ():
            self._wire.to_server(frame)

    def _hang_up(self, silently=False):
        if self._wire and silently:
            self._wire.fall_silent()
        elif self._wire:
            self._wire.to_server(None)
        self.session.closed()
        self._wire = None


def _resolve(future, result):
    if not future.done():
        future.set_result(result)
