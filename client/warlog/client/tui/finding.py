"""The screens that lead to a game or a server: the search, an address, a password and the door."""

from collections.abc import Awaitable, Callable
from typing import Any

from attrs import evolve as replace
from textual.screen import Screen

from warlog.client.data.folder import Home
from warlog.client.joining.dialogue import GaveUp
from warlog.client.joining.endpoint import Endpoint
from warlog.client.joining.finding import Offer, Wish, choose_offer, enter_and_find
from warlog.client.joining.lan import endpoint_of
from warlog.client.net.address import typed_password
from warlog.client.net.discovery import Found
from warlog.client.tui.asking import ScreenDialogue
from warlog.client.tui.screens.dialogs import Ask
from warlog.client.tui.screens.find import FindDialog
from warlog.protocol.messages import PASSWORD_REFUSALS
from warlog.rules.errors import Refusal, WarlogError

_LONGEST_LINK = 1000


class Finder:
    """Its methods raise `GaveUp` if the user backs out."""

    def __init__(
        self,
        home: Home,
        show: Callable[[Screen[Any]], Awaitable[Any]],
        explain: Callable[[Exception], Awaitable[None]],
    ) -> None:
        self._home, self._show, self._explain, self._dialogue = home, show, explain, ScreenDialogue(show)

    async def game(self, endpoint: Endpoint | None, wish: Wish, password: str) -> Offer:
        """An address from the command line fails as commands do; one from the search can be tried again."""
        if endpoint:
            return await self._game_at(endpoint, wish)
        is_first = True
        while picked := await self._show(FindDialog(self._home, wish, picks_only_server=is_first)):
            if isinstance(picked, Offer):
                return picked
            try:
                return await self._game_at(await self._endpoint_of(picked, password), wish)
            except GaveUp:
                pass
            except WarlogError as error:
                await self._explain(error)
            is_first = False
        raise GaveUp

    async def server(self, wanted: str | None, password: str) -> Endpoint:
        """For a seat code, which lets this device in by itself."""
        picked = await self._show(FindDialog(self._home, Wish(wanted, watching=True), picks_only_server=True))
        if picked is None:
            raise GaveUp
        return picked.endpoint if isinstance(picked, Offer) else await self._endpoint_of(picked, password)

    async def _endpoint_of(self, picked: Found | str, password: str) -> Endpoint:
        if isinstance(picked, Found):
            return endpoint_of(picked, self._home, password)
        question = "The invitation's link, or the address on the host's screen, such as 192.168.1.20:"
        if not (typed := await self._dialogue.ask("Address", question, longest=_LONGEST_LINK)):
            raise GaveUp
        return Endpoint.typed(self._home, typed, password)

    async def _game_at(self, endpoint: Endpoint, wish: Wish) -> Offer:
        while True:
            try:
                return await choose_offer(
                    await enter_and_find(endpoint, wish, self._dialogue), self._dialogue
                )
            except Refusal as refusal:
                if refusal.code not in PASSWORD_REFUSALS:
                    raise
                if not (password := await self._show(Ask("Password", refusal.message, secret=True))):
                    raise GaveUp from None
                endpoint = replace(
                    endpoint, address=replace(endpoint.address, password=typed_password(password))
                )
