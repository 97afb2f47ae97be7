"""A stored game: seen as any player saw it, forked, or reported on."""

from typing import ClassVar

from attrs import evolve as replace

from warlog.client.presentation.feed import Feed
from warlog.client.tui.prompts import Prompt
from warlog.client.tui.screens.dialogs import Choice, Choose
from warlog.client.tui.screens.help import REPLAY_KEYS
from warlog.client.tui.screens.timeline import STEP_KEYS, TimelineScreen
from warlog.client.tui.styled import BAD
from warlog.client.tui.view import TerminalView
from warlog.log.chain import Log
from warlog.log.timeline import History
from warlog.rules.errors import InputError


class ReplayScreen(TimelineScreen):
    HELP_KEYS = REPLAY_KEYS
    TITLE_AT_REST = "REPLAY"
    LINE_KEYS: ClassVar = {":": "record", "/": "find"}

    def __init__(self, log: Log, history: History, at: int, warning: str = "") -> None:
        super().__init__(Feed(history, None, everything_open=log.finished), at)
        self._log, self._warning = log, warning

    def on_mount(self) -> None:
        self.toast(self._warning, BAD)

    def prompt(self, sight: TerminalView, width: int) -> Prompt:
        more = (("f", "fork"), ("a", "view as"), ("r", "report")) if self._log.finished else ()
        keys = (*STEP_KEYS, ("q", "leave"), *more, ("k", "list moments"), ("PgUp PgDn", "round"))
        return self.scrub_prompt(sight, width, keys)

    async def obey(self, line: str) -> None:
        if not (line := line.strip()).isdecimal():
            raise InputError(f"Type a record's number, from 0 to {self.last}.")
        self.seek(int(line))

    async def act(self, key: str) -> None:
        if key == "escape":
            await self.quit()
        elif key == "r":
            await self.warlog.flows.report(self.story.timeline)
        elif key == "f":
            self.playing = False
            await self.warlog.flows.fork(self._log, self.at)
        elif key == "a" and self._log.finished:
            await self._choose_viewer()
        else:
            await super().act(key)

    async def _choose_viewer(self) -> None:
        history, sight = self.story.timeline, replace(self.sight(), story=Feed(self.story.timeline, None))
        choices = [
            Choice(Feed(history, None, everything_open=True), "Everything open", "o"),
            *(
                Choice(Feed(history, seat), sight.player(seat), str(seat + 1))
                for seat in range(len(sight.state.seats))
            ),
            Choice(sight.story, "A spectator", "s"),
        ]
        if story := await self.app.push_screen_wait(Choose("View as", choices)):
            self.story = story
