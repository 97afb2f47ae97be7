"""Moving along a game's timeline: all that a replay does, and what a spectator does when looking back."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from attrs import evolve as replace

from warlog.client.presentation.core.actions import (
    Action,
    Control,
    Do,
    Pick,
    Seek,
    TimelineStep,
    offer,
)
from warlog.client.presentation.core.feed import Feed, feed_as
from warlog.client.presentation.core.front_end import BoardFrontEnd, Choice
from warlog.client.presentation.core.hand import CardChoice
from warlog.client.presentation.core.scene import Scene, scene_of
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.core.wording import Emphasis, Happened, Prompt, Who, Wording, Words, note
from warlog.client.presentation.replay.graph import WinChances
from warlog.client.presentation.text.describe import look_text
from warlog.client.presentation.text.hints import advice_in_replay
from warlog.client.presentation.text.narration import outcome_text
from warlog.client.presentation.text.odds_thread import in_odds_thread
from warlog.client.presentation.text.story import Marked
from warlog.log.chain import Log
from warlog.log.timeline import History
from warlog.rules import redact
from warlog.rules.errors import InputError

if TYPE_CHECKING:
    from warlog.projections.report.moments import Moment

SPEEDS = (1, 2, 4, 10, 30, 100)  # moves a second
STEP_CONTROLS = (
    offer("move", TimelineStep("move", -1), TimelineStep("move", 1)),
    offer("turn", TimelineStep("turn", -1), TimelineStep("turn", 1)),
    offer("moments", Do.EARLIER_MOMENT, Do.LATER_MOMENT),
)


def where_it_stops(log: Log) -> str:
    fault = log.fault
    return f"Record {fault.seq} is bad, so the replay stops there: {fault.reason}." if fault else ""


class Playback:
    def __init__(
        self,
        front: BoardFrontEnd,
        timeline: History,
        at: int,
        *,
        finished: bool = False,
        on_seek: Callable[[], None] = lambda: None,
    ) -> None:
        self._front, self.finished, self._on_seek = front, finished, on_seek
        self.feed, self.whole, self.at = Feed(timeline, None, everything_open=finished), timeline, at
        self.playing = False
        self.moments: dict[int, Moment] = {}
        self._speed, self._stepped_at = 1, 0.0
        self._cursor: int | None = None
        self._moments_up_to, self._finding = -1, asyncio.Lock()
        self.win_chances = WinChances(timeline)
        self.marked: Marked | None = None  # the turning point or lesson on show
        self._route: tuple[int, ...] = ()  # the attacks of a hint

    @property
    def timeline(self) -> History:
        """Under fog, each viewer has one of their own, with the same record numbers as the `whole`."""
        return self.feed.timeline

    def tick(self) -> None:
        due = int((time.monotonic() - self._stepped_at) * SPEEDS[self._speed])
        if self.playing and due:
            self._stepped_at = time.monotonic()
            self.at = self.timeline.step(self.at, "move", min(due, 10) if self._front.is_active else 0)
            self.playing = self.at < self.timeline.last
            self._front.redraw_soon()

    def seek(self, seq: int) -> None:
        self.at = max(self.timeline.first_move, min(self.timeline.last, seq))
        self.marked, self._route = None, ()
        self._on_seek()

    def show_marked(self, marked: Marked) -> None:
        self.playing = False
        self.seek(marked.seq)
        self.marked = marked

    async def find_moments(self) -> None:
        def find() -> "dict[int, Moment]":
            from warlog.projections.report.moments import key_moments

            return {moment.seq: moment for moment in key_moments(list(self.whole.records))}

        async with self._finding:
            if self._moments_up_to < self.timeline.last:
                self._moments_up_to = self.timeline.last
                self.moments = await in_odds_thread(find)

    def view(self) -> GameView:
        state, feed = self.timeline.state_at(self.at), self.feed
        if feed.everything_open:
            return GameView(state, feed, state.position.turn)
        return GameView(redact.view(state, feed.me), feed, feed.me)

    def scene(self, view: GameView) -> Scene:
        if route := self._route:
            return replace(scene_of(view), source=route[0], path=route[1:], flash=())
        if self.marked and self.marked.route:
            return replace(scene_of(view), plan=self.marked.route, flash=())
        return replace(scene_of(view), cursor=self._cursor)

    def point_at(self, territory: int) -> None:
        self._cursor = territory

    def look_at(self, territory: int) -> None:
        view = self.view()
        self.point_at(territory)
        self._front.toast(look_text(view.state, territory, view.me), Emphasis.QUIET)

    def happening(self, view: GameView) -> Wording:
        if view.state.outcome:
            return (Words(outcome_text(view.state, view.me)),)
        return (
            note(self.moments[self.at].text) if self.at in self.moments else Happened(view.latest_move, True),
        )

    def scrubbing(self, view: GameView, title: str, *controls: Control) -> Prompt:
        viewer = "" if view.me is None or not self.finished else f" as {view.state.name_of(view.me)[:10]}"
        pace = [offer("play", Do.PLAY)]
        if self.playing:
            title = f"▶ {SPEEDS[self._speed]}×"
            pace = [offer("pause", Do.PLAY), offer("speed", Do.SLOWER, Do.FASTER)]
        aside = f"{viewer} {self.at}/{self.timeline.last}"
        return Prompt(title, (self.happening(view),), (*pace, *controls), Emphasis.CALM, aside)

    async def act(self, action: Action) -> None:
        timeline, self._cursor = self.timeline, None
        match action:
            case Pick(territory):
                self.look_at(territory)
            case TimelineStep(unit, direction):
                self.playing = False
                self.seek(timeline.step(self.at, unit, direction))
            case Seek(share):
                self.seek(
                    timeline.first_move + round((timeline.last - timeline.first_move) * max(0, min(1, share)))
                )
            case Do.PLAY:
                self.playing, self._stepped_at = not self.playing, time.monotonic()
                self.marked, self._route = None, ()
                if self.at == timeline.last:
                    self.seek(0)
            case Do.HINT if self.finished:
                self.playing = False
                hint = await in_odds_thread(partial(advice_in_replay, self.whole.state_at(self.at)))
                self._route = hint.route
                self._front.toast(hint.text, Emphasis.GOOD)
            case Do.FASTER | Do.SLOWER:
                self._speed = max(0, min(len(SPEEDS) - 1, self._speed + (1 if action is Do.FASTER else -1)))
                self._front.toast(f"{SPEEDS[self._speed]} moves a second")
            case Do.EARLIER_MOMENT | Do.LATER_MOMENT | Do.MOMENTS:
                if (found := await self._moment(action)) is not None:
                    self.playing = False
                    self.seek(found)
            case Do.CARDS | Do.MISSION:
                await self._front.show_cards(CardChoice(self.view(), may_trade=False))
            case Do.VIEW_AS if self.finished:
                if make_feed := await self._front.choose("View as", self.viewers()):
                    self.feed = await asyncio.to_thread(make_feed)
                    self.seek(self.at)

    def viewers(self) -> list[Choice[Callable[[], Feed]]]:
        seats = range(len(self.view().state.seats))

        def seen_by(viewer: int | None) -> Callable[[], Feed]:
            return partial(feed_as, self.whole, viewer)

        return [
            Choice(partial(Feed, self.whole, None, everything_open=True), "Everything open", "o"),
            *(Choice(seen_by(seat), Who(seat), str(seat + 1)) for seat in seats),
            Choice(seen_by(None), "A spectator", "s"),
        ]

    async def _moment(self, action: Action) -> int | None:
        await self.find_moments()
        if not self.moments:
            raise InputError("There are no key moments yet.")
        if action is Do.LATER_MOMENT:
            return min((seq for seq in self.moments if seq > self.at), default=None)
        if action is Do.EARLIER_MOMENT:
            return max((seq for seq in self.moments if seq < self.at), default=None)
        choices = [Choice(each.seq, f"Round {each.round}: {each.text}") for each in self.moments.values()]
        passed = sum(seq <= self.at for seq in self.moments)
        return await self._front.choose("Key moments", choices, at=max(0, passed - 1))
