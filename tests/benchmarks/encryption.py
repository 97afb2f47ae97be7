"""What encryption costs, against the same server without it: python -m tests.benchmarks.encryption

Terminals are compared with unencrypted ones on loopback, and pages with a server whose cipher does nothing.
"""

import asyncio
import json
import tempfile
from contextlib import asynccontextmanager, nullcontext
from pathlib import Path
from statistics import median
from unittest.mock import patch

from playwright.async_api import async_playwright

from tests.benchmarks.live import SPECTATORS
from tests.benchmarks.load import Load
from tests.benchmarks.servers import Gauges, WarlogServer
from tests.server.live import eventually
from tests.server.visitors import trusting
from tests.server.wire import Wire
from tests.web.conftest import FLAGS, find_chromium
from tests.web.stage import STATIC
from tests.web.tabs import open_tab
from warlog.client.net.address import Address
from warlog.log.codec import pack
from warlog.protocol import messages as m
from warlog.protocol.certificates import SERVER_NAME
from warlog.protocol.limits import PROTOCOL_VERSION

ON_A_PHONE = """async () => {
    const { Cipher, seal, unseal } = await import("/encryption.js");
    const [key, nonce] = [new Uint8Array(32).fill(9), new Uint8Array(12)];
    const times = (count, act) => Array.from({ length: count }, () => {
        const began = performance.now();
        act();
        return performance.now() - began;
    });
    const sum = (each) => each.reduce((a, b) => a + b);
    const [exchange] = times(1, () => new Cipher(key));
    const [update, piece] = [1000, 2 ** 15].map((size) => seal(key, nonce, new Uint8Array(size)));
    const updates = times(100, () => unseal(key, nonce, update));
    const pieces = times(32, () => unseal(key, nonce, piece));
    return {
        key_exchange_ms: exchange,
        kilobyte_ms: sum(updates) / 100,
        megabyte_ms: sum(pieces),
        longest_piece_ms: Math.max(...pieces),
    };
}"""


class TlsServer(WarlogServer):
    async def welcomed(self):
        wire = await Wire.open(self.port, ssl=trusting(), server_hostname=SERVER_NAME)
        await wire.ask(pack(m.Hello(PROTOCOL_VERSION)), "welcome")
        return wire


class NoCipher:
    def __init__(self, key):
        pass

    def encrypt(self, nonce, data, associated):
        return bytes(data)

    decrypt = encrypt


class ServerWithoutCipher(WarlogServer):
    @staticmethod
    @asynccontextmanager
    async def running(store):
        with patch("warlog.server.transport.page_cipher.ChaCha20Poly1305", NoCipher):
            async with WarlogServer.running(store) as running:
                yield running


def _cpu(pairs):
    return {
        "server_cpu_vs_plain": median(encrypted / plain for encrypted, plain in pairs),
        "server_cpu_ms": median(encrypted for encrypted, _ in pairs) * 1000,
    }


async def terminals(folder, spectators, stints=15, moves=20):
    """For one move, until it is acknowledged and everyone has its record."""
    with TlsServer(folder / "tls.db") as tls, WarlogServer(folder / "plain.db") as plain:
        loads = [await Load(server).seat(1, spare=1, spectators=spectators) for server in (tls, plain)]
        pairs = [[await load.stint(moves) for load in loads] for _ in range(stints)]
    encrypted, unencrypted = (median(load.deliveries) for load in loads)
    return _cpu(pairs) | {"delivery_vs_plain": encrypted / unencrypted, "delivery_ms": encrypted * 1000}


async def pages(folder, spectators, stints=7, moves=4):
    """For one move, until every page has its new screen. Screens are paced, so only CPU time is compared."""

    async def watched(server, cipher):
        load = await Load(server).seat(1)
        [game] = (await (await server.welcomed()).ask(pack(m.ListGames("1")), "games"))["games"]
        address = Address("127.0.0.1", server.port)
        with cipher:
            tabs = [await open_tab(address, f"/watch/{game['game']}") for _ in range(spectators)]
        for tab in tabs:
            await tab.shows(page="table")
        return load, tabs

    async def stint(load, tabs):
        began = load.server.ask(Gauges.cpu)
        for _ in range(moves):
            for tab in tabs:
                tab.heard.clear()
            await load.moves(1)
            await eventually(lambda: all(tab.heard for tab in tabs))
        return (load.server.ask(Gauges.cpu) - began) / moves

    with WarlogServer(folder / "cipher.db") as real, ServerWithoutCipher(folder / "none.db") as plain:
        no_cipher = patch("tests.server.page_socket.ChaCha20Poly1305", NoCipher)
        crowds = [await watched(real, nullcontext()), await watched(plain, no_cipher)]
        return _cpu([[await stint(*crowd) for crowd in crowds] for _ in range(stints)])


async def on_a_phone():
    """Chromium with its processor slowed four times."""
    if not (chromium := find_chromium()):
        return "not measured: it needs Chromium on the PATH"
    async with async_playwright() as playwright:
        page = await (await playwright.chromium.launch(executable_path=chromium, args=FLAGS)).new_page()
        await page.route("**/*", lambda route: route.fulfill(body="", content_type="text/html"))
        await page.route("**/encryption.js", lambda route: route.fulfill(path=STATIC / "encryption.js"))
        await page.goto("http://stage.test/")
        await (await page.context.new_cdp_session(page)).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        return await page.evaluate(ON_A_PHONE)


async def measure(folder):
    figures = {}
    for name, step, spectators in (
        ("terminal_move", terminals, 0),
        ("terminal_spectators", terminals, SPECTATORS),
        ("page_move", pages, 1),
        ("page_spectators", pages, SPECTATORS),
    ):
        (folder / name).mkdir()
        figures[name] = await step(folder / name, spectators)
    return {"encryption": figures | {"phone": await on_a_phone()}}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix=".benchmark-", dir=".") as folder:
        print(json.dumps(asyncio.run(measure(Path(folder))), indent=2))
