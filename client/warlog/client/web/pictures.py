"""Map pictures for browsers. They go by plain HTTP, so each is made from the board alone."""

import asyncio
from functools import partial
from weakref import WeakValueDictionary

import msgspec

from warlog.client.drawing.classic import is_classic
from warlog.client.drawing.outlines import outline
from warlog.protocol.site import Page
from warlog.rules.board import Board
from warlog.workers.pool import LARGE_MAP, Lane, Pool
from warlog.workers.results import SharedResults

CACHED_BYTES = 16 * 2**20


class Pictures:
    def __init__(self, workers: Pool) -> None:
        self.workers = workers
        self._by_board = SharedResults[Page](CACHED_BYTES, lambda page: len(page.body) + len(page.gzipped))
        self._by_path: WeakValueDictionary[str, Page] = WeakValueDictionary()

    async def of(self, board: Board, game: str) -> Page:
        """It is served at `picture_path` for as long as the caller holds it, or the cache does."""
        picture = await self._by_board.get(board, partial(self._draw, board, game))
        return self._by_path.setdefault(picture_path(picture), picture)

    def at(self, path: str) -> Page | None:
        return self._by_path.get(path)

    async def _draw(self, board: Board, game: str) -> Page:
        if is_classic(board):  # it is read from a file, which is quicker than starting a worker
            return await asyncio.to_thread(_picture, board)
        lane = Lane.LONG if len(board.territories) > LARGE_MAP else Lane.PAGE
        return await self.workers.submit(partial(_picture, board), lane, game)


def picture_path(picture: Page) -> str:
    return f"/maps/{picture.hash}.json"


def _picture(board: Board) -> Page:
    return Page(msgspec.json.encode(outline(board)), "application/json", is_immutable=True)
