"""Before the game: seats, options and chat."""

import asyncio

from attrs import evolve as replace

from warlog.client.joining.followed import FollowedGame
from warlog.client.net.link import Link
from warlog.client.presentation.core.actions import (
    DOWN,
    LEFT,
    RIGHT,
    UP,
    Action,
    Do,
    SetOption,
    Unseat,
    offer,
)
from warlog.client.presentation.core.commands import CommandRunner, disowning_label, exit_after
from warlog.client.presentation.core.feed import Feed
from warlog.client.presentation.core.front_end import Choice, FrontEnd
from warlog.client.presentation.core.giving_hints import choose_who_has_hints, hint_candidates
from warlog.client.presentation.core.hosting import (
    STEPPING_DOWN,
    departing_host,
    host_offer,
    needs_host,
    stand_in_note,
    step_down,
)
from warlog.client.presentation.core.presenter import Presenter
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.core.wording import Emphasis, Prompt, Wording, Words, bad, note, quiet
from warlog.client.presentation.lobby import buttons
from warlog.client.presentation.lobby.fields import BOT_CHOICES
from warlog.client.presentation.lobby.headcount import bots_text, bots_to_even_teams, uneven_teams
from warlog.client.presentation.lobby.maps import MapCatalogue
from warlog.client.presentation.lobby.options import LobbyOptions
from warlog.client.presentation.lobby.presets import presets_at
from warlog.client.presentation.lobby.starting import wait_for_start
from warlog.client.presentation.text import typed
from warlog.client.presentation.text.standings import tonights_score
from warlog.rules import commands as c
from warlog.rules.board import Board
from warlog.rules.errors import WarlogError
from warlog.rules.lobby import can_start, start_fault
from warlog.rules.settings import BotLevel, fewest_players
from warlog.rules.state import Seat, Stage
from warlog.rules.text import count, listing

MAP_POLL_SECONDS = 5.0  # how soon a map that is added meanwhile is on offer

_HOSTS_OWN = (Do.ADD_BOT, Do.ADD_SEAT, Do.REMOVE, Do.MAPS, Do.MAP_FILE, Do.CALL_OFF, Do.GIVE_HINTS)


def _prompt(task: str | Words, with_keys: Wording = ()) -> Prompt:
    return Prompt("LOBBY", (with_keys or (task,),), task=(task,))


class Lobby(Presenter):
    def __init__(self, front: FrontEnd, joined: FollowedGame) -> None:
        super().__init__(front)
        self.joined = joined
        self.maps = MapCatalogue.at_server(lambda: joined.link)
        self.options = LobbyOptions(self.maps)
        self.tonight = ""
        self._commands = CommandRunner(front, joined)
        self._feeds = {link: Feed(link.session.timeline, None) for link in joined.links}

    @property
    def link(self) -> Link:
        return self.joined.link

    @property
    def may_configure(self) -> bool:
        return self.link.is_host and not self.link.state.parent

    async def follow(self) -> None:
        scored: list[str] | None = None
        starts_it = False
        self.work.at_once(self._find_presets)
        self.work.at_once(self._follow_maps)
        while self.link.state.stage is Stage.LOBBY and not self.link.failure:
            if starts_it != (starts_it := self.link.is_host and not self.link.state.starts_when_full):
                self.work.at_once(self.joined.mark_host_ready)
            if scored != (scored := [seat.name for seat in self.link.state.seats]):
                self.work.at_once(self._find_score)
            self.front.redraw_soon()
            await self.link.changed()
        failure = self.link.failure if self.link.state.stage is Stage.LOBBY else None
        self.front.leave(exit_after(failure, self.joined))

    async def _find_score(self) -> None:
        self.tonight = await tonights_score(self.link)

    async def _find_presets(self) -> None:
        self.options.offer(await presets_at(self.link))

    async def _follow_maps(self) -> None:
        while True:
            if self.may_configure:
                await self.maps.refresh()
                self.front.redraw_soon()
            await asyncio.sleep(MAP_POLL_SECONDS)

    def view(self) -> GameView:
        return GameView(self.link.state, self._feeds[self.link], None, self.link.session.status)

    def seat_note(self, index: int) -> Words:
        """Hints come first, since a narrow seat loses the end of its note."""
        status = self._seat_status(index)
        if not self.link.state.seats[index].hints:
            return status
        return replace(status, text=f"hints, {status.text}") if status.text else note("has hints")

    def _seat_status(self, index: int) -> Words:
        seat, role = self.link.state.seats[index], self.view().host_role(index)
        if seat.held:
            return note(f"kept for {seat.name}")
        if self.view().is_away(index):
            return bad(f"{role}, away" if role else "away")
        if role:
            return Words(role, Emphasis.GOOD)
        if seat.bot:
            return quiet(f"{seat.bot} bot")
        if seat.ready:
            return Words("✓ ready", Emphasis.GOOD)
        return quiet("" if seat.is_open or self.link.state.starts_when_full else "not ready")

    def may_unseat(self, index: int) -> bool:
        return self.link.is_host and index != self.link.seat and buttons.can_clear(self.link.state, index)

    def prompt(self, view: GameView) -> Prompt:
        """It offers nothing that could only fail."""
        link, state, seat = self.link, view.state, self.link.seat
        controls = []  # a narrow screen drops the last ones
        if link.is_host and can_start(state):
            controls.append(offer("start", Do.CONFIRM))
        if link.is_host and buttons.can_add_bot(state):
            controls.append(offer("add bot", Do.ADD_BOT))
        if any(map(self.may_unseat, range(len(state.seats)))):
            controls.append(offer("remove", Do.REMOVE))
        if offered := host_offer(link):
            controls.append(offer(f"{offered.label} as host", Do.TAKE_HOST))
        if seat is not None and buttons.next_team(state, seat) is not None:
            controls.append(offer("change team", Do.TEAM))
        if link.is_host and hint_candidates(state):
            controls.append(offer("hints", Do.GIVE_HINTS))
        controls.append(offer("options", UP, DOWN, *((LEFT, RIGHT) if self.may_configure else ())))
        controls.append(offer("chat", Do.CHAT))
        if seat is not None and buttons.next_colour(state, seat) is not None:
            controls.append(offer("colour", Do.COLOUR))
        if seat is not None and not state.starts_when_full:
            controls.append(offer("not ready" if state.seats[seat].ready else "ready", Do.READY))
        if label := disowning_label(self.joined):
            controls.append(offer(label, Do.DISOWN))
        if self.may_configure and buttons.can_add_seat(state):
            controls.append(offer("seat", Do.ADD_SEAT))
        if self.may_configure:
            controls.append(offer("maps", Do.MAPS))
        if link.is_host:
            controls.append(offer("call off", Do.CALL_OFF))
        main = buttons.main_button(link)
        proposed = (offer(main.label, main.action),) if main and main.is_on else ()
        return replace(self._next_step(), controls=tuple(controls), buttons=proposed)

    def _next_step(self) -> Prompt:
        link, state = self.link, self.link.state
        open_seats = sum(seat.is_open for seat in state.seats)
        missing = fewest_players(state.settings) - len(state.seats) + open_seats
        if link.notice:
            return _prompt(bad(link.notice))
        if (offered := host_offer(link)) and needs_host(link):
            how = " Press ", Do.TAKE_HOST, f" to {offered.label}."
            return _prompt(offered.reason, with_keys=(offered.reason, *how))
        if (stand_in := stand_in_note(link)) and state.host:
            return _prompt(f"{state.host.name}, the host, is not in the lobby. {stand_in}")
        if link.is_host and missing > 0:
            wait = f"Wait for {count(missing, 'more player')}"
            if not buttons.can_add_bot(state):
                return _prompt(f"{wait}.")
            return _prompt(f"{wait}, or add a bot.", (f"{wait}, or press ", Do.ADD_BOT, " to add a bot."))
        if link.is_host and (bots := bots_to_even_teams(state)):
            reason, adding = uneven_teams(state), f" adds {bots_text(bots)}."
            return _prompt(bad(reason), with_keys=(bad(reason), " ", Do.EVEN_TEAMS, adding))
        if state.starts_when_full and (reason := uneven_teams(state)):
            return _prompt(bad(reason))
        fault = start_fault(state)
        if fault and not open_seats:
            return _prompt(bad(fault.message))
        if state.starts_when_full:
            waiting = f"The game starts when {count(open_seats, 'more seat is', 'more seats are')} taken."
            if link.is_host and can_start(state):
                return _prompt(f"{waiting} You can start now.", (f"{waiting} ", Do.CONFIRM, " starts now."))
            return _prompt(waiting)
        if link.is_host and fault:
            return _prompt(bad(fault.message))
        if link.is_host:
            these = f" the game with these {len(state.seats) - open_seats} players."
            return _prompt(f"You can start{these}", with_keys=(Do.CONFIRM, f" starts{these}"))
        if link.seat is not None and not state.seats[link.seat].ready:
            press = "Press ", Do.CONFIRM, " when you are ready."
            return _prompt("You have a seat.", with_keys=press)
        if reason := uneven_teams(state):
            return _prompt(bad(reason))
        host = state.acting_host or state.host
        awaited = host.name if host and not host.has_left else "the host"
        return _prompt(f"Waiting for {awaited} to start the game.")

    def warning_on_leaving(self) -> tuple[str, str] | None:
        title, state, seat = "Leave the lobby?", self.link.state, self.link.seat
        if self.joined.others_depend_on_us:
            fate = "waits for `warlog resume`" if self.joined.is_hosted_rematch else "is called off"
            return title, f"The server runs on this computer, so this game {fate}."
        if seat is None:
            return None
        if self.was_interrupted:
            return title, "Your seat is kept. Join again to come back."
        text = "Your seat is kept." if self.front.is_line_based else "You give up your seat."
        if departing_host(self.joined):
            return title, f"{text} {STEPPING_DOWN}"
        is_last = sum(each.player is not None or each.held for each in state.seats) == 1
        return title, f"{text} Nobody else is here, so the lobby closes." if is_last else text

    async def before_leaving(self) -> None:
        await step_down(self.joined)

    def leaving_is_final(self) -> bool:
        return True

    def applies(self, action: Action) -> bool:
        if action in _HOSTS_OWN:
            return self.link.is_host
        if action is Do.EVEN_TEAMS:
            return self.link.is_host and bots_to_even_teams(self.link.state) > 0
        if action is Do.TAKE_HOST:
            return host_offer(self.link) is not None
        if action is Do.DISOWN:
            return bool(disowning_label(self.joined))
        if action is Do.TEAM:
            return self.link.seat is not None and bool(self.link.state.settings.teams)
        return self.link.seat is not None or action not in (Do.READY, Do.COLOUR)

    async def obey(self, line: str) -> None:
        link = self.link
        await self.carry_out(typed.parse(line, link.state, link.seat, self.joined.name), link)

    async def carry_out(self, wanted: typed.Typed, link: Link) -> None:
        """A parsed command of the person on that link."""
        if isinstance(wanted, c.ClearSeat):
            await self._unseat(wanted.seat, self.link.state.seats[wanted.seat])
        elif isinstance(wanted, c.Start) and self.link.is_host and self.link.state.held_seats:
            await self._start()
        else:
            await self._commands.carry_out(wanted, link)

    async def use_map(self, board: Board) -> None:
        if board != self.link.state.board:  # each change puts a whole board into the log
            await self.link.submit(c.Configure(self.link.state.settings, board))

    async def act(self, action: Action) -> None:
        link, state, seat = self.link, self.link.state, self.link.seat
        match action:
            case _ if link.notice:
                raise WarlogError("That has to wait until the server is back.")
            case Do.CONFIRM if link.is_host:
                await self._start()
            case Do.CONFIRM | Do.READY if seat is not None:
                await link.submit(c.SetReady(not state.seats[seat].ready))
            case c.SetReady(ready) if seat is not None and ready != state.seats[seat].ready:
                await link.submit(action)
            case Do.COLOUR if seat is not None:
                if (colour := buttons.next_colour(state, seat)) is None:
                    raise WarlogError("No colour is free.")
                await link.submit(c.ChooseColour(colour))
            case Do.TEAM if seat is not None and state.settings.teams:
                if (team := buttons.next_team(state, seat)) is None:
                    raise WarlogError("No other team has room.")
                await link.submit(c.ChooseTeam(team))
            case Do.TAKE_HOST if offered := host_offer(link):
                await link.submit(offered.command)
            case Do.DISOWN:
                await self._commands.disown()
            case Do.CALL_OFF if link.is_host:
                await self._commands.submit(c.Abandon(), link)
            case Do.ADD_SEAT if link.is_host:
                await link.submit(c.AddSeat())
            case Do.ADD_BOT if link.is_host:
                if not buttons.can_add_bot(state):
                    raise WarlogError("No seat is free for a bot.")
                if level := await self.front.choose("Add a bot", BOT_CHOICES):
                    await link.submit(c.AddBot(level))
            case Do.EVEN_TEAMS if link.is_host:
                while bots_to_even_teams(link.state):  # a friend may sit down meanwhile
                    await link.submit(c.AddBot(BotLevel.NORMAL))
            case Do.GIVE_HINTS if link.is_host:
                await choose_who_has_hints(self.front, link)
            case Do.REMOVE if link.is_host:
                await self._choose_and_unseat()
            case Unseat(colour):
                for index, other in enumerate(state.seats):
                    if other.colour == colour and self.may_unseat(index):
                        await self._unseat(index, other)
            case c.WaitForStart():
                await wait_for_start(link)
            case SetOption() if self.may_configure:
                await wait_for_start(link)
                if command := await self.options.command(action, link.state):
                    await link.submit(command)

    async def _choose_and_unseat(self) -> None:
        seats = self.link.state.seats
        choices = [
            Choice(index, seat.name or "An open seat", str(index + 1))
            for index, seat in enumerate(seats)
            if self.may_unseat(index)
        ]
        if not choices:
            raise WarlogError("There is no seat to remove.")
        if (index := await self.front.choose("Remove", choices)) is not None:
            await self._unseat(index, seats[index])

    async def _unseat(self, index: int, seat: Seat) -> None:
        warning = f"Remove {seat.name}?", "They lose their seat at this table."
        if seat.player is not None and not await self.front.confirm(*warning, final=True):
            return
        # Seats may have shifted or changed hands while the host was asked.
        now = [(each.player, each.name) for each in self.link.state.seats[index : index + 1]]
        if now != [(seat.player, seat.name)]:
            raise WarlogError("That seat has changed since, so nobody was removed.")
        await self.link.submit(c.ClearSeat(index))

    async def _start(self) -> None:
        if fault := start_fault(self.link.state):
            raise fault
        if not (warning := self._warning_on_starting()) or await self.front.confirm(*warning):
            await self.link.submit(c.Start())

    def _warning_on_starting(self) -> tuple[str, str] | None:
        """A lobby that starts when it is full has no way to say ready."""
        state = self.link.state
        others = (seat for index, seat in enumerate(state.seats) if not self.joined.link_of(index))
        unready = [seat.name for seat in others if seat.player is not None and not seat.ready]
        text = ""
        if unready and not state.starts_when_full:
            text = f"{listing(unready)} {'are' if unready[1:] else 'is'} not ready."
        if held := [name for _, name in state.held_seats]:
            kept = f"{'Seats are' if held[1:] else 'A seat is'} still kept for them."
            return f"Start without {listing(held)}?", f"{kept} {text}".rstrip()
        return ("Start anyway?", text) if text else None
