"""Plays or watches one game in plain text."""

import asyncio
from contextlib import suppress

from warlog.client import typed
from warlog.client.advice import advice
from warlog.client.campaign import launch
from warlog.client.narrate import Kind, narrate, seat_kept_text
from warlog.client.net.link import Link
from warlog.client.plain import describe
from warlog.client.plain.keyboard import Keyboard
from warlog.client.sitting import Sitting, Verdict
from warlog.protocol import messages as m
from warlog.rules import commands as c
from warlog.rules.errors import InputError, WarlogError
from warlog.rules.fold import apply
from warlog.rules.state import Phase, Stage, State
from warlog.rules.table import awaited_voters
from warlog.rules.text import count

RECENT_RECORDS = 12
GRACE_SECONDS = 1.0
CLEAR_SCREEN = "\x1b[H\x1b[2J\x1b[3J"  # the scrollback too; only for people who share a terminal


def say(text: str) -> None:
    print(text, flush=True)


async def play(sitting: Sitting, keyboard: Keyboard | None = None) -> int:
    """Returns the exit status: 1 if the finished game failed its audit."""
    keyboard = keyboard or Keyboard()
    game = _Game(sitting, keyboard)
    tasks = [asyncio.create_task(game.report()), asyncio.create_task(game.obey())]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
    for task in done:
        task.result()
    game.catch_up()
    if not sitting.link.is_over:
        if sitting.link.seat is not None:
            say(seat_kept_text(sitting.game))
        return 0
    verdict = await sitting.verdict
    say(verdict_text(verdict))
    if keyboard.is_person and sitting.link.seat is not None and tasks[0] in done:
        say("Type rematch to play again, or press Enter to leave.")
        if typed.command_name(await keyboard.line() or "") == "rematch":
            async with await sitting.rematch() as again:
                return await play(again, keyboard)
    return exit_status(verdict)


def verdict_text(verdict: Verdict | WarlogError) -> str:
    if isinstance(verdict, WarlogError):
        return str(verdict)
    kept = f"A copy is in {verdict.saved}." if verdict.saved else "No copy could be saved."
    return f"{verdict.audit.verdict} Fingerprint: {verdict.audit.fingerprint}. {kept}"


def exit_status(verdict: Verdict | WarlogError) -> int:
    return int(isinstance(verdict, Verdict) and not verdict.audit.ok)


class _Game:
    def __init__(self, sitting: Sitting, keyboard: Keyboard) -> None:
        self.sitting, self.keyboard, self.link = sitting, keyboard, sitting.link
        self.told: State | None = None
        self.skip_to = len(self.link.session.records) - RECENT_RECORDS if self.link.seat is not None else 0
        self.prompted: object = None
        self.turn_shown = -1
        self.notice: str | None = None
        self.connected: set[int] | None = None
        self.busy = False
        self.covered = False
        self.handed_to: int | None = None
        self.confirming: str | None = None

    @property
    def me(self) -> int | None:
        """Nobody is "You" at a shared keyboard."""
        return self.link.seat if len(self.sitting.links) == 1 else None

    def acting(self) -> Link:
        state = self.link.state
        waited_for = (self.sitting.link_of(seat) for seat in (*awaited_voters(state), state.to_move()))
        return next(filter(None, waited_for), self.link)

    async def report(self) -> None:
        say(f'Game {self.sitting.game}. Type "help" for the commands.')
        if addresses := self.sitting.addresses:
            say(f"Others join with: {' or '.join(f'warlog join {address}' for address in addresses)}")
        if self.link.state.stage is Stage.LOBBY:
            say(describe.players_text(self.link.state, self.me))
        while True:
            self.catch_up()
            if self.link.is_over:
                return
            if not self.busy:
                await self.prompt()
            if self.told and self.told.seq == self.link.state.seq:
                await self.link.changed()

    def catch_up(self) -> None:
        for shown in self.link.session.records[self.told.seq + 1 if self.told else 0 :]:
            before, self.told = self.told, apply(self.told, shown.events)
            if shown.seq >= self.skip_to:
                for line in narrate(before, shown.events, self.told, self.me):
                    text = line.plain(self.told, self.me)
                    say(text if line.kind is Kind.TALK or text.endswith(".") else f"{text}.")
        self.tell_status()

    def tell_status(self) -> None:
        status, state = self.link.session.status, self.link.state
        notice = self.link.notice
        if notice != self.notice and not self.link.is_over:
            say(notice or "The game is back.")
        self.notice = notice
        if status and state.stage is Stage.PLAYING:
            connected = set(status.connected) & set(range(len(state.seats)))
            for seat in sorted(connected ^ (connected if self.connected is None else self.connected)):
                say(f"{state.name_of(seat)} is {'connected' if seat in connected else 'away'}.")
            self.connected = connected

    async def prompt(self) -> None:
        link = self.acting()
        await link.until(lambda: link.state.seq >= self.link.state.seq)
        state, seat = link.state, link.seat
        moment = (state.moved_at, state.rewind_votes, state.paused)
        if moment == self.prompted or seat is None:
            return
        self.prompted = moment
        if state.stage is Stage.LOBBY:
            host = (
                "Type start when everyone is in, or bot to add one."
                if link.is_host
                else "Type ready when you are."
            )
            say("The game starts when every seat is taken." if state.starts_when_full else host)
        elif seat in awaited_voters(state):
            say(f"{state.name_of(seat)}, do you agree to the rewind? Type yes or no.")
        elif state.to_move() == seat and not state.rewind_votes:
            if state.turns != self.turn_shown and self.needs_hand_over(seat):
                self.covered = True
                say(f"{CLEAR_SCREEN}Pass the keyboard to {state.name_of(seat)}, and press Enter.")
                return
            if state.turns != self.turn_shown:
                self.turn_shown = state.turns
                self.open_turn(link, seat)
            say(describe.prompt_text(state, seat))
        elif (mover := state.to_move()) is not None and state.turns != self.turn_shown:
            self.turn_shown = state.turns
            say(f"It is {state.name_of(mover)}'s turn.")

    def needs_hand_over(self, seat: int) -> bool:
        setting_up = self.link.state.position.phase in (Phase.CLAIM, Phase.DEPLOY)
        return self.me is None and self.keyboard.is_person and self.handed_to != seat and not setting_up

    def open_turn(self, link: Link, seat: int) -> None:
        state, left = link.state, link.state.settings.turn_seconds
        say(describe.board_text(state, self.me))
        bell = "\a" if self.keyboard.is_person else ""
        say(
            f"{bell}Your turn, {state.name_of(seat)}."
            + (f" You have {count(left, 'second')}." if left else "")
        )
        if seat in (self.me, self.handed_to) and state.position.round:
            say(describe.cards_text(state, seat))

    async def obey(self) -> None:
        """Returns when the player leaves."""
        while (line := await self.keyboard.line()) is not None:
            if self.covered and typed.command_name(line) != "quit":
                self.covered, self.handed_to, self.prompted = False, self.link.state.to_move(), None
                await self.prompt()
                continue
            if not line:
                continue
            if not self.keyboard.is_person:
                await self.wait_for_moment(line)
            self.busy = True
            try:
                if not await self.run(line):
                    return
            except WarlogError as error:
                if error is self.link.failure:
                    raise
                say(str(error))
            finally:
                self.busy = False
            self.catch_up()
            await self.prompt()
        # With no more input, a player leaves; but a host keeps serving, and an onlooker keeps watching.
        state = self.link.state
        playing = any(link.seat is not None and state.is_active(link.seat) for link in self.sitting.links)
        if not self.keyboard.is_person and (self.sitting.others_depend_on_us or not playing):
            await asyncio.Future()

    async def wait_for_moment(self, line: str) -> None:
        """A script is written ahead of the game, so its moves wait for their turn."""
        link = self.link
        if link.seat is None:
            return
        if (
            typed.command_name(line) in ("resign", "board", "cards", "look", "odds")
            and link.state.starts_when_full
        ):
            await link.until(lambda: link.state.stage is not Stage.LOBBY)
        if typed.needs_turn(line):
            await link.until(self.need_not_wait)
            with suppress(TimeoutError):  # the program may have heard of its turn before this client did
                await asyncio.wait_for(link.until(self.is_awaited), GRACE_SECONDS)
        self.catch_up()
        await self.prompt()

    def is_awaited(self) -> bool:
        state = self.link.state
        return self.acting().seat in (state.to_move(), *awaited_voters(state))

    def need_not_wait(self) -> bool:
        """A program that is still writing is told that it is another person's turn, and may go on talking."""
        state = self.link.state
        if self.link.problem:
            return False
        if state.stage is Stage.LOBBY:
            return not state.starts_when_full and not self.keyboard.is_script
        if self.is_awaited():
            return True
        return not self.keyboard.is_script and (state.paused or not state.seats[state.position.turn].bot)

    async def run(self, line: str) -> bool:
        link = self.acting()
        wanted = typed.parse(line, link.state, link.seat, self.sitting.name)
        if not self.confirmed(line, wanted):
            return True
        match wanted:
            case typed.Request.QUIT:
                return False
            case typed.Request():
                say(await self.answer(link, wanted))
            case typed.Look(territory):
                say(describe.look_text(link.state, territory, self.me))
            case typed.Route(path, launching):
                with suppress(
                    *([InputError] if launching else [])
                ):  # too large to compute is no bar to attacking
                    say(describe.odds_text(link.state, path))
                if launching:
                    ending = await launch(link, path, self.go_on)
                    self.catch_up()
                    say(ending)
            case typed.WantCode(seat):
                code = (await link.ask(lambda id_: m.IssueCode(id_, seat), m.Code)).code
                say(f"On the other computer, within ten minutes: warlog join --code {code}")
            case _:
                seq = await link.submit(wanted)
                await self.link.until(lambda: self.link.state.seq >= seq)
                return not isinstance(wanted, c.Leave)
        return True

    async def go_on(self) -> bool:
        self.catch_up()
        return True

    def confirmed(self, line: str, wanted: typed.Typed) -> bool:
        """A person types the drastic commands twice."""
        warning = None
        if wanted is typed.Request.QUIT and self.sitting.others_depend_on_us:
            warning = "You are the host: the game stops for everyone until you resume it."
        elif isinstance(wanted, c.Resign | c.Abandon):
            warning = "That cannot be taken back."
        asked, self.confirming = self.confirming, typed.command_name(line)
        if warning and self.keyboard.is_person and asked != self.confirming:
            say(f"{warning} Type {self.confirming} again to confirm.")
            return False
        return True

    async def answer(self, link: Link, request: typed.Request) -> str:
        state, status = link.state, link.session.status
        match request:
            case typed.Request.HINT:
                return await advice(state, link.seat)
            case typed.Request.BOARD:
                return describe.board_text(state, self.me)
            case typed.Request.PLAYERS:
                return describe.players_text(state, self.me, status.connected if status else None)
            case typed.Request.CARDS:
                return (
                    "Spectators hold no cards."
                    if link.seat is None
                    else describe.cards_text(state, link.seat)
                )
            case typed.Request.REMATCH:
                return "Finish this game first."
        return describe.help_text()
