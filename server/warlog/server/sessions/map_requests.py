"""The requests for the maps that were added to this server. Whoever is let in may see lobbies, and these."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from warlog.log.codec import pack
from warlog.maps.added import AddedMaps
from warlog.protocol import messages as m
from warlog.protocol.maps import listed_maps
from warlog.rules.errors import Refusal


class MapRequests:
    """Each request looks at the folder again, so a new map needs no restart."""

    def __init__(self, folder: Path | None = None) -> None:
        self._added = AddedMaps(folder) if folder else None
        self._thread = ThreadPoolExecutor(1, "warlog-maps")  # no game waits for this one

    async def serve(self, request: m.ListMaps | m.GetMap) -> bytes:
        if self._added is None:
            return self._reply(request)
        return await asyncio.wrap_future(self._thread.submit(self._reply, request))

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _reply(self, request: m.ListMaps | m.GetMap) -> bytes:
        maps = self._added.contents().maps if self._added else {}
        if isinstance(request, m.ListMaps):
            return pack(m.Maps(request.id, tuple(listed_maps(maps))))
        if request.name not in maps:
            raise Refusal("unknown_map", "That map is not on this server any more.")
        return pack(m.MapFound(request.id, maps[request.name].board))
