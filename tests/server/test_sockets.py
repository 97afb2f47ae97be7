"""The server's shell, over real sockets."""

import asyncio
import gc
import socket
import tracemalloc
import weakref
from contextlib import suppress

import pytest
from structlog.testing import capture_logs
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, ConnectionClosedOK, InvalidStatus

from tests.server.live import eventually, live_server
from tests.server.wire import CLOSE, HANDSHAKE, PING, framed
from warlog.client.joining.game import attend
from warlog.log.codec import pack
from warlog.protocol import limits, messages as m
from warlog.protocol.wire import decode_server_message
from warlog.rules import commands as c
from warlog.rules.errors import WarlogError
from warlog.server.service import running
from warlog.server.transport import sockets
from warlog.server.transport.announce import Announcer
from warlog.server.transport.connection import Connection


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
    monkeypatch.setattr("warlog.server.transport.announce.Announcer._announce_on", None)

    with capture_logs() as logged:
        await asyncio.wait_for(Announcer("id", "127.0.0.1", 1, "").run(), 30)

    assert logged == []


async def test_a_message_over_the_limit_is_refused_unread(tmp_path):
    async with live_server(tmp_path) as live:
        connection = await live.socket()
        # Only the header of a masked binary frame, so the refusal cannot have waited for the rest.
        connection.transport.write(b"\x82\xff" + (limits.MAX_REQUEST_BYTES + 1).to_bytes(8) + bytes(4))

        with pytest.raises(ConnectionClosed, match="1009"):
            await connection.recv()


async def test_a_flood_of_pings_is_cut_off(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(limits, "SILENCE_SECONDS", 1000)
    async with live_server(tmp_path) as live:
        connection = await live.socket()
        connection.transport.pause_reading()

        connection.transport.write((b"\x89\x80" + bytes(4)) * 20_000)

        await eventually(lambda: not live.service.hub.peers)
        assert not [each for each in caplog.records if each.name == "asyncio"]  # it logs each late pong


async def test_sockets_that_never_shake_hands_are_limited_and_do_not_hold_up_the_exit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CONNECTIONS", 2)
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
        table = live.service.hub.games.tables[game.game]
        peer = next(p for p in live.service.hub.peers if p.following and p.following[1].player is None)
        _, spectator = peer.following

        # Until the system's buffers are full and the spectator's cursor stays behind.
        while peer.following and spectator.cursor > table.state.seq - 40:
            await asyncio.gather(*(ann.link.submit(c.Say("𝕏" * 300)) for _ in range(20)))

        assert peer._unsent_bytes == 0
        await eventually(lambda: spectator not in table.audience.followers)
        assert ann.link.state.seq == table.state.seq


async def test_a_reply_and_its_record_do_not_wait_for_each_other(tmp_path, monkeypatch):
    connections, made = [], Connection.connection_made

    def noting(connection, transport):
        made(connection, transport)
        connections.append(transport.get_extra_info("socket"))

    monkeypatch.setattr(Connection, "connection_made", noting)
    async with live_server(tmp_path) as live:
        await live.socket()

        assert connections[0].getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


async def test_a_burst_of_messages_does_not_keep_another_connection_waiting(tmp_path, monkeypatch):
    async with live_server(tmp_path) as live:
        flooder, other = await live.socket(), await live.socket()
        order, receive = [], live.service.hub.receive
        monkeypatch.setattr(
            live.service.hub, "receive", lambda peer, frame: order.append(frame) or receive(peer, frame)
        )

        flooder.transport.write(framed(pack(m.Rematch("flood"))) * 50)
        other.transport.write(framed(polite := pack(m.Rematch("polite"))))
        await eventually(lambda: len(order) == 51)

    assert order.index(polite) < 25


async def test_a_message_may_come_in_fragments(tmp_path):
    async with live_server(tmp_path) as live:
        connection, frame = await live.socket(), pack(m.ListGames("in pieces"))

        await connection.send([frame[:3], frame[3:9], frame[9:]])

        assert decode_server_message(await connection.recv()) == m.Games("in pieces", ())


async def test_text_gets_a_goodbye_and_a_clean_close(tmp_path):
    async with live_server(tmp_path) as live:
        connection = await live.socket()

        await connection.send("hello")

        assert "text, not binary" in decode_server_message(await connection.recv()).message
        with pytest.raises(ConnectionClosedOK):
            await connection.recv()
        await eventually(lambda: not live.service.hub.peers)


@pytest.mark.parametrize("opening", [b"", b"GET / HTTP/1.1\r\n", b"GET / HTTP/1.1\r\n\r\n", b"\x16\x03\n\0"])
async def test_what_is_no_websocket_is_hung_up_on(tmp_path, monkeypatch, opening, caplog):
    monkeypatch.setattr(limits, "HELLO_SECONDS", 0.2)
    async with live_server(tmp_path) as live:
        reader, writer = await asyncio.open_connection("127.0.0.1", live.address.port)
        writer.write(opening)

        with suppress(ConnectionResetError):
            assert not (await reader.read()).startswith(b"HTTP/1.1 101")
        assert not live.service.hub.peers
        writer.close()
    assert [record for record in caplog.records if record.name == "asyncio"] == []


async def test_all_that_was_sent_before_a_hang_up_is_carried_out(tmp_path):
    async with live_server(tmp_path) as live:
        game, connection = await live.new_game(), await live.socket()
        await connection.send(pack(m.Follow("0", game.game)))
        while not isinstance(decode_server_message(await connection.recv()), m.Status):
            pass

        for number in range(30):
            await connection.send(pack(m.Submit(f"id-{number}", 0, c.SpectatorSay("Sam", "Hello"))))
        await connection.close()

        await eventually(lambda: live.service.hub.games.tables[game.game].state.seq == 30)
        await eventually(lambda: not live.service.hub.peers)


async def test_a_client_that_answers_no_ping_is_dropped_and_a_quiet_one_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "HEARTBEAT_SECONDS", 0.05)
    monkeypatch.setattr(limits, "SILENCE_SECONDS", 3)  # longer than a busy machine holds up a process
    async with live_server(tmp_path) as live:
        quiet, frozen = await live.socket(), await live.socket()
        frozen.transport.pause_reading()

        await eventually(lambda: len(live.service.hub.peers) == 1)

        await quiet.send(pack(m.ListGames("1")))
        while (answer := decode_server_message(await quiet.recv())) == m.Part(b"", last=False):
            pass  # a heartbeat, while the answer is being made
        assert answer == m.Games("1", ())


@pytest.fixture
def no_garbage_collector():
    gc.disable()
    yield
    gc.enable()


@pytest.mark.usefixtures("no_garbage_collector")
async def test_a_finished_game_leaves_memory_once_everyone_has_gone(tmp_path, monkeypatch):
    monkeypatch.setattr("warlog.server.game.games.KEEP_FINISHED_SECONDS", 0)
    async with live_server(tmp_path) as live:
        game = await live.new_game(0, bots=2, max_rounds=1)
        async with attend(live.venue("sam"), game) as joined:
            journal = weakref.ref(live.service.hub.games.tables[game.game].journal)
            await joined.verdict

        await eventually(lambda: journal() is None)  # a worker thread has it last
        assert not live.service.hub.games.tables


@pytest.mark.parametrize("behind", [framed(b"junk") + framed(b"", CLOSE), HANDSHAKE.encode(), b"\xff" * 9])
async def test_what_comes_in_one_packet_with_a_handshake_disturbs_nobody(tmp_path, behind, caplog):
    async with live_server(tmp_path) as live:
        bystander = await live.socket()
        reader, writer = await asyncio.open_connection("127.0.0.1", live.address.port)

        with capture_logs() as logged:
            writer.write(HANDSHAKE.encode() + behind)
            await bystander.send(pack(m.ListGames("1")))
            assert decode_server_message(await bystander.recv()) == m.Games("1", ())
            await reader.read()
        writer.close()

    assert [entry for entry in logged if entry["log_level"] == "error"] == []
    assert [record for record in caplog.records if record.name == "asyncio"] == []


async def test_pings_do_not_keep_a_dismissed_client_in(tmp_path, monkeypatch):
    monkeypatch.setattr("warlog.server.transport.connection._CLOSE_SECONDS", 0.5)
    async with live_server(tmp_path) as live:
        reader, writer = await asyncio.open_connection("127.0.0.1", live.address.port)
        writer.write(HANDSHAKE.encode() + framed(b"junk"))
        await reader.readuntil(b"bad_message")

        while live.service.hub.peers:
            writer.write(framed(b"", PING))
            await asyncio.sleep(0.1)
        writer.close()


@pytest.mark.usefixtures("no_garbage_collector")
async def test_a_connection_that_ends_in_mid_message_leaves_nothing_to_the_garbage_collector(tmp_path):
    half_a_message = b"\x82\xff" + (2**20).to_bytes(8) + bytes(2**19)
    async with live_server(tmp_path) as live:
        tracemalloc.start()
        try:
            for _ in range(10):
                reader, writer = await asyncio.open_connection("127.0.0.1", live.address.port)
                writer.write(HANDSHAKE.encode() + half_a_message)
                writer.write_eof()
                await reader.read()
                writer.close()
            await eventually(lambda: not live.service.hub.peers)
            assert tracemalloc.get_traced_memory()[0] < 3 * len(half_a_message)
        finally:
            tracemalloc.stop()


def test_an_address_of_another_machine_is_refused_in_plain_words():
    with pytest.raises(WarlogError, match=r"^Cannot listen on 192.0.2.1, port 0: that is no address of this"):
        sockets.open_port("192.0.2.1", 0)
