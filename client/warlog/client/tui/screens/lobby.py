"""Before the game: seats, options and chat."""

import asyncio
from collections.abc import Awaitable

from rich.text import Text
from textual import events
from textual.app import ComposeResult

from warlog.client.joining.game import JoinedGame
from warlog.client.net.address import isolation
from warlog.client.presentation import typed
from warlog.client.presentation.pacing import Pacer
from warlog.client.tui import fields
from warlog.client.tui.editor import Editor
from warlog.client.tui.palette import KEY
from warlog.client.tui.panels import feed
from warlog.client.tui.prompts import Prompt
from warlog.client.tui.screens.base import Page
from warlog.client.tui.screens.dialogs import Choice, Choose, Confirm, choose_bot
from warlog.client.tui.screens.help import PLAY_KEYS, help_pages
from warlog.client.tui.screens.table import Exit
from warlog.client.tui.styled import (
    BAD,
    GOOD,
    Key,
    button,
    dim,
    fit,
    heading,
    key,
    key_bar,
    side_by_side,
    spread,
    strong,
    wrapped,
)
from warlog.client.tui.view import TerminalView
from warlog.client.tui.widgets.form import Form
from warlog.client.tui.widgets.lines import Lines
from warlog.rules import commands as c
from warlog.rules.errors import WarlogError
from warlog.rules.settings import fewest_players
from warlog.rules.state import MAX_SEATS, Stage
from warlog.rules.text import count, listing

_ADDRESS_SECONDS = 2.0  # the host may join the Wi-Fi only once the lobby is open
_COLUMN = 38


class LobbyScreen(Page[Exit | None]):
    """Gives None when the game starts."""

    AUTO_FOCUS = ""

    def __init__(self, joined: JoinedGame) -> None:
        super().__init__()
        self._joined, self._link = joined, joined.link
        self._pacer = Pacer(joined.link, None)
        self._editor = Editor()
        self._form = Form((fields.map_field(), *fields.RULE_FIELDS, fields.HINTS_FIELD), {})
        self._addresses = joined.addresses
        self._one_at_a_time = asyncio.Lock()
        self._complaint = ""
        self._leaving = False

    @property
    def _may_configure(self) -> bool:
        return self._link.is_host and not self._link.state.parent

    def parts(self) -> ComposeResult:
        yield Lines(id="room", margin=1)
        yield Lines(id="prompt")
        yield Lines(id="keys", margin=1)

    def on_mount(self) -> None:
        self.set_interval(0.1, self._tick)
        self.set_interval(_ADDRESS_SECONDS, self._read_addresses)
        self.run_worker(self._joined.mark_host_ready())

    def _read_addresses(self) -> None:
        self._addresses = self._joined.addresses

    def _tick(self) -> None:
        if self._link.state.stage is not Stage.LOBBY:
            self.leave(None)
        elif self._link.failure:
            self.leave(self._link.failure)
        else:
            self.redraw()

    def _read_options(self) -> None:
        state = self._link.state
        self._form.values = {"map": state.board.name, **fields.values_of(state.settings)}

    def redraw(self) -> None:
        if self.is_too_small or self._link.state.stage is not Stage.LOBBY:
            return
        self._pacer.skip()
        self._read_options()
        state, (width, height) = self._link.state, self.app.size
        sight = TerminalView(self.look, state, self._pacer.story, None, status=self._link.session.status)
        options = self._form.lines(_COLUMN, editable=self._may_configure)
        seats = [heading("SEATS", _COLUMN), *(self._seat(sight, index) for index in range(len(state.seats)))]
        if watching := sight.status and sight.status.spectators:
            seats.append(dim(f"  {watching} watching"))
        lines = [
            spread(Text.assemble(strong("WARLOG"), dim("   Lobby")), dim(f"game {state.game}"), width - 2)
        ]
        lines += [*self._invitation(width - 2), Text()]
        lines += side_by_side([(seats, _COLUMN), ([heading("OPTIONS", _COLUMN), *options], _COLUMN)])
        lines += [self._form.meaning() if self._may_configure else Text(), heading("CHAT", width - 2)]
        room = height - 2 - len(lines)
        said = feed.rows(sight, sight.story.feed(state.seq, room), width - 2)[-room:]
        self.lines("room").show([*lines, *said, *[Text()] * (room - len(said))])
        self.lines("prompt").show([Prompt("LOBBY", self._prompt()).line(width)])
        self.lines("keys").show([self._bottom_line(width - 2)])

    def _invitation(self, width: int) -> list[Text]:
        if not self._addresses:
            return []
        typed_out = listing([str(address) for address in self._addresses[:3]], "or")
        text = Text.assemble("Friends run ", strong("warlog join", KEY), ". If it finds nothing, they type ")
        if warning := isolation(self._addresses):
            text = Text.assemble(warning, "\nHere, run ", strong("warlog join ", KEY))
        password = self._link.address.password
        locked = Text.assemble(". The password is ", strong(password, KEY)) if password else Text()
        return wrapped(Text.assemble(text, strong(typed_out, KEY), locked), width, 3)

    def _seat(self, sight: TerminalView, index: int) -> Text:
        seat, own = sight.state.seats[index], index == self._link.seat
        if seat.is_open:
            name, note = (
                Text.assemble(sight.mark(index), dim(f"{seat.name} (open)" if seat.name else "open seat")),
                Text(),
            )
        else:
            name = Text.assemble(sight.player(index, 18), dim(" (you)" * own))
            if sight.is_away(index):
                note = strong("away", BAD)
            elif seat.bot:
                note = dim(f"{seat.bot} bot")
            elif seat.ready:
                note = strong("✓ ready", GOOD)
            else:
                note = dim("" if sight.state.starts_when_full else "not ready")
        remove = (
            button(strong(" ×", KEY), f"remove:{index}") if self._link.is_host and not own else Text("  ")
        )
        return spread(button(name, "c") if own else name, Text.assemble(note, remove), _COLUMN)

    def _prompt(self) -> Text:
        link, state = self._link, self._link.state
        open_seats = sum(seat.is_open for seat in state.seats)
        missing = fewest_players(state.settings) - len(state.seats) + open_seats
        if link.notice:
            return strong(link.notice, BAD)
        if link.is_host and missing > 0:
            return Text.assemble(
                f"Wait for {count(missing, 'more player')}, or press ", key("b"), " to add a bot."
            )
        if state.starts_when_full:
            return Text(f"The game starts when {count(open_seats, 'more seat is', 'more seats are')} taken.")
        if link.is_host:
            return Text.assemble(
                key("Enter"), f" starts the game with these {len(state.seats) - open_seats} players."
            )
        if link.seat is not None and not state.seats[link.seat].ready:
            return Text.assemble("Press ", key("Enter"), " when you are ready.")
        return Text("Waiting for the host to start the game.")

    def _bottom_line(self, width: int) -> Text:
        if self._editor.purpose:
            return self._editor.line(width, "Enter sends, Esc closes")
        if self._complaint:
            return fit(strong(self._complaint, BAD), width)
        keys: list[Key] = (
            [("Enter", "start"), ("b", "add bot"), ("x", "remove")] if self._link.is_host else []
        )
        keys += [("↑↓←→", "options")] * self._may_configure + [("t", "chat")]
        keys += [("c", "colour"), ("r", "ready")] * (self._link.seat is not None)
        keys += [("+", "seat"), ("f", "map file")] * self._may_configure
        return key_bar(tuple(keys), width, (("q", "leave"), ("?", "help")))

    def on_paste(self, event: events.Paste) -> None:
        if self._editor.purpose:
            self._editor.insert(event.text)

    def interrupt(self) -> None:
        self.run_worker(self._quit())

    def press(self, key: str) -> None:
        self._complaint = ""
        if self._editor.purpose:
            if entered := self._editor.press(key):
                self.run_worker(
                    self._attempt(
                        self._link.submit(typed.chat(entered[1], self._link.seat, self._joined.name))
                    )
                )
        elif key == "t":
            self._editor.open("say")
        elif key == "?":
            self.app.push_screen(help_pages(PLAY_KEYS, self._link.state.settings, "Rules"))
        elif key in ("q", "escape"):
            self.interrupt()
        elif not self._link.notice:
            self.run_worker(self._attempt(self._act(key)))
        self.redraw()

    async def _attempt(self, work: Awaitable[object]) -> None:
        async with self._one_at_a_time:
            try:
                await work
            except WarlogError as error:
                self._complaint = str(error)
        self.redraw()

    async def _act(self, key: str) -> None:
        link, state, seat = self._link, self._link.state, self._link.seat
        if key == "enter" and link.is_host:
            await self._start()
        elif key in ("enter", "r") and seat is not None:
            await link.submit(c.SetReady(not state.seats[seat].ready))
        elif key == "c" and seat is not None:
            taken = {other.colour for other in state.seats if other.player is not None}
            after = [(state.seats[seat].colour + step) % MAX_SEATS for step in range(1, MAX_SEATS)]
            await link.submit(
                c.ChooseColour(next((colour for colour in after if colour not in taken), after[0]))
            )
        elif link.is_host and (key in ("b", "x", "+") or key.startswith("remove:")):
            await self._arrange(key)
        elif self._may_configure:
            await self._configure(key)

    async def _arrange(self, key: str) -> None:
        link, seats = self._link, self._link.state.seats
        if key == "+":
            await link.submit(c.AddSeat())
        elif key == "b":
            if level := await self.app.push_screen_wait(choose_bot("Add a bot")):
                await link.submit(c.AddBot(level))
        else:
            others = [
                Choice(n, seat.name or "An open seat", str(n + 1))
                for n, seat in enumerate(seats)
                if n != link.seat
            ]
            index = await self.app.push_screen_wait(Choose("Remove", others)) if key == "x" else int(key[7:])
            if index is not None and link.state.seats[index : index + 1] == seats[index : index + 1]:
                await link.submit(c.ClearSeat(index))

    async def _configure(self, key: str) -> None:
        settings = self._link.state.settings
        self._read_options()
        if key == "f":
            if board := await self.warlog.flows.ask_map():
                await self._link.submit(c.Configure(settings, board))
        elif (changed := self._form.press(key)) == "map":
            await self._link.submit(c.Configure(settings, fields.bundled_boards()[self._form.values["map"]]))
        elif changed:
            await self._link.submit(c.Configure(fields.with_values(settings, self._form.values)))

    async def _start(self) -> None:
        link = self._link
        others = (seat for index, seat in enumerate(link.state.seats) if index != link.seat)
        if unready := [seat.name for seat in others if seat.player is not None and not seat.ready]:
            question = Confirm(
                "Start anyway?", f"{listing(unready)} {'are' if unready[1:] else 'is'} not ready."
            )
            if not await self.app.push_screen_wait(question):
                return
        await link.submit(c.Start())

    async def _quit(self) -> None:
        link, hosting = self._link, self._joined.others_depend_on_us
        warning = "You are the host, so this game is called off." if hosting else "You give up your seat."
        insisting, self._leaving = self._leaving, True
        if (hosting or link.seat is not None) and not insisting:
            self._leaving = bool(
                await self.app.push_screen_wait(Confirm("Leave the lobby?", warning, insistent=True))
            )
        if self._leaving:
            self.leave("quit")
