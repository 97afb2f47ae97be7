"""A page without a browser: it opens the gateway's socket and keeps the screen as the page's script does."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress
from itertools import count

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.server.live import eventually, live_server
from tests.server.page_socket import PageSocket
from warlog.local.site import web_site

_KEYS = (f"another-device-{number}" for number in count())


class Tab:
    def __init__(self, socket):
        self.socket, self.screen, self.heard = socket, {}, []
        self.sent = self.done = 0
        self.reading = asyncio.create_task(self._read())

    async def _read(self):
        with suppress(ConnectionClosed):
            async for message in self.socket:
                self.heard.append(message)
                news = json.loads(message)
                self.screen = ({} if "answers" in news else self.screen) | news.get("set", {})
                for key, items in news.get("patch", {}).items():
                    self.screen[key] = _patched(self.screen[key], items)
                self.done = news.get("done", self.done)

    async def shows(self, **wanted):
        await eventually(lambda: all(self.screen.get(key) == value for key, value in wanted.items()))
        return self.screen

    async def has(self, key):
        await eventually(lambda: self.screen.get(key))
        return self.screen[key]

    async def send(self, *intents):
        self.sent += 1
        await self.socket.send(json.dumps([self.sent, intents]))

    async def reopens(self, path, **opening):
        """On the same socket, as a page does when it moves on."""
        self.sent = self.done = 0
        await self.socket.send(json.dumps({"path": path, **opening}))

    async def does(self, *intents):
        await self.send(*intents)
        await eventually(lambda: self.done == self.sent or self.reading.done())

    async def presses(self, label):
        def offered():
            prompt = self.screen.get("prompt") or {"buttons": [], "tools": []}
            return [each for each in prompt["buttons"] + prompt["tools"] if each["label"].startswith(label)]

        await eventually(offered)
        await self.does(*offered()[0]["intents"])


def _patched(old, items):
    if isinstance(old, list):
        return [items.get(str(index), item) for index, item in enumerate(old)]
    return {key: item for key, item in (old | items).items() if item}


async def open_tab(address, path, **opening):
    origin = address.browser_url.rstrip("/")
    socket = await connect(f"{address.url}web", origin=origin, proxy=None, max_size=None, open_timeout=None)
    socket = await PageSocket.over(socket)
    await socket.send(json.dumps({"path": path, "origin": origin, "key": next(_KEYS), **opening}))
    return Tab(socket)


def device_of(name):
    return {"key": f"the-key-of-{name:-<16}", "name": name}


def errand(wish, name="", **more):
    """What the device of that name sends."""
    return device_of(name) | {"errand": {"wish": wish, "token": f"{wish}-{name:-<16}", "name": name, **more}}


@asynccontextmanager
async def web_server(folder, password="", **options):
    """A `Live` that can also open a `tab`, and `make` a seeded game."""
    async with live_server(folder, password, site=web_site(lambda: live.service), **options) as live:

        async def tab(path, **opening):
            opened = await open_tab(live.address, path, **opening)
            live.stack.callback(opened.socket.transport.abort)
            return opened

        async def make(plan, host=HOST):
            return (await live.service.make_game(plan, host)).game

        live.tab, live.make, live.url = tab, make, live.address.browser_url
        live.table = lambda game: live.service.hub.games.tables[game]
        yield live


HOST = "the token of the host"
