"""Map pictures for browsers. They go by plain HTTP, so each is made from the board alone."""

import asyncio
from functools import partial
from weakref import WeakValueDictionary

import msgspec

from warlog.client.drawing.classic import is_classic
from warlog.client.drawing.outlines import outline
from warlog.maps.shapes import USUAL_SHAPE_BYTES
from warlog.protocol.site import Page
from warlog.rules.board import Board
from warlog.workers.pool import LARGE_MAP, Lane, Pool
from warlog.workers.results import SharedResults

CACHED_BYTES = 16 * 2**20


class Pictures:
    def __init__(self, workers: Pool) -> None:
        self.workers = workers
        self._by_board = SharedResults[Page](CACHED_BYTES, _size)
        self._previews = SharedResults[Page](CACHED_BYTES, _size)
        self._by_path: WeakValueDictionary[str, Page] = WeakValueDictionary()

    async def of(self, board: Board, game: str) -> Page:
        """It is served at `picture_path` for as long as the caller holds it, or the cache does."""
        picture = await self._by_board.get(board, partial(self._draw, board, game))
        return self._by_path.setdefault(picture_path(picture), picture)

    async def preview(self, board: Board, game: str, *, is_chosen: bool) -> Page:
        """The same picture, for a lobby. It has a cache and a lane of its own, so that it delays no game."""
        draw = partial(self._draw_preview, board, game, is_chosen)
        picture = await self._previews.get(board, draw)
        return self._by_path.setdefault(picture_path(picture), picture)

    def at(self, path: str) -> Page | None:
        return self._by_path.get(path)

    async def _draw(self, board: Board, game: str) -> Page:
        if from_the_lobby := self._previews.kept(board):
            return from_the_lobby
        if is_classic(board):  # it is read from a file, which is quicker than starting a worker
            return await asyncio.to_thread(_picture, board)
        is_large = len(board.territories) > LARGE_MAP or len(board.shapes) > USUAL_SHAPE_BYTES
        lane = Lane.LONG if is_large else Lane.PAGE
        return await self.workers.submit(partial(_picture, board), lane, game)

    async def _draw_preview(self, board: Board, game: str, is_chosen: bool) -> Page:
        if is_classic(board):
            return await self.of(board, game)
        # A game has one job at a time in a lane, and its chosen map must not wait for the rest of the list.
        queue = game if is_chosen else f"{game} list"
        return await self.workers.submit(
            partial(_picture, board), Lane.PREVIEW, queue, is_awaited=lambda: is_chosen
        )


def picture_path(picture: Page) -> str:
    return f"/maps/{picture.hash}.json"


def _size(picture: Page) -> int:
    return len(picture.body) + len(picture.gzipped)


def _picture(board: Board) -> Page:
    return Page(msgspec.json.encode(outline(board)), "application/json", is_immutable=True)
