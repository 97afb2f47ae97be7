"""A browser's WebSocket, and the line that the site opens to the hub for it."""

import asyncio
import random

import pytest
from attrs import evolve as replace
from structlog.testing import capture_logs
from websockets.exceptions import ConnectionClosed, ConnectionClosedOK, InvalidStatus

from tests.server.live import eventually, live_server
from tests.server.web import Echo, fetch, open_socket
from tests.server.wire import PING, framed
from warlog.client.joining.game import join
from warlog.client.net.address import Address
from warlog.client.net.link import Link
from warlog.protocol import limits
from warlog.rules import commands as c
from warlog.rules.errors import Refusal
from warlog.server.transport import sockets


class Dials(asyncio.Queue):
    """Hands each browser's `dial` to the test, and notes when its talk has ended."""

    ended = 0

    async def talk(self, socket, dial):
        self.put_nowait(dial)
        try:
            while True:
                await socket.recv()
        finally:
            self.ended += 1

    async def open(self, live, **options):
        browser = await open_socket(live, **options)
        await browser.send("hello")
        return browser, await self.get()


async def test_a_dialled_seat_plays_beside_a_socket_and_audits_the_game(tmp_path):
    dials = Dials()
    async with live_server(tmp_path, "sesame", site=Echo(dials.talk)) as live:
        game, (_, dial) = await live.new_game(), await dials.open(live)
        venue = replace(live.venue("phone"), address=Address("127.0.0.1", 0, "sesame"), dial=dial)
        bob = await live.join(game, "Bob")
        ann = await live.enter(join(venue, game, "Ann"))

        await bob.link.submit(c.Resign())

        assert (await ann.verdict).audit.ok and ann.link.state == bob.link.state


async def test_a_dial_meets_the_hubs_password_and_limits_at_the_browsers_address(tmp_path, monkeypatch):
    monkeypatch.setattr("warlog.server.sessions.guards._OWN_MACHINE", ())
    monkeypatch.setattr(limits, "MAX_CONNECTIONS_PER_ADDRESS", 1)
    dials = Dials()
    async with live_server(tmp_path, "sesame", site=Echo(dials.talk)) as live:
        _, dial = await dials.open(live)

        with capture_logs() as logged, pytest.raises(Refusal, match="password is wrong"):
            await live.enter(Link(replace(live.address, password="barley"), dial=dial))
        assert [(entry["event"], entry["address"]) for entry in logged] == [("wrong guess", "127.0.0.1")]
        async with Link(live.address, dial=dial), dial() as extra:
            assert b"too_many_connections" in await extra.recv()
            with pytest.raises(ConnectionError):
                await extra.recv()
        assert not live.service.hub.peers


async def test_browsers_at_their_limit_still_load_pages_and_pages_use_up_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("warlog.server.sessions.guards._OWN_MACHINE", ())
    monkeypatch.setattr(limits, "MAX_CONNECTIONS_PER_ADDRESS", 2)
    monkeypatch.setattr(sockets, "_REFUSAL_MARGIN", 10)
    dials = Dials()
    async with live_server(tmp_path, site=Echo(dials.talk)) as live:
        first, _ = [(await dials.open(live))[0] for _ in range(2)]

        with pytest.raises(InvalidStatus, match="503"):
            await open_socket(live)
        assert {(await fetch(live)).status for _ in range(30)} == {200}
        await first.close()
        await eventually(lambda: dials.ended)
        await fetch(live)
        await dials.open(live)


@pytest.mark.parametrize(
    ("messages", "code"),
    [(["x" * (limits.MAX_BROWSER_BYTES + 1)], 1009), (["x" * 5000] * 200, 1008), ([b"\xff"], 1007)],
    ids=["too long", "too many", "no text"],
)
async def test_a_browser_past_a_limit_is_cut_off(tmp_path, messages, code):
    async with live_server(tmp_path, site=Echo(Dials().talk)) as live:
        browser = await open_socket(live)

        with pytest.raises(ConnectionClosed, match=str(code)):
            for message in messages:
                await browser.send(message)
            await browser.recv()


async def test_a_browser_that_says_nothing_is_dropped_before_the_site_hears_of_it(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "HELLO_SECONDS", 1)
    dials = Dials()
    async with live_server(tmp_path, site=Echo(dials.talk)) as live:
        await (await open_socket(live)).wait_closed()

    assert dials.empty()


@pytest.mark.parametrize("last_words", [b"", framed(b"", PING) * 2000], ids=["silence", "pings"])
async def test_a_frozen_browser_or_a_flood_of_pings_ends_the_talk(tmp_path, monkeypatch, last_words):
    monkeypatch.setattr(limits, "HEARTBEAT_SECONDS", 0.1)
    monkeypatch.setattr(limits, "SILENCE_SECONDS", 1000 if last_words else 0.5)
    dials = Dials()
    async with live_server(tmp_path, site=Echo(dials.talk)) as live:
        browser, _ = await dials.open(live)
        browser.transport.pause_reading()
        browser.transport.write(last_words)

        await eventually(lambda: dials.ended)


async def test_a_browser_that_talks_but_does_not_read_holds_the_site_back_and_is_dropped(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(limits, "HEARTBEAT_SECONDS", 0.1)
    monkeypatch.setattr(limits, "SILENCE_SECONDS", 0.5)
    sent, ended, view = [], [], random.Random(1).randbytes(2**17).hex()

    async def talk(socket, dial):
        try:
            while len(sent) < 1000:
                sent.append(await socket.send(view))
        finally:
            ended.append(True)

    async with live_server(tmp_path, site=Echo(talk)) as live:
        browser = await open_socket(live, compression=None)
        await browser.send("hello")
        browser.transport.pause_reading()
        while not ended:
            browser.transport.write(framed(b"", PING))
            await asyncio.sleep(0.1)

    assert len(sent) < 1000


async def test_a_message_of_megabytes_arrives_whole_even_if_its_sending_is_cancelled(tmp_path):
    replay = random.Random(1).randbytes(2**22).hex()

    async def talk(socket, dial):
        sending = asyncio.create_task(socket.send(replay))
        await asyncio.sleep(0)
        await socket.send(str(sending.cancel()))

    async with live_server(tmp_path, site=Echo(talk)) as live:
        browser = await open_socket(live)
        await browser.send("hello")

        assert [await browser.recv() == replay, await browser.recv()] == [True, "True"]


async def test_to_return_is_to_hang_up_and_a_fault_is_logged(tmp_path):
    async def talk(socket, dial):
        await socket.send(str(1 / int(await socket.recv())))

    async with live_server(tmp_path, site=Echo(talk)) as live:
        fine, faulty = await open_socket(live), await open_socket(live)

        await fine.send("2")
        assert await fine.recv() == "0.5"
        with pytest.raises(ConnectionClosedOK):
            await fine.recv()
        with capture_logs() as logged, pytest.raises(ConnectionClosed, match="1011"):
            await faulty.send("0")
            await faulty.recv()
        assert [entry["event"] for entry in logged] == ["browser failed"]


async def test_compression_is_not_offered_since_it_is_useless_on_ciphertext(tmp_path):
    async with live_server(tmp_path, site=Echo()) as live:
        assert not (await open_socket(live)).protocol.extensions
        assert not (await live.socket()).protocol.extensions
