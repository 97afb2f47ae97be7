"""The board with its strips and panels: what playing, watching and replaying have in common."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Generic, TypeVar, cast

from attrs import evolve as replace
from rich.text import Text
from textual.app import ComposeResult

from warlog.client.joining.followed import AuditedCopy
from warlog.client.presentation.core.actions import Action, Control, Do, Pan, offer
from warlog.client.presentation.core.front_end import Exit
from warlog.client.presentation.core.hand import CardChoice
from warlog.client.presentation.core.results import Results
from warlog.client.presentation.core.scene import Scene
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.replay.playback import Playback
from warlog.client.presentation.replay.replay import ReplayPresenter
from warlog.client.presentation.replay.reviewing import OnProgress, progress_text, story_of
from warlog.client.presentation.text.chat import EARLIER_TALK_WITHHELD
from warlog.client.presentation.text.story import Story
from warlog.client.presentation.turn.live import LivePresenter
from warlog.client.tui.board.view import BoardView
from warlog.client.tui.panels import feed, timeline
from warlog.client.tui.panels.arrange import ExtraPanel, arrange, dock_rows
from warlog.client.tui.screens import pages
from warlog.client.tui.screens.base import AppState
from warlog.client.tui.screens.hand import HandDialog
from warlog.client.tui.screens.handover import HandOver
from warlog.client.tui.screens.history import FeedPlace, HistoryDialog
from warlog.client.tui.screens.overview import Overview
from warlog.client.tui.screens.presented import PresentedScreen
from warlog.client.tui.screens.victory import VictoryDialog
from warlog.client.tui.styled import dim, heading, wrapped
from warlog.client.tui.view import TerminalView
from warlog.client.tui.widgets.lines import Lines
from warlog.log.chain import Log
from warlog.log.timeline import History, playable
from warlog.maps.lookup import find_territory
from warlog.rules.commands import Trade
from warlog.rules.errors import WarlogError

CHAT_ROWS = 8
_MOST_UNREAD = 99

P = TypeVar("P", bound=LivePresenter | ReplayPresenter)
# Given the log, the viewer's seat, and whether to open the review.
OpenReplay = Callable[[Log, int | None, bool], Awaitable[None]]


class TableScreen(PresentedScreen[P], Generic[P]):
    def __init__(self, open_replay: OpenReplay | None) -> None:
        super().__init__()
        self.board = BoardView(self.look)
        self._open_replay, self._by_continent = open_replay, False
        self._read_up_to: int | None = None  # the chat
        self._feed_place: FeedPlace | None = None  # where the feed opens again, until the game moves on
        self._feed_seq = -1
        self._hand_over: tuple[HandOver, asyncio.Future[None]] | None = None  # with its being lifted
        self._located: tuple[tuple[int, ...], Text | None] = (), None
        self._awaited: asyncio.Task[Story] | None = None  # for the report of the game that has just ended

    def extra(self, view: TerminalView) -> ExtraPanel | None:
        raise NotImplementedError

    def draw_over_board(self, view: TerminalView) -> None:
        pass

    def invitation(self) -> list[str]:
        return []

    def way_back(self) -> str:
        """Where leaving leads, if this game was started from a replay."""
        return ""

    # Drawing

    def parts(self) -> ComposeResult:
        yield Lines(id="top", margin=1)
        yield self.board
        yield Lines(id="chat", margin=1)
        yield Lines(id="prompt")
        yield Lines(id="dock", margin=1)
        yield from self.bottom_line()

    def on_board_view_laid_out(self) -> None:
        self.redraw()

    def in_colour(self, view: GameView) -> TerminalView:
        return replace(super().in_colour(view), labels=self.board.labels)

    def redraw(self) -> None:
        if self.is_too_small or not self.board.is_attached:
            return
        view, size = self.view(), self.app.size
        placed = arrange(view, self.extra(view), size, self.board.inset_size)
        self.board.show(self._scene(view), placed.inset)
        self.draw_over_board(view)
        self.lines("top").show(placed.top)
        self.lines("dock").show(placed.dock)
        self.show_prompt(view, prompt := self.presenter.prompt(view))
        self._show_chat(view, prompt.remark, size.width - 2, len(placed.dock) + 2)

    @property
    def header_rows(self) -> int:
        return len(self.lines("top").lines)

    @property
    def located(self) -> tuple[int, ...]:
        """The land of the chosen line of the feed, for as long as its words are on show."""
        return self._located[0] if self._located[1] is self.message else ()

    def _scene(self, view: TerminalView) -> Scene:
        scene = replace(self.presenter.scene(view), by_continent=self._by_continent)
        return replace(scene, flash=self.located) if self.located else scene

    def always(self, view: TerminalView) -> tuple[Control, ...]:
        last = view.feed.timeline.last
        if self._read_up_to is None or self.typing.purpose is Do.CHAT:
            self._read_up_to = last
        said = view.feed.talk(last, _MOST_UNREAD, self._read_up_to)
        unread = sum(line.seat is None or line.seat != view.me for line in said)
        has_no_panel = dock_rows(*self.app.size) == 1 and self.keys.has(Do.CHAT)
        chat = [offer(f"chat ({unread} new)", Do.CHAT)] if unread and has_no_panel else []
        overview = [offer("overview", Do.OVERVIEW)] if self.board.can_pan else []
        return *chat, *overview, *self.ALWAYS

    def _show_chat(self, view: TerminalView, remark: str, width: int, rows_below: int) -> None:
        """Over the foot of the board: the chat while one is typed, or a message too long for its line."""
        lines: list[Text] = []
        is_on_top = False
        if self.typing.purpose is Do.CHAT:
            said = feed.rows(view, view.feed.talk(view.state.seq, CHAT_ROWS), width)[-CHAT_ROWS:]
            lines = [heading("CHAT", width), *(said or [dim("Nothing has been said yet.")])]
            if isinstance(self.presenter, LivePresenter) and self.presenter.link.is_earlier_talk_withheld:
                lines.insert(1, dim(EARLIER_TALK_WITHHELD))
        elif self.message and self.message.cell_len > width:
            lines = wrapped(self.message, width, CHAT_ROWS)
        elif remark:
            lines = wrapped(Text(remark), width, CHAT_ROWS)
            is_on_top = self._hides_less_on_top(view, len(lines))
        chat = self.lines("chat")
        chat.show(lines)
        if lines:
            at_foot = self.app.size.height - rows_below - len(lines)
            chat.styles.offset = (0, self.header_rows if is_on_top else at_foot)

    def _hides_less_on_top(self, view: TerminalView, rows: int) -> bool:
        """Of the route that is drawn, if so many rows cover the head of the board and not its foot."""
        scene, labels = self.presenter.scene(view), self.board.label_regions()
        route = [labels[each] for each in (*scene.starts, *scene.steps) if labels]
        at_foot = sum(label.bottom > self.board.size.height - rows for label in route)
        return sum(label.y < rows for label in route) < at_foot

    # Asking

    def bell(self) -> None:
        self.app.bell()

    async def show_cards(self, choice: CardChoice) -> Trade | None:
        return await self.app.push_screen_wait(HandDialog(self.in_colour(choice.view), choice))

    async def hand_over(self, seat: int) -> None:
        """A cover that is still up is renamed, so that the board never shows between two."""
        await self.line_finished()
        player = self.view().player(seat)
        if self._hand_over and not self._hand_over[1].done():
            self._hand_over[0].call(player)
        else:
            cover = HandOver(player, self.interrupt)
            self._hand_over = cover, self.app.push_screen(cover, wait_for_dismiss=True)
        await asyncio.shield(self._hand_over[1])

    async def show_results(self, results: Results) -> Exit:
        await self.line_finished()
        while True:
            dialog = VictoryDialog(self.view(), results, self.way_back())
            match await self.app.push_screen_wait(dialog), results.verdict:
                case Do.REPORT, AuditedCopy(log):
                    await self._wait_for_report(log, results.view.me)
                case (Do.REPLAY | Do.REVIEW) as wanted, AuditedCopy(log) if self._open_replay:
                    await self._open_replay(log, results.view.me, wanted is Do.REVIEW)
                case (Do.LEAVE | Do.REMATCH | Do.CHANGED_REMATCH | None) as way_out, _:
                    return way_out

    async def _wait_for_report(self, log: Log, me: int | None) -> None:
        _, whole = await asyncio.to_thread(playable, log)
        story = asyncio.create_task(self.story(whole, me, lambda _, percent: self.show_wait(percent)))
        self._awaited = story
        try:
            await asyncio.wait([story])
        finally:
            self.stop_waiting()  # also if the screen closes
        if not story.cancelled():
            await self.show_report(whole, story.result())

    def show_wait(self, percent: int) -> None:
        self.toast(f"{progress_text(percent)}. Esc cancels.")

    def stop_waiting(self) -> bool:
        """Returns whether a review was being waited for."""
        awaited, self._awaited = self._awaited, None
        return awaited is not None and awaited.cancel()

    async def story(self, whole: History, me: int | None, on_progress: OnProgress) -> Story:
        story = await story_of(whole, cast(AppState, self.app).cache, me, on_progress)
        self.toast()
        return story

    async def show_report(self, whole: History, story: Story | None) -> None:
        await self.app.push_screen_wait(await pages.report(whole, story, self.look))

    async def _show_overview(self) -> None:
        if (picture := self.board.picture) is None:
            raise WarlogError("The map is still being drawn.")
        chosen = await self.app.push_screen_wait(Overview(self.view, picture, self.board.window))
        if chosen is not None:
            self.board.centre_on(chosen)
            self.presenter.look_at(chosen)

    def _show_history(self) -> None:
        view = self.view()
        is_same_moment, self._feed_seq = self._feed_seq == view.state.seq, view.state.seq
        page = HistoryDialog(view, self._feed_place if is_same_moment else None)
        self.app.push_screen(page, partial(self.locate, view))

    def locate(self, view: TerminalView, place: FeedPlace | None) -> None:
        self._feed_place = place
        if place:
            line = view.feed.lines(place.seq)[place.line]
            self.toast(line.plain(view.state, view.me))
            self._located = line.places, self.message

    async def _find(self, name: str) -> None:
        self.presenter.look_at(find_territory(self.presenter.view().state.board, name))

    # Input

    def press(self, key: str) -> bool:
        if key == "escape" and not self.is_typing and self.stop_waiting():
            self.toast()
            return True
        return super().press(key)

    def perform(self, action: Action) -> None:
        match action:
            case Do.CONTINENTS:
                self._by_continent = not self._by_continent
                self.redraw_soon()
            case Pan(across, down):
                self.board.pan(12 * across, 4 * down)
            case Do.HELP | Do.COMMANDS:
                tab = "Keys" if action is Do.HELP else "Typed commands"
                self.app.push_screen(pages.help_pages(self.keys, self.view().state.settings, tab))
            case Do.PLAYERS | Do.BOARD:
                self.app.push_screen(pages.players(self.view(), self.invitation()))
            case Do.OVERVIEW:
                self.presenter.work.in_order(self._show_overview)
            case Do.CHAT:
                self._read_up_to = None
                super().perform(action)
            case Do.FEED:
                self._show_history()
            case _:
                super().perform(action)

    def enter(self, purpose: Action, text: str, begun: float) -> None:
        if purpose is Do.CHAT:
            super().enter(purpose, text, begun)
        elif purpose is Do.FIND:
            self.presenter.work.in_order(partial(self._find, text))
        elif text.strip(": "):
            self.presenter.take_line(text, begun)


def timeline_panel(view: TerminalView, playback: Playback) -> ExtraPanel:
    return ExtraPanel(
        partial(timeline.panel, view, playback.win_chances, list(playback.moments.values())),
        partial(timeline.line, view, playback.win_chances),
        shares_line=False,
    )
