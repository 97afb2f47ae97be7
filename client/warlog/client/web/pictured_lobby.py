"""A browser's lobby, which has pictures: of the chosen map, and of the others once they are wanted."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from warlog.client.joining.followed import FollowedGame
from warlog.client.net.tasks import cancel_and_wait
from warlog.client.presentation.core.actions import Action, Do
from warlog.client.presentation.core.front_end import FrontEnd
from warlog.client.presentation.lobby.lobby import Lobby
from warlog.client.presentation.lobby.starting import wait_for_start
from warlog.client.web.pictures import Pictures, picture_path
from warlog.protocol.maps import ListedMap, board_digest
from warlog.protocol.site import Page
from warlog.rules.board import Board
from warlog.rules.errors import WarlogError


class PicturedLobby(Lobby):
    def __init__(self, front: FrontEnd, joined: FollowedGame, pictures: Pictures) -> None:
        super().__init__(front, joined)
        self._pictures = pictures
        self._drawn: dict[bytes, Page] = {}  # by the board's digest. Holding one keeps it served
        self._failed: set[bytes] = set()
        self._chooser_opened = asyncio.Event()

    def picture_of(self, listed: ListedMap) -> str | None:
        """Empty until it is drawn, and None if that has failed."""
        if listed.digest in self._drawn:
            return picture_path(self._drawn[listed.digest])
        return None if listed.digest in self._failed else ""

    async def follow(self) -> None:
        self.work.at_once(self._draw_chosen_maps)
        self.work.at_once(self._draw_offered_maps)
        await super().follow()

    async def act(self, action: Action) -> None:
        if action is not Do.MAPS:
            await super().act(action)
        elif self.may_configure:
            self._chooser_opened.set()
            await wait_for_start(self.link)

    async def _draw_chosen_maps(self) -> None:
        """A picture that is still being drawn is given up when the map changes."""
        with suppress(WarlogError):  # `follow` tells of a link that has given up
            while True:
                drawing = asyncio.create_task(self._draw(board := self.link.state.board, is_chosen=True))
                try:
                    while self.link.state.board is board:
                        await self.link.changed()
                finally:
                    await cancel_and_wait(drawing)

    async def _draw_offered_maps(self) -> None:
        """One at a time, and the smallest first, since a large one may take many seconds."""
        while await self._chooser_opened.wait():
            self._chooser_opened.clear()
            await self.maps.refresh()
            self.front.redraw_soon()
            for listed in sorted(self.maps.maps, key=lambda each: each.territories):
                if listed.digest not in self._drawn:
                    with self._attempt(listed.digest):
                        await self._draw(await self.maps.board(listed), is_chosen=False)

    async def _draw(self, board: Board, *, is_chosen: bool) -> None:
        with self._attempt(digest := board_digest(board)):
            self._drawn[digest] = await self._pictures.preview(board, self.joined.game, is_chosen=is_chosen)

    @contextmanager
    def _attempt(self, digest: bytes) -> Iterator[None]:
        try:
            yield
        except Exception:  # a map that cannot be fetched or drawn must not close the lobby
            self._failed.add(digest)
        self.front.redraw_soon()
