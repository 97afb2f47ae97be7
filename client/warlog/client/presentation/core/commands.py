"""Carries out the commands that mean the same in the lobby and at the board, for player and spectator."""

import asyncio
import time
from functools import partial

from warlog.client.joining.followed import FollowedGame
from warlog.client.net.link import Link
from warlog.client.presentation.core.actions import Do
from warlog.client.presentation.core.front_end import Exit, FrontEnd
from warlog.client.presentation.core.hosting import is_too_soon_to_abandon
from warlog.client.presentation.text import typed
from warlog.client.presentation.text.describe import look_text, odds_text
from warlog.client.presentation.text.heirs import cost_of_resigning
from warlog.client.presentation.text.hints import advice
from warlog.protocol import messages as m
from warlog.rules import commands as c
from warlog.rules.errors import InputError, WarlogError
from warlog.rules.state import Stage, known

STALL_SECONDS = 1.5

_WARNINGS: dict[type, tuple[str, str]] = {
    c.CallLastRound: (
        "Call the last round?",
        "This round is finished, one more is played, and the most land wins. This cannot be taken back.",
    ),
    c.Abandon: ("Abandon the game?", "It ends for everyone, without a winner. This cannot be taken back."),
}
_CALL_OFF = "Call the game off?", "The lobby closes for everyone. This cannot be taken back."
_ACTION_OF = {
    typed.Request.QUIT: Do.LEAVE,
    typed.Request.PLAYERS: Do.PLAYERS,
    typed.Request.BOARD: Do.BOARD,
    typed.Request.MISSION: Do.MISSION,
    typed.Request.CARDS: Do.CARDS,
    typed.Request.HELP: Do.COMMANDS,
    typed.Request.INVITE: Do.INVITE,
}


class CommandRunner:
    """Each method is given the link of whoever asks, since several people may share a keyboard."""

    def __init__(self, front: FrontEnd, joined: FollowedGame) -> None:
        self._front, self._joined = front, joined
        self._sent_at: float | None = None
        self.bot_delay_ms = joined.link.state.settings.bot_delay_ms  # or what was last set from here

    @property
    def is_stalled(self) -> bool:
        """Whether a command has waited unusually long for its answer."""
        return self._sent_at is not None and time.monotonic() - self._sent_at > STALL_SECONDS

    async def submit(self, command: m.WireCommand, link: Link, seen: int | None = None) -> None:
        """A command that cannot be taken back is confirmed first."""
        may_wait = self._front.is_line_based or isinstance(command, c.Talk | c.SpectatorSay)
        if link.notice and not may_wait:
            raise WarlogError("That has to wait until the server is back.")
        if isinstance(command, c.Abandon) and link.is_host and is_too_soon_to_abandon(link):
            raise WarlogError(
                "A stand-in cannot abandon the game in the first day. Call the last round instead."
            )
        if (warning := _warning(command, link)) and not await self._front.confirm(*warning, final=True):
            return
        self._sent_at = self._sent_at or time.monotonic()
        try:
            await link.submit(command, seen)
        finally:
            self._sent_at = None

    async def carry_out(self, wanted: typed.Typed, link: Link) -> None:
        front = self._front
        match wanted:
            case typed.Inspect(territory):
                front.toast(look_text(link.state, territory, seat_called_you(self._joined)))
            case typed.Route(path, limit=limit):
                front.toast(await asyncio.to_thread(odds_text, link.state, path, limit))
            case typed.WantCode(seat):
                await self.show_seat_code(seat, link)
            case typed.GiveBack(seat):
                await self.give_seat_back(seat)
            case typed.Pace(delay_ms):
                await self.set_pace(delay_ms, link)
            case typed.Auto(on=False):
                pass
            case typed.Auto():
                raise InputError("You have nothing to place.")
            case typed.Limit():
                raise InputError("You have no attacks to limit.")
            case typed.Request.HINT:
                front.toast((await advice(link.state, link.seat)).text)
            case typed.Request.REMATCH if link.state.is_private:
                raise WarlogError("A second try has no rematch.")
            case typed.Request.REMATCH if not link.can_rematch:
                raise WarlogError("This game has been removed, or its rematch has ended.")
            case typed.Request.REMATCH if link.is_over:
                front.leave(Do.REMATCH)
            case typed.Request.REMATCH:
                raise WarlogError("Finish this game first.")
            case typed.Request():
                front.perform(_ACTION_OF[wanted])
            case _:
                await self.submit(wanted, link)

    async def set_pace(self, delay_ms: int | None, link: Link) -> None:
        """With None, the bots make no pause until it is a person's turn."""
        if delay_ms is None:
            await link.ask(m.Hurry, m.Paced)
            self._front.toast("The bots hurry until it is a person's turn.")
        else:
            await link.ask(lambda id_: m.SetPace(id_, delay_ms), m.Paced)
            self.bot_delay_ms = delay_ms
            self._front.toast(f"The bots' pace is now {typed.PACE_OPTION.shown(delay_ms)}.")

    async def show_seat_code(self, seat: int, link: Link) -> None:
        code = await issue_seat_code(seat, link)
        address = next(iter(self._joined.addresses), link.address)
        text = (
            f"On the other device, open {address.browser_url} and give the seat code {code}. Or type:\n\n"
            f"  warlog join {address} --code {code}\n\nIt works once, within ten minutes."
        )
        await self._front.notice(f"A code for {link.state.name_of(seat)}'s seat", text)

    async def give_seat_back(self, seat: int) -> None:
        """For a device that was lent: it forgets that person, who keeps the seat."""
        name, link = self._joined.link.state.name_of(seat), self._joined.link_of(seat)
        if link is None or (person := link.session.person) is None:
            raise InputError(f"This device does not play as {name}.")
        if (other := next((each for each in self._joined.links if each is not link), None)) is None:
            await self.disown()
        elif await self._front.confirm(f"Give {name}'s seat back?", _forgetting(name), final=True):
            await other.ask(partial(m.ForgetPerson, person=person), m.Done)

    async def disown(self) -> None:
        """For a screen with one seat, which it then leaves."""
        link = self._joined.link
        if not disowning_label(self._joined):
            raise InputError("This screen cannot give its only seat back.")
        name, person = link.state.name_of(known(link.seat)), known(link.session.person)
        if not await self._front.confirm(f"You are not {name}?", _forgetting(name), final=True):
            return
        self._joined.is_disowned = True
        try:
            await link.ask(partial(m.ForgetPerson, person=person), m.Done)
        except WarlogError as error:
            if error is not link.failure:
                self._joined.is_disowned = False
                raise
        self._front.leave(Do.DISOWN)


def _warning(command: m.WireCommand, link: Link) -> tuple[str, str] | None:
    if isinstance(command, c.Resign) and link.seat is not None:
        cost = cost_of_resigning(link.state, link.seat)
        return "Resign?", f"You take no more turns. {cost} This cannot be taken back."
    is_calling_off = isinstance(command, c.Abandon) and link.state.stage is Stage.LOBBY
    return _CALL_OFF if is_calling_off else _WARNINGS.get(type(command))


def exit_after(failure: WarlogError | None, joined: FollowedGame) -> Exit:
    """The server may close a disowned seat's connection before it answers, which is no failure."""
    return Do.DISOWN if joined.is_disowned else failure


def _forgetting(name: str) -> str:
    return f"This device stops being {name}, who keeps the seat and goes on at another by giving their name."


def disowning_label(joined: FollowedGame) -> str:
    """Empty unless the screen has one person's seat, and can leave without stopping the server."""
    link = joined.link
    if joined.own_server or joined.links[1:] or link.seat is None or link.session.person is None:
        return ""
    return f"I am not {link.state.name_of(link.seat)}"


def seat_called_you(joined: FollowedGame) -> int | None:
    """Nobody is "You" at a shared keyboard."""
    return joined.link.seat if len(joined.links) == 1 else None


async def wait_until_in_step(links: list[Link]) -> None:
    """Each person at a shared keyboard has a connection of their own, and one may lag behind another."""
    while True:
        latest = max(link.state.seq for link in links)
        if not (lagging := [link for link in links if link.state.seq < latest and not link.failure]):
            return
        await lagging[0].changed()


async def issue_seat_code(seat: int, link: Link) -> str:
    return (await link.ask(lambda id_: m.IssueCode(id_, seat), m.Code)).code
