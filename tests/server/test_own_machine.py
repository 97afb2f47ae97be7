"""Which connections count as the server's own machine, and which may do without encryption."""

import pytest
from websockets.asyncio.client import connect

from tests.server.live import eventually, live_server
from tests.server.web import Echo, open_bare_socket, open_socket
from warlog.client.net.link import Link
from warlog.log.codec import pack
from warlog.protocol import messages as m
from warlog.protocol.limits import PROTOCOL_VERSION
from warlog.protocol.wire import decode_server_message
from warlog.server.sessions.hub import Hub
from warlog.server.transport import sockets
from warlog.server.transport.allowed_hosts import AllowedHosts

FORWARDING = ["Forwarded", "X-Forwarded-For", "x-forwarded-proto", "X-Real-IP", "Via", "CF-Connecting-IP"]


@pytest.fixture
def told(monkeypatch):
    """What the hub is told of each connection."""
    told, connect = [], Hub.connect

    def noting(hub, address, wake, *, is_own_machine, **more):
        told.append(is_own_machine)
        return connect(hub, address, wake, is_own_machine=is_own_machine, **more)

    monkeypatch.setattr(Hub, "connect", noting)
    return told


async def dial_once(socket, dial):
    async with dial():
        await socket.recv()


async def open_page(live, **options):
    await (await open_socket(live, **options)).send("hello")


@pytest.mark.parametrize(
    ("headers", "allowed", "is_own"),
    [({}, [], True), ({}, ["games.example"], False), *(({name: "x"}, [], False) for name in FORWARDING)],
)
async def test_a_sign_of_a_proxy_makes_a_stranger_of_this_machine(tmp_path, told, headers, allowed, is_own):
    async with live_server(tmp_path, site=Echo(dial_once), names=AllowedHosts(allowed)) as live:
        told.clear()
        async with connect(live.address.url, proxy=None, additional_headers=headers):
            await open_page(live, additional_headers=headers)
            await eventually(lambda: len(told) == 2)

    assert told == [is_own, is_own]


@pytest.mark.parametrize(
    ("peer", "own_end", "is_local"),
    [
        ("127.0.0.2", "127.0.0.1", True),
        ("::1", "::1", True),
        ("10.1.0.1", "::ffff:10.1.0.1", True),
        ("10.1.0.2", "::ffff:10.1.0.1", False),
        ("fe80::2%eth0", "fe80::1%eth0", False),
    ],
)
def test_this_machine_calls_from_loopback_or_from_the_address_that_it_calls(peer, own_end, is_local):
    assert sockets._is_local(peer, own_end) == is_local


async def test_from_another_machine_an_unencrypted_socket_serves_only_the_pages(tmp_path, monkeypatch, told):
    monkeypatch.setattr(sockets, "_is_local", lambda *_: False)
    async with live_server(tmp_path, "sesame", site=Echo(dial_once)) as live:
        told.clear()
        for origin in (None, ...):
            socket = await open_bare_socket(live, "/", origin=origin)
            await socket.send(pack(m.Hello(PROTOCOL_VERSION, password="sesame")))
            goodbye = decode_server_message(await socket.recv())
            assert (goodbye.code, goodbye.retry) == ("tls_required", False)
            assert "Upgrade warlog" in goodbye.message and "wss://" in goodbye.message
        assert told == []

        await open_page(live)
        await live.enter(Link(live.address))
        await eventually(lambda: told == [False, False])
