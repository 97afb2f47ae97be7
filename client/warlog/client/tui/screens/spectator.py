"""A live game without a seat. The viewer may go back, and return to live."""

from collections.abc import Awaitable

from warlog.client import typed
from warlog.client.sitting import Sitting
from warlog.client.tui.ink import GOOD
from warlog.client.tui.pacing import Reel
from warlog.client.tui.prompts import TABLE_KEYS, Prompt
from warlog.client.tui.screens.help import SPECTATOR_KEYS
from warlog.client.tui.screens.live import Live, join_hint
from warlog.client.tui.screens.timeline import STEP_KEYS, TimelineScreen
from warlog.client.tui.sight import Sight


class SpectatorScreen(TimelineScreen):
    HELP_KEYS = SPECTATOR_KEYS

    def __init__(self, sitting: Sitting) -> None:
        self._reel = Reel(sitting.link, None)
        super().__init__(self._reel.story, self._reel.at)
        self._sitting = sitting
        self._live = Live(self, sitting, lambda: sitting.link)
        self._following = True

    def tick(self) -> None:
        was_playing = self.playing
        self._reel.advance()
        super().tick()
        self._following |= was_playing and self.at == self.last
        if self._following:
            self.at = self._reel.at
        self._live.keep_up((self.at, self.last), at_end=self._following and bool(self._reel.state.outcome))

    def seek(self, seq: int) -> None:
        super().seek(seq)
        self._following = self.at == self.last
        if self._following:
            self.playing = False
            self._reel.skip()

    def sight(self) -> Sight:
        return self._live.with_status(super().sight()) if self._following else super().sight()

    def prompt(self, sight: Sight, width: int) -> Prompt:
        if not self._following:
            return self.scrub_prompt(sight, width, (("End", "back to live"), *STEP_KEYS, *TABLE_KEYS))
        keys = (("←↑", "look back"), ("Space", "pause"), *TABLE_KEYS, ("q", "leave"))
        return self._live.obstacle(sight) or Prompt("LIVE", self.happening(sight), keys, GOOD)

    def extra_facts(self) -> list[str]:
        return join_hint(self._sitting)

    async def quit(self) -> None:
        await self._live.quit()

    async def obey(self, line: str) -> None:
        await self._live.obey(typed.parse(line, self._sitting.link.state, None, self._sitting.name))

    def aside(self, key: str) -> Awaitable[object] | None:
        return self._live.menu() if key == "o" else None

    async def act(self, key: str) -> None:
        if key == "enter" and self._sitting.link.is_over:
            self.seek(self.last)
            await self._live.show_end()
        elif key == "space" and self._following:
            self._following = False
        elif key == "escape" or (key == "space" and self.at == self.last):
            self.seek(self.last)
        else:
            await super().act(key)
