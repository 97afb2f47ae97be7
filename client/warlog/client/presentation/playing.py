"""The presenter for someone with a seat.

From an action to the server: `act` hands it to the `Selection`, which turns it into a wish, and `_grant`
checks that and submits it. From a record to the screen: `tick` moves the `Pacer` on, and the front end
draws the `view` of where it has got to.
"""

import asyncio
from contextlib import suppress

from attrs import evolve as replace

from warlog.client.joining.game import JoinedGame
from warlog.client.presentation import prompts, typed
from warlog.client.presentation.actions import Action, Do, Pick
from warlog.client.presentation.campaign import launch
from warlog.client.presentation.hand import CardChoice
from warlog.client.presentation.hints import advice
from warlog.client.presentation.live import LivePresenter
from warlog.client.presentation.odds import OddsCache, Outlook, outlook
from warlog.client.presentation.pacing import Pacer
from warlog.client.presentation.presenter import BoardFrontEnd
from warlog.client.presentation.scene import Scene, scene_of
from warlog.client.presentation.selection import Selection, Towards, Wish
from warlog.client.presentation.turn_prompt import turn_prompt
from warlog.client.presentation.view import GameView
from warlog.client.presentation.wording import Emphasis, Prompt
from warlog.rules import commands as c
from warlog.rules.check import check_move
from warlog.rules.events import TimedOut
from warlog.rules.state import Phase, Stage
from warlog.rules.table_commands import awaited_voters
from warlog.rules.text import listing

CAMPAIGN_PAUSE = 0.7


class Playing(LivePresenter):
    def __init__(
        self, front: BoardFrontEnd, joined: JoinedGame, towards: Towards = lambda here, *_: here
    ) -> None:
        self._shared = len(joined.links) > 1  # several people at this keyboard
        self._pacers = [Pacer(link, None if self._shared else link.seat) for link in joined.links]
        super().__init__(front, joined, self._pacers[0])
        self.picked = Selection(self.pacer.state, self.seat, towards)
        self._odds = OddsCache(self.pacer.state.settings.combat, front.redraw_soon)
        self._greeted_turn = -1
        self._handed_to: int | None = None  # who has said that the shared keyboard is theirs
        self._stop_campaign: asyncio.Event | None = None  # while one is under way
        self.at_once(self._odds.work)

    @property
    def seat(self) -> int:
        assert self.link.seat is not None
        return self.link.seat

    # Following the game

    def tick(self) -> None:
        shown = self.pacer.at
        self.pacer.advance()
        for record in self.pacer.feed.timeline.records[shown + 1 : self.pacer.at + 1]:
            if record.events[0] == TimedOut(self.seat):
                done = [line.text for line in self.pacer.feed.lines(record.seq) if line.seat == self.seat]
                self.front.toast(f"You {listing(done)}.", Emphasis.BAD)
        self._notice_turn()
        self.keep_up((self.pacer.at, self.seat), at_end=self.pacer.state.stage is Stage.OVER)

    def _notice_turn(self) -> None:
        state = self.pacer.state
        pacer = next((pacer for pacer in self._pacers if pacer.link.seat == state.to_move()), None)
        if pacer is None or state.turns == self._greeted_turn or self.pacer.at < self.pacer.last:
            return
        if pacer.link.state.seq < state.seq or (self._shared and not self.front.is_active):
            return
        self._greeted_turn = state.turns
        self.front.bell()
        if self._shared and self._handed_to != state.to_move():
            pacer.skip()
            self.pacer, self._handed_to = pacer, None
            # Setting up goes round too fast for a cover each time, so secrets stay hidden unless asked for.
            if state.position.phase not in (Phase.CLAIM, Phase.DEPLOY):
                self.at_once(self._hand_over)

    async def _hand_over(self) -> None:
        await self.front.hand_over(seat := self.seat)
        self._handed_to = seat

    def _may_see_secrets(self) -> bool:
        state = self.pacer.state
        return not self._shared or (state.to_move() == self.seat and not state.rewind_votes)

    def _local_voter(self) -> int | None:
        return next((seat for seat in awaited_voters(self.pacer.state) if self.joined.link_of(seat)), None)

    # What is on show

    def view(self) -> GameView:
        state = self.pacer.state
        self.picked.follow(state, self.seat)
        ours = self._may_see_secrets() and (not self._shared or self._handed_to == self.seat)
        return self.with_status(GameView(state, self.pacer.feed, self.seat if ours else None))

    def scene(self, view: GameView) -> Scene:
        picked = self.picked
        if picked.choices.phase is None or self._stop_campaign:
            return replace(scene_of(view), cursor=picked.cursor)
        path, targets = tuple(picked.path or ()), picked.lettered_targets()
        if picked.target is not None:
            targets.setdefault(picked.target, "")  # while moving in
        return replace(
            scene_of(view),
            source=picked.source,
            targets=tuple(targets.items()),
            chosen=picked.target,
            cursor=None if picked.cursor in (picked.source, picked.target, *path[-1:]) else picked.cursor,
            path=path,
            flash=(),
        )

    def outlook(self) -> Outlook | None:
        return outlook(self.picked, self._odds)

    def prompt(self, view: GameView) -> Prompt:
        if obstacle := self.obstacle(view):
            return obstacle
        if view.state.rewind_votes:
            return prompts.rewinding(view, self.seat, self._local_voter())
        if self._stop_campaign:
            return prompts.campaigning(view)
        if view.state.position.turn != self.seat:
            return prompts.waiting(
                view, behind=self.pacer.at < self.pacer.last - 2, hosting=self.link.is_host
            )
        return turn_prompt(view, self.picked)

    # Actions

    def stop_campaign(self) -> bool:
        """Whether there was one to stop."""
        if self._stop_campaign:
            self._stop_campaign.set()
        return self._stop_campaign is not None

    def point_at(self, territory: int) -> None:
        self.picked.point_at(territory)

    async def act(self, action: Action) -> None:
        state = self.view().state
        match action:
            case Do.AGREE | Do.REFUSE | Do.BACK if state.rewind_votes:
                await self.submit(
                    c.AnswerRewind(action is Do.AGREE), self.joined.link_of(self._local_voter())
                )
            case Do.MENU:
                await self.menu()
            case Do.CARDS:
                view = replace(self.view(), holder=self.seat if self._may_see_secrets() else None)
                if trade := await self.front.show_cards(CardChoice(view, self.picked.choices.may_trade)):
                    self.in_order(lambda: self._grant(trade))
            case Do.REWIND:
                await self.submit(c.AskRewind())
            case Do.HINT:
                self.front.toast(await advice(self.link.state, self.seat), Emphasis.GOOD)
            case Do.CONFIRM | Do.LEAST if self.pacer.at < self.pacer.last:
                self.pacer.skip()
            case Do.CONFIRM if state.stage is Stage.OVER:
                await self.show_results()
            case Pick(territory) if self.picked.choices.phase is None:
                self.look_at(territory)
            case _:
                await self._grant(self.picked.take(action))

    async def obey(self, line: str) -> None:
        self.pacer.skip()
        link = self.joined.link_of(self._local_voter()) or self.link
        wanted = typed.parse(line, link.state, link.seat, self.joined.name)
        if isinstance(wanted, c.Move) or (isinstance(wanted, typed.Route) and wanted.launch):
            await self._grant(wanted)
        elif isinstance(wanted, c.AnswerRewind):
            await self.submit(wanted, link)
        else:
            await self.carry_out(wanted)

    async def _grant(self, wish: Wish) -> None:
        if self.is_stalled:
            return  # the prompt says why, and a move made blind should not land later
        if isinstance(wish, str):
            self.front.toast(wish, Emphasis.BAD)
        elif isinstance(wish, typed.Route):
            await self._run_campaign(wish.path)
        elif wish is not None:
            check_move(self.pacer.state, self.seat, wish)
            self.picked.made(wish)
            await self.submit(wish, seen=self.pacer.at)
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
            self.front.toast(await launch(self.link, path, go_on), Emphasis.NOTE)
        finally:
            self._stop_campaign = None
            self.pacer.advance()
