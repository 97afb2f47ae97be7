"""Routes each path to its page. A page opens a new socket for each path; every step is safe to repeat."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from attrs import evolve as replace

from warlog.client.joining.late import await_seat
from warlog.client.joining.listing import summary_date, summary_status
from warlog.client.net.address import Address, is_this_machine, isolation, parse_address
from warlog.client.net.link import Link
from warlog.client.net.requests import game_in, list_games, make_game, standings_at
from warlog.client.net.session import Credentials
from warlog.client.presentation.core.actions import Do
from warlog.client.presentation.lobby.invitation import invitation_link, qr_code
from warlog.client.presentation.text.describe import seats_for_latecomers
from warlog.client.web import schema
from warlog.client.web.game import follow, present
from warlog.client.web.intents import OpenRequest, PageAction, read_intent
from warlog.client.web.replays import Replays
from warlog.client.web.report import standings_json
from warlog.client.web.spectators import SharedScreen, SharedScreens
from warlog.client.web.tab import Tab
from warlog.client.web.television import POLL_SECONDS, current_games, television
from warlog.maps import classic
from warlog.protocol import messages as m
from warlog.protocol.plan import Plan
from warlog.protocol.site import Dial, Socket
from warlog.protocol.summary import Summary
from warlog.rules.errors import InputError, Refusal, WarlogError
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import Settings
from warlog.rules.state import MAX_SEATS, Stage
from warlog.rules.text import clean

LISTED_GAMES = 50
EARLY_INTENTS = 20  # how many are buffered while a spectator's own screen is being made

_SEAT_GONE: tuple[str, ...] = ("removed", "seat_moved", "unknown_token", "game_full", "game_over", "bad_name")
_SEAT_GONE += ("seat_refused", "seat_not_on_offer")


class Gateway:
    def __init__(
        self,
        addresses: Callable[[], list[Address]],
        fork: Callable[[Plan, str], Awaitable[Summary]],
        cache: Path | None,
    ) -> None:
        self.fork = fork  # calls the server directly, since the protocol cannot carry a position
        self.addresses = addresses  # where other devices find this server
        self.shared_screens, self.replays = SharedScreens(), Replays(cache)
        self._spectator_lock = asyncio.Lock()

    async def talk(self, socket: Socket[str], dial: Dial) -> None:
        try:
            opening = msgspec.json.decode(await socket.recv(), type=OpenRequest)
            for intent in opening.resume.intents if opening.resume else ():
                read_intent(intent)
        except (ValueError, msgspec.DecodeError):
            return
        tab = Tab(socket, self._spectator_lock)
        try:
            async with asyncio.TaskGroup() as tasks:
                others = [
                    tasks.create_task(work) for work in (tab.write(), Visit(self, tab, opening, dial).run())
                ]
                await tab.read()
                for task in others:
                    task.cancel()
        finally:
            tab.show(None)


class Visit:
    """Serves one socket: finds the page for its path, and runs it."""

    def __init__(self, gateway: Gateway, tab: Tab, opening: OpenRequest, dial: Dial) -> None:
        self._gateway, self._opening, self._dial = gateway, opening, dial
        self._tab, self._front = tab, tab.front
        self._name = clean(opening.name) or "Guest"
        self._stack = AsyncExitStack()
        self._shared: SharedScreen | None = None

    def _address(self) -> Address:
        """The address for invitations: the one that this browser used, unless only this machine can."""
        known = self._gateway.addresses()
        with suppress(InputError):
            known.insert(0, parse_address(self._opening.origin))
        address = min(known, key=is_this_machine, default=Address("localhost"))
        return replace(address, password=clean(self._opening.password))

    def _connect(self, credentials: Credentials | None = None) -> Link:
        return Link(self._address(), credentials, dial=self._dial)

    async def run(self) -> None:
        try:
            async with self._connect() as self._link, self._stack:
                await self._route()
        except WarlogError as error:
            code = error.code if isinstance(error, Refusal) else ""
            self._front.show(
                page="password" if code in ("password_needed", "wrong_password") else "notice",
                notice={"code": code, "text": str(error), "seatGone": code in _SEAT_GONE},
            )
            self._tab.show(self._front)

    async def _route(self) -> None:
        opening, claim = self._opening, self._opening.claim
        if opening.code is not None and claim.tokens:
            redeem = partial(m.RedeemCode, code=clean(opening.code), token=claim.tokens[0])
            self._redirect(f"/play/{game_in(await self._link.ask(redeem, m.GameFound)).game}", claim="move")
        elif opening.create and claim.host:
            plan = Plan(classic(), Settings(), plan_seats(MAX_SEATS, []), starts_when_full=False)
            self._redirect(f"/play/{(await make_game(self._link, plan, claim.host)).game}", claim="move")
        elif found := re.fullmatch(r"/(play|watch)/([a-z0-9]+)/?", opening.path.lower()):
            game = await self._summary(found[2])
            if opening.retry is not None and claim.host:
                plan = await self._gateway.replays.retry_plan(self._link, game.game, opening.retry)
                self._redirect(f"/play/{(await self._gateway.fork(plan, claim.host)).game}", claim="move")
            else:
                await (self._play if found[1] == "play" else self._watch)(game)
        elif opening.path.startswith("/standings"):
            self._front.show(page="standings", standings=standings_json(await standings_at(self._link)))
        elif opening.path.startswith("/tv"):
            await television(
                self._tab, self._link, self._gateway.shared_screens, self._connect, self._invitation
            )
        else:
            await self._home()

    def _redirect(self, path: str, claim: schema.ClaimChange = "") -> None:
        self._front.show(go={"path": path, "claim": claim})
        self._tab.show(self._front)

    async def _summary(self, game: str) -> Summary:
        for summary in await list_games(self._link, game):
            if summary.game == game:
                return summary
        raise Refusal("unknown_game", "There is no such game here.")

    def _invitation(self, game: str) -> schema.Invitation:
        address = self._address()
        rows = qr_code(invitation_link(address.browser_url, address.password, game))
        return {
            "address": address.browser_url.removeprefix("http://").rstrip("/"),
            "qr": ["".join("01"[dark] for dark in row) for row in rows],
            "warning": isolation([address]),
        }

    async def _home(self) -> None:
        while True:
            games = [
                game for game in await list_games(self._link) if game.round or game.stage is not Stage.OVER
            ]
            current = current_games(games)
            if len(current) == 1 and not self._opening.stay:
                return self._redirect(f"/play/{current[0].game}")
            self._front.show(page="home", games=list(map(_listed, games[:LISTED_GAMES])))
            await asyncio.sleep(POLL_SECONDS)

    async def _play(self, game: Summary) -> None:
        claim = self._opening.claim
        while not claim.tokens:
            if game.stage is Stage.OVER:
                return self._redirect(f"/watch/{game.game}")
            self._front.show(page="join", games=[_listed(game)], lateSeats=await self._late_seats(game))
            await asyncio.sleep(POLL_SECONDS)
            game = await self._summary(game.game)
        if claim.seat is not None and claim.names:
            await self._ask_for_seat(game, claim.tokens[0], clean(claim.names[0]), claim.seat)
        elif claim.nonce is not None:
            for token, name in zip(claim.tokens, claim.names, strict=False):
                join = partial(
                    m.JoinGame, game=game.game, token=token, name=clean(name), nonce=claim.nonce.encode()
                )
                await self._link.ask(join, m.GameFound)
        async with follow(self._connect, game.game, self._name, claim.tokens, claim.host) as followed:
            link = followed.link
            names = [each.state.name_of(each.seat) for each in followed.links if each.seat is not None]
            self._front.show(seated=names, invitation=self._invitation(game.game))
            result = await present(self._front, followed, self._opening.resume)
            if isinstance(result, WarlogError):
                raise result
            if result is Do.REMATCH:
                self._redirect(f"/play/{game_in(await link.ask(m.Rematch, m.GameFound)).game}", claim="renew")
            elif link.state.stage is Stage.LOBBY:
                await followed.give_up_seat()
                self._redirect("/#all", claim="drop")
            else:
                self._redirect("/#all")
        return None

    async def _late_seats(self, game: Summary) -> list[tuple[int, str]]:
        """Read from the spectators' shared state, to which this visit subscribes until it ends."""
        if game.stage is not Stage.PLAYING:
            return []
        self._shared = self._shared or await self._stack.enter_async_context(
            self._gateway.shared_screens.subscribe(game.game, self._connect)
        )
        followed = self._shared.followed
        return [*seats_for_latecomers(followed.link.state).items()] if followed else []

    async def _ask_for_seat(self, game: Summary, token: str, name: str, seat: int) -> None:
        self._front.show(page="waiting")
        async with self._connect(Credentials(game.game)) as watching:
            await await_seat(watching, token, name, seat)

    async def _watch(self, game: Summary) -> None:
        """Show the spectators' shared screen, and switch to a private one at this tab's first intent."""
        if game.stage is Stage.OVER:
            return await self._gateway.replays.show(self._tab, self._link, game.game)
        buffered: list[PageAction] = []
        first_intent: asyncio.Future[Any] = asyncio.get_running_loop().create_future()

        def take(intent: PageAction) -> None:
            if self._front.presenter:
                self._front.take(intent)
            elif len(buffered) < EARLY_INTENTS:
                buffered.append(intent)
            if not first_intent.done():
                first_intent.set_result(None)

        async with self._gateway.shared_screens.subscribe(game.game, self._connect) as shared:
            self._tab.on_intent = take
            self._tab.show(shared.front)
            await asyncio.wait([first_intent, shared.ended], return_when=asyncio.FIRST_COMPLETED)
            if shared.followed is None or shared.ended.done():
                raise await shared.ended
            followed = copy(shared.followed)
            followed.name = self._name
            self._tab.show(self._front)
            result = await present(self._front, followed, first=buffered)
        if isinstance(result, WarlogError):
            raise result
        return self._redirect("/#all")


def _listed(game: Summary) -> schema.ListedGame:
    return {
        "game": game.game,
        "map": game.map,
        "players": game.players,
        "status": summary_status(game),
        "date": summary_date(game),
        "open": game.open_seats > 0,
        "over": game.stage is Stage.OVER,
    }
