"""The paths through the app, each written as the sequence of screens that it is."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar, cast

from attrs import asdict
from textual.screen import Screen

from warlog.client.joining.dialogue import GaveUp
from warlog.client.joining.endpoint import Endpoint
from warlog.client.joining.finding import Wish
from warlog.client.joining.followed import AuditedCopy
from warlog.client.joining.forking import fork_plan, retry_plan, state_in_play
from warlog.client.joining.game import LINGER_SECONDS, JoinedGame, Seated, attend, exit_status, join_by_code
from warlog.client.joining.launcher import Launcher, Unfinished
from warlog.client.joining.listing import summary_date, summary_players, summary_status
from warlog.client.joining.naming import NAME_QUESTION, ask_name, has_room
from warlog.client.joining.resuming import GameMissing
from warlog.client.presentation.core.actions import Action, Do
from warlog.client.presentation.core.front_end import Choice, Exit
from warlog.client.presentation.core.results import HOW_TO_GET_A_SEAT
from warlog.client.presentation.lobby.arrival import arrive
from warlog.client.presentation.lobby.fields import level_field
from warlog.client.presentation.lobby.maps import MapCatalogue, MapField
from warlog.client.presentation.replay.playback import where_it_stops
from warlog.client.presentation.text.crowding import crowding_warning
from warlog.client.presentation.text.narration import seat_kept_text
from warlog.client.tui.asking import ScreenDialogue
from warlog.client.tui.finding import Finder
from warlog.client.tui.screens.base import AppState
from warlog.client.tui.screens.dialogs import Ask, Choose, Confirm, Dialog, Fill, Notice, Reader
from warlog.client.tui.screens.key_routing import KeyRoutingApp
from warlog.client.tui.screens.live import LiveScreen
from warlog.client.tui.screens.lobby import LobbyScreen
from warlog.client.tui.screens.maps import ask_map
from warlog.client.tui.screens.menu import Backdrop, MainMenu
from warlog.client.tui.screens.replay import ReplayScreen
from warlog.log.chain import Log
from warlog.log.timeline import Folding, History, playable
from warlog.maps import classic
from warlog.protocol.plan import Plan
from warlog.rules.errors import InputError, Refusal, WarlogError
from warlog.rules.lobby import check_table, plan_seats
from warlog.rules.options import OneOf, Option
from warlog.rules.settings import OPTIONS, BotLevel, Settings
from warlog.rules.state import MAX_SEATS, Stage
from warlog.rules.text import clean

T = TypeVar("T")


class Flows:
    def __init__(self, app: KeyRoutingApp, launcher: Launcher) -> None:
        self._app, self._launcher, self._home = app, launcher, launcher.home
        self._dialogue = ScreenDialogue(self._show)
        self._finder = Finder(self._home, self._show, self._explain)
        self.parting, self.status = "", 0  # for the terminal, once the screen is gone

    async def _show(self, screen: Screen[T]) -> T:
        if isinstance(screen, Dialog):
            cast(Backdrop, self._app.screen_stack[0]).show_world()
        return await self._app.push_screen_wait(screen)

    async def menu(self) -> None:
        paths: dict[str, Callable[[], Awaitable[object]]] = {
            "play": self._play,
            "host": self._host,
            "join": partial(self.join, None, None, None, None, ""),
            "watch": partial(self.watch, None, None, ""),
            "resume": self.resume,
            "replays": self._replays,
            "standings": self._standings,
            "name": self._ask_name,
        }
        while (
            choice := await self._show(MainMenu(self._home.name, len(self._launcher.unfinished())))
        ) in paths:
            await self._explaining(paths[choice or ""]())

    async def _explaining(self, work: Awaitable[object]) -> None:
        try:
            await work
        except GaveUp:
            pass
        except (WarlogError, OSError) as error:
            await self._explain(error)

    async def _explain(self, error: Exception) -> None:
        await self._show(Notice("That did not work", clean(str(error))))

    # At a table

    async def sit(self, joined: JoinedGame) -> None:
        self._app.clear_notifications()
        joined.on_warning(partial(self._app.notify, severity="warning", timeout=8, markup=False))
        result = await self._in_lobby(joined) if joined.link.state.stage is Stage.LOBBY else None
        if result is None and not joined.link.state.turns:
            raise WarlogError("The game was called off.")
        if result is None:
            await joined.started()
            try:
                result = await self._show(LiveScreen(joined, self.replay_log))
                if joined.link.is_over:
                    await asyncio.wait([joined.verdict], timeout=LINGER_SECONDS)
            finally:
                self._set_parting_words(joined)
        if isinstance(result, WarlogError):
            if not (watching := joined.watch_instead(result)):
                raise result
            await self._sit_at(watching, f"{result} This window goes on serving the game.")
        if result is Do.DISOWN:
            self.parting, offer = "", joined.forget_person()
            await self._sit_at(arrive(offer, await ask_name(self._dialogue, NAME_QUESTION), self._dialogue))
        if result in (Do.REMATCH, Do.CHANGED_REMATCH):
            again = await joined.rematch(waits_for_start=result is Do.CHANGED_REMATCH)
            await self._sit_at(again, HOW_TO_GET_A_SEAT if joined.link.is_left_out else "")

    async def _in_lobby(self, joined: JoinedGame) -> Exit:
        """Only a chosen Leave gives up the seat, since the last one to do so closes the lobby."""
        result = await self._show(lobby := LobbyScreen(joined))
        if result is Do.LEAVE and not joined.own_server:
            if not lobby.was_interrupted:
                await joined.give_up_seat()
            elif joined.link.seat is not None:
                self.parting = seat_kept_text(joined.game, joined.resume_command)
        return result

    def _set_parting_words(self, joined: JoinedGame) -> None:
        verdict = joined.verdict.result() if joined.verdict.done() else None
        if isinstance(verdict, AuditedCopy):
            self.parting = f"{verdict.audit.verdict} `warlog replay {joined.game}` shows the game again."
            self.status = exit_status(verdict)
        elif joined.link.is_over and (verdict or joined.link.seat is None):
            self.parting, self.status = str(verdict or "You left before the game was audited."), 1
        elif joined.link.seat is not None and not joined.link.is_over:
            self.parting = seat_kept_text(joined.game, joined.resume_command)

    async def _sit_at(self, seated: Seated, news: str = "") -> None:
        async with seated as joined:
            if news:
                self._app.call_after_refresh(self._app.notify, news, timeout=8, markup=False)
            await self.sit(joined)

    # Starting a game

    async def _ask_name(self) -> None:
        self._home.remember_name(await ask_name(self._dialogue, NAME_QUESTION, self._home.name))

    async def _play(self) -> None:
        in_all = f"A game has 2 to {MAX_SEATS} players in all."
        maps, board = MapCatalogue.in_folder(self._home.maps), classic()
        fields: dict[str, Option] = {
            "bots": OneOf("Bots", "", dict.fromkeys(range(MAX_SEATS), in_all)),
            "level": level_field("Strength"),
            "people": OneOf(
                "People", "", dict.fromkeys(range(1, MAX_SEATS + 1), "They share this keyboard.")
            ),
            "map": MapField(catalogue=maps),
            **{name: option for name, option in OPTIONS.items() if name != "hints"},  # alone, they are on
        }
        values = {
            "bots": 3,
            "level": BotLevel.NORMAL,
            "people": 1,
            "map": maps.listed(board),
            **asdict(Settings()),
        }

        async def change_map(action: Action) -> None:
            nonlocal board
            board = await ask_map(self._app, action, maps, board) or board
            values["map"] = maps.listed(board)

        def settings() -> Settings:
            return Settings(**{name: values[name] for name in OPTIONS})

        def caution() -> str:
            players = values["people"] + values["bots"]
            try:
                check_table(settings(), board, players)
            except Refusal as refusal:
                return refusal.message
            return crowding_warning(board, players)

        form = partial(Fill, "Play against bots", fields, values, "play", caution=caution)
        while await self._show(form(on_map=lambda action: self._explaining(change_map(action)))):
            try:
                seats = plan_seats(values["people"], [values["level"]] * values["bots"])
                names = [self._home.name, *(f"Player {n}" for n in range(2, values["people"] + 1))]
                plan = Plan(board, settings(), seats)
                return await self._sit_at(self._launcher.start(plan, names, hosted=False))
            except Refusal as refusal:
                await self._explain(refusal)
        return None

    async def _host(self) -> None:
        if not self._home.knows_name:
            await self._ask_name()
        question = (
            "Press Enter to let friends in by invitation or by asking. Or type a password for them to give."
        )
        if (password := await self._show(Ask("Host a game", question))) is not None:
            plan = Plan(classic(), Settings(), plan_seats(MAX_SEATS, []), starts_when_full=False)
            start = partial(self._launcher.start, hosted=True, password=password, dialogue=self._dialogue)
            await self._sit_at(start(plan, [self._home.name]))

    async def host_or_resume(self, start: Callable[..., Seated], old: Unfinished) -> None:
        choices = [Choice(False, "Host a new game", "n"), Choice(True, f"Resume: {old.about}", "r")]
        resuming = await self._show(
            Choose("Host", choices, "A game that you hosted is unfinished.", wide=True)
        )
        if resuming is not None:
            await self._sit_at(
                self._launcher.resume(old.game) if resuming else start(dialogue=self._dialogue)
            )

    async def resume(self) -> None:
        choices = [Choice(game.game, game.about) for game in self._launcher.unfinished()]
        if not choices:
            await self._show(Notice("Resume", "There is no unfinished game on this computer."))
        elif game := await self._show(Choose("Resume", choices, wide=True)):
            self._app.notify("Looking for the game...", timeout=3)
            try:
                await self._sit_at(self._launcher.resume(game, self._dialogue))
            except GameMissing:
                ways = [Choice(False, "Keep my seat", "k"), Choice(True, "Forget this game for good", "f")]
                text = "The game was not found. Its host must resume it first."
                sure = Confirm(
                    "Forget this game?", "This computer will no longer offer to resume it.", final=True
                )
                if await self._show(Choose("Resume", ways, text)) and await self._show(sure):
                    self._home.forget_seats(game)

    # Joining one

    async def join(
        self, endpoint: Endpoint | None, wanted: str | None, name: str | None, code: str | None, password: str
    ) -> None:
        if code:
            await self._sit_at(join_by_code(endpoint or await self._finder.server(wanted, password), code))
            return
        offer = await self._finder.game(endpoint, Wish(wanted, name, can_choose=True), password)
        is_new = has_room(offer.game) and not offer.endpoint.tickets(offer.game)
        if is_new and not name and not self._home.knows_name:
            await self._ask_name()
        await self._sit_at(arrive(offer, name, self._dialogue))

    async def watch(self, endpoint: Endpoint | None, wanted: str | None, password: str) -> None:
        offer = await self._finder.game(endpoint, Wish(wanted, watching=True), password)
        await self._sit_at(attend(offer.endpoint, offer.game))

    # Looking back

    async def _replays(self) -> None:
        games = await asyncio.to_thread(self._launcher.finished)
        choices = [
            Choice(g.game, f"{summary_date(g)}  {summary_status(g)}: {summary_players(g)}") for g in games
        ]
        if not choices:
            await self._show(
                Notice("Replays", "Every game that you play or watch to its end will be kept here.")
            )
        elif game := await self._show(Choose("Replays", choices, wide=True)):
            await self.replay_log(await asyncio.to_thread(self._launcher.open_game, game))

    async def _standings(self) -> None:
        from warlog.client.tui.figures.standings import render_standings

        self._app.notify("Adding up the games...", timeout=1)
        table = await asyncio.to_thread(self._launcher.standings)
        page = partial(render_standings, table, look=cast(AppState, self._app).look)
        await self._show(Reader("Standings", {"": page}, width=120))

    async def replay_log(self, log: Log, me: int | None = None, review: bool = False) -> None:
        good, history = await asyncio.to_thread(playable, log)
        await self.replay(good, history, history.first_move, where_it_stops(good), me, review)

    async def replay(
        self,
        log: Log,
        history: History,
        at: int,
        warning: str,
        me: int | None = None,
        review: bool = False,
        rest: Folding | None = None,
    ) -> None:
        if not history.records or not history.state_at(len(history) - 1).turns:
            raise InputError("That game has no moves to show: it never started, or its log is damaged.")
        start, fork = max(at, history.first_move), partial(self.fork, log)
        await self._show(
            ReplayScreen(
                history, start, warning, fork, finished=log.finished, me=me, opens_review=review, rest=rest
            )
        )

    async def fork(self, log: Log, seq: int, at_once: bool) -> None:
        if at_once:
            plan, name = await asyncio.to_thread(retry_plan, log, seq)
            return await self._explaining(self._sit_at(self._launcher.start(plan, [name], hosted=False)))
        state = await asyncio.to_thread(state_in_play, log, seq)
        seats = state.active_seats()
        where = OneOf(
            "Play",
            "",
            {
                False: "The people share this keyboard.",
                True: "You take the first person's seat; others join for the rest.",
            },
            {False: "here", True: "on the LAN"},
        )
        fields = {str(seat): level_field(state.name_of(seat), or_person=True) for seat in seats} | {
            "hosted": where
        }
        values: dict[str, Any] = {str(seat): state.seats[seat].bot or BotLevel.NORMAL for seat in seats}
        values |= {str(state.position.turn): None, "hosted": False}
        text = f"A new game from round {state.position.round}, with fresh dice. Who plays each seat?"
        if await self._show(Fill("Fork", fields, values, "start", text)):
            bots = [values.get(str(seat), BotLevel.EASY) for seat in range(len(state.seats))]
            plan = await asyncio.to_thread(fork_plan, log, seq, bots)
            people = [state.name_of(seat) for seat in seats if values[str(seat)] is None]
            names = people[:1] if values["hosted"] else people
            await self._explaining(self._sit_at(self._launcher.start(plan, names, hosted=values["hosted"])))
        return None
