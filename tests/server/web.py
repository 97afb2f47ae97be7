"""A small site, and a browser's two ways of asking for it."""

import asyncio
import io
from http.client import HTTPResponse
from types import SimpleNamespace

from websockets.asyncio.client import connect

from tests.server.page_socket import PageSocket
from warlog.protocol.site import Page
from warlog.workers.pool import Pool


class Echo:
    def __init__(self, talk=None, **pages):
        self.pages = {"/": Page(b"<p>Hello" * 100)} | {f"/{name}": page for name, page in pages.items()}
        self.talk, self.workers = talk or self.echo, Pool()

    async def page(self, path):
        return self.pages.get(path)

    async def echo(self, socket, dial):
        while True:
            await socket.send(await socket.recv())


async def fetch(live, path="/", method="GET", ssl=None, **headers):
    """The path goes out exactly as it is given. A header that is None is left out."""
    headers = {"Host": f"127.0.0.1:{live.address.port}"} | headers
    lines = [f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items() if value is not None]
    reader, writer = await asyncio.open_connection("127.0.0.1", live.address.port, ssl=ssl)
    writer.write(f"{method} {path} HTTP/1.1\r\n{''.join(lines)}\r\n".encode())
    data = await reader.read()
    writer.close()
    response = HTTPResponse(SimpleNamespace(makefile=lambda _: io.BytesIO(data)))
    response.begin()
    return SimpleNamespace(
        status=response.status, headers=response.headers, body=data.partition(b"\r\n\r\n")[2]
    )


async def open_socket(live, **options):
    """A page's socket, with its keys exchanged."""
    return await PageSocket.over(await open_bare_socket(live, **options))


async def open_bare_socket(live, path="/web", named=None, origin=..., **options):
    """Always to the live server on loopback, whatever it is `named` in the Host header."""
    named = named or f"127.0.0.1:{live.address.port}"
    secure = "s" * live.address.tls
    connection = await connect(
        f"ws{secure}://{named}{path}",
        host="127.0.0.1",
        port=live.address.port,
        origin=f"http{secure}://{named}" if origin is ... else origin,
        proxy=None,
        ping_interval=None,
        **options,
    )
    live.stack.callback(connection.transport.abort)
    return connection
