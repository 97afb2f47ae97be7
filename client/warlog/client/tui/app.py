"""The Textual app. It runs one flow, and ends when that does."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from rich.console import Console
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import Theme

from warlog.client.joining.dialogue import GaveUp
from warlog.client.joining.launcher import Launcher
from warlog.client.tui import palette, styled
from warlog.client.tui.board.pens import glyphs
from warlog.client.tui.flows import Flows
from warlog.client.tui.palette import Look, detect_look
from warlog.client.tui.screens.key_routing import KeyRoutingApp
from warlog.client.tui.screens.menu import Backdrop
from warlog.client.tui.widgets.typing_line import InputMemory
from warlog.rules.errors import WarlogError

Flow = Callable[["WarlogApp"], Awaitable[object]]

_THEME = Theme(
    "warlog",
    primary=palette.LANE,
    accent=palette.KEY,
    foreground=styled.TEXT,
    background=palette.PANEL,
    surface=palette.PANEL,
    panel=styled.RAISED,
)
_ASCII = str.maketrans("←↑↓→✓×‹›•●━▶☀☾†▃▅▆▇█", "<^v>+x<>*O=>*C+.::##")


class _AsciiOnly(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        look = Look(ascii=True)
        return [Segment("".join(glyphs(text.translate(_ASCII), look)), style) for text, style, _ in segments]


class WarlogApp(KeyRoutingApp, inherit_bindings=False):
    CSS_PATH = "app.tcss"
    TITLE = "warlog"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, launcher: Launcher, flow: Flow, look: Look | None = None) -> None:
        self.look = look or detect_look(Console())
        self.input_memory, self.cache = InputMemory(), launcher.home.cache
        self._ascii_only = _AsciiOnly(self.look.ascii)
        super().__init__(ansi_color=bool(os.environ.get("NO_COLOR")))  # so that colours go, not turn grey
        # With 256 colours the prompt's blue would round to the sea's.
        self.register_theme(_THEME if self.look.true_colour else replace(_THEME, panel="#303030"))
        self.theme, self.animation_level = _THEME.name, "none"
        self.set_class(self.look.mono, "-mono")
        self.flows = Flows(self, launcher)
        self.failure: WarlogError | OSError | None = None
        self.flow_ended = asyncio.Event()
        self._flow = flow

    def get_line_filters(self) -> Sequence[LineFilter]:
        filters = super().get_line_filters()
        return [*filters, self._ascii_only] if self.look.ascii else filters

    def get_default_screen(self) -> Backdrop:
        return Backdrop(self.look)

    def on_mount(self) -> None:
        self.run_worker(self._run_flow())

    async def _run_flow(self) -> None:
        try:
            await self._flow(self)
        except GaveUp:
            pass
        except (WarlogError, OSError) as error:
            self.failure = error
        finally:
            self.flow_ended.set()
        self.exit()


async def show(launcher: Launcher, flow: Flow) -> int:
    """Returns the exit status. If cancelled, it restores the terminal and lets the flow clean up first."""
    app = WarlogApp(launcher, flow)
    running = asyncio.create_task(app.run_async())
    try:
        await asyncio.shield(running)
    finally:
        if not running.done():
            app.exit()
        await running
        await asyncio.wait([asyncio.create_task(app.flow_ended.wait())], timeout=5)
    if app.failure:
        raise app.failure
    if app.flows.parting:
        print(app.flows.parting)
    return app.return_code or app.flows.status
