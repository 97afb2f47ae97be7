"""One fold and one screen for all the browsers that watch a game."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from warlog.client.presentation.text.standings import tonights_score
from warlog.client.web.front import Front
from warlog.client.web.game import BrowserGame, Connect, follow, present
from warlog.rules.errors import WarlogError


class Broadcast:
    def __init__(self, connect: Connect, game: str) -> None:
        self.front, self.viewers = Front(), 0
        self.followed: BrowserGame | None = None
        self.ended = asyncio.create_task(self._run(connect, game))

    async def _run(self, connect: Connect, game: str) -> WarlogError:
        try:
            async with follow(connect, game, "") as self.followed:
                scoring = asyncio.create_task(self._keep_score(self.followed))
                try:
                    way_out = await present(self.front, self.followed)
                finally:
                    scoring.cancel()
        except WarlogError as error:
            return error
        assert isinstance(way_out, WarlogError), "nobody's intents reach a shared screen"
        return way_out

    async def _keep_score(self, followed: BrowserGame) -> None:
        self.front.show(tonight=await tonights_score(followed.link))
        await asyncio.wait([followed.verdict])
        self.front.show(tonight=await tonights_score(followed.link))


class Broadcasts:
    def __init__(self) -> None:
        self._on_air: dict[str, Broadcast] = {}

    @asynccontextmanager
    async def tuned_to(self, game: str, connect: Connect) -> AsyncIterator[Broadcast]:
        """Only for a browser that the hub has let in."""
        if game not in self._on_air or self._on_air[game].ended.done():
            self._on_air[game] = Broadcast(connect, game)
        broadcast = self._on_air[game]
        broadcast.viewers += 1
        try:
            yield broadcast
        finally:
            broadcast.viewers -= 1
            if not broadcast.viewers:
                broadcast.ended.cancel()
                if self._on_air.get(game) is broadcast:
                    del self._on_air[game]
