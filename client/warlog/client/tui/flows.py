"""The paths through the app, each written as the sequence of screens that it is."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from attrs import evolve as replace
from rich.console import RenderableType
from textual.screen import Screen

from warlog.client.joining.finding import GameMissing, Offer, offers_at, venue_of
from warlog.client.joining.forking import fork_plan
from warlog.client.joining.game import JoinedGame, Venue, Verdict, attend, join, join_by_code
from warlog.client.joining.launcher import Launcher, Seated, Unfinished
from warlog.client.net.address import parse_address
from warlog.client.net.discovery import Found
from warlog.client.net.link import Link
from warlog.client.presentation.narration import seat_kept_text, summary_date, summary_status
from warlog.client.tui import fields
from warlog.client.tui.screens.dialogs import Ask, Choice, Choose, Dialog, Fill, Notice, Reader
from warlog.client.tui.screens.find import FindDialog
from warlog.client.tui.screens.lobby import LobbyScreen
from warlog.client.tui.screens.menu import MainMenu
from warlog.client.tui.screens.play import PlayScreen
from warlog.client.tui.screens.replay import ReplayScreen
from warlog.client.tui.screens.spectator import SpectatorScreen
from warlog.client.tui.widgets.form import Field, Form
from warlog.log.chain import Log
from warlog.log.fork import state_in_play
from warlog.log.timeline import History, playable
from warlog.maps import classic, load_map
from warlog.protocol.plan import Plan
from warlog.rules.board import Board
from warlog.rules.errors import InputError, Refusal, WarlogError
from warlog.rules.lobby import MAX_NAME, plan_seats
from warlog.rules.settings import BotLevel, Settings
from warlog.rules.state import MAX_SEATS, Stage
from warlog.rules.text import clean

if TYPE_CHECKING:
    from warlog.client.tui.app import WarlogApp

T = TypeVar("T")


async def _started(link: Link) -> None:
    await link.until(lambda: link.state.turns)


class Flows:
    def __init__(self, app: "WarlogApp", launcher: Launcher) -> None:
        self._app, self._launcher, self._home = app, launcher, launcher.home

    async def _show(self, screen: Screen[T]) -> T:
        if isinstance(screen, Dialog):
            self._app.backdrop.show_world()
        return await self._app.push_screen_wait(screen)

    async def menu(self) -> None:
        paths: dict[str, Callable[[], Awaitable[object]]] = {
            "play": self._play,
            "host": self._host,
            "join": partial(self.join, None, None, None, None, ""),
            "watch": partial(self.watch, None, None, ""),
            "resume": self.resume,
            "replays": self._replays,
            "name": self._ask_name,
        }
        while (
            choice := await self._show(MainMenu(self._home.name, len(self._launcher.unfinished())))
        ) in paths:
            await self._explaining(paths[choice or ""]())

    async def _explaining(self, work: Awaitable[object]) -> None:
        try:
            await work
        except (WarlogError, OSError) as error:
            await self._explain(error)

    async def _explain(self, error: Exception) -> None:
        await self._show(Notice("That did not work", clean(str(error))))

    # At a table

    async def sit(self, joined: JoinedGame) -> None:
        link = joined.link
        self._app.clear_notifications()
        result = await self._show(LobbyScreen(joined)) if link.state.stage is Stage.LOBBY else None
        if result == "quit" and not joined.venue.own_server:
            await joined.give_up_seat()
        if result is None and not link.state.turns:
            raise WarlogError("The host called the game off.")
        if result is None:
            await asyncio.gather(*map(_started, joined.links))
            result = await self._show(SpectatorScreen(joined) if link.seat is None else PlayScreen(joined))
            self._part(joined)
        if isinstance(result, WarlogError):
            raise result
        if result == "rematch":
            await self._sit_at(await joined.rematch())

    def _part(self, joined: JoinedGame) -> None:
        verdict = joined.verdict.result() if joined.verdict.done() else None
        if isinstance(verdict, Verdict):
            self._app.parting = f"{verdict.audit.verdict} `warlog replay {joined.game}` shows the game again."
            self._app.status = int(not verdict.audit.ok)
        elif joined.link.seat is not None and not joined.link.is_over:
            self._app.parting = seat_kept_text(joined.game)

    async def _sit_at(self, seated: Seated) -> None:
        async with seated as joined:
            await self.sit(joined)

    # Starting a game

    async def _ask_name(self) -> bool:
        name = await self._show(
            Ask("Your name", "What should the others call you?", self._home.name, longest=MAX_NAME)
        )
        if name is not None and clean(name):
            self._home.remember_name(clean(name))
        return name is not None

    async def _named(self) -> bool:
        return self._home.knows_name or await self._ask_name()

    async def ask_map(self) -> Board | None:
        question = "The path of a Domination or Conquest .map file, or of a warlog .toml map:"
        path = await self._show(Ask("Open a map", question, longest=1000))
        if not path:
            return None
        loaded = await asyncio.to_thread(load_map, path.strip("'\""))
        if loaded.warnings:
            await self._show(Notice(loaded.board.name, "\n".join(loaded.warnings[:5])))
        return loaded.board

    async def _play(self) -> None:
        def numbers(name: str, label: str, least: int, meaning: str) -> Field:
            return Field(name, label, {n: (str(n), meaning) for n in range(least, least + MAX_SEATS)})

        rows = (
            numbers("bots", "Bots", 0, "A game has 2 to 6 players in all."),
            fields.level_field("level", "Strength"),
            numbers("people", "People", 1, "They share this keyboard."),
            fields.map_field(),
            *fields.RULE_FIELDS,
        )
        values = {
            "bots": 3,
            "level": BotLevel.NORMAL,
            "people": 1,
            "map": classic().name,
            **fields.values_of(Settings()),
        }
        boards = dict(fields.bundled_boards())

        async def open_map() -> None:
            if board := await self.ask_map():
                boards[board.name], values["map"] = board, board.name

        async def start() -> None:
            chosen = sheet.values
            seats = plan_seats(chosen["people"], [chosen["level"]] * chosen["bots"])
            names = [self._home.name, *(f"Player {n}" for n in range(2, chosen["people"] + 1))]
            plan = Plan(boards[chosen["map"]], fields.with_values(Settings(), chosen), seats)
            await self._sit_at(self._launcher.start(plan, names, hosted=False))

        sheet = Form(rows, values)
        while await self._show(
            Fill("Play against bots", sheet, "play", on_file=lambda: self._explaining(open_map()))
        ):
            try:
                return await start()
            except Refusal as refusal:
                await self._explain(refusal)
        return None

    async def _host(self) -> None:
        if not await self._named():
            return
        question = "Type a password that players and spectators must give, or just press Enter for none."
        if (password := await self._show(Ask("Host a game", question))) is not None:
            plan = Plan(classic(), Settings(), plan_seats(MAX_SEATS, []), starts_when_full=False)
            await self._sit_at(self._launcher.start(plan, [self._home.name], hosted=True, password=password))

    async def host_or_resume(self, new: Seated, old: Unfinished) -> None:
        choices = [Choice(False, "Host a new game", "n"), Choice(True, f"Resume: {old.about}", "r")]
        resuming = await self._show(
            Choose("Host", choices, "A game that you hosted is unfinished.", wide=True)
        )
        if resuming is not None:
            await self._sit_at(self._launcher.resume(old.game) if resuming else new)

    async def resume(self) -> None:
        choices = [Choice(game.game, game.about) for game in self._launcher.unfinished()]
        if not choices:
            await self._show(Notice("Resume", "There is no unfinished game on this computer."))
        elif game := await self._show(Choose("Resume", choices, wide=True)):
            self._app.notify("Looking for the game...", timeout=3)
            try:
                await self._sit_at(self._launcher.resume(game))
            except GameMissing:
                ways = [Choice(False, "Keep my seat", "k"), Choice(True, "Forget this game for good", "f")]
                text = "The game was not found. Its host must resume it first."
                if await self._show(Choose("Resume", ways, text)):
                    self._home.forget_seats(game)

    # Joining one

    async def join(
        self, venue: Venue | None, wanted: str | None, name: str | None, code: str | None, password: str
    ) -> None:
        if not (offer := await self._find(venue, wanted, password, watching=bool(code))):
            return
        if code:
            await self._sit_at(join_by_code(offer.venue, code))
        elif not offer.game.open_seats or self._home.tickets(offer.game.game) or await self._named():
            await self._take_seat(offer, name)

    async def _take_seat(self, offer: Offer, name: str | None) -> None:
        try:
            await self._sit_at(join(offer.venue, offer.game, name))
        except Refusal as refusal:
            if refusal.code != "game_full":
                raise
            choices = [Choice("watch", "Watch it", "w"), Choice("code", "Enter a code from the host", "c")]
            choice = await self._show(Choose("The game is full", choices, refusal.message))
            if choice == "watch":
                await self._sit_at(attend(offer.venue, offer.game))
            elif choice:
                await self._enter_code(offer.venue)

    async def _enter_code(self, venue: Venue) -> None:
        question = "The code on the host's screen:"
        while code := await self._show(Ask("Move a seat here", question)):
            try:
                await self._sit_at(join_by_code(venue, code))
                break
            except Refusal as refusal:
                if refusal.code != "bad_code":
                    raise
                question = refusal.message

    async def watch(self, venue: Venue | None, wanted: str | None, password: str) -> None:
        if offer := await self._find(venue, wanted, password, watching=True):
            await self._sit_at(attend(offer.venue, offer.game))

    async def _find(
        self, venue: Venue | None, wanted: str | None, password: str, *, watching: bool
    ) -> Offer | None:
        """An address from the command line fails as commands do; one from the search can be tried again."""
        if venue:
            return await self._pick_at(venue, wanted, watching)
        while picked := await self._show(FindDialog(self._home, wanted, watching=watching)):
            try:
                if isinstance(picked, Found):
                    picked = await self._pick_at(venue_of(picked, self._home, password), wanted, watching)
                elif isinstance(picked, str):
                    picked = await self._pick_at_typed_address(wanted, password, watching)
            except WarlogError as error:
                await self._explain(error)
            if isinstance(picked, Offer):
                return picked
        return None

    async def _pick_at_typed_address(self, wanted: str | None, password: str, watching: bool) -> Offer | None:
        typed = await self._show(Ask("Address", "The address on the host's screen, such as 192.168.1.20:"))
        if not typed:
            return None
        address = self._home.with_known_password(parse_address(typed, password))
        return await self._pick_at(Venue(self._home, address), wanted, watching)

    async def _pick_at(self, venue: Venue, wanted: str | None, watching: bool) -> Offer | None:
        while True:
            try:
                offers = await offers_at(venue, wanted, watching=watching)
                break
            except Refusal as refusal:
                if refusal.code not in ("password_needed", "wrong_password"):
                    raise
                if not (password := await self._show(Ask("Password", refusal.message, secret=True))):
                    return None
                venue = replace(venue, address=replace(venue.address, password=clean(password)))
        choices = [Choice(offer, str(offer)) for offer in offers]
        return await self._show(Choose("Which game?", choices, wide=True)) if offers[1:] else offers[0]

    # Looking back

    async def _replays(self) -> None:
        games = await asyncio.to_thread(self._launcher.finished)
        choices = [
            Choice(g.game, f"{summary_date(g)}  {summary_status(g)}: {', '.join(g.players)}") for g in games
        ]
        if not choices:
            await self._show(
                Notice("Replays", "Every game that you play or watch to its end will be kept here.")
            )
        elif game := await self._show(Choose("Replays", choices, wide=True)):
            await self.replay_log(await asyncio.to_thread(self._launcher.open_game, game))

    async def replay_log(self, log: Log) -> None:
        good, history = await asyncio.to_thread(playable, log)
        warning = (
            f"Record {good.fault.seq} is bad, so the replay stops there: {good.fault.reason}."
            if good.fault
            else ""
        )
        await self.replay(good, history, history.first_move, warning)

    async def replay(self, log: Log, history: History, at: int, warning: str) -> None:
        if not history.records or not history.state_at(len(history) - 1).turns:
            raise InputError("That game has no moves to show: it never started, or its log is damaged.")
        await self._show(ReplayScreen(log, history, max(at, history.first_move), warning))

    async def report(self, history: History) -> None:
        def build() -> Callable[[int], RenderableType]:
            from warlog.client.tui.figures.report import render_report
            from warlog.report import build_report

            return partial(render_report, build_report(list(history.records)), look=self._app.look)

        await self._show(Reader("Report", {"": await asyncio.to_thread(build)}, width=140))

    async def fork(self, log: Log, seq: int) -> None:
        state = await asyncio.to_thread(state_in_play, log, seq)
        seats = state.active_seats()
        where = {
            False: ("here", "The people share this keyboard."),
            True: ("on the LAN", "You take the first person's seat; others join for the rest."),
        }
        rows = [fields.level_field(str(seat), state.name_of(seat), or_person=True) for seat in seats]
        values = {str(seat): state.seats[seat].bot or BotLevel.NORMAL for seat in seats}
        sheet = Form(
            [*rows, Field("hosted", "Play", where)],
            {**values, str(state.position.turn): None, "hosted": False},
        )
        text = f"A new game from round {state.position.round}, with fresh dice. Who plays each seat?"
        if chosen := await self._show(Fill("Fork", sheet, "start", text)):
            plan = fork_plan(
                log, seq, [chosen.get(str(seat), BotLevel.EASY) for seat in range(len(state.seats))]
            )
            people = [state.name_of(seat) for seat in seats if chosen[str(seat)] is None]
            names = people[:1] if chosen["hosted"] else people
            await self._explaining(self._sit_at(self._launcher.start(plan, names, hosted=chosen["hosted"])))
