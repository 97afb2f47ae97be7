"""The two screens with a board: a game in progress, and a replay."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from typing import ClassVar

from warlog.client.joining.game import JoinedGame
from warlog.client.presentation.core.actions import Action, Do, Pan, TimelineStep
from warlog.client.presentation.core.wording import Emphasis
from warlog.client.presentation.lobby.invitation import missing_text
from warlog.client.presentation.replay.playback import Playback, where_it_stops
from warlog.client.presentation.replay.replay import ReplayPresenter
from warlog.client.presentation.text.story import Story
from warlog.client.presentation.text.typed_answers import is_answer
from warlog.client.presentation.turn.live import LivePresenter
from warlog.client.presentation.turn.player import Player
from warlog.client.presentation.turn.spectator import Spectator
from warlog.client.tui.keys import NO_LETTER_AGREES, PLAY_KEYS, REPLAY_KEYS, SPECTATOR_KEYS, Keymap
from warlog.client.tui.panels import odds, timeline
from warlog.client.tui.panels.arrange import ExtraPanel
from warlog.client.tui.screens.invite import InviteDialog, WaitingForPlayers
from warlog.client.tui.screens.review import ReviewDialog
from warlog.client.tui.screens.table import OpenReplay, TableScreen
from warlog.client.tui.typist import LONG_WAIT, SHORT_WAIT
from warlog.client.tui.view import TerminalView
from warlog.log.timeline import Folding, History
from warlog.rules.errors import WarlogError


class LiveScreen(TableScreen[LivePresenter]):
    BANNER_ROW = 1  # under the clock
    WAITS: ClassVar = {
        Do.END: SHORT_WAIT,
        Do.HINT: SHORT_WAIT,
        Do.REWIND: LONG_WAIT,
        Do.REFUSE: LONG_WAIT,
        Do.AUTO: LONG_WAIT,
    }

    def __init__(self, joined: JoinedGame, open_replay: OpenReplay) -> None:
        super().__init__(open_replay)
        self.presenter = LivePresenter(self, joined, self.board.towards)

    def on_mount(self) -> None:
        joined = self.presenter.joined
        self._questions = self.ask_questions(joined)
        if missing_text(joined):
            self.app.push_screen(WaitingForPlayers(joined))

    @property
    def player(self) -> Player | None:
        return role if isinstance(role := self.presenter.role, Player) else None

    @property
    def keys(self) -> Keymap:
        return PLAY_KEYS if self.player else SPECTATOR_KEYS

    @property
    def is_busy(self) -> bool:
        return super().is_busy and not self.presenter.is_campaigning

    def extra(self, view: TerminalView) -> ExtraPanel | None:
        if isinstance(role := self.presenter.role, Spectator):
            return _timeline(view, role.playback)
        if (seen := role.attack_odds()) is None:
            return None
        return ExtraPanel(
            partial(odds.panel, view, seen), partial(odds.line, view, seen), rows_wanted=len(seen.rows) + 1
        )

    def invitation(self) -> list[str]:
        return self.presenter.menu.invitation()

    def wait_for_word(self, key: str) -> float:
        """While moves are being made for the player, a key must stop them at once."""
        if self.player and (self.player.is_campaigning or self.player.is_auto_placing):
            return 0
        return super().wait_for_word(key)

    def unknown(self, key: str) -> str:
        means_yes = key == "y" and self.player and self.player.applies(Do.AGREE)
        return NO_LETTER_AGREES if means_yes else super().unknown(key)

    def press(self, key: str) -> bool:
        return not self.presenter.stop_campaign() and super().press(key)

    def perform(self, action: Action) -> None:
        if self.presenter.stop_campaign():
            return
        if action is Do.INVITE:
            self.app.push_screen(InviteDialog(self.presenter.joined))
        else:
            super().perform(action)

    def interrupt(self) -> None:
        if not self.presenter.stop_campaign():
            super().interrupt()

    def enter(self, purpose: Action, text: str, begun: float) -> None:
        if purpose is Do.COMMAND and is_answer(text):
            self.presenter.work.at_once(partial(self._questions.obey, text, begun))
        else:
            super().enter(purpose, text, begun)


class ReplayScreen(TableScreen[ReplayPresenter]):
    KEYS = REPLAY_KEYS

    def __init__(
        self,
        history: History,
        at: int,
        warning: str,
        fork: Callable[[int, bool], Awaitable[None]],
        *,
        finished: bool,
        me: int | None = None,
        opens_review: bool = False,
        rest: Folding | None = None,
    ) -> None:
        super().__init__(None)
        self.presenter = ReplayPresenter(self, history, at, finished=finished)
        self.playback = self.presenter.playback
        self._warning, self._fork, self._finished = warning, fork, finished
        self._me, self._opens_review = me, opens_review
        self._story: Story | None = None
        self._is_reviewing, self._rest = False, rest

    def on_mount(self) -> None:
        self.toast(self._warning, Emphasis.BAD)
        if self._opens_review:
            self.perform(Do.REVIEW)
        self.run_worker(self._fold_between_keys())

    async def _fold_between_keys(self) -> None:
        while self._rest and not self._rest.is_done:
            await asyncio.sleep(0.01)
            self._fold(250)

    def _fold(self, most: int = sys.maxsize) -> None:
        if (rest := self._rest) is None or rest.is_done:
            return
        rest.fold(most)
        if rest.is_done:
            self._finished = rest.log.finished
            self.toast(where_it_stops(rest.log), Emphasis.BAD)
            self.presenter.analyse()
            self.redraw_soon()

    def extra(self, view: TerminalView) -> ExtraPanel:
        return _timeline(view, self.playback)

    def perform(self, action: Action) -> None:
        if not isinstance(action, TimelineStep | Pan) and action not in (Do.HELP, Do.PLAY, Do.LEAVE):
            self._fold()
        if action in (Do.REPORT, Do.REVIEW):
            self.playback.playing = False
            self.presenter.work.at_once(partial(self._look_back, action))
        elif action in (Do.FORK, Do.RETRY):
            self.playback.playing = False
            self.presenter.work.in_order(lambda: self._fork(self.playback.at, action is Do.RETRY))
        else:
            super().perform(action)

    async def _look_back(self, wanted: Action) -> None:
        """The replay goes on taking keys while the review is worked out."""
        if wanted is Do.REVIEW and not self._finished:
            raise WarlogError("A game has its review when it is over.")
        if self._is_reviewing:
            return
        self._is_reviewing, whole = True, self.playback.whole
        try:
            if self._finished and not self._story:
                self._story = await self.story(whole, self._me)
        finally:
            self._is_reviewing = False
        if wanted is Do.REPORT or self._story is None:
            await self.show_report(whole, self._story)
        elif marked := await self.app.push_screen_wait(
            ReviewDialog(self.view(), self._story, self.playback.marked)
        ):
            self.playback.show_lesson(marked)


def _timeline(view: TerminalView, playback: Playback) -> ExtraPanel:
    return ExtraPanel(
        partial(timeline.panel, view, playback.win_chances, list(playback.moments.values())),
        partial(timeline.line, view, playback.win_chances),
        shares_line=False,
    )
