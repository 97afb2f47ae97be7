"""Broken TLS, and bad keys and frames on a page's socket: a refusal, no traceback, and nothing kept."""

import asyncio
import gc
import tracemalloc
from contextlib import asynccontextmanager, suppress

import pytest
from structlog.testing import capture_logs

from tests.server.live import eventually, live_server
from tests.server.visitors import BAD_PAGES, BAD_TLS, GOOD, answer_to, client_hello, page, terminal
from tests.server.web import Echo, open_bare_socket, open_socket
from warlog.protocol import limits
from warlog.server.transport import sockets
from warlog.server.transport.browser import BrowserSocket
from warlog.server.transport.client_hello import ServerTls
from warlog.server.transport.connection import Connection
from warlog.server.transport.request_head import LargeHeadProtocol

# The good messages that came before the bad one.
HEARD_FIRST = {"a replayed frame": ["one"], "an empty frame": ["one"], "a reflected frame": ["one", "two"]}
OF_THE_SERVER = [tracemalloc.Filter(True, name) for name in ("*warlog?server*", "*sslproto.py")]


class Heard(Echo):
    def __init__(self):
        super().__init__()
        self.messages = []

    async def echo(self, socket, dial):
        while True:
            self.messages.append(await socket.recv())
            await socket.send(self.messages[-1])


@pytest.fixture
def serving(tmp_path, monkeypatch, caplog, capfd):
    """With no deadline to end a visit. Afterwards it must still serve, and have logged no fault."""
    monkeypatch.setattr(limits, "HELLO_SECONDS", 1000)
    monkeypatch.setattr(limits, "SILENCE_SECONDS", 1000)

    @asynccontextmanager
    async def serve():
        site = Heard()
        with capture_logs() as logged:
            async with live_server(tmp_path, site=site) as live:
                live.heard = site.messages
                yield live
                await terminal(live)
                await page(live)
        assert [entry for entry in logged if entry["log_level"] != "info"] == []
        assert (caplog.messages, capfd.readouterr().err) == ([], "")

    return serve


def connections_in_memory():
    kinds = (Connection, LargeHeadProtocol, ServerTls, BrowserSocket)
    return {id(each) for each in gc.get_objects() if type(each) in kinds}


@asynccontextmanager
async def leaving_nothing_to_the_garbage_collector():
    gc.disable()
    try:
        before = connections_in_memory()
        yield
        await eventually(lambda: connections_in_memory() <= before)
    finally:
        gc.enable()


@pytest.mark.parametrize("visit", BAD_TLS)
async def test_broken_tls_is_hung_up_on(serving, visit):
    async with serving() as live, leaving_nothing_to_the_garbage_collector():
        await BAD_TLS[visit](live)


@pytest.mark.parametrize("visit", BAD_PAGES)
async def test_a_bad_key_or_frame_ends_a_page_s_socket(serving, visit):
    async with serving() as live, leaving_nothing_to_the_garbage_collector():
        assert await BAD_PAGES[visit](live) == (1009 if visit == "a huge key" else 1007)
        assert live.heard == HEARD_FIRST.get(visit, [])


@pytest.mark.parametrize("visit", GOOD)
async def test_a_connection_that_has_ended_is_freed_at_once(serving, visit):
    async with serving() as live, leaving_nothing_to_the_garbage_collector():
        await GOOD[visit](live)


async def test_a_handshake_that_falls_silent_is_timed_out(serving, monkeypatch):
    async def silent_page(has_sent_key):
        socket = await (open_socket if has_sent_key else open_bare_socket)(live)
        await socket.wait_closed()

    async with serving() as live, leaving_nothing_to_the_garbage_collector():
        monkeypatch.setattr(limits, "HELLO_SECONDS", 1)
        hello = client_hello()
        await asyncio.gather(
            *(answer_to(live, hello[:length]) for length in (0, 1, 40, None)), *map(silent_page, (0, 1))
        )
        monkeypatch.setattr(limits, "HELLO_SECONDS", 1000)


async def test_a_tls_hello_may_come_a_byte_at_a_time(serving):
    async with serving() as live:
        reader, writer = await asyncio.open_connection("127.0.0.1", live.address.port)
        for byte in client_hello():
            writer.write(bytes([byte]))
            await asyncio.sleep(0)

        assert await reader.read(1) == b"\x16"
        writer.close()


async def test_a_flood_of_handshakes_is_cut_off_at_the_limit_and_leaves_no_memory(serving, monkeypatch):
    async def shake_hands(hello):
        reader, writer = await asyncio.open_connection("127.0.0.1", live.address.port)
        writer.write(hello)
        with suppress(ConnectionError):
            return writer, bool(await reader.read(1))
        return writer, False

    async def flood():
        """How many were answered, and how much memory the server's code holds afterwards."""
        async with leaving_nothing_to_the_garbage_collector():
            visitors = await asyncio.gather(*map(shake_hands, [client_hello()] * 100))
            for writer, _ in visitors:
                writer.transport.abort()
        own = tracemalloc.take_snapshot().filter_traces(OF_THE_SERVER)
        return sum(is_answered for _, is_answered in visitors), sum(trace.size for trace in own.traces)

    monkeypatch.setattr(limits, "MAX_CONNECTIONS", 30)
    monkeypatch.setattr(sockets, "_REFUSAL_MARGIN", 0)
    async with serving() as live:
        tracemalloc.start()
        try:
            answered, held = zip(*[await flood() for _ in range(4)], strict=True)
        finally:
            tracemalloc.stop()

    assert set(answered) == {30}
    assert held[-1] - held[0] < ServerTls.max_size
