"""One opening of a browser that has been let in, and what all its pages need."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from attrs import field, frozen

from warlog.client.net.address import Address
from warlog.client.net.link import Link
from warlog.client.net.requests import list_games
from warlog.client.net.tasks import cancel_and_wait
from warlog.client.presentation.core.wording import Emphasis
from warlog.client.web.device import Device
from warlog.client.web.game import BrowserGame
from warlog.client.web.intents import Claim
from warlog.client.web.pictures import Pictures
from warlog.client.web.replays import Replays
from warlog.client.web.spectators import SharedScreens
from warlog.client.web.tab import Tab
from warlog.protocol.group import OwnSeat, Person
from warlog.protocol.messages import GroupStatus
from warlog.protocol.plan import Plan
from warlog.protocol.summary import Summary
from warlog.rules.errors import Refusal, WarlogError
from warlog.rules.names import name_key
from warlog.workers.results import SharedResults

_CACHED_QR_ROWS = 1_000
POLL_SECONDS = 1.0  # how often a page that lists games reads them again

T = TypeVar("T")

# Makes a game, given a device's key and a host token. The protocol cannot carry a position.
Fork = Callable[[str, Plan, str], Awaitable[Summary]]


@frozen
class Common:
    """What all the visits to one server share."""

    addresses: Callable[[], list[Address]]  # where other devices find this server
    fork: Fork
    pictures: Pictures
    replays: Replays
    shared_screens: SharedScreens
    qr_codes: SharedResults[list[str]] = field(
        factory=lambda: SharedResults(_CACHED_QR_ROWS, len), repr=False
    )
    seated: dict["Visit", list[Link]] = field(factory=dict, repr=False)  # with their links to their seats


class Visit:
    def __init__(self, common: Common, tab: Tab, device: Device, link: Link) -> None:
        """`link` follows no game. It stays open on every page, so this device counts as connected."""
        self.common, self.tab, self.device, self.link = common, tab, device, link
        self.opening, self.front = device.opening, tab.front
        self.followed: BrowserGame | None = None  # the game that it is in, with links of its own
        self._own_name = self.opening.name

    @property
    def game_in_path(self) -> str:
        found = re.fullmatch(r"/(?:play|watch)/([a-z0-9]{1,64})/?", self.opening.path.lower())
        return found[1] if found else ""

    @property
    def group(self) -> GroupStatus:
        assert self.link.session.group
        return self.link.session.group

    @property
    def own_person(self) -> Person | None:
        """Whose browser this is. Any other of its people has borrowed it."""
        people, own = self.group.people, name_key(self._own_name)
        return min(people, key=lambda person: name_key(person.name) != own, default=None)

    def seats_in(self, game: str) -> list[OwnSeat]:
        return [seat for seat in self.group.seats if seat.game == game]

    def seated_names(self) -> list[str]:
        """Of this device's people who have a seat in the path's game, wherever they are playing it."""
        seated = {seat.person for seat in self.seats_in(self.game_in_path)}
        return [person.name for person in self.group.people if person.person in seated]

    def name_own_person(self, person: Person | None) -> None:
        self._own_name = person.name if person else ""
        self.tab.add(ownName=self._own_name)

    def has_news(self, known: GroupStatus) -> bool:
        return self.group is not known

    async def summary(self, game: str) -> Summary:
        for summary in await list_games(self.link, game):
            if summary.game == game:
                return summary
        raise Refusal("unknown_game", "There is no such game here.")

    async def wait_for_news(self) -> None:
        """Returns when the group changes, or when it is time to look at the games again."""
        with suppress(TimeoutError):
            async with asyncio.timeout(POLL_SECONDS):
                await self.link.until(partial(self.has_news, self.group))

    def redirect(self, path: str) -> None:
        self.tab.add(go=path)

    def save_claim(self, game: str, claim: Claim) -> None:
        self.tab.add(claim={"game": game, "tokens": claim.tokens, "host": claim.host})

    def show_error(self, error: WarlogError) -> None:
        self.front.toast(str(error), Emphasis.BAD)


async def first_of(*work: Coroutine[Any, Any, T]) -> T:
    """The result or the error of whichever ends first. The others are cancelled."""
    tasks = list(map(asyncio.create_task, work))
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return next(task for task in tasks if task.done()).result()
    finally:
        try:
            await cancel_and_wait(*tasks)
        finally:
            tasks.clear()  # an error's traceback has this frame, which must not lead back to the error
