"""Runs the real app against a real server on loopback, and works it as a person would."""

import asyncio
import inspect
import time
from contextlib import asynccontextmanager

from rich.cells import cell_len
from textual import events
from textual._context import visible_screen_stack
from textual.geometry import Offset

from tests.client.scenes import LAND, people
from warlog.client.data.folder import Home
from warlog.client.tui.app import WarlogApp
from warlog.client.tui.palette import Look
from warlog.local.launcher import LocalLauncher
from warlog.local.options import ServerOptions

PATIENCE = 40  # seconds on the fast clock, and less than the pause of a slow bot


def launcher_in(folder, **flags):
    return LocalLauncher(Home(folder), ServerOptions(bind="127.0.0.1", port=0, **flags))


class CountingApp(WarlogApp, inherit_bindings=False):
    _BASE_PATH = inspect.getfile(WarlogApp)  # where its CSS is
    frames = 0

    def post_display_hook(self):
        self.frames += 1


class Person:
    def __init__(self, app, pilot, joined=None):
        self.app, self.pilot, self.joined = app, pilot, joined

    @property
    def state(self):
        return self.joined.link.state

    def armies(self, code):
        return self.state.position.armies[LAND[code]]

    def owner(self, code):
        return self.state.position.owners[LAND[code]]

    @property
    def strips(self):
        visible_screen_stack.set(self.app._background_screens)  # or a dialog is drawn over nothing
        return self.app.screen._compositor.render_strips()

    @property
    def rows(self):
        return [strip.text for strip in self.strips]

    @property
    def screen(self):
        return "\n".join(self.rows)

    @property
    def prose(self):
        """The screen as one line, so that a wrapped sentence is whole again."""
        return " ".join(self.screen.replace("│", " ").split())

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert self.app._exception is None, self.app._exception
            assert time.monotonic() < deadline, f"It never happened. The screen:\n{self.screen}"
            await asyncio.sleep(0.02)

    async def sees(self, *texts):
        looked_at = None

        def are_shown():
            """Reading the screen is slow, so it is read again only after the app has drawn a frame."""
            nonlocal looked_at
            if looked_at == (looked_at := self.app.frames):
                return False
            screen = self.screen
            return all(text in screen for text in texts)

        await self.until(are_shown)

    async def press(self, *keys):
        """After a pause, and as fast as can be."""
        self.app.typist.pause()
        await self.goes_on(*keys)

    async def goes_on(self, *keys):
        """With no pause since the last keys. It returns once all of them have been let in."""
        for key in keys:
            name = "space" if key == " " else key
            self.app.post_message(
                events.Key(name, " " if name == "space" else key if len(key) == 1 else None)
            )
        await self._let_in()

    async def pastes(self, text):
        self.app.post_message(events.Paste(text))
        await self._let_in()

    async def _let_in(self):
        done = asyncio.Event()
        self.app.call_later(done.set)
        await self.until(lambda: (done.is_set() and not self.app.held) or self.app.flow_ended.is_set())

    async def settles(self):
        """Until every key has had its effect."""
        await self.until(lambda: self.app.screen.is_ready and not self.app.screen.is_busy)

    async def types(self, opener, line):
        await self.press(opener, *line, "enter")

    async def click_land(self, code, button=1):
        board = self.app.screen.board
        await self.pilot.click(board, offset_of(board, LAND[code]), button=button)

    async def click_text(self, text):
        """Its lowest occurrence."""
        await self.sees(text)
        y, row = [(y, row) for y, row in enumerate(self.rows) if text in row][-1]
        await self.pilot.click(offset=(cell_len(row[: row.index(text)]), y))


@asynccontextmanager
async def running(launcher, flow, size=(80, 24), look=None, joined=None):
    app = CountingApp(launcher, flow, look or Look())
    async with app.run_test(size=size) as pilot:
        yield (person := Person(app, pilot, joined))
    await person.until(app.flow_ended.is_set)


@asynccontextmanager
async def at_table(launcher, seated, size=(80, 24), look=None):
    async with (
        seated as joined,
        running(launcher, lambda app: app.flows.sit(joined), size, look, joined) as person,
    ):
        yield person


def playing(data, plan, size=(80, 24), look=None):
    launcher = launcher_in(data)
    return at_table(launcher, launcher.start(plan, people(plan), hosted=False), size, look)


def offset_of(board, territory):
    """A cell of the widget that shows this territory, if it is in view."""
    if board._painter is None:
        return None
    offset = Offset(*board._painter.picture.centres[territory]) - board._corner
    return offset if board.size.contains_point(offset) else None
