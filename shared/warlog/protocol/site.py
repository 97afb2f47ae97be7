"""How a server's port and the browser's pages meet, though neither imports the other."""

import gzip
import hashlib
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from html import escape
from http import HTTPStatus
from typing import AnyStr, Protocol

from attrs import field, frozen

from warlog.workers.pool import Pool

HTML = "text/html; charset=utf-8"
SOCKET_PATH = "/web"


class Socket(Protocol[AnyStr]):
    """Whole messages, both ways. `send` waits for a slow reader."""

    async def send(self, message: AnyStr, /) -> None: ...

    async def recv(self) -> AnyStr: ...


# Opens a connection to the hub inside the server's process, on behalf of one browser's address.
Dial = Callable[[], AbstractAsyncContextManager[Socket[bytes]]]


@frozen
class Page:
    """It is compressed as it is made, so make a large one off the event loop."""

    body: bytes = field(repr=False)
    content_type: str = HTML
    status: HTTPStatus = HTTPStatus.OK
    is_immutable: bool = False  # its path holds its hash, so browsers may keep it for good
    location: str = ""  # where a redirection leads
    gzipped: bytes = field(init=False, repr=False)
    hash: str = field(init=False)

    @gzipped.default
    def _compress(self) -> bytes:
        return gzip.compress(self.body, mtime=0)

    @hash.default
    def _digest(self) -> str:
        return hashlib.sha256(self.body).hexdigest()[:32]

    @property
    def etag(self) -> str:
        return f'W/"{self.hash}"'  # weak: it stands for both encodings


class Site(Protocol):
    workers: Pool  # the server runs its bots in the same pool, and closes it

    async def page(self, path: str) -> Page | None:
        """`path` is as the browser sent it, less its query."""

    async def talk(self, socket: Socket[str], dial: Dial) -> None:
        """Serve one browser. It is cancelled when the browser goes, and to return is to hang up."""


def notice(status: HTTPStatus, title: str, advice: str, *, links_home: bool = False) -> Page:
    """A page that needs no other file."""
    link = '<p><a href="/">See the games here</a></p>' if links_home else ""
    html = (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>warlog</title>'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta name="color-scheme" content="dark">'
        f"<h1>{escape(title)}</h1><p>{escape(advice)}</p>{link}</html>"
    )
    return Page(html.encode(), status=status)
