"""The role of someone with a seat in play.

From an action to the server: `act` hands it to the `Selection`, which may complete a move, and `make_move`
checks that and submits it. From a record to the screen: `tick` moves the `Pacer` on, and the front end
draws the `view` of where it has got to.
"""

import asyncio
import time
from contextlib import suppress

from attrs import evolve as replace

from warlog.client.presentation.core.actions import Action, Amount, Arrow, Do, Nth
from warlog.client.presentation.core.commands import CommandRunner
from warlog.client.presentation.core.front_end import BoardFrontEnd
from warlog.client.presentation.core.hand import CardChoice
from warlog.client.presentation.core.scene import Scene, scene_of
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.core.wording import Emphasis, Prompt
from warlog.client.presentation.text.hints import advice
from warlog.client.presentation.text.setup import is_setting_up
from warlog.client.presentation.text.typed import PACE_OPTION, Route
from warlog.client.presentation.turn import prompts
from warlog.client.presentation.turn.auto_setup import AutoSetup
from warlog.client.presentation.turn.campaign import launch
from warlog.client.presentation.turn.hurry import hurry_bots, may_hurry
from warlog.client.presentation.turn.local_seats import LocalSeats
from warlog.client.presentation.turn.loss_limit import check_limit, limit_on_return, within_limit
from warlog.client.presentation.turn.odds import AttackOdds, OddsCache, attack_odds
from warlog.client.presentation.turn.pacing import Pacer
from warlog.client.presentation.turn.scouting import Scouting
from warlog.client.presentation.turn.selection import Selection
from warlog.client.presentation.turn.stale_input import StaleInputGuard
from warlog.client.presentation.turn.turn_prompt import turn_prompt
from warlog.rules import commands as c
from warlog.rules.check import check_move
from warlog.rules.events import TimedOut
from warlog.rules.state import known
from warlog.rules.text import listing

CAMPAIGN_PAUSE = 0.7
SECOND_TAP_SECONDS = 1.0


class Player:
    def __init__(
        self,
        front: BoardFrontEnd,
        seats: LocalSeats,
        commands: CommandRunner,
        auto: AutoSetup,
        guard: StaleInputGuard,
        picked: Selection,
    ) -> None:
        self._front, self._seats, self._commands = front, seats, commands
        self._auto, self._guard = auto, guard
        self.picked, self.scouting = picked, Scouting(seats)
        kept = seats.joined.choices
        picked.chosen_limit = kept.limit
        picked.limit = limit_on_return(kept, self.pacer.feed.timeline, self.seat)
        self.odds = OddsCache(self.pacer.state.settings.combat, front.redraw_soon)
        self._stop_campaign: asyncio.Event | None = None  # while one is under way
        self._auto_toggled_at = float("-inf")

    @property
    def pacer(self) -> Pacer:
        return self._seats.pacer

    @property
    def seat(self) -> int:
        return known(self._seats.link.seat)

    def tick(self) -> None:
        pacer, shown = self.pacer, self.pacer.at
        pacer.advance()
        self.scouting.follow()
        for record in pacer.feed.timeline.records[shown + 1 : pacer.at + 1]:
            if record.events[0] != TimedOut(self.seat):
                continue
            if self._seats.is_shared:  # the next person may be the one who reads it
                self._front.toast(f"{pacer.state.name_of(self.seat)} ran out of time.", Emphasis.BAD)
            else:
                done = [line.text for line in pacer.feed.lines(record.seq) if line.seat == self.seat]
                self._front.toast(f"You {listing(done)}.", Emphasis.BAD)

    # What is on show

    @property
    def shown(self) -> object:
        """Changes whenever the screen has to be redrawn."""
        return self.pacer.at, self.seat

    def view(self) -> GameView:
        seats, state = self._seats, self.pacer.state
        self.picked.follow(state, self.seat)
        self.scouting.follow()
        if not seats.is_private:
            return GameView(state, self.pacer.feed, None)
        return GameView(state, self.pacer.private_feed if seats.is_shared else self.pacer.feed, self.seat)

    def scene(self, view: GameView) -> Scene:
        picked = self.picked
        if picked.hint and (route := picked.hint.route)[1:]:
            return replace(scene_of(view), source=route[0], chosen=picked.target, path=route[1:], flash=())
        if picked.choices.phase is None or self.is_campaigning:
            return self.scouting.over_scene(replace(scene_of(view), cursor=picked.cursor))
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
        return attack_odds(self.picked, self.odds) or self.scouting.odds(self.odds)

    def prompt(self, view: GameView) -> Prompt:
        if self.is_auto_placing:
            return prompts.placing_the_rest(view, self._seats.link)
        if view.state.rewind_votes:
            return prompts.rewinding(view, self.seat, self._seats.voter)
        if self.is_campaigning:
            return prompts.campaigning(view)
        if view.state.position.turn == self.seat:
            return turn_prompt(view, self.picked)
        behind, hurries = self.pacer.at < self.pacer.last - 2, may_hurry(self._seats.joined)
        waiting = prompts.waiting(view, self._seats.link, behind=behind, hurries=hurries)
        return self.scouting.over_prompt(waiting)

    @property
    def is_campaigning(self) -> bool:
        return self._stop_campaign is not None

    @property
    def is_auto_placing(self) -> bool:
        """At a shared keyboard, those who place by hand still get their turns."""
        mover, automatic = self.pacer.state.to_move(), self._auto.seats
        return bool(automatic) and (mover in automatic or mover not in self._seats.numbers)

    # Actions

    def applies(self, action: Action) -> bool:
        state = self.view().state
        if action in (Do.AGREE, Do.REFUSE):
            return bool(state.rewind_votes)
        if action is Do.AUTO:
            return is_setting_up(state)
        if action in (Do.REWIND, Do.HINT):
            return state.to_move() == self.seat
        if isinstance(action, Nth) and self.scouting.is_possible:
            return self.scouting.has_target(action.index)
        return self.picked.applies(action)

    def point_at(self, territory: int) -> None:
        self.picked.point_at(territory)

    async def act(self, action: Action) -> None:
        state, seats = self.view().state, self._seats
        match action:
            case Do.AUTO:
                self._toggle_auto()
            case Do.BACK if self._auto.seats:
                self._auto.stop()
            case Do.AGREE | Do.REFUSE | Do.BACK if state.rewind_votes:
                await self._commands.submit(c.AnswerRewind(action is Do.AGREE), seats.voters_link)
            case Do.CARDS | Do.MISSION:
                view = replace(self.view(), holder=self.seat if seats.may_show_secrets else None)
                choice = CardChoice(view, self.picked.choices.may_trade, for_mission=action is Do.MISSION)
                if (trade := await self._front.show_cards(choice)) and self.pacer.state.turns == state.turns:
                    await self.make_move(trade)
            case Do.REWIND:
                await self._commands.submit(c.AskRewind(), seats.link)
            case Do.HINT:
                await self._hint()
            case Do.CONFIRM | Do.LEAST if state.moved_at < seats.link.state.moved_at or may_hurry(
                seats.joined
            ):
                self.pacer.skip()
                await hurry_bots(seats.joined)
            case Do.MORE | Do.FEWER if state.position.turn not in seats.numbers:
                await self._step_pace(faster=action is Do.MORE)
            case Arrow() if self.scouting.is_possible:
                self.picked.take(action)
                self.scouting.point_at(known(self.picked.cursor))
            case Do.NEXT | Do.PREVIOUS | Do.BACK | Nth() if self.scouting.is_possible:
                self.scouting.take(action)
                self.picked.cursor = self.scouting.last_picked
            case _:
                earlier, result = self.picked.limit, self.picked.take(action)
                if self.picked.limit != earlier:
                    self.set_limit(self.picked.limit)
                if isinstance(result, str):
                    self._front.toast(result, Emphasis.BAD)
                elif result is not None:
                    await self.make_move(result)

    @property
    def limit(self) -> int | None:
        self.view()
        return self.picked.limit

    def set_limit(self, limit: int | None) -> None:
        joined, at = self._seats.joined, self.view().state.seq
        self.picked.set_limit(limit)
        joined.keep_choices(replace(joined.choices, limit=limit, limit_at=at))

    def _adopt_limit(self, asked: int | None) -> str:
        """A plan's own limit becomes the turn's, if it is the smaller. Returns what to say of that."""
        limit = self.limit
        if asked is None or asked == limit:
            return ""
        if limit is not None and limit < asked:
            return f" This turn's limit of {limit} was used, since it is less than {asked}."
        self.set_limit(asked)
        return f" Its limit of {asked} is for the whole turn."

    def _toggle_auto(self) -> None:
        """One control starts it and stops it, so a second tap must not take the first one back."""
        if time.perf_counter() - self._auto_toggled_at < SECOND_TAP_SECONDS:
            return
        self._auto_toggled_at = time.perf_counter()
        if self.is_auto_placing:
            self._auto.stop()
        else:
            self._auto.start(self.seat)

    async def _step_pace(self, *, faster: bool) -> None:
        now = self._commands.bot_delay_ms
        beyond = [ms for ms in PACE_OPTION.steps() if (ms < now if faster else ms > now)]
        nearest = min(beyond, key=lambda ms: abs(ms - now), default=now)
        await self._commands.set_pace(nearest, self._seats.link)

    async def _hint(self) -> None:
        self.pacer.skip()
        state = self.pacer.state
        hint = await advice(state, self.seat)
        if self.view().state.moved_at == state.moved_at:
            self.picked.propose(hint)
            self._front.toast(hint.text, Emphasis.GOOD)

    async def make_move(self, move: c.Move | Route) -> None:
        if self._commands.is_stalled:
            return  # the prompt says why, and a move made on an outdated screen should not land later
        state, link = self.view().state, self._seats.link
        check_limit(move, self.picked.limit)
        if not isinstance(move, Route):
            check_move(state, self.seat, move)
        note = self._adopt_limit(move.limit) if isinstance(move, Route) else ""
        if isinstance(move := within_limit(state, move, self.picked.limit), Route):
            await self._run_campaign(move, note)
            return
        self.picked.made(move)
        await self._commands.submit(move, link, self.pacer.at)
        self.pacer.advance()
        if isinstance(move, c.Attack | c.Blitz):
            record = link.session.timeline.records[link.state.moved_at]
            self._guard.note_attack(record, blitz=isinstance(move, c.Blitz))
            self._let_go_if(isinstance(move, c.Blitz) and move.floor > 1)
        elif isinstance(move, c.Trade):
            self._guard.note_confirmed()

    def _let_go_if(self, was_limited: bool) -> None:
        """A typed floor is for one attack. If that stopped, Enter must not take it up again without one."""
        if was_limited and self.picked.limit is None and not self.view().state.position.conquest:
            self.picked.source = self.picked.target = None

    async def _run_campaign(self, route: Route, note: str) -> None:
        stop = self._stop_campaign = asyncio.Event()

        async def go_on() -> bool:
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), 0 if self._front.is_line_based else CAMPAIGN_PAUSE)
            return not stop.is_set()

        try:
            self._front.toast(await launch(self._seats.link, route, go_on) + note, Emphasis.NOTE)
        finally:
            self._stop_campaign = None
            self.pacer.advance()
        if stop.is_set() or self._seats.link.state.position.owners[route.path[-1]] != self.seat:
            self._guard.note_surprise()
            if self.view().state.position.conquest and (allowed := self.picked.choices.move_in):
                self.picked.take(Amount(allowed[0]))  # a second tap on Stop must not send everyone in

    def stop_campaign(self) -> bool:
        """Returns whether there was one to stop."""
        if self._stop_campaign:
            self._stop_campaign.set()
        return self.is_campaigning
