"""The screen of a replay, from which the review, the report and forks are opened."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from functools import partial

from warlog.client.presentation.core.actions import Action, Do, Pan, TimelineStep
from warlog.client.presentation.core.wording import Emphasis
from warlog.client.presentation.replay.playback import where_it_stops
from warlog.client.presentation.replay.replay import ReplayPresenter
from warlog.client.presentation.text.story import Marked, Story
from warlog.client.tui.keys import REPLAY_KEYS
from warlog.client.tui.panels.arrange import ExtraPanel
from warlog.client.tui.screens.review import ReviewDialog
from warlog.client.tui.screens.table import TableScreen, timeline_panel
from warlog.client.tui.view import TerminalView
from warlog.log.timeline import Folding, History
from warlog.rules.errors import WarlogError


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
        self._story: Story | None = None  # as much of it as is ready
        self._wanted: Action | None = None  # the review or the report, until it opens
        self._dialog: ReviewDialog | None = None
        self._percent, self._rest = 0, rest
        self._is_reviewing = self._is_forking = False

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
        return timeline_panel(view, self.playback)

    def stop_waiting(self) -> bool:
        """The review is still worked out, so that asking again is quicker."""
        wanted, self._wanted = self._wanted, None
        return wanted is not None

    def perform(self, action: Action) -> None:
        if not isinstance(action, TimelineStep | Pan) and action not in (Do.HELP, Do.PLAY, Do.LEAVE):
            self._fold()
        if action in (Do.REPORT, Do.REVIEW):
            self.playback.playing = False
            self.presenter.work.at_once(partial(self._look_back, action))
        elif action in (Do.FORK, Do.RETRY):
            self.playback.playing = False
            if not self._is_forking:
                self._is_forking = True
                self.presenter.work.in_order(partial(self._play_on, at_once=action is Do.RETRY))
        else:
            super().perform(action)

    async def _play_on(self, *, at_once: bool) -> None:
        """A game that began in the review ends there."""
        marked = self.playback.marked
        try:
            await self._fork(marked.retry_seq if marked and at_once else self.playback.at, at_once)
        finally:
            self._is_forking = False
        if marked:
            self.perform(Do.REVIEW)

    async def _look_back(self, wanted: Action) -> None:
        """The replay goes on taking keys while the review is worked out."""
        if not self._finished:
            if wanted is Do.REVIEW:
                raise WarlogError("A game has its review when it is over.")
            return await self.show_report(self.playback.whole, None)
        self._wanted = wanted
        if self._story:
            self._show_progress(self._story, self._percent)
        if not self._is_reviewing:
            self._is_reviewing = True
            self._show_progress(await self.story(self.playback.whole, self._me, self._show_progress), 100)
        return None

    def _show_progress(self, story: Story, percent: int) -> None:
        """The review opens at once, and the report when everyone's part is ready."""
        self._story, self._percent = story, percent
        if self._wanted is Do.REVIEW:
            self._wanted, self._dialog = None, ReviewDialog(self.view(), story, self.playback.marked)
            self.app.push_screen(self._dialog, self._show_marked)
        elif self._wanted and None not in story.review.players:
            self._wanted = None
            self.presenter.work.at_once(partial(self.show_report, self.playback.whole, story))
        elif self._wanted:
            self.show_wait(percent)
        if self._dialog:
            self._dialog.show_progress(story, percent)

    def _show_marked(self, marked: Marked | None) -> None:
        self._dialog = None
        if marked:
            self.playback.show_marked(marked)
            self.redraw_soon()
