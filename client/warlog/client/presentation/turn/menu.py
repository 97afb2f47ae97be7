"""The game menu, with the host's powers."""

from collections.abc import Iterator
from functools import partial

from warlog.client.net.address import isolation
from warlog.client.presentation.core.actions import Do
from warlog.client.presentation.core.commands import CommandRunner, disowning_label
from warlog.client.presentation.core.front_end import Choice, FrontEnd
from warlog.client.presentation.core.giving_hints import choose_who_has_hints, hint_candidates
from warlog.client.presentation.core.hosting import host_offer, is_too_soon_to_abandon
from warlog.client.presentation.core.work_queue import Work
from warlog.client.presentation.lobby.fields import BOT_CHOICES
from warlog.client.presentation.lobby.invitation import invitation_to
from warlog.client.presentation.text.typed import PACE_OPTION
from warlog.client.presentation.turn.hurry import may_set_pace
from warlog.client.presentation.turn.local_seats import LocalSeats
from warlog.protocol.messages import WireCommand
from warlog.rules import commands as c
from warlog.rules.combat import COMBATS
from warlog.rules.state import Stage


class GameMenu:
    def __init__(self, front: FrontEnd, seats: LocalSeats, commands: CommandRunner) -> None:
        self._front, self._seats, self._joined, self._commands = front, seats, seats.joined, commands

    def invitation(self) -> list[str]:
        addresses = self._joined.addresses[:3]
        hints = [f"Others join with: warlog join {address}" for address in addresses]
        warning = isolation(addresses) or self._joined.search_trouble
        return [*hints, warning] if warning else hints

    @property
    def has_more_than_leaving(self) -> bool:
        return any(self._entries())

    async def open(self, leave: Work, news: str) -> None:
        entries = [*self._entries(), Choice(leave, "Leave", "q")]
        text = "\n".join(filter(None, [news, *self.invitation()]))
        if work := await self._front.choose("Game menu", entries, text):
            await work()

    def _entries(self) -> Iterator[Choice[Work]]:
        link, joined = self._seats.link, self._joined
        state, seat, status = link.state, link.seat, link.session.status
        hosting = state.stage is Stage.PLAYING and link.is_host

        is_on_network = not state.is_private and bool(joined.addresses or not joined.own_server)

        def sending(command: WireCommand, label: str, key: str) -> Choice[Work]:
            return Choice(partial(self._commands.submit, command, link), label, key)

        def moving(seat: int, label: str) -> Choice[Work]:
            return Choice(partial(self._commands.show_seat_code, seat, link), label)

        if offered := host_offer(link):
            yield sending(offered.command, f"{offered.label.capitalize()} as host", "h")
        if hosting:
            yield sending(
                c.Pause(not state.paused), "Resume the game" if state.paused else "Pause the game", "p"
            )
            for index, other in enumerate(state.seats):
                if other.player is None or joined.link_of(index) or not state.is_active(index):
                    continue
                if status and index not in status.connected:
                    if not other.bot:
                        label = f"Let a bot play for {other.name}, who is away"
                        yield Choice(partial(self._stand_in, index), label)
                    yield moving(index, f"Move {other.name}'s seat to another device")
            if hint_candidates(state):
                yield Choice(partial(choose_who_has_hints, self._front, link), "Give or take away hints", "g")
        if may_set_pace(joined):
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
            if is_on_network:
                yield moving(seat, "Move my seat to another device")
            yield sending(c.Resign(), "Resign", "r")
        if hosting and (state.final_round is None or state.final_round > state.position.round + 1):
            yield sending(c.CallLastRound(), "Call the last round", "l")
        if hosting and not is_too_soon_to_abandon(link):
            yield sending(c.Abandon(), "Abandon the game", "x")
        if label := disowning_label(joined):
            yield Choice(self._commands.disown, label)
        elif is_on_network and self._seats.is_shared and link.session.person is not None:
            for index in self._seats.numbers:
                label = f"Give {state.name_of(index)}'s seat back, if this device was lent"
                yield Choice(partial(self._commands.give_seat_back, index), label)
        if invitation_to(joined):
            yield Choice(self._invite, "Show the QR code that invites a friend", "i")

    async def _choose_pace(self) -> None:
        steps, now = list(PACE_OPTION.steps()), self._commands.bot_delay_ms
        choices = [Choice(ms, PACE_OPTION.shown(ms), str(key)) for key, ms in enumerate(steps, 1)]
        at = steps.index(now) if now in steps else 0
        if (chosen := await self._front.choose("The bots' pace", choices, at=at)) is not None:
            await self._commands.set_pace(chosen, self._seats.link)

    async def _invite(self) -> None:
        self._front.perform(Do.INVITE)

    async def _stand_in(self, seat: int) -> None:
        text = "The player takes the seat back by joining again."
        if level := await self._front.choose("Which bot?", BOT_CHOICES, text):
            await self._commands.submit(c.HandToBot(seat, level), self._seats.link)
