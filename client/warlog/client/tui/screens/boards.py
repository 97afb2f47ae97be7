"""The three screens with a board: playing, watching and replaying."""

from collections.abc import Awaitable, Callable
from functools import partial

from warlog.client.joining.game import JoinedGame
from warlog.client.presentation.actions import Action, Do
from warlog.client.presentation.playback import Playback
from warlog.client.presentation.playing import Playing
from warlog.client.presentation.watching import Watching
from warlog.client.presentation.wording import Emphasis
from warlog.client.tui.keys import PLAY_KEYS, REPLAY_KEYS, SPECTATOR_KEYS
from warlog.client.tui.panels import odds, timeline
from warlog.client.tui.panels.arrange import Feature
from warlog.client.tui.screens.table import OpenReplay, TableScreen
from warlog.client.tui.view import TerminalView
from warlog.log.timeline import History


class PlayScreen(TableScreen[Playing]):
    KEYS = PLAY_KEYS

    def __init__(self, joined: JoinedGame, open_replay: OpenReplay) -> None:
        super().__init__(open_replay)
        self.presenter = Playing(self, joined, self.board.towards)

    def feature(self, view: TerminalView) -> Feature | None:
        if (seen := self.presenter.outlook()) is None:
            return None
        return Feature(
            partial(odds.panel, view, seen), partial(odds.line, view, seen), rows_wanted=len(seen.rows) + 1
        )

    def press(self, key: str) -> None:
        if not self.presenter.stop_campaign():
            super().press(key)

    def perform(self, action: Action) -> None:
        if not self.presenter.stop_campaign():
            super().perform(action)


class SpectatorScreen(TableScreen[Watching]):
    KEYS = SPECTATOR_KEYS

    def __init__(self, joined: JoinedGame, open_replay: OpenReplay) -> None:
        super().__init__(open_replay)
        self.presenter = Watching(self, joined)

    def feature(self, view: TerminalView) -> Feature:
        return _timeline(view, self.presenter.playback)


class ReplayScreen(TableScreen[Playback]):
    KEYS = REPLAY_KEYS

    def __init__(
        self,
        history: History,
        at: int,
        warning: str,
        fork: Callable[[int], Awaitable[None]],
        *,
        finished: bool,
    ) -> None:
        super().__init__(None)
        self.presenter = Playback(self, history, at, finished=finished)
        self._warning, self._fork = warning, fork

    def on_mount(self) -> None:
        self.toast(self._warning, Emphasis.BAD)

    def feature(self, view: TerminalView) -> Feature:
        return _timeline(view, self.presenter)

    def perform(self, action: Action) -> None:
        if action is Do.REPORT:
            self.presenter.in_order(self.show_report)
        elif action is Do.FORK:
            self.presenter.playing = False
            self.presenter.in_order(lambda: self._fork(self.presenter.at))
        else:
            super().perform(action)


def _timeline(view: TerminalView, playback: Playback) -> Feature:
    return Feature(
        partial(timeline.panel, view, list(playback.moments)), partial(timeline.line, view), shares_line=False
    )
