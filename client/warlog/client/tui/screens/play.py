"""The screen of someone with a seat.

From a key to the server: `press` queues it for `act`, the `Selection` turns it into a wish, and
`_grant` checks that and submits it. From a record to the screen: `_tick` moves the `Pacer` on, and
`redraw` shows the `sight` of where it has got to.
"""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from functools import partial

from attrs import evolve as replace

from warlog.client.joining.game import JoinedGame
from warlog.client.presentation import typed
from warlog.client.presentation.campaign import launch
from warlog.client.presentation.hints import advice
from warlog.client.presentation.odds import OddsCache, outlook
from warlog.client.presentation.pacing import Pacer
from warlog.client.presentation.selection import Selection, Wish
from warlog.client.tui import prompts
from warlog.client.tui.board.scene import Scene
from warlog.client.tui.board.view import BoardView
from warlog.client.tui.palette import KEY
from warlog.client.tui.panels import odds
from warlog.client.tui.panels.arrange import Feature
from warlog.client.tui.prompts import Prompt
from warlog.client.tui.screens.hand import HandDialog
from warlog.client.tui.screens.handover import HandOver
from warlog.client.tui.screens.help import PLAY_KEYS
from warlog.client.tui.screens.live import Live, join_hint
from warlog.client.tui.screens.table import FRAME_SECONDS, TableScreen
from warlog.client.tui.styled import BAD, GOOD
from warlog.client.tui.turn_prompt import turn_prompt
from warlog.client.tui.view import TerminalView
from warlog.rules import commands as c
from warlog.rules.check import check_move
from warlog.rules.events import TimedOut
from warlog.rules.state import Phase, Stage
from warlog.rules.table_commands import awaited_voters
from warlog.rules.text import listing

CAMPAIGN_PAUSE = 0.7


class PlayScreen(TableScreen):
    HELP_KEYS = PLAY_KEYS

    def __init__(self, joined: JoinedGame) -> None:
        super().__init__()
        self._joined = joined
        self._shared = len(joined.links) > 1  # several people at this keyboard
        self._pacers = [Pacer(link, None if self._shared else link.seat) for link in joined.links]
        self.pacer = self._pacers[0]
        self.picked = Selection(self.pacer.state, self.seat, lambda *step: self.board.towards(*step))
        self._live = Live(self, joined, lambda: self.pacer.link)
        self._odds = OddsCache(self.pacer.state.settings.combat, self.redraw)
        self._greeted_turn = -1
        self._handed_to: int | None = None  # who has said that the shared keyboard is theirs
        self._stop_campaign: asyncio.Event | None = None  # while one is under way

    @property
    def seat(self) -> int:
        assert self.pacer.link.seat is not None
        return self.pacer.link.seat

    def on_mount(self) -> None:
        self.run_worker(self._odds.work())
        self.set_interval(FRAME_SECONDS, self._tick)

    # Following the game

    def _tick(self) -> None:
        shown = self.pacer.at
        self.pacer.advance()
        self._notice_time_out(shown)
        self._notice_turn()
        self._live.keep_up((self.pacer.at, self.seat), at_end=self.pacer.state.stage is Stage.OVER)

    def _notice_time_out(self, since: int) -> None:
        for record in self.pacer.story.timeline.records[since + 1 : self.pacer.at + 1]:
            if record.events[0] == TimedOut(self.seat):
                done = [line.text for line in self.pacer.story.lines(record.seq) if line.seat == self.seat]
                self.toast(f"You {listing(done)}.", BAD)

    def _notice_turn(self) -> None:
        state = self.pacer.state
        mover = state.to_move()
        pacer = next((pacer for pacer in self._pacers if pacer.link.seat == mover), None)
        if pacer is None or state.turns == self._greeted_turn or self.pacer.at < self.pacer.last:
            return
        if pacer.link.state.seq < state.seq or (self._shared and not self.is_active):
            return
        self._greeted_turn = state.turns
        self.app.bell()
        if self._shared and self._handed_to != mover:
            self._hand_over(pacer)

    def _hand_over(self, pacer: Pacer) -> None:
        def taken(_: None) -> None:
            self._handed_to = pacer.link.seat
            self.redraw()

        pacer.skip()
        self.pacer, self._handed_to = pacer, None
        # Setting up goes round too fast for a cover each time, so secrets stay hidden unless asked for.
        if pacer.state.position.phase not in (Phase.CLAIM, Phase.DEPLOY):
            self.app.push_screen(HandOver(self.sight().player(self.seat), self.interrupt), taken)

    def _may_see_secrets(self) -> bool:
        state = self.pacer.state
        return not self._shared or (state.to_move() == self.seat and not state.rewind_votes)

    def _local_voter(self) -> int | None:
        return next((seat for seat in awaited_voters(self.pacer.state) if self._joined.link_of(seat)), None)

    # Drawing

    def sight(self) -> TerminalView:
        state = self.pacer.state
        self.picked.follow(state, self.seat)
        ours = self._may_see_secrets() and (not self._shared or self._handed_to == self.seat)
        holder = self.seat if ours else None
        if not ours and not state.position.capitals_revealed:
            state = replace(
                state, position=replace(state.position, capitals=(None,) * len(state.position.capitals))
            )
        return self._live.with_status(
            TerminalView(self.look, state, self.pacer.story, holder, self.board.labels)
        )

    def highlighted(self, scene: Scene, sight: TerminalView) -> Scene:
        picked = self.picked
        if picked.choices.phase is None or self._stop_campaign:
            return replace(scene, flash=sight.story.touched(sight.state.moved_at), cursor=picked.cursor)
        path, targets = tuple(picked.path or ()), picked.hotkeys()
        if picked.target is not None:
            targets.setdefault(picked.target, "")  # while moving in
        marked = (picked.source, picked.target, *path[-1:])
        return replace(
            scene,
            source=picked.source,
            targets=tuple(targets.items()),
            chosen=picked.target,
            cursor=None if picked.cursor in marked else picked.cursor,
            path=path,
        )

    def feature(self, sight: TerminalView) -> Feature | None:
        seen = outlook(self.picked, self._odds)
        if seen is None:
            return None
        return Feature(
            partial(odds.panel, sight, seen), partial(odds.line, sight, seen), rows_wanted=len(seen.rows) + 1
        )

    def prompt(self, sight: TerminalView, width: int) -> Prompt:
        if obstacle := self._live.obstacle(sight):
            return obstacle
        if sight.state.rewind_votes:
            return prompts.rewinding(sight, self.seat, self._local_voter())
        if self._stop_campaign:
            return prompts.campaigning(sight)
        if sight.state.position.turn != self.seat:
            behind = self.pacer.at < self.pacer.last - 2
            return prompts.waiting(sight, behind=behind, hosting=self.pacer.link.is_host)
        return turn_prompt(sight, self.picked, width)

    def extra_facts(self) -> list[str]:
        return join_hint(self._joined)

    # Input

    def press(self, key: str) -> None:
        if self._stop_campaign:
            self._stop_campaign.set()
        elif key == "n" and not self.editor.purpose and self._local_voter() is not None:
            super().press("escape")  # just now it means no, and not the feed
        else:
            super().press(key)

    def on_board_view_clicked(self, event: BoardView.Clicked) -> None:
        self.toast()
        if self._stop_campaign:
            self._stop_campaign.set()
        else:
            self.later(lambda: self._click(event.territory, event.button != 1))

    async def _click(self, territory: int, everything: bool) -> None:
        if self.picked.choices.phase is None:
            self.look_at(territory)
        else:
            await self._grant(self.picked.click(territory, everything))

    def point_at(self, territory: int) -> None:
        self.picked.point_at(territory)

    async def quit(self) -> None:
        await self._live.quit()

    async def act(self, key: str) -> None:
        sight = self.sight()
        if sight.state.rewind_votes and key in ("y", "escape"):
            voter = self._local_voter()
            await self._live.submit(c.AnswerRewind(key == "y"), self._joined.link_of(voter))
        elif key == "c":
            await self._show_hand()
        elif key == "w":
            await self._live.submit(c.AskRewind())
        elif key == "i":
            self.toast(await advice(self.pacer.link.state, self.seat), GOOD)
        elif key in ("enter", "space") and self.pacer.at < self.pacer.last:
            self.pacer.skip()
        elif key == "enter" and sight.state.stage is Stage.OVER:
            await self._live.show_end()
        elif key.startswith("@") and key[1:].isdecimal():
            await self._click(int(key[1:]), False)
        else:
            await self._grant(self.picked.press(key))

    def aside(self, key: str) -> Awaitable[object] | None:
        return self._live.menu() if key == "o" else self._show_hand() if key == "c" else None

    async def _show_hand(self) -> None:
        sight = replace(self.sight(), holder=self.seat if self._may_see_secrets() else None)
        if trade := await self.app.push_screen_wait(HandDialog(sight, self.picked.choices.may_trade)):
            self.later(lambda: self._grant(trade))

    async def obey(self, line: str) -> None:
        self.pacer.skip()
        link = self._joined.link_of(self._local_voter()) or self.pacer.link
        wanted = typed.parse(line, link.state, link.seat, self._joined.name)
        if isinstance(wanted, c.Move) or (isinstance(wanted, typed.Route) and wanted.launch):
            await self._grant(wanted)
        elif isinstance(wanted, c.AnswerRewind):
            await self._live.submit(wanted, link)
        else:
            await self._live.obey(wanted)

    async def _grant(self, wish: Wish) -> None:
        if self._live.is_stalled:
            return  # the prompt says why, and a move made blind should not land later
        if isinstance(wish, str):
            self.toast(wish, BAD)
        elif isinstance(wish, typed.Route):
            await self._run_campaign(wish.path)
        elif wish is not None:
            check_move(self.pacer.state, self.seat, wish)
            self.picked.made(wish)
            await self._live.submit(wish, seen=self.pacer.at)
            self.pacer.advance()

    async def _run_campaign(self, path: tuple[int, ...]) -> None:
        stop = asyncio.Event()

        async def go_on() -> bool:
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), CAMPAIGN_PAUSE)
            return not stop.is_set()

        check_move(self.pacer.state, self.seat, c.Blitz(path[0], path[1]))
        self._stop_campaign = stop
        try:
            self.toast(await launch(self.pacer.link, path, go_on), KEY)
        finally:
            self._stop_campaign = None
            self.pacer.advance()
