"""What anyone at a live game can do besides moving: chat, the game menu, the host's powers, leaving."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from math import ceil

from attrs import evolve as replace
from rich.text import Text

from warlog.client.joining.game import JoinedGame, Verdict
from warlog.client.net.address import isolation
from warlog.client.net.link import Link
from warlog.client.presentation import typed
from warlog.client.presentation.describe import odds_text
from warlog.client.presentation.narration import outcome_text
from warlog.client.tui.prompts import TABLE_KEYS, Prompt
from warlog.client.tui.screens.dialogs import Choice, Choose, Confirm, Notice, choose_bot
from warlog.client.tui.screens.table import TableScreen
from warlog.client.tui.screens.victory import VictoryDialog
from warlog.client.tui.styled import BAD, dim, key, strong
from warlog.client.tui.view import TerminalView
from warlog.protocol import messages as m
from warlog.rules import commands as c
from warlog.rules.combat import COMBATS
from warlog.rules.errors import WarlogError
from warlog.rules.state import Stage

STALL_SECONDS = 1.5

Action = Callable[[], Awaitable[object]]

_WARNINGS: dict[type, tuple[str, str]] = {
    c.Resign: ("Resign?", "You take no more turns. Your armies stay and defend. This cannot be taken back."),
    c.Abandon: ("Abandon the game?", "It ends for everyone, without a winner. This cannot be taken back."),
}


def join_hint(joined: JoinedGame) -> list[str]:
    addresses = joined.addresses[:3]
    hints = [f"Others join with: warlog join {address}" for address in addresses]
    return [*hints, warning] if (warning := isolation(addresses)) else hints


class Live:
    def __init__(self, screen: TableScreen, joined: JoinedGame, link: Callable[[], Link]) -> None:
        self._screen, self._joined, self._link = screen, joined, link
        self._drawn: object = None
        self._ended = False
        self._showing_end = False
        self._leaving = False
        self._sent_at: float | None = None

    @property
    def is_stalled(self) -> bool:
        return self._sent_at is not None and time.monotonic() - self._sent_at > STALL_SECONDS

    def keep_up(self, shown: object, *, at_end: bool) -> None:
        """Called every frame, with whatever says which part of the log is on show."""
        screen, link = self._screen, self._link()
        if link.failure and not link.is_over:
            screen.leave(link.failure)
            return
        if at_end and not self._ended:
            self._ended = True
            screen.run_worker(screen.attempt(self.show_end()))
        moment = shown, link.session.status, link.notice, self.is_stalled, self._seconds_left()
        if moment != self._drawn:
            self._drawn = moment
            screen.redraw()

    def with_status(self, sight: TerminalView) -> TerminalView:
        return replace(sight, status=self._link().session.status, seconds_left=self._seconds_left())

    def _seconds_left(self) -> int | None:
        return None if (left := self._link().seconds_left()) is None else ceil(left)

    async def submit(self, command: m.WireCommand, link: Link | None = None, seen: int | None = None) -> None:
        link = link or self._link()
        if link.notice and not isinstance(command, c.Say | c.SpectatorSay):
            raise WarlogError("That has to wait until the server is back.")
        if (warning := _WARNINGS.get(type(command))) and not await self._ask(Confirm(*warning)):
            return
        self._sent_at = self._sent_at or time.monotonic()
        try:
            await link.submit(command, seen)
        finally:
            self._sent_at = None

    def _ask(self, dialog: Confirm) -> Awaitable[bool | None]:
        return self._screen.app.push_screen_wait(dialog)

    def obstacle(self, sight: TerminalView) -> Prompt | None:
        """The prompt for a moment in which nobody can move."""
        link, state = self._link(), sight.state
        if state.stage is Stage.OVER:
            text = Text.assemble(
                strong(outcome_text(state, sight.me)), " ", key("Enter"), " for what comes next."
            )
            return Prompt("GAME OVER", text, (("Enter", "results"), ("q", "leave"), ("n", "feed")))
        if link.notice or self.is_stalled:
            leaving = ("q", "leave" if link.seat is None else "leave; the seat is kept")
            return Prompt("WAIT", strong(link.notice or "Waiting for the server...", BAD), (leaving,), BAD)
        if state.paused:
            how = (
                Text.assemble(" ", key("o"), " has Resume.") if link.is_host else dim(" Chat is still open.")
            )
            return Prompt("PAUSED", Text.assemble("The host has paused the game.", how), TABLE_KEYS)
        return None

    async def obey(self, wanted: typed.Typed) -> None:
        screen, link = self._screen, self._link()
        match wanted:
            case typed.Look(territory):
                screen.look_at(territory)
            case typed.Route(path):
                screen.toast(await asyncio.to_thread(odds_text, link.state, path))
            case typed.WantCode(seat):
                await self._issue_code(seat)
            case typed.Request.QUIT:
                await self.quit()
            case typed.Request.HELP:
                screen.show_help("Typed commands")
            case typed.Request.PLAYERS | typed.Request.BOARD:
                screen.show_players()
            case typed.Request.REMATCH if link.is_over:
                screen.leave("rematch")
            case typed.Request.REMATCH:
                raise WarlogError("Finish this game first.")
            case typed.Request():
                await screen.act({typed.Request.HINT: "i", typed.Request.CARDS: "c"}[wanted])
            case _:
                await self.submit(wanted)

    async def quit(self) -> None:
        """Asked again while the question is open, it takes that for yes."""
        insisting, self._leaving = self._leaving, True
        warning = None if insisting else self._warning_on_leaving()
        if warning is None or await self._ask(Confirm("Leave the game?", warning, insistent=True)):
            self._screen.leave("quit")
        self._leaving = False

    def _warning_on_leaving(self) -> str | None:
        joined = self._joined
        if joined.others_depend_on_us:
            return (
                "You are the host, so the game stops for everyone. It is saved, and the others are told. "
                "`warlog resume`, or Resume in the menu, goes on with it."
            )
        if joined.link.is_over or joined.link.seat is None:
            return None
        if joined.venue.own_server:
            return "The game is saved. `warlog resume`, or Resume in the menu, goes on with it."
        return "Your seat is kept, and the others may be waiting. Join again to come back."

    async def menu(self) -> None:
        choices = [Choice(action, label, shortcut) for shortcut, label, action in self._entries()]
        text = "\n".join(join_hint(self._joined))
        if action := await self._screen.app.push_screen_wait(Choose("Game menu", choices, text)):
            await action()

    def _entries(self) -> Iterator[tuple[str, str, Action]]:
        link = self._link()
        state, seat, status = link.state, link.seat, link.session.status

        def sending(command: m.WireCommand) -> Action:
            return partial(self.submit, command)

        if state.stage is Stage.PLAYING and link.is_host:
            yield (
                "p",
                "Resume the game" if state.paused else "Pause the game",
                sending(c.Pause(not state.paused)),
            )
            for index, other in enumerate(state.seats):
                if other.player is None or self._joined.link_of(index) or not state.is_active(index):
                    continue
                if status and index not in status.connected and not other.bot:
                    yield "", f"Let a bot play for {other.name}, who is away", partial(self._stand_in, index)
                yield "", f"Move {other.name}'s seat to another computer", partial(self._issue_code, index)
        if state.stage is Stage.PLAYING and seat is not None and state.is_active(seat):
            if state.to_move() == seat and state.turn_start and state.turn_start.position != state.position:
                yield "w", "Rewind to the start of this turn", sending(c.AskRewind())
            if COMBATS[state.settings.combat].allows_one_die_defence:
                one = state.seats[seat].one_die_defence
                yield (
                    "d",
                    f"Defend with {'two dice' if one else 'one die'} from now on",
                    sending(c.SetDefence(not one)),
                )
            yield "r", "Resign", sending(c.Resign())
        if state.stage is Stage.PLAYING and link.is_host:
            yield "x", "Abandon the game", sending(c.Abandon())
        yield "q", "Leave", self.quit

    async def _stand_in(self, seat: int) -> None:
        text = "The player takes the seat back by joining again."
        if level := await self._screen.app.push_screen_wait(choose_bot("Which bot?", text)):
            await self.submit(c.HandToBot(seat, level))

    async def _issue_code(self, seat: int) -> None:
        link = self._link()
        code = (await link.ask(lambda id_: m.IssueCode(id_, seat), m.Code)).code
        address = next(iter(self._joined.addresses), link.address)
        command = f"warlog join {address} --code {code}"
        text = f"On the other computer, type:\n\n  {command}\n\nIt works once, within ten minutes."
        await self._screen.app.push_screen_wait(Notice(f"A code for {link.state.name_of(seat)}'s seat", text))

    async def show_end(self) -> None:
        screen, flows = self._screen, self._screen.warlog.flows
        if self._showing_end:
            return
        self._showing_end = True
        try:
            while True:
                choice = await screen.app.push_screen_wait(VictoryDialog(screen.sight(), self._joined))
                if choice == "r":
                    await flows.report(screen.sight().story.timeline)
                elif choice == "p" and isinstance(verdict := self._joined.verdict.result(), Verdict):
                    await flows.replay_log(verdict.log)
                else:
                    break
        finally:
            self._showing_end = False
        if choice:
            screen.leave("rematch" if choice == "a" else "quit")
