"""All the browsers that watch a game share one connection to it and one screen."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from warlog.client.presentation.text.standings import tonights_score
from warlog.client.web.front_end import BrowserFrontEnd
from warlog.client.web.game import BrowserGame, Connect, follow, present
from warlog.rules.errors import WarlogError


class SharedScreen:
    def __init__(self, connect: Connect, game: str) -> None:
        self.front, self.viewers = BrowserFrontEnd(), 0
        self.followed: BrowserGame | None = None
        self.ended = asyncio.create_task(self._run(connect, game))

    async def _run(self, connect: Connect, game: str) -> WarlogError:
        try:
            async with follow(connect, game, "") as self.followed:
                scoring = asyncio.create_task(self._keep_score(self.followed))
                try:
                    result = await present(self.front, self.followed)
                finally:
                    scoring.cancel()
        except WarlogError as error:
            return error
        assert isinstance(result, WarlogError), "a shared screen takes no intents, so only an error ends it"
        return result

    async def _keep_score(self, followed: BrowserGame) -> None:
        self.front.show(tonight=await tonights_score(followed.link))
        await asyncio.wait([followed.verdict])
        self.front.show(tonight=await tonights_score(followed.link))


class SharedScreens:
    def __init__(self) -> None:
        self._by_game: dict[str, SharedScreen] = {}

    @asynccontextmanager
    async def subscribe(self, game: str, connect: Connect) -> AsyncIterator[SharedScreen]:
        """This checks no password: call it only for a browser that the server has accepted."""
        if game not in self._by_game or self._by_game[game].ended.done():
            self._by_game[game] = SharedScreen(connect, game)
        shared = self._by_game[game]
        shared.viewers += 1
        try:
            yield shared
        finally:
            shared.viewers -= 1
            if not shared.viewers:
                shared.ended.cancel()
                if self._by_game.get(game) is shared:
                    del self._by_game[game]
