"""The pages that a server hands to browsers. A path is looked up in a table, never on the disk."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from pathlib import Path

from warlog.client.web.bundle import bundle
from warlog.client.web.pictures import Pictures
from warlog.protocol.site import HTML, Dial, Page, Socket

STATIC = Path(__file__).with_name("static")

# Not `mimetypes`, which asks Windows' registry, where JavaScript is often plain text.
_CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": HTML,
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
_ROUTES = re.compile(r"/|/(tv|standings)/?|/(play|watch)/[A-Za-z0-9]{1,64}/?")


class WebSite:
    def __init__(
        self, talk: Callable[[Socket[str], Dial], Awaitable[None]], pictures: Pictures, folder: Path = STATIC
    ) -> None:
        self.workers = pictures.workers
        self._talk, self._pictures, self._folder = talk, pictures, folder
        self._files: dict[str, Page] = {}
        self._reading = asyncio.Lock()

    async def page(self, path: str) -> Page | None:
        if picture := self._pictures.at(path):
            return picture
        # Phones and remote controls add capitals and slashes. The scripts know one spelling of each path.
        usual = "/" + path.strip("/").lower()
        if path and not _ROUTES.fullmatch(path) and _ROUTES.fullmatch(usual):
            return Page(b"", status=HTTPStatus.FOUND, location=usual)
        async with self._reading:  # read at the first visit, since many servers never have one
            self._files = self._files or await asyncio.to_thread(_read_files, self._folder)
        return self._files.get("/static/index.html" if _ROUTES.fullmatch(path) else path)

    async def talk(self, socket: Socket[str], dial: Dial) -> None:
        await self._talk(socket, dial)


def _read_files(folder: Path) -> dict[str, Page]:
    files = {
        f"/static/{path.relative_to(folder).as_posix()}": Page(path.read_bytes(), _CONTENT_TYPES[path.suffix])
        for path in folder.rglob("*")
        if path.suffix in _CONTENT_TYPES
    }
    return files | {"/static/main.bundle.js": Page(bundle(folder, "main.js").encode(), _CONTENT_TYPES[".js"])}
