"""What anyone at a live game can do besides moving: chat, the game menu, the host's powers, leaving."""

import asyncio
import time
from collections.abc import Iterator
from functools import partial
from math import ceil

from attrs import evolve as replace

from warlog.client.joining.followed import FollowedGame
from warlog.client.net.address import isolation
from warlog.client.net.link import Link
from warlog.client.presentation.core import pace
from warlog.client.presentation.core.actions import LEAVE, Do, offer
from warlog.client.presentation.core.presenter import BoardFrontEnd, BoardPresenter, Choice, Work
from warlog.client.presentation.core.results import Results
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.core.wording import Emphasis, Prompt, Wording, Words, bad, quiet
from warlog.client.presentation.lobby.fields import BOT_CHOICES
from warlog.client.presentation.text import typed
from warlog.client.presentation.text.chat import Audience, audiences
from warlog.client.presentation.text.describe import odds_text
from warlog.client.presentation.text.narration import outcome_text
from warlog.client.presentation.turn.pacing import Pacer
from warlog.client.presentation.turn.prompts import TABLE_CONTROLS
from warlog.protocol import messages as m
from warlog.rules import commands as c
from warlog.rules.combat import COMBATS
from warlog.rules.errors import WarlogError
from warlog.rules.state import SeatRequest, Stage

STALL_SECONDS = 1.5

WARNINGS: dict[type, tuple[str, str]] = {
    c.Resign: ("Resign?", "You take no more turns. Your armies stay and defend. This cannot be taken back."),
    c.CallLastRound: (
        "Call the last round?",
        "This round is finished, one more is played, and the most land wins. This cannot be taken back.",
    ),
    c.Abandon: ("Abandon the game?", "It ends for everyone, without a winner. This cannot be taken back."),
}


_OPENED_BY = {
    typed.Request.QUIT: Do.LEAVE,
    typed.Request.PLAYERS: Do.PLAYERS,
    typed.Request.BOARD: Do.PLAYERS,
    typed.Request.HINT: Do.HINT,
    typed.Request.MISSION: Do.MISSION,
    typed.Request.CARDS: Do.CARDS,
    typed.Request.HELP: Do.COMMANDS,
}


class LivePresenter(BoardPresenter):
    def __init__(self, front: BoardFrontEnd, joined: FollowedGame, pacer: Pacer) -> None:
        super().__init__(front)
        self.joined, self.pacer = joined, pacer
        self._drawn: object = None
        self._ended = self._showing_results = False
        self._sent_at: float | None = None
        self._announced: SeatRequest | None = None
        self._delay_ms = pacer.state.settings.bot_delay_ms

    @property
    def link(self) -> Link:
        return self.pacer.link

    @property
    def is_stalled(self) -> bool:
        return self._sent_at is not None and time.monotonic() - self._sent_at > STALL_SECONDS

    def keep_up(self, shown: object, *, at_end: bool) -> None:
        """Called every frame, with whatever says which part of the log is on show."""
        link = self.link
        if link.failure and not link.is_over:
            self.front.leave(link.failure)
            return
        if at_end and not self._ended:
            self._ended = True
            self.at_once(self.show_results)
        if (request := self._seat_request()) and request != self._announced:
            self._announced = request
            self.front.toast(self._asking(request), Emphasis.NOTE)
        moment = shown, link.session.status, link.notice, self.is_stalled, self._seconds_left()
        if moment != self._drawn:
            self._drawn = moment
            self.front.redraw_soon()

    def audiences(self) -> list[Audience]:
        """Those who share a screen have no secrets from each other."""
        return audiences(self.link.state, None if self.joined.links[1:] else self.link.seat)

    def _seat_request(self) -> SeatRequest | None:
        is_asked = self.link.is_host and not self.link.is_over
        return next(iter(self.link.state.seat_requests), None) if is_asked else None

    def _asking(self, request: SeatRequest) -> str:
        return f"{request.name} has come late, and asks for {self.link.state.name_of(request.seat)}'s seat."

    def with_request(self, prompt: Prompt) -> Prompt:
        """It waits among the controls, since a question that came unasked would catch the host's keys."""
        if request := self._seat_request():
            return replace(prompt, controls=(offer(f"answer {request.name}", Do.ADMIT), *prompt.controls))
        return prompt

    async def answer_request(self) -> None:
        if (request := self._seat_request()) is None:
            raise WarlogError("Nobody is asking for a seat.")
        answers = [Choice(True, f"Let {request.name} in", "1"), Choice(False, "Refuse", "2")]
        if (agree := await self.front.choose("A late friend", answers, self._asking(request))) is not None:
            await self.submit(c.AnswerSeatRequest(request.player, agree))

    def with_status(self, view: GameView) -> GameView:
        return replace(view, status=self.link.session.status, seconds_left=self._seconds_left())

    def _seconds_left(self) -> int | None:
        return None if (left := self.link.seconds_left()) is None else ceil(left)

    def invitation(self) -> list[str]:
        addresses = self.joined.addresses[:3]
        hints = [f"Others join with: warlog join {address}" for address in addresses]
        return [*hints, warning] if (warning := isolation(addresses) or self.joined.search_trouble) else hints

    async def submit(self, command: m.WireCommand, link: Link | None = None, seen: int | None = None) -> None:
        link = link or self.link
        if link.notice and not isinstance(command, c.Talk | c.SpectatorSay):
            raise WarlogError("That has to wait until the server is back.")
        if (warning := WARNINGS.get(type(command))) and not await self.front.confirm(*warning, final=True):
            return
        self._sent_at = self._sent_at or time.monotonic()
        try:
            await link.submit(command, seen)
        finally:
            self._sent_at = None

    def obstacle(self, view: GameView) -> Prompt | None:
        """The prompt for a moment in which nobody can move."""
        link, state = self.link, view.state
        text: Wording
        if state.stage is Stage.OVER:
            text = Words(outcome_text(state, view.me)), " ", Do.CONFIRM, " for what comes next."
            controls = offer("results", Do.CONFIRM), LEAVE, offer("feed", Do.FEED)
            return Prompt("GAME OVER", (text,), controls, task=text[:1], buttons=controls[:1])
        if link.notice or self.is_stalled:
            leaving = LEAVE if link.seat is None else offer("leave; the seat is kept", Do.LEAVE)
            return Prompt(
                "WAIT", ((bad(link.notice or "Waiting for the server..."),),), (leaving,), Emphasis.BAD
            )
        if state.paused:
            text = (" ", Do.MENU, " has Resume.") if link.is_host else (quiet(" Chat is still open."),)
            paused = "The host has paused the game."
            task = paused, " The menu has Resume." * link.is_host
            return Prompt("PAUSED", ((paused, *text),), TABLE_CONTROLS, task=task)
        return None

    async def carry_out(self, wanted: typed.Typed) -> None:
        match wanted:
            case typed.Inspect(territory):
                self.look_at(territory)
            case typed.Route(path):
                self.front.toast(await asyncio.to_thread(odds_text, self.link.state, path))
            case typed.WantCode(seat):
                await self._issue_code(seat)
            case typed.Pace():
                await self._set_pace(wanted)
            case typed.Auto():
                raise WarlogError("You have nothing to place.")
            case typed.Request.REMATCH if self.link.is_over:
                self.front.leave(Do.REMATCH)
            case typed.Request.REMATCH:
                raise WarlogError("Finish this game first.")
            case typed.Request():
                self.front.perform(_OPENED_BY[wanted])
            case _:
                await self.submit(wanted)

    def warning_on_leaving(self) -> tuple[str, str] | None:
        title, way_back = "Leave the game?", "`warlog resume`, or Resume in the menu, goes on with it."
        if not self.joined.can_resume and not self.link.is_over:
            lost = "it ends for good" if self.joined.own_server else "only the host can let you back in"
            return title, f"It could not be saved on this computer, so {lost}."
        if self.joined.others_depend_on_us:
            stops = "You are the host, so the game stops for everyone. It is saved, and the others are told."
            return title, f"{stops} {way_back}"
        if self.link.is_over or self.link.seat is None:
            return None
        if self.joined.own_server:
            return title, f"The game is saved. {way_back}"
        return title, "Your seat is kept, and the others may be waiting. Join again to come back."

    def leaving_is_final(self) -> bool:
        return self.joined.others_depend_on_us

    async def menu(self) -> None:
        if work := await self.front.choose("Game menu", list(self._entries()), "\n".join(self.invitation())):
            await work()

    def _entries(self) -> Iterator[Choice[Work]]:
        link = self.link
        state, seat, status = link.state, link.seat, link.session.status
        hosting = state.stage is Stage.PLAYING and link.is_host

        def sending(command: m.WireCommand, label: str, key: str) -> Choice[Work]:
            return Choice(partial(self.submit, command), label, key)

        if request := self._seat_request():
            yield Choice(self.answer_request, f"Answer {request.name}, who asks for a seat")
        if hosting:
            yield sending(
                c.Pause(not state.paused), "Resume the game" if state.paused else "Pause the game", "p"
            )
            for index, other in enumerate(state.seats):
                if other.player is None or self.joined.link_of(index) or not state.is_active(index):
                    continue
                if status and index not in status.connected and not other.bot:
                    yield Choice(
                        partial(self._stand_in, index), f"Let a bot play for {other.name}, who is away"
                    )
                yield Choice(
                    partial(self._issue_code, index), f"Move {other.name}'s seat to another computer"
                )
        if pace.may_set_pace(self.joined):
            yield Choice(self._choose_pace, "Change the bots' pace", "b")
        if state.stage is Stage.PLAYING and seat is not None and state.is_active(seat):
            has_moved = state.turn_start and state.turn_start.position != state.position
            if state.to_move() == seat and has_moved and not state.settings.has_fog:
                yield sending(c.AskRewind(), "Rewind to the start of this turn", "w")
            if COMBATS[state.settings.combat].allows_one_die_defence:
                one = state.seats[seat].one_die_defence
                yield sending(
                    c.SetDefence(not one), f"Defend with {'two dice' if one else 'one die'} from now on", "d"
                )
            if hosting and not self.joined.own_server:
                yield Choice(partial(self._issue_code, seat), "Move my seat to another device")
            yield sending(c.Resign(), "Resign", "r")
        if hosting and (state.final_round is None or state.final_round > state.position.round + 1):
            yield sending(c.CallLastRound(), "Call the last round", "l")
        if hosting:
            yield sending(c.Abandon(), "Abandon the game", "x")
        if self.joined.browser_urls:
            yield Choice(self._invite, "Show the QR code for phones", "i")
        yield Choice(self.leave, "Leave", "q")

    async def _choose_pace(self) -> None:
        steps = list(typed.PACE_OPTION.steps())
        choices = [
            Choice(typed.Pace(ms), typed.PACE_OPTION.shown(ms), str(n)) for n, ms in enumerate(steps, 1)
        ]
        at = steps.index(self._delay_ms) if self._delay_ms in steps else 0
        if chosen := await self.front.choose("The bots' pace", choices, at=at):
            await self._set_pace(chosen)

    async def step_pace(self, *, faster: bool) -> None:
        steps, now = typed.PACE_OPTION.steps(), self._delay_ms
        beyond = [ms for ms in steps if (ms < now if faster else ms > now)]
        await self._set_pace(typed.Pace(min(beyond, key=lambda ms: abs(ms - now), default=now)))

    async def _set_pace(self, wanted: typed.Pace) -> None:
        self.front.toast(await pace.send(self.link, wanted))
        self._delay_ms = self._delay_ms if wanted.delay_ms is None else wanted.delay_ms

    async def _invite(self) -> None:
        self.front.perform(Do.INVITE)

    async def _stand_in(self, seat: int) -> None:
        text = "The player takes the seat back by joining again."
        if level := await self.front.choose("Which bot?", BOT_CHOICES, text):
            await self.submit(c.HandToBot(seat, level))

    async def _issue_code(self, seat: int) -> None:
        link = self.link
        code = (await link.ask(lambda id_: m.IssueCode(id_, seat), m.Code)).code
        address = next(iter(self.joined.addresses), link.address)
        text = (
            f"On the other device, open {address.browser_url} and give the seat code {code}. Or type:\n\n"
            f"  warlog join {address} --code {code}\n\nIt works once, within ten minutes."
        )
        await self.front.notice(f"A code for {link.state.name_of(seat)}'s seat", text)

    async def show_results(self) -> None:
        if self._showing_results:
            return
        self._showing_results = True
        try:
            if way_out := await self.front.show_results(Results(self.view(), self.joined)):
                self.front.leave(way_out)
        finally:
            self._showing_results = False
