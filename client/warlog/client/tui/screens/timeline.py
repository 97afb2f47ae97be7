"""The board with a timeline to move along: what a replay and a spectator share."""

import asyncio
import time
from functools import partial
from typing import TYPE_CHECKING

from attrs import evolve as replace
from rich.text import Text

from warlog.client.presentation.feed import Feed
from warlog.client.presentation.narration import outcome_text
from warlog.client.tui.board.scene import Scene
from warlog.client.tui.board.view import BoardView
from warlog.client.tui.palette import KEY, LANE
from warlog.client.tui.panels import feed, timeline
from warlog.client.tui.panels.arrange import Feature
from warlog.client.tui.prompts import Prompt
from warlog.client.tui.screens.dialogs import Choice, Choose
from warlog.client.tui.screens.hand import HandDialog
from warlog.client.tui.screens.table import FRAME_SECONDS, TableScreen
from warlog.client.tui.styled import Key, clip, dim, spread, strong
from warlog.client.tui.view import TerminalView
from warlog.log.timeline import Unit
from warlog.rules.errors import InputError
from warlog.rules.redact import view

if TYPE_CHECKING:
    from warlog.report.moments import Moment

SPEEDS = (1, 2, 4, 10, 30, 100)  # moves a second

_STEPS: dict[str, tuple[Unit, int]] = {
    "left": ("move", -1),
    "right": ("move", 1),
    "up": ("turn", -1),
    "down": ("turn", 1),
    "pageup": ("round", -1),
    "pagedown": ("round", 1),
}
STEP_KEYS: tuple[Key, ...] = (("←→", "move"), ("↑↓", "turn"), ("[ ]", "moments"))


class TimelineScreen(TableScreen):
    TITLE_AT_REST = "EARLIER"

    def __init__(self, story: Feed, at: int) -> None:
        super().__init__()
        self.story, self.at = story, at
        self.playing = False
        self._speed = 1
        self._stepped_at = 0.0
        self._cursor: int | None = None
        self._moments: dict[int, Moment] = {}
        self._moments_up_to = -1
        self._finding = asyncio.Lock()

    @property
    def last(self) -> int:
        return len(self.story.timeline) - 1

    def on_mount(self) -> None:
        self.set_interval(FRAME_SECONDS, self.tick)
        self.run_worker(self._find_moments())

    def tick(self) -> None:
        due = int((time.monotonic() - self._stepped_at) * SPEEDS[self._speed])
        if self.playing and due:
            self._stepped_at = time.monotonic()
            self.at = self.story.timeline.step(self.at, "move", min(due, 10) if self.is_active else 0)
            self.playing = self.at < self.last
            self.redraw()

    def seek(self, seq: int) -> None:
        self.at = max(self.story.timeline.first_move, min(self.last, seq))

    async def _find_moments(self) -> None:
        def find() -> "dict[int, Moment]":
            from warlog.report.moments import key_moments

            return {moment.seq: moment for moment in key_moments(list(self.story.timeline.records))}

        async with self._finding:
            if self._moments_up_to < self.last:
                self._moments_up_to = self.last
                self._moments = await asyncio.to_thread(find)
                self.redraw()

    def sight(self) -> TerminalView:
        state, story = self.story.timeline.state_at(self.at), self.story
        if story.everything_open:
            return TerminalView(self.look, state, story, state.position.turn, self.board.labels)
        return TerminalView(self.look, view(state, story.me), story, story.me, self.board.labels)

    def highlighted(self, scene: Scene, sight: TerminalView) -> Scene:
        return replace(scene, flash=sight.story.touched(sight.state.moved_at), cursor=self._cursor)

    def feature(self, sight: TerminalView) -> Feature | None:
        panel = partial(timeline.panel, sight, list(self._moments))
        return Feature(panel, partial(timeline.line, sight), shares_line=False)

    def happening(self, sight: TerminalView) -> Text:
        if sight.state.outcome:
            return strong(outcome_text(sight.state, sight.me))
        if self.at in self._moments:
            return strong(self._moments[self.at].text, KEY)
        return feed.latest_move(sight, brief=self.app.size.width < 110)

    def scrub_prompt(self, sight: TerminalView, width: int, keys: tuple[Key, ...]) -> Prompt:
        title = f"▶ {SPEEDS[self._speed]}×" if self.playing else self.TITLE_AT_REST
        viewer = "" if sight.me is None else f" as {clip(sight.state.name_of(sight.me), 10)}"
        text = spread(self.happening(sight), dim(f"{viewer} {self.at}/{self.last}"), width - len(title) - 3)
        pace = (("Space", "pause"), ("- +", "speed")) if self.playing else (("Space", "play"),)
        return Prompt(title, text, (*pace, *keys), LANE)

    def point_at(self, territory: int) -> None:
        self._cursor = territory

    def on_board_view_clicked(self, event: BoardView.Clicked) -> None:
        self.look_at(event.territory)

    async def act(self, key: str) -> None:
        history, self._cursor = self.story.timeline, None
        if key in _STEPS:
            self.playing = False
            self.seek(history.step(self.at, *_STEPS[key]))
        elif key in ("home", "end"):
            self.seek(0 if key == "home" else self.last)
        elif key.startswith("=") and key[1:].isdecimal():
            self.seek(history.first_move + round((self.last - history.first_move) * int(key[1:]) / 1000))
        elif key == "space":
            self.playing, self._stepped_at = not self.playing, time.monotonic()
            if self.at == self.last:
                self.seek(0)
        elif key in ("+", "=", "-"):
            self._speed = max(0, min(len(SPEEDS) - 1, self._speed + (-1 if key == "-" else 1)))
            self.toast(f"{SPEEDS[self._speed]} moves a second")
        elif key in ("[", "]", "k"):
            await self._go_to_moment(key)
        elif key == "c":
            await self.app.push_screen_wait(HandDialog(self.sight(), may_trade=False))

    async def _go_to_moment(self, key: str) -> None:
        await self._find_moments()
        found: int | None
        if not self._moments:
            raise InputError("There are no key moments yet.")
        if key == "k":
            choices = [Choice(m.seq, f"Round {m.round}: {m.text}") for m in self._moments.values()]
            passed = sum(seq <= self.at for seq in self._moments)
            listing = Choose("Key moments", choices, wide=True, start=max(0, passed - 1))
            found = await self.app.push_screen_wait(listing)
        elif key == "]":
            found = min((seq for seq in self._moments if seq > self.at), default=None)
        else:
            found = max((seq for seq in self._moments if seq < self.at), default=None)
        if found is not None:
            self.playing = False
            self.seek(found)
