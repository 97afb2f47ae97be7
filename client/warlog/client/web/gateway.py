"""Serves a page's socket: gets the browser let in, does its errand, and runs the page for its path.

A page sends a new opening on its one socket for each path and each errand, and every step is safe to repeat.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import AsyncExitStack, closing
from pathlib import Path

import msgspec
import structlog

from warlog.client.net.address import Address
from warlog.client.net.requests import standings_at
from warlog.client.web import errands
from warlog.client.web.banners import keep_banners, offer_next_game
from warlog.client.web.device import Device
from warlog.client.web.door import RETRY_SECONDS, enter
from warlog.client.web.intents import OpenRequest, read_intent
from warlog.client.web.listing import home
from warlog.client.web.notice import is_about_password, show_notice
from warlog.client.web.pictures import Pictures
from warlog.client.web.playing import play
from warlog.client.web.replays import Replays
from warlog.client.web.report import standings_json
from warlog.client.web.seats import seats_kept
from warlog.client.web.spectators import SharedScreens
from warlog.client.web.tab import Tab
from warlog.client.web.television import television
from warlog.client.web.visit import Common, Fork, Visit, first_of
from warlog.client.web.watching import watch
from warlog.protocol.rate_limit import RateLimit
from warlog.protocol.site import Dial, Socket
from warlog.rules.errors import Refusal, WarlogError
from warlog.rules.state import Stage

OPENINGS_PER_SECOND, OPENING_BURST = 2, 20  # an opening costs far more than an intent

_UNREADABLE = "This page sent something that warlog cannot read"

logger = structlog.get_logger()


class Gateway:
    def __init__(
        self,
        addresses: Callable[[], list[Address]],
        fork: Fork,
        dial_for_screens: Dial,
        pictures: Pictures,
        cache: Path | None,
    ) -> None:
        screens = SharedScreens(dial_for_screens, pictures)
        self._common = Common(addresses, fork, pictures, Replays(pictures, cache), screens)
        self._spectator_lock = asyncio.Lock()

    async def talk(self, socket: Socket[str], dial: Dial) -> None:
        """Each opening gets a new `Tab`, once all the work for the last has ended."""
        limit, number = RateLimit(OPENINGS_PER_SECOND, OPENING_BURST), 0
        opening: str | None = await socket.recv()
        while opening is not None and limit.spend(1, time.monotonic()):
            number += 1
            with closing(Tab(socket, self._spectator_lock, number)) as tab:
                opening = await self._answer(tab, opening, dial)

    async def _answer(self, tab: Tab, opening: str, dial: Dial) -> str | None:
        """Returns the next opening, if there is one."""
        try:
            device = Device(_read_opening(opening), dial)
        except Refusal as refusal:
            show_notice(tab, refusal)
            return await first_of(tab.read(), tab.write())
        return await first_of(tab.read(), tab.write(), self._serve(tab, device))

    async def _serve(self, tab: Tab, device: Device) -> None:
        while True:
            try:
                async with AsyncExitStack() as stack:
                    visit = Visit(self._common, tab, device, await enter(tab, device, stack))
                    await first_of(keep_banners(visit), _run_page(visit))
            except Exception as cause:  # it was not let in, it has been put out, or its page failed
                error = _explained(cause)
                tab.add(question=None, invitation=None, rematch=None, nextGame=None, playsAs=None)
                show_notice(tab, error)
                if not device.is_television or is_about_password(error):
                    await asyncio.Future()
                await asyncio.sleep(RETRY_SECONDS)  # nobody can press a button there


def _explained(error: Exception) -> WarlogError:
    """A fault gets a notice too. If the socket closed, the page would reconnect into it for ever."""
    if isinstance(error, WarlogError):
        return error
    logger.error("page failed", exc_info=error)
    while isinstance(error, ExceptionGroup):
        error = error.exceptions[0]
    return WarlogError(f"The server hit a fault on this page ({type(error).__name__}). Its log says more.")


def _read_opening(message: str) -> OpenRequest:
    try:
        opening = msgspec.json.decode(message, type=OpenRequest)
        for intent in opening.resume.intents if opening.resume else ():
            read_intent(intent)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise Refusal("bad_message", f"{_UNREADABLE}: {str(error)[:120]}. Reload it.") from None
    return opening


async def _run_page(visit: Visit) -> None:
    """The visit outlasts its page, so that a notice has its banners too."""
    try:
        await _route(visit)
    except WarlogError as error:
        show_notice(visit.tab, error)
    await asyncio.Future()


async def _route(visit: Visit) -> None:
    opening, chosen = visit.opening, None
    if visit.device.is_television:
        return await television(visit)
    if opening.is_replaced:
        raise Refusal("replaced", "Your seat is open on another screen.")
    game = await visit.summary(visit.game_in_path) if visit.game_in_path else None
    is_playing = opening.path.startswith("/play")
    if errand := opening.errand:
        try:
            if errand.wish == "sit" and game and is_playing:
                async with seats_kept(visit, game.game):
                    chosen = await errands.sit(visit, errand, game)
            elif made := await errands.run(visit, errand, game):
                visit.tab.add(errandDone=True)
                return visit.redirect(f"/play/{made}")
        except WarlogError as error:
            visit.show_error(error)
        if errand.wish != "sit" or opening.path != "/":  # the front page takes a name on to tonight's game
            visit.tab.add(errandDone=True)
    if game is None and opening.path.startswith("/standings"):
        return visit.front.show(page="standings", standings=standings_json(await standings_at(visit.link)))
    if game is None:
        return await home(visit)
    if is_playing:
        return await play(visit, game, chosen)
    if game.stage is Stage.OVER:
        replay = visit.common.replays.show(visit.tab, visit.link, game.game)
        return await first_of(replay, offer_next_game(visit))
    return await watch(visit, game)
