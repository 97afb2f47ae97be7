"""Plain text in this process, where a test can choose the moment at which a line is entered."""

import asyncio
import time

from tests.client.scenes import scene
from tests.client.tui.driver import launcher_in
from warlog.client.plain.front_end import PlainFrontEnd
from warlog.client.plain.keyboard import Entered


class Typist:
    is_person = True

    def __init__(self):
        self._lines = asyncio.Queue()
        self.line = self._lines.get

    def enter(self, text):
        self._lines.put_nowait(Entered(text, time.perf_counter()))


async def test_enter_hurries_the_bots_from_the_moment_that_their_turn_is_printed(data, monkeypatch):
    typist, typed_ahead = Typist(), ["place naf", "end turn"]

    def answer(printed):
        if printed.startswith("Your turn") and typed_ahead:
            while typed_ahead:
                typist.enter(typed_ahead.pop(0))
        elif printed.startswith("Your turn"):
            typist.enter("quit")
        elif "Bot-1 got" in printed:
            typist.enter("")

    monkeypatch.setattr("warlog.client.plain.transcript.say", answer)
    async with launcher_in(data).start(scene(bot_delay_ms=60_000), ["Ann"], hosted=False) as joined:
        await asyncio.wait_for(PlainFrontEnd(joined, typist).run(), 30)
        assert joined.link.state.position.round == 2
