"""Plays or watches one game in plain text."""

import asyncio
from contextlib import nullcontext, suppress
from functools import partial

from warlog.client.joining.game import JoinedGame, exit_status, verdict_text
from warlog.client.net.link import Link
from warlog.client.plain.inbox import Inbox
from warlog.client.plain.keyboard import Keyboard
from warlog.client.plain.teller import Teller, say
from warlog.client.presentation.core import pace
from warlog.client.presentation.text import describe, typed, typed_lobby
from warlog.client.presentation.text.hints import advice
from warlog.client.presentation.text.narration import seat_kept_text
from warlog.client.presentation.text.standings import tonights_score
from warlog.client.presentation.turn.campaign import launch
from warlog.client.presentation.turn.live import WARNINGS
from warlog.client.presentation.turn.setup import check_setting_up, is_setting_up, setup_move
from warlog.protocol import messages as m
from warlog.rules import commands as c
from warlog.rules.errors import InputError, Refusal, WarlogError
from warlog.rules.state import Stage
from warlog.rules.table_commands import awaited_voters
from warlog.rules.text import clean

GRACE_SECONDS = 1.0


async def play(joined: JoinedGame, keyboard: Keyboard | None = None) -> int:
    """Returns the exit status: 1 if the game ended without an audit that passed."""
    keyboard = keyboard or Keyboard()
    teller = Teller(joined, keyboard)
    joined.on_warning(lambda text: say(f"Warning: {text}"))
    player = _Player(teller)
    tasks = [asyncio.create_task(work) for work in (teller.report(), player.obey(), player.place_the_rest())]
    listening = asyncio.create_task(player.inbox.fill())
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in (*tasks, listening):
            task.cancel()
    for task in done:
        task.result()
    teller.catch_up()
    if not joined.link.is_over:
        if joined.link.seat is not None:
            say(seat_kept_text(joined.game, joined.can_resume))
        return 0
    verdict = await joined.verdict
    say(verdict_text(verdict))
    if not exit_status(verdict):
        say(f"`warlog review {joined.game}` says where it was won and lost.")
    is_still_here = keyboard.is_person and joined.link.seat is not None and tasks[0] in done
    if is_still_here and await _wants_rematch(keyboard):
        async with await joined.rematch() as again:
            say(await tonights_score(again.link))
            return await play(again, keyboard)
    return exit_status(verdict)


def _has_seen(link: Link, seq: int) -> bool:
    return link.state.seq >= seq


async def _wants_rematch(keyboard: Keyboard) -> bool:
    """The rest of a line that was begun during the game is no answer."""
    while True:
        say("Type rematch to play again, or press Enter to leave.")
        name = typed.command_name(line := await keyboard.line() or "")
        if not line or name in ("rematch", "quit"):
            return name == "rematch"


class _Player:
    """Carries out what is typed."""

    def __init__(self, teller: Teller) -> None:
        self.teller, self.keyboard = teller, teller.keyboard
        self.joined, self.link = teller.joined, teller.link
        self.inbox = Inbox(teller)
        self.warned: typed.Typed | None = None  # of what the last line would do
        self.confirming: typed.Typed | None = None
        self._news = asyncio.Event()
        self.link.listeners.append(self._news.set)

    async def obey(self) -> None:
        """Returns when the player leaves."""
        await self.joined.mark_host_ready()
        while (entered := await self.inbox.take()) is not None:
            self.confirming, self.warned = self.warned, None
            if not (line := entered.text):
                if self.teller.covered and entered.covered:
                    await self.teller.uncover()
                elif self.keyboard.is_person and entered.turn == self.link.state.turns:
                    await pace.hurry(self.joined)
                continue
            if not self.keyboard.is_person:
                await self.wait_for_moment(line)
            self.teller.busy = True
            try:
                self.inbox.check_in_time(entered)
                if not await self.run(line):
                    return
            except WarlogError as error:
                if error is self.link.failure:
                    raise
                say(str(error))
            finally:
                self.teller.busy = False
            self.teller.catch_up()
            await self.teller.prompt()
        if not self.keyboard.is_person:
            await self.link.until(lambda: not self.teller.automatic or not is_setting_up(self.link.state))
        # With no more input, a player leaves; but a host keeps serving, and an onlooker keeps watching.
        state = self.link.state
        playing = any(link.seat is not None and state.is_active(link.seat) for link in self.joined.links)
        if not self.keyboard.is_person and (self.joined.others_depend_on_us or not playing):
            await asyncio.Future()

    async def place_the_rest(self) -> None:
        """For those who have typed `auto`."""
        while True:
            if not self.teller.is_automatic(self.link.state.to_move()):
                await self._news.wait()
                self._news.clear()
                continue
            seat, seen = self.link.state.position.turn, self.link.state.seq
            link = self.joined.link_of(seat) or self.link
            try:
                await link.until(partial(_has_seen, link, seen))
                move = await setup_move(link.state, seat)
                if seat in self.teller.automatic:
                    await self.link.until(partial(_has_seen, self.link, await link.submit(move, seen)))
                    await pace.hurry(self.joined)
            except Refusal as refusal:
                self.teller.automatic.discard(seat)
                say(f"{refusal} The rest is yours to place.")

    async def wait_for_moment(self, line: str) -> None:
        """A script is written ahead of the game, so its moves wait for their turn."""
        link = self.link
        if link.seat is None:
            return
        if (
            typed.command_name(line) in ("resign", "board", "cards", "mission", "look", "odds", "auto")
            and link.state.starts_when_full
        ):
            await link.until(lambda: link.state.stage is not Stage.LOBBY)
        if typed.needs_turn(line):
            await link.until(self.need_not_wait)
            with suppress(TimeoutError):  # the program may have heard of its turn before this client did
                await asyncio.wait_for(link.until(self.is_awaited), GRACE_SECONDS)
        self.teller.catch_up()
        await self.teller.prompt()

    def is_awaited(self) -> bool:
        state, seat = self.link.state, self.teller.acting().seat
        return seat in (state.to_move(), *awaited_voters(state)) and not self.teller.is_automatic(seat)

    def need_not_wait(self) -> bool:
        """A program that is still writing is told that it is another person's turn, and may go on talking."""
        state = self.link.state
        if self.link.problem:
            return False
        if state.stage is Stage.LOBBY:
            return not state.starts_when_full and not self.keyboard.is_script
        if self.is_awaited():
            return True
        if self.teller.is_automatic(state.to_move()):
            return False
        return not self.keyboard.is_script and (state.paused or not state.seats[state.position.turn].bot)

    async def run(self, line: str) -> bool:
        link = self.teller.acting()
        if await self.run_in_lobby(link, line):
            return True
        wanted = typed.parse(line, link.state, link.seat, self.joined.name)
        if not self.confirmed(line, wanted):
            return True
        match wanted:
            case typed.Request.QUIT:
                return False
            case typed.Request():
                say(await self.answer(link, wanted))
            case typed.Inspect(territory):
                say(describe.look_text(link.state, territory, self.teller.me))
            case typed.Route(path, launching):
                # Odds that are too large to compute are no bar to attacking.
                with suppress(InputError) if launching else nullcontext():
                    say(describe.odds_text(link.state, path))
                if launching:
                    ending = await launch(link, path, self.go_on)
                    self.teller.catch_up()
                    say(ending)
            case typed.Auto(on=False):
                self.teller.automatic.clear()
                self.teller.prompted = None
            case typed.Auto():
                check_setting_up(link.state)
                if link.seat is None:
                    raise InputError("You have nothing to place.")
                self.teller.automatic.add(link.seat)
                say('The rest is placed for you. "auto off" stops that.')
                self._news.set()
                await pace.hurry(self.joined)
            case typed.Pace():
                say(await pace.send(link, wanted))
            case typed.WantCode(seat):
                code = (await link.ask(lambda id_: m.IssueCode(id_, seat), m.Code)).code
                where = f" {self.joined.addresses[0]}" if self.joined.search_trouble else ""
                say(f"On the other computer, within ten minutes: warlog join{where} --code {code}")
            case _:
                seq = await link.submit(wanted)
                await self.link.until(lambda: self.link.state.seq >= seq)
                return not isinstance(wanted, c.Leave)
        return True

    async def run_in_lobby(self, link: Link, line: str) -> bool:
        """False if the line is none of the commands that only plain text has."""
        word, _, rest = clean(line).lstrip(": ").partition(" ")
        match word.lower():
            case "options":
                say(typed_lobby.options_listed(link.state))
            case "colour" | "color":
                await link.submit(typed_lobby.choose_colour(rest))
            case "set":
                command, warnings = typed_lobby.configure(rest, link.state.settings)
                await link.submit(command)
                for warning in warnings:
                    say(warning)
            case _:
                return False
        return True

    async def go_on(self) -> bool:
        self.teller.catch_up()
        return True

    def confirmed(self, line: str, wanted: typed.Typed) -> bool:
        """A person types the drastic commands twice."""
        warning = None
        if wanted is typed.Request.QUIT and self.joined.others_depend_on_us:
            warning = "You are the host: the game stops for everyone until you resume it."
        elif type(wanted) in WARNINGS:
            warning = "That cannot be taken back."
        elif isinstance(wanted, c.ClearSeat) and (seat := self.link.state.seats[wanted.seat]).player:
            warning = f"{seat.name} would lose the seat."
        if warning and self.keyboard.is_person and wanted != self.confirming:
            self.warned, again = wanted, line if isinstance(wanted, c.ClearSeat) else typed.command_name(line)
            say(f"{warning} Type {again} again to confirm.")
            return False
        return True

    async def answer(self, link: Link, request: typed.Request) -> str:
        state, status = link.state, link.session.status
        match request:
            case typed.Request.HINT:
                return (await advice(state, link.seat)).text
            case typed.Request.BOARD:
                return describe.board_text(state, self.teller.me)
            case typed.Request.PLAYERS:
                return describe.players_text(state, self.teller.me, status)
            case typed.Request.CARDS | typed.Request.MISSION:
                return (
                    "Spectators hold no cards." if link.seat is None else self.teller.secrets(link, link.seat)
                )
            case typed.Request.REMATCH:
                return "Finish this game first."
        return describe.help_text()
