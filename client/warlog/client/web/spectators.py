"""All the browsers that watch a game share one connection to it and one screen.

That connection is no browser's, so it has no seat and no powers, and it lasts while anyone is watching.
It may read any finished log for the audit, so show a page nothing of that log but the verdict.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NoReturn

from warlog.client.net.link import Link
from warlog.client.net.requests import download
from warlog.client.net.session import Credentials
from warlog.client.net.tasks import cancel
from warlog.client.web.device import HUB
from warlog.client.web.front_end import BrowserFrontEnd
from warlog.client.web.game import BrowserGame, present
from warlog.client.web.pictures import Pictures
from warlog.log.chain import Log
from warlog.protocol.site import Dial
from warlog.rules.errors import WarlogError
from warlog.rules.state import State


class SharedScreen:
    def __init__(self, link: Link, pictures: Pictures) -> None:
        self.front, self.viewers, self._link = BrowserFrontEnd(), 0, link
        self.ended = asyncio.create_task(self._run(pictures))

    async def state(self) -> State:
        await self._link.until(lambda: self._link.session.is_current)
        return self._link.state

    async def raise_when_ended(self) -> NoReturn:
        raise await asyncio.shield(self.ended)

    async def _run(self, pictures: Pictures) -> WarlogError:
        try:
            async with self._link, BrowserGame([self._link], "") as followed:
                result = await present(self.front, followed, pictures)
        except WarlogError as error:
            return error
        assert isinstance(result, WarlogError), "a shared screen takes no intents, so only an error ends it"
        return result


class SharedScreens:
    """This checks no rights: call it only for a game that the server has listed to that browser."""

    def __init__(self, dial: Dial, pictures: Pictures) -> None:
        self._dial, self._pictures = dial, pictures
        self._by_game: dict[str, SharedScreen] = {}

    @asynccontextmanager
    async def subscribe(self, game: str) -> AsyncIterator[SharedScreen]:
        if game not in self._by_game or self._by_game[game].ended.done():
            self._by_game[game] = SharedScreen(Link(HUB, Credentials(game), dial=self._dial), self._pictures)
        shared = self._by_game[game]
        shared.viewers += 1
        try:
            yield shared
        finally:
            shared.viewers -= 1
            if not shared.viewers:
                cancel(shared.ended)
                if self._by_game.get(game) is shared:
                    del self._by_game[game]

    async def whole_log(self, game: str) -> Log:
        """For an audit, of which a screen shows only the verdict."""
        async with Link(HUB, dial=self._dial) as link:
            return await download(link, game)
