"""The presenter for someone with a seat.

From an action to the server: `act` hands it to the `Selection`, which turns it into a wish, and `_grant`
checks that and submits it. From a record to the screen: `tick` moves the `Pacer` on, and the front end
draws the `view` of where it has got to. A player who is out is `Watching`.
"""

import asyncio
from contextlib import suppress

from attrs import evolve as replace

from warlog.client.joining.followed import FollowedGame
from warlog.client.presentation.core import pace
from warlog.client.presentation.core.actions import Action, Arrow, Do, Pick
from warlog.client.presentation.core.hand import CardChoice
from warlog.client.presentation.core.presenter import BoardFrontEnd
from warlog.client.presentation.core.scene import Scene, scene_of
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.core.wording import Emphasis, Prompt
from warlog.client.presentation.text import typed
from warlog.client.presentation.text.hints import advice
from warlog.client.presentation.turn import prompts
from warlog.client.presentation.turn.campaign import launch
from warlog.client.presentation.turn.odds import AttackOdds, OddsCache, attack_odds
from warlog.client.presentation.turn.pacing import Pacer
from warlog.client.presentation.turn.selection import Selection, Towards, Wish
from warlog.client.presentation.turn.setup import check_setting_up, is_setting_up, setup_move
from warlog.client.presentation.turn.stale_input import StaleInputGuard, is_surprise
from warlog.client.presentation.turn.turn_prompt import turn_prompt
from warlog.client.presentation.turn.watching import Watching
from warlog.rules import commands as c
from warlog.rules.check import check_move
from warlog.rules.errors import WarlogError
from warlog.rules.events import TimedOut
from warlog.rules.state import Stage
from warlog.rules.table_commands import awaited_voters
from warlog.rules.text import listing

CAMPAIGN_PAUSE = 0.7

_ANY_TIME = (Do.LEAVE, Do.MENU, Do.ADMIT)


class Playing(Watching):
    def __init__(
        self, front: BoardFrontEnd, joined: FollowedGame, towards: Towards = lambda here, *_: here
    ) -> None:
        self._shared = len(joined.links) > 1  # several people at this keyboard
        self._pacers = [Pacer(link, None if self._shared else link.seat) for link in joined.links]
        super().__init__(front, joined, self._pacers[0])
        self.picked = Selection(self.pacer.state, self.seat, towards)
        self._odds = OddsCache(self.pacer.state.settings.combat, front.redraw_soon)
        self._greeted_turn = -1
        self._handed_to: int | None = None  # who has said that the shared keyboard is theirs
        self._stop_campaign: asyncio.Event | None = None  # while one is under way
        self._occasion = StaleInputGuard()
        self._covering = False  # the keyboard is being handed over
        self._automatic: set[int] = set()  # the seats whose setup is being finished for them
        self._placing = False
        self._was_out = False
        self.at_once(self._odds.work)

    @property
    def seat(self) -> int:
        assert self.link.seat is not None
        return self.link.seat

    @property
    def is_out(self) -> bool:
        """Whether nobody at this screen has a move or a vote left."""
        state = self.pacer.state
        return not any(map(state.is_active, self._seats)) and self._local_voter() is None

    @property
    def _seats(self) -> list[int]:
        return [link.seat for link in self.joined.links if link.seat is not None]

    # Following the game

    def tick(self) -> None:
        was_out, self._was_out = self._was_out, self.is_out
        if self._was_out:
            if not was_out:
                self.at_once(self.playback.find_moments)
            super().tick()
            self._occasion.follow(self.pacer.state, self._seats)
            return
        shown = self.pacer.at
        self.pacer.advance()
        self.playback.at, self.following = self.pacer.at, True
        for record in self.pacer.feed.timeline.records[shown + 1 : self.pacer.at + 1]:
            if record.events[0] == TimedOut(self.seat):
                done = [line.text for line in self.pacer.feed.lines(record.seq) if line.seat == self.seat]
                self.front.toast(f"You {listing(done)}.", Emphasis.BAD)
        self._place_the_rest()
        self._occasion.follow(self.pacer.state, self._seats)
        self._notice_turn()
        self.keep_up((self.pacer.at, self.seat), at_end=self.pacer.state.stage is Stage.OVER)

    def _notice_turn(self) -> None:
        state = self.pacer.state
        pacer = next((pacer for pacer in self._pacers if pacer.link.seat == state.to_move()), None)
        if pacer is None or state.turns == self._greeted_turn or self.pacer.at < self.pacer.last:
            return
        if pacer.link.state.seq < state.seq or (self._shared and not self.front.is_active):
            return
        if state.to_move() in self._automatic or self._covering:
            return
        self._greeted_turn = state.turns
        self.front.bell()
        if self._shared and self._handed_to != state.to_move():
            pacer.skip()
            self.pacer, self._handed_to = pacer, None
            # Setting up goes round too fast for a cover each time, so secrets stay hidden unless asked for.
            self._covering = not is_setting_up(state) or state.settings.has_fog
            if self._covering:
                self.at_once(self._hand_over)

    async def _hand_over(self) -> None:
        await self.front.hand_over(seat := self.seat)
        self._handed_to, self._covering = seat, False

    def _place_the_rest(self) -> None:
        state = self.link.state
        if self._automatic and not is_setting_up(state):
            self._automatic.clear()
            self.pacer.skip()
        link = self.joined.link_of(seat := state.to_move())
        if link is None or seat not in self._automatic or self._placing or link.notice:
            return

        async def place() -> None:
            try:
                await link.until(lambda: link.state.seq >= state.seq)
                move = await setup_move(link.state, seat)
                if seat in self._automatic and link.state.moved_at == state.moved_at:
                    seq = await link.submit(move, state.seq)
                    await self.link.until(lambda: self.link.state.seq >= seq)
                    self.pacer.skip()
                    await pace.hurry(self.joined)
            except WarlogError:
                self._automatic.discard(seat)
                raise
            finally:
                self._placing = False

        self._placing = True
        self.at_once(place)

    def _may_see_secrets(self) -> bool:
        state = self.pacer.state
        return not self._shared or (
            state.to_move() == self.seat and not (state.rewind_votes or self._covering)
        )

    def _local_voter(self) -> int | None:
        return next((seat for seat in awaited_voters(self.pacer.state) if self.joined.link_of(seat)), None)

    # What is on show

    def view(self) -> GameView:
        state = self.pacer.state
        self.picked.follow(state, self.seat)
        if self.is_out:
            return super().view()
        ours = self._may_see_secrets() and (not self._shared or self._handed_to == self.seat)
        return self.with_status(GameView(state, self.pacer.feed, self.seat if ours else None))

    def scene(self, view: GameView) -> Scene:
        picked = self.picked
        if self.is_out:
            return super().scene(view)
        if picked.hint and (route := picked.hint.route)[1:]:
            return replace(scene_of(view), source=route[0], chosen=picked.target, path=route[1:], flash=())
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

    def attack_odds(self) -> AttackOdds | None:
        return attack_odds(self.picked, self._odds)

    def prompt(self, view: GameView) -> Prompt:
        if self.is_out:
            return super().prompt(view)
        if obstacle := self.obstacle(view):
            return obstacle
        if self._is_automatic():
            return prompts.placing_the_rest()
        if view.state.rewind_votes:
            return prompts.rewinding(view, self.seat, self._local_voter())
        if self._stop_campaign:
            return prompts.campaigning(view)
        if view.state.position.turn == self.seat:
            return self.with_request(turn_prompt(view, self.picked))
        behind, hurries = self.pacer.at < self.pacer.last - 2, pace.may_hurry(self.joined)
        return self.with_request(
            prompts.waiting(view, behind=behind, hosting=self.link.is_host, hurries=hurries)
        )

    # Actions

    def applies(self, action: Action) -> bool:
        state = self.view().state
        if action in (Do.AGREE, Do.REFUSE):
            return bool(state.rewind_votes)
        if action is Do.AUTO:
            return is_setting_up(state)
        if action in (Do.REWIND, Do.HINT):
            return state.to_move() == self.seat
        return self.picked.applies(action)

    def check_in_time(self, wanted: Action | str, at: float) -> None:
        occasion = self._occasion
        occasion.follow(self.pacer.state, self._seats)
        if isinstance(wanted, str):
            is_answer = typed.command_name(wanted) in ("yes", "no")
            if is_answer and at < occasion.changed_at:
                raise WarlogError("That was begun before the question, so it is no answer.")
            if typed.is_personal(wanted) and (at < occasion.turn_ended_at or self._covering):
                raise WarlogError("That was typed for a turn that has ended, so it was not carried out.")
        elif self._could_move(wanted) and (at < occasion.changed_at or self._covering):
            raise WarlogError("The game moved on, so what was pressed ahead was dropped.")

    def _could_move(self, action: Action) -> bool:
        state = self.pacer.state
        if action in _ANY_TIME or isinstance(action, Arrow) or self.is_out:
            return False
        if action in (Do.AUTO, Do.BACK) and is_setting_up(state):
            return False
        return state.position.turn in self._seats or bool(state.rewind_votes or state.outcome)

    @property
    def is_campaigning(self) -> bool:
        return self._stop_campaign is not None

    @property
    def is_working_alone(self) -> bool:
        """Whether moves are being made for the player, who may want to stop them at once."""
        return self.is_campaigning or self._is_automatic()

    def stop_campaign(self) -> bool:
        """Whether there was one to stop."""
        if self._stop_campaign:
            self._stop_campaign.set()
        return self.is_campaigning

    def take(self, action: Action, at: float | None = None) -> None:
        if not self.stop_campaign():
            super().take(action, at)

    def point_at(self, territory: int) -> None:
        super().point_at(territory)
        self.picked.point_at(territory)

    async def act(self, action: Action) -> None:
        state = self.view().state
        match action:
            case _ if self.is_out or action is Do.ADMIT:
                await super().act(action)
            case Do.AUTO | Do.BACK if self._is_automatic() or (self._automatic and action is Do.BACK):
                self._automatic.clear()
            case Do.AUTO:
                await self._start_placing()
            case Do.AGREE | Do.REFUSE | Do.BACK if state.rewind_votes:
                await self.submit(
                    c.AnswerRewind(action is Do.AGREE), self.joined.link_of(self._local_voter())
                )
            case Do.MENU:
                await self.menu()
            case Do.CARDS | Do.MISSION:
                view = replace(self.view(), holder=self.seat if self._may_see_secrets() else None)
                choice = CardChoice(view, self.picked.choices.may_trade, for_mission=action is Do.MISSION)
                if (trade := await self.front.show_cards(choice)) and self.pacer.state.turns == state.turns:
                    await self._grant(trade)
            case Do.REWIND:
                await self.submit(c.AskRewind())
            case Do.HINT:
                await self._hint()
            case Do.CONFIRM | Do.LEAST if self.pacer.at < self.pacer.last or pace.may_hurry(self.joined):
                self.pacer.skip()
                await pace.hurry(self.joined)
            case Do.MORE | Do.FEWER if state.position.turn not in self._seats:
                await self.step_pace(faster=action is Do.MORE)
            case Do.CONFIRM if state.stage is Stage.OVER:
                await self.show_results()
            case Pick(territory) if self.picked.choices.phase is None:
                self.look_at(territory)
            case _:
                await self._grant(self.picked.take(action))

    async def _start_placing(self) -> None:
        check_setting_up(self.link.state)
        self._automatic.add(self.seat)
        await pace.hurry(self.joined)

    def _is_automatic(self) -> bool:
        """At a shared keyboard, those who place by hand still get their turns."""
        mover = self.pacer.state.to_move()
        return bool(self._automatic) and (mover in self._automatic or mover not in self._seats)

    async def _hint(self) -> None:
        self.pacer.skip()
        state = self.pacer.state
        hint = await advice(state, self.seat)
        if self.view().state.moved_at == state.moved_at:
            self.picked.propose(hint)
            self.front.toast(hint.text, Emphasis.GOOD)

    async def obey(self, line: str) -> None:
        self.pacer.skip()
        link = self.joined.link_of(self._local_voter()) or self.link
        wanted = typed.parse(line, link.state, link.seat, self.joined.name)
        if isinstance(wanted, c.Move) or (isinstance(wanted, typed.Route) and wanted.launch):
            await self._grant(wanted)
        elif wanted == typed.Auto(on=False):
            self._automatic.clear()
        elif isinstance(wanted, typed.Auto):
            await self._start_placing()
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
            if isinstance(wish, c.Attack | c.Blitz):
                moved = self.link.session.timeline.records[self.link.state.moved_at]
                if is_surprise(moved, blitz=isinstance(wish, c.Blitz)):
                    self._occasion.change()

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
