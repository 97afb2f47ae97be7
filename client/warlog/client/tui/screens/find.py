"""Lists the games on the LAN as they are found."""

import asyncio
from contextlib import aclosing

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from warlog.client.data.folder import Home
from warlog.client.joining.finding import Offer, Wish
from warlog.client.joining.lan import is_shut, offers_in, search_as, server_text
from warlog.client.net.discovery import NOTHING_FOUND, CannotSearch, Found
from warlog.client.presentation.core.front_end import Choice
from warlog.client.tui.screens.dialogs import Choose

TYPE_ADDRESS = "address"

Picked = Offer | Found | str


class FindDialog(Choose[Picked]):
    """Gives a game, a server that would not list its games, or `TYPE_ADDRESS`."""

    def __init__(self, home: Home, wish: Wish, *, picks_only_server: bool) -> None:
        """With `picks_only_server`, one that has not let us in is chosen if a search finds nothing else."""
        self._by_hand: Choice[Picked] = Choice(TYPE_ADDRESS, "Type an address", "a")
        super().__init__("Games on this network", [self._by_hand], wide=True)
        self._home, self._wish, self._picks_only_server = home, wish, picks_only_server

    def body(self) -> ComposeResult:
        yield Static(Text("Searching..."), id="text")
        yield from super().body()

    def on_mount(self) -> None:
        self.run_worker(self._keep_searching())

    async def _keep_searching(self) -> None:
        listed: dict[str, list[Choice[Picked]]] = {}
        while True:
            this_time, why_none = set(), NOTHING_FOUND
            try:
                async with aclosing(search_as(self._home)) as servers:
                    async for found in servers:
                        this_time.add(found.address.url)
                        listed[found.address.url] = self._choices(found)
                        # Listed and then picked, it would pass the Enter meant for it to the next dialog.
                        if not self._server_to_pick(listed):
                            self._show(listed, "Searching...")
            except CannotSearch as error:
                why_none = str(error)
            listed = {server: choices for server, choices in listed.items() if server in this_time}
            if only := self._server_to_pick(listed):
                self.leave(only)
                return
            self._show(listed, f"{why_none} Type the address on the host's screen. Still searching...")
            await asyncio.sleep(0.5)

    def _server_to_pick(self, listed: dict[str, list[Choice[Picked]]]) -> Found | None:
        match [choice.value for server in listed.values() for choice in server]:
            case [Found() as only] if self._picks_only_server and is_shut(only):
                return only
        return None

    def _choices(self, found: Found) -> list[Choice[Picked]]:
        if found.obstacle:
            return [Choice(found, server_text(found))]
        offers = offers_in(found, self._home, self._wish)
        return [Choice(offer, str(offer)) for offer in offers]

    def _show(self, listed: dict[str, list[Choice[Picked]]], otherwise: str) -> None:
        choices = [choice for server in listed.values() for choice in server]
        offers = [choice.value for choice in choices if isinstance(choice.value, Offer)]
        if not self._wish.watching and len(offers) == 1 and offers[0].endpoint.tickets(offers[0].game):
            self.leave(offers[0])  # a player who dropped goes straight back
            return
        self.get_widget_by_id("text", Static).update(Text("Choose a game." if choices else otherwise))
        self.offer([*choices, self._by_hand])
