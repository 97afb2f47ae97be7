"""The presenter of a game in progress. It routes to its parts, and to the viewer's role."""

import asyncio
from math import ceil

from attrs import evolve as replace

from warlog.client.joining.followed import FollowedGame
from warlog.client.net.link import Link
from warlog.client.presentation.core.actions import Action, Do, Pick, Scout, Seek
from warlog.client.presentation.core.commands import CommandRunner, exit_after
from warlog.client.presentation.core.front_end import BoardFrontEnd
from warlog.client.presentation.core.hosting import STEPPING_DOWN, departing_host, step_down
from warlog.client.presentation.core.presenter import FRAME_SECONDS, Presenter
from warlog.client.presentation.core.results import Results, leaving_note
from warlog.client.presentation.core.scene import Scene, scene_of
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.core.wording import Emphasis, Prompt
from warlog.client.presentation.text import typed
from warlog.client.presentation.text.chat import Audience, audiences
from warlog.client.presentation.text.describe import look_text
from warlog.client.presentation.text.durations import HOUR, MINUTE
from warlog.client.presentation.turn import prompts
from warlog.client.presentation.turn.auto_setup import AutoSetup
from warlog.client.presentation.turn.comparison import SecondTryNotice
from warlog.client.presentation.turn.local_seats import LocalSeats
from warlog.client.presentation.turn.loss_limit import limit_text, within_limit
from warlog.client.presentation.turn.menu import GameMenu
from warlog.client.presentation.turn.player import Player
from warlog.client.presentation.turn.recapping import Recapping
from warlog.client.presentation.turn.selection import Selection, Towards
from warlog.client.presentation.turn.spectator import Spectator
from warlog.client.presentation.turn.stale_input import StaleInputGuard
from warlog.rules import commands as c
from warlog.rules.errors import InputError
from warlog.rules.events import SeatMoved
from warlog.rules.state import known


class LivePresenter(Presenter):
    front: BoardFrontEnd

    def __init__(
        self,
        front: BoardFrontEnd,
        joined: FollowedGame,
        towards: Towards = lambda here, *_: here,
        *,
        back_undoes_limit: bool = False,
    ) -> None:
        super().__init__(front)
        self.joined = joined
        self.commands = CommandRunner(front, joined)
        self.seats = LocalSeats(front, joined, self.work)
        self.comparison = SecondTryNotice(self.link, self.work)
        self.menu = GameMenu(front, self.seats, self.commands)
        self.auto = AutoSetup(joined, self.work, self.seats.skip_ahead)
        self.guard = StaleInputGuard(self.seats)
        self.player: Player | None = None  # for anyone with a seat, even once they are out
        if self.seats.numbers:
            state, seat = self.seats.pacer.state, known(self.link.seat)
            picked = Selection(state, seat, towards, back_undoes_limit=back_undoes_limit)
            self.player = Player(front, self.seats, self.commands, self.auto, self.guard, picked)
        self.role = self._new_role()
        self.recap = Recapping(self.seats)
        self._drawn: object = None
        self._announced = self.link.state.seq
        self._has_ended = self._is_showing_results = False

    @property
    def link(self) -> Link:
        return self.seats.link

    @property
    def is_looking_back(self) -> bool:
        return isinstance(self.role, Spectator) and not self.role.following

    @property
    def is_campaigning(self) -> bool:
        return isinstance(self.role, Player) and self.role.is_campaigning

    @property
    def must_be_covered(self) -> bool:
        """At a shared screen, also until the first frame has found out whose turn it is."""
        seats = self.seats
        return seats.is_covered or seats.awaits_first_cover or (seats.is_shared and self._drawn is None)

    def _new_role(self) -> Player | Spectator:
        if self.player and not self.seats.are_out:
            return self.player
        return Spectator(self.front, self.seats, self.work)

    # Following the game

    async def follow(self) -> None:
        if self.player:
            self.work.at_once(self.player.odds.work)
        while True:
            self.role.tick()
            self.recap.tick()
            self._update()
            self._announce_moved_seats()
            link = self.link
            connection = link.session.status, link.notice, self.commands.is_stalled
            shown = self.role.shown, self.recap.rerun and self.recap.rerun.at
            if (drawn := (shown, connection, self._seconds_left())) != self._drawn:
                self._drawn = drawn
                self.front.redraw_soon()
            await asyncio.sleep(FRAME_SECONDS)

    def _announce_moved_seats(self) -> None:
        """Everyone must see these, and a line of the feed may be gone with the next move."""
        feed = self.seats.pacer.feed
        for record in feed.timeline.records[self._announced + 1 :]:
            self._announced = record.seq
            if isinstance(record.events[0], SeatMoved):
                self.front.toast(
                    f"{feed.lines(record.seq)[0].plain(self.link.state, feed.me)}.", Emphasis.NOTE
                )

    def catch_up(self) -> None:
        """In place of `follow`, for a front end that has no frames: go to the latest record at once."""
        self.seats.skip_ahead()
        self._update()

    def _update(self) -> None:
        has_switched = self.seats.drop_lost_seats()
        link, seats = self.link, self.seats
        if has_switched or seats.are_out != isinstance(self.role, Spectator):
            self.role = self._new_role()
        self.auto.update(link.state)
        self.guard.update()
        self.comparison.update()
        if seats.pacer.state.to_move() not in self.auto.seats:
            seats.announce_turn()
        if link.failure and not link.is_over:
            self.front.leave(exit_after(link.failure, self.joined))
        elif seats.pacer.state.outcome and not (self._has_ended or self.is_looking_back):
            self._has_ended = True
            self.work.at_once(self._show_results)

    async def _show_results(self) -> None:
        if self._is_showing_results:
            return
        self._is_showing_results = True
        try:
            view = self.view()
            results = Results(view, self.joined, await self.comparison.result())
            if way_out := await self.front.show_results(results):
                self.front.leave(way_out)
        finally:
            self._is_showing_results = False

    # What is on show

    def view(self) -> GameView:
        if self.is_looking_back:
            return self.role.view()
        view = replace(self.role.view(), status=self.link.session.status, seconds_left=self._seconds_left())
        if rerun := self.recap.rerun:
            return replace(view, state=view.feed.timeline.state_at(rerun.at))
        return view

    def _seconds_left(self) -> int | None:
        """From an hour up the clock shows no seconds, so it need not be redrawn for them."""
        if (left := self.link.seconds_left()) is None:
            return None
        seconds = ceil(left)
        return seconds if seconds < HOUR else seconds - seconds % MINUTE

    def scene(self, view: GameView) -> Scene:
        return scene_of(view) if self.recap.rerun else replace(self.role.scene(view), lost=self.recap.lost)

    def prompt(self, view: GameView) -> Prompt:
        if self.recap.rerun:
            return self.recap.prompt(view)
        if self.is_looking_back:
            return self.role.prompt(view)
        if halted := prompts.halted(
            view, self.link, self.joined.resume_command, is_stalled=self.commands.is_stalled
        ):
            return halted
        return self.role.prompt(view)

    def audiences(self) -> list[Audience]:
        """Those who share a screen have no secrets from each other."""
        return audiences(self.link.state, None if self.seats.is_shared else self.link.seat)

    def why_one_audience(self) -> str:
        if self.link.seat is None:
            return "spectators cannot whisper"
        return "shared screen: use /w NAME" if self.seats.is_shared else "nobody else to choose"

    @property
    def kept_audience(self) -> Audience:
        return Audience(self.joined.choices.audience_label, self.joined.choices.audience_key)

    def keep_audience(self, audience: Audience) -> None:
        kept = replace(self.joined.choices, audience_label=audience.label, audience_key=audience.key)
        self.joined.keep_choices(kept)

    # Input

    def applies(self, action: Action) -> bool:
        return isinstance(self.role, Spectator) or self.role.applies(action)

    def check_in_time(self, wanted: Action | str, at: float) -> None:
        self.guard.check(wanted, at)
        if isinstance(self.role, Player):
            self.role.scouting.check_in_time(wanted, at)

    def stop_campaign(self) -> bool:
        """Returns whether there was one to stop."""
        return isinstance(self.role, Player) and self.role.stop_campaign()

    def take(self, action: Action, at: float | None = None) -> None:
        is_asking_again = action is Do.RERUN and not self.recap.is_rerunning
        if (self.recap.skip(at) and not is_asking_again) or action is Do.SKIP:
            self.front.redraw_soon()
        elif not self.stop_campaign():
            super().take(action, at)

    def look_at(self, territory: int) -> None:
        view = self.view()
        self.role.point_at(territory)
        self.front.toast(look_text(view.state, territory, view.me), Emphasis.QUIET)

    async def act(self, action: Action) -> None:
        state = self.view().state
        match action, self.role:
            case Do.MENU, _:
                await self.menu.open(self.leave, self.comparison.text)
            case Do.RECAP, _:
                self.recap.open()
            case Do.RERUN, _:
                if self.is_looking_back:
                    await self.role.act(Seek(1))
                self.recap.start_rerun()
            case Do.CONFIRM, _ if prompts.may_go_on(state, self.link):
                await self.commands.submit(c.Pause(paused=False), self.link)
            case Do.CONFIRM, Spectator() if self.link.is_over:
                await self.role.act(Seek(1))
                await self._show_results()
            case Do.CONFIRM, _ if state.outcome:
                await self._show_results()
            case Pick(territory, confirms=is_click), Player() as player if (
                player.picked.choices.phase is None
            ):
                player.scouting.pick(territory)
                if is_click:  # a page describes the land by itself
                    self.look_at(territory)
            case Scout(territory), role:
                if isinstance(role, Player):
                    role.scouting.pick(territory)
            case _:
                await self.role.act(action)

    async def obey(self, line: str) -> None:
        self.recap.skip()
        if self.player:
            self.seats.skip_ahead()
        voter = self.seats.voters_link
        match wanted := typed.parse(line, voter.state, voter.seat, self.joined.name):
            case typed.Inspect(territory):
                self.look_at(territory)
            case typed.Request.HINT:
                self.front.perform(Do.HINT)
            case _:
                await self.carry_out(wanted, voter if isinstance(wanted, c.AnswerRewind) else self.link)

    async def carry_out(self, wanted: typed.Typed, link: Link) -> None:
        """A parsed command of the person on that link."""
        if isinstance(wanted, c.Whisper | c.SayToTeam) and not (
            self.seats.is_private or self.front.is_line_based
        ):
            raise InputError("Nothing was sent: on a shared screen, talk in private during your own turn.")
        if self.player is None or link.seat is None:
            await self.commands.carry_out(wanted, link)
        elif isinstance(wanted, c.Move) or (isinstance(wanted, typed.Route) and wanted.launch):
            await self.player.make_move(wanted)
        elif isinstance(wanted, typed.Route):
            await self.commands.carry_out(within_limit(link.state, wanted, self.player.limit), link)
        elif isinstance(wanted, typed.Limit):
            self.player.set_limit(wanted.losses)
            self.front.toast(limit_text(wanted.losses))
        elif wanted == typed.Auto(on=True):
            self.auto.start(link.seat)
        elif wanted == typed.Auto(on=False):
            self.auto.stop()
        else:
            await self.commands.carry_out(wanted, link)

    def warning_on_leaving(self) -> tuple[str, str] | None:
        title, resume = "Leave the game?", self.joined.resume_command
        way_back = f"`{resume}` goes on with it."
        if not resume and not self.link.is_over:
            lost = "it ends for good" if self.joined.own_server else "only the host can let you back in"
            return title, f"It could not be saved on this computer, so {lost}."
        if self.joined.others_depend_on_us:
            stops = "You are the host, so the game stops for everyone. It is saved, and the others are told."
            return title, f"{stops} {way_back}"
        if self.link.is_over:
            status, cost = self.link.session.status, leaving_note(self.joined)
            return (title, cost) if cost and status and status.rematch else None
        if self.link.seat is None:
            return None
        if departing_host(self.joined) and not self.was_interrupted:
            return title, f"{STEPPING_DOWN} Your seat is kept: join again to come back."
        if self.joined.own_server:
            return title, f"The game is saved. {way_back}"
        return title, "Your seat is kept, and the others may be waiting. Join again to come back."

    async def before_leaving(self) -> None:
        await step_down(self.joined)

    def leaving_is_final(self) -> bool:
        return self.joined.others_depend_on_us
