"""A real server in this process, on a loopback port, and ways to sit down at it."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import count

from websockets.asyncio.client import connect

from tests.rules.tables import RING
from warlog.client.data.folder import Home, HostKey, new_token
from warlog.client.joining.endpoint import Endpoint
from warlog.client.joining.game import attend, join
from warlog.client.net.address import Address
from warlog.client.net.requests import make_game
from warlog.log.codec import pack
from warlog.protocol import messages as m
from warlog.protocol.limits import PROTOCOL_VERSION
from warlog.protocol.plan import Plan
from warlog.protocol.wire import decode_server_message
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import BotLevel, Settings, Setup
from warlog.server.service import running

PATIENCE = 120


async def eventually(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.01)


class Live:
    def __init__(self, folder, address, stack, service=None):
        self.folder, self.address, self.stack, self.service = folder, address, stack, service
        self.device_numbers = count()

    def venue(self, machine):
        return Endpoint(Home(self.folder / machine), self.address, patience=PATIENCE)

    async def enter(self, context):
        return await self.stack.enter_async_context(context)

    async def new_game(self, people=2, bots=0, level=BotLevel.EASY, board=RING, **settings):
        """The machine called "host" gets the host's key."""
        settings = Settings(**{"setup": Setup.AUTO, "bot_delay_ms": 0} | settings)
        venue, token = self.venue("host"), new_token()
        async with venue.link() as link:
            game = await make_game(link, Plan(board, settings, plan_seats(people, [level] * bots)), token)
        venue.home.keep(HostKey(game.game, token))
        return game

    async def join(self, game, name, machine=None):
        return await self.enter(join(self.venue(machine or name), game, name))

    async def watch(self, game, machine="sam"):
        return await self.enter(attend(self.venue(machine), game))

    async def socket(self, **options):
        """A bare WebSocket that has been welcomed."""
        connection = await connect(
            self.address.url, proxy=None, ping_interval=None, open_timeout=None, **options
        )
        self.stack.callback(connection.transport.abort)
        await connection.send(pack(m.Hello(PROTOCOL_VERSION)))
        assert isinstance(decode_server_message(await connection.recv()), m.Welcome)
        return connection


@asynccontextmanager
async def live_server(folder, password="", **options):
    async with (
        asyncio.timeout(PATIENCE),
        running(folder / "games.sqlite3", "127.0.0.1", 0, password, **options) as service,
        AsyncExitStack() as stack,
    ):
        tls = "tls" in options
        address = Address("127.0.0.1", service.port, password, tls, "" if tls else service.fingerprint)
        yield Live(folder, address, stack, service)
