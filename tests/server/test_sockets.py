"""The server's shell, over real sockets."""

import asyncio
import socket

import pytest
from structlog.testing import capture_logs
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.server.live import eventually, live_server
from warlog.log.codec import pack
from warlog.protocol import limits
from warlog.protocol import messages as m
from warlog.protocol.wire import decode_server_message
from warlog.rules import commands as c
from warlog.rules.errors import WarlogError
from warlog.server import sockets
from warlog.server.announce import announce
from warlog.server.service import running


@pytest.mark.parametrize("origin", ["http://games.example", "null", "http://127.0.0.1", ""])
async def test_a_browser_is_refused(tmp_path, origin):
    async with live_server(tmp_path) as live:
        with pytest.raises(InvalidStatus, match="403"):
            await connect(live.address.url, proxy=None, additional_headers={"Origin": origin})


async def test_a_taken_port_and_a_taken_store_each_say_so(tmp_path):
    async with live_server(tmp_path) as live:
        with pytest.raises(WarlogError, match=f"Port {live.address.port} is taken.*--port"):
            await live.enter(running(tmp_path / "other.sqlite3", "127.0.0.1", live.address.port))
        with pytest.raises(WarlogError, match=r"Another warlog server \(process \d+\).*games.sqlite3"):
            await live.enter(running(tmp_path / "games.sqlite3", "127.0.0.1", 0))
        await live.new_game()


async def test_a_server_on_loopback_announces_nothing(monkeypatch):
    monkeypatch.setattr("warlog.server.announce._announce_on", None)

    with capture_logs() as logged:
        await asyncio.wait_for(announce("id", "127.0.0.1", 1), 30)

    assert logged == []


async def test_a_message_over_the_limit_is_refused_unread(tmp_path):
    async with live_server(tmp_path) as live:
        connection = await live.socket()
        # Only the header of a masked binary frame, so the refusal cannot have waited for the rest.
        connection.transport.write(b"\x82\xff" + (limits.MAX_REQUEST_BYTES + 1).to_bytes(8) + bytes(4))

        with pytest.raises(ConnectionClosed, match="1009"):
            await connection.recv()


async def test_a_flood_of_pings_is_cut_off(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SILENCE_SECONDS", 1000)
    async with live_server(tmp_path) as live:
        connection = await live.socket()
        connection.transport.pause_reading()

        connection.transport.write((b"\x89\x80" + bytes(4)) * 20_000)

        await eventually(lambda: not live.service.hub.peers)


async def test_sockets_that_never_shake_hands_are_limited_and_do_not_hold_up_the_exit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CONNECTIONS_PER_ADDRESS", 2)
    monkeypatch.setattr(limits, "HELLO_SECONDS", 1000)
    monkeypatch.setattr(sockets, "_REFUSAL_MARGIN", 0)
    async with live_server(tmp_path) as live:
        streams = [await asyncio.open_connection("127.0.0.1", live.address.port) for _ in range(3)]

        assert await streams[2][0].read() == b""
        assert not any(reader.at_eof() for reader, _ in streams[:2])

    for reader, writer in streams:
        assert await reader.read() == b""
        writer.close()


async def test_one_connection_too_many_is_told_why(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CONNECTIONS", 1)
    async with live_server(tmp_path) as live:
        await live.socket()

        async with connect(live.address.url, proxy=None) as extra:
            assert decode_server_message(await extra.recv()).code == "too_many_connections"


async def test_a_stalled_spectator_costs_little_is_dropped_and_delays_nobody(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TALK_BURST", 10_000)
    monkeypatch.setattr(limits, "PAGE_BYTES", 2**12)
    monkeypatch.setattr(limits, "SILENCE_SECONDS", 4)
    async with live_server(tmp_path) as live:
        game = await live.new_game(3)
        ann = await live.join(game, "Ann")
        narrow = socket.socket()
        narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**12)
        narrow.connect(("127.0.0.1", live.address.port))
        stalled = await live.socket(sock=narrow)
        await stalled.send(pack(m.Follow("1", game.game)))
        await stalled.recv()
        stalled.transport.pause_reading()
        table = live.service.hub.games.table(game.game)
        peer = next(peer for peer in table.peers if peer.player is None)

        # Until the system's buffers are full and the spectator's cursor stays behind.
        while peer in table.peers and peer.cursor > table.state.seq - 40:
            await asyncio.gather(*(ann.link.submit(c.Say("𝕏" * 300)) for _ in range(20)))

        assert peer._unsent_bytes == 0
        await eventually(lambda: peer not in table.peers)
        assert ann.link.state.seq == table.state.seq


async def test_a_reply_and_its_record_do_not_wait_for_each_other(tmp_path, monkeypatch):
    delays, converse = [], sockets._converse

    def noting(hub, connection):
        accepted = connection.transport.get_extra_info("socket")
        delays.append(not accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY))
        return converse(hub, connection)

    monkeypatch.setattr(sockets, "_converse", noting)
    async with live_server(tmp_path) as live:
        await live.socket()

    assert delays == [False]
