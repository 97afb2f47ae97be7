"""A live game without a seat. The viewer may go back, and return to live."""

from collections.abc import Awaitable

from warlog.client.joining.game import JoinedGame
from warlog.client.presentation import typed
from warlog.client.presentation.pacing import Pacer
from warlog.client.tui.prompts import TABLE_KEYS, Prompt
from warlog.client.tui.screens.help import SPECTATOR_KEYS
from warlog.client.tui.screens.live import Live, join_hint
from warlog.client.tui.screens.timeline import STEP_KEYS, TimelineScreen
from warlog.client.tui.styled import GOOD
from warlog.client.tui.view import TerminalView


class SpectatorScreen(TimelineScreen):
    HELP_KEYS = SPECTATOR_KEYS

    def __init__(self, joined: JoinedGame) -> None:
        self._pacer = Pacer(joined.link, None)
        super().__init__(self._pacer.story, self._pacer.at)
        self._joined = joined
        self._live = Live(self, joined, lambda: joined.link)
        self._following = True

    def tick(self) -> None:
        was_playing = self.playing
        self._pacer.advance()
        super().tick()
        self._following |= was_playing and self.at == self.last
        if self._following:
            self.at = self._pacer.at
        self._live.keep_up((self.at, self.last), at_end=self._following and bool(self._pacer.state.outcome))

    def seek(self, seq: int) -> None:
        super().seek(seq)
        self._following = self.at == self.last
        if self._following:
            self.playing = False
            self._pacer.skip()

    def sight(self) -> TerminalView:
        return self._live.with_status(super().sight()) if self._following else super().sight()

    def prompt(self, sight: TerminalView, width: int) -> Prompt:
        if not self._following:
            return self.scrub_prompt(sight, width, (("End", "back to live"), *STEP_KEYS, *TABLE_KEYS))
        keys = (("←↑", "look back"), ("Space", "pause"), *TABLE_KEYS, ("q", "leave"))
        return self._live.obstacle(sight) or Prompt("LIVE", self.happening(sight), keys, GOOD)

    def extra_facts(self) -> list[str]:
        return join_hint(self._joined)

    async def quit(self) -> None:
        await self._live.quit()

    async def obey(self, line: str) -> None:
        await self._live.obey(typed.parse(line, self._joined.link.state, None, self._joined.name))

    def aside(self, key: str) -> Awaitable[object] | None:
        return self._live.menu() if key == "o" else None

    async def act(self, key: str) -> None:
        if key == "enter" and self._joined.link.is_over:
            self.seek(self.last)
            await self._live.show_end()
        elif key == "space" and self._following:
            self._following = False
        elif key == "escape" or (key == "space" and self.at == self.last):
            self.seek(self.last)
        else:
            await super().act(key)
