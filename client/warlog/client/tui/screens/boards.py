"""The three screens with a board: playing, watching and replaying."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import ClassVar

from warlog.client.joining.game import JoinedGame
from warlog.client.presentation.actions import Action, Do
from warlog.client.presentation.playback import Playback
from warlog.client.presentation.playing import Playing
from warlog.client.presentation.watching import Watching
from warlog.client.presentation.wording import Emphasis
from warlog.client.tui.keys import NO_LETTER_AGREES, PLAY_KEYS, REPLAY_KEYS, SPECTATOR_KEYS, Keymap
from warlog.client.tui.panels import odds, timeline
from warlog.client.tui.panels.arrange import Feature
from warlog.client.tui.screens.table import OpenReplay, TableScreen
from warlog.client.tui.typist import LONG_WAIT, SHORT_WAIT
from warlog.client.tui.view import TerminalView
from warlog.log.timeline import History


class PlayScreen(TableScreen[Playing]):
    WAITS: ClassVar = {
        Do.END: SHORT_WAIT,
        Do.HINT: SHORT_WAIT,
        Do.REWIND: LONG_WAIT,
        Do.REFUSE: LONG_WAIT,
        Do.AUTO: LONG_WAIT,
    }

    def __init__(self, joined: JoinedGame, open_replay: OpenReplay) -> None:
        super().__init__(open_replay)
        self.presenter = Playing(self, joined, self.board.towards)

    @property
    def keys(self) -> Keymap:
        return SPECTATOR_KEYS if self.presenter.is_out else PLAY_KEYS

    @property
    def is_busy(self) -> bool:
        return super().is_busy and not self.presenter.is_campaigning

    def feature(self, view: TerminalView) -> Feature | None:
        if self.presenter.is_out:
            return _timeline(view, self.presenter.playback)
        if (seen := self.presenter.outlook()) is None:
            return None
        return Feature(
            partial(odds.panel, view, seen), partial(odds.line, view, seen), rows_wanted=len(seen.rows) + 1
        )

    def wait_for_word(self, key: str) -> float:
        return 0 if self.presenter.is_working_alone else super().wait_for_word(key)

    def unknown(self, key: str) -> str:
        return NO_LETTER_AGREES if key == "y" and self.presenter.applies(Do.AGREE) else super().unknown(key)

    def press(self, key: str) -> bool:
        return not self.presenter.stop_campaign() and super().press(key)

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
        partial(timeline.panel, view, list(playback.moments.values())),
        partial(timeline.line, view),
        shares_line=False,
    )
