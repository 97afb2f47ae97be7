"""The maps that a form offers: the bundled ones, and those that were added where the game is served."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Self

from attrs import frozen

from warlog.client.net.link import Link
from warlog.client.net.requests import added_board, list_added_maps
from warlog.maps import bundled_names, load_map
from warlog.maps.added import MAX_ADDED_MAPS, AddedMaps
from warlog.maps.players import players_text
from warlog.protocol.maps import ListedMap, board_digest, listed_maps
from warlog.rules.board import Board
from warlog.rules.errors import WarlogError
from warlog.rules.options import Option


@cache
def bundled_maps() -> list[ListedMap]:
    return listed_maps({name: load_map(name) for name in bundled_names()})


def map_facts(listed: ListedMap) -> str:
    return f"{listed.territories:,} territories, best for {players_text(listed.territories)} players."


class MapCatalogue:
    def __init__(
        self,
        list_added: Callable[[], Awaitable[Sequence[ListedMap]]],
        added_board: Callable[[str], Awaitable[Board]],
    ) -> None:
        self._list_added, self._added_board = list_added, added_board
        self._added: Sequence[ListedMap] = ()

    @classmethod
    def at_server(cls, link: Callable[[], Link]) -> Self:
        return cls(lambda: list_added_maps(link()), lambda name: added_board(link(), name))

    @classmethod
    def in_folder(cls, folder: Path) -> Self:
        """For a game that has no server yet."""
        added = AddedMaps(folder)

        def listed() -> list[ListedMap]:
            return listed_maps(added.contents().maps)

        def board(name: str) -> Board:
            return added.load(str(added.files().get(name, name))).board

        return cls(lambda: asyncio.to_thread(listed), lambda name: asyncio.to_thread(board, name))

    @property
    def maps(self) -> list[ListedMap]:
        """The added ones are those of the last `refresh`."""
        return [*bundled_maps(), *self._added]

    async def refresh(self) -> None:
        with suppress(WarlogError):  # the maps that it has are still worth offering
            self._added = (await self._list_added())[:MAX_ADDED_MAPS]

    async def board(self, listed: ListedMap) -> Board:
        return (
            load_map(listed.name).board if listed in bundled_maps() else await self._added_board(listed.name)
        )

    def listed(self, board: Board) -> ListedMap:
        """A board that is not on offer, such as one from a file, has no name."""
        digest = board_digest(board)
        return next((each for each in self.maps if each.digest == digest), None) or ListedMap.of("", board)


@frozen(kw_only=True)
class MapField(Option):
    """As a row of a form. Its values are `ListedMap`s."""

    label: str = "Map"
    help: str = ""
    catalogue: MapCatalogue

    def steps(self) -> Sequence[ListedMap]:
        return self.catalogue.maps

    def typed(self, value: ListedMap) -> str:
        return value.name

    def shown(self, value: ListedMap) -> str:
        return value.title

    def meaning(self, value: ListedMap) -> str:
        return map_facts(value)
