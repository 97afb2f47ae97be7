"""Short visits to the port, good and bad. Each returns once the server has hung up or been left."""

import asyncio
import socket
import ssl
import struct
import sys
from contextlib import suppress
from random import Random

from websockets.exceptions import ConnectionClosed

from tests.server.live import PATIENCE
from tests.server.page_socket import LOW_ORDER_KEYS, PageKeys
from tests.server.web import fetch, open_bare_socket, open_socket
from tests.server.wire import CLOSE, HANDSHAKE, framed
from warlog.client.net.link import Link
from warlog.client.net.requests import list_games
from warlog.protocol.certificates import SERVER_NAME


def trusting():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def client_hello(name=SERVER_NAME):
    outgoing = ssl.MemoryBIO()
    with suppress(ssl.SSLWantReadError):
        trusting().wrap_bio(ssl.MemoryBIO(), outgoing, server_hostname=name).do_handshake()
    return outgoing.read()


async def answer_to(live, data, *, then_eof=False, **tls):
    """All that the server says until it hangs up."""
    reader, writer = await asyncio.open_connection("127.0.0.1", live.address.port, **tls)
    try:
        writer.write(data)
        if then_eof:
            writer.write_eof()
        return await reader.read()
    except ConnectionError:
        return b""
    finally:
        writer.transport.abort()


def sending(data, **options):
    return lambda live: answer_to(live, data, **options)


async def garbled_record(live):
    """A good handshake, and then bytes that are not encrypted with it."""
    reader, writer = await asyncio.open_connection("127.0.0.1", live.address.port)
    beneath = writer.transport
    await writer.start_tls(trusting(), server_hostname=SERVER_NAME)
    writer.write(HANDSHAKE.encode())
    await reader.readuntil(b"\r\n\r\n")
    beneath.write(b"\x17\x03\x03\x00\x40" + bytes(0x40))
    with suppress(OSError):
        await reader.read()
    beneath.abort()


_HELLO, _NOISE = client_hello(), Random(1).randbytes(20_000)
_OWN_TLS = {"ssl": trusting(), "server_hostname": SERVER_NAME}

BAD_TLS = {
    "nothing": sending(b"", then_eof=True),
    "half a hello": sending(_HELLO[:40], then_eof=True),
    "a hello alone": sending(_HELLO, then_eof=True),
    "a hello twice": sending(_HELLO * 2),
    "noise after a hello": sending(_HELLO + _NOISE),
    "a damaged hello": sending(_HELLO[:5] + b"\x07" + _HELLO[6:]),
    "an empty record": sending(b"\x16\x03\x01\x00\x00"),
    "a huge record": sending(b"\x16\x03\x01\xff\xff" + _NOISE),
    "the longest record": sending(b"\x16\x03\x01\x40\x00" + _HELLO[5:] + _NOISE),
    "a name that is not ASCII": sending(_HELLO.replace(SERVER_NAME.encode(), b"\xff" * len(SERVER_NAME))),
    "a garbled record": garbled_record,
    "noise inside TLS": sending(_NOISE, **_OWN_TLS),
    "a huge hello inside TLS": sending(HANDSHAKE.encode() + framed(_NOISE) + framed(b"", CLOSE), **_OWN_TLS),
}


def on_page_socket(frames_for):
    """`frames_for` is given the page's keys and the server's. The visit returns the code of the close."""

    async def visit(live):
        tab = await open_bare_socket(live)
        server_key = await tab.recv()
        with suppress(ConnectionClosed):
            for frame in frames_for(PageKeys(server_key), server_key):
                await tab.send(frame)
            while True:
                await tab.recv()
        return tab.close_code

    return visit


def _flipped(frame, at):
    return frame[:at] + bytes([frame[at] ^ 1]) + frame[at:][1:]


def _from_another_socket(keys, _):
    earlier = PageKeys(keys.public_key)
    return [earlier.public_key, earlier.seal("one")]


async def reflected_frame(live):
    tab = await open_socket(live)
    await tab.send("one")
    await tab.bare.recv()
    await tab.send("two")
    await tab.bare.send(await tab.bare.recv())
    await tab.wait_closed()
    return tab.close_code


_BAD_FRAMES = {
    "plain JSON": lambda *_: ['{"path": "/"}'],
    "plain JSON as long as a key": lambda *_: ['{"path": "/"}'.ljust(32)],
    "plain JSON after a key": lambda keys, _: [keys.public_key, b'{"path": "/", "name": "Ann"}'],
    "an empty key": lambda *_: [b""],
    "a short key": lambda keys, _: [keys.public_key[:31]],
    "a long key": lambda keys, _: [keys.public_key + b"\0"],
    "a huge key": lambda *_: [_NOISE],
    **{f"key of low order {key.hex()[:8]}": lambda *_, key=key: [key] for key in LOW_ORDER_KEYS},
    "the server's own key": lambda keys, server_key: [server_key, keys.seal("one")],
    "a replayed socket": _from_another_socket,
    "a replayed frame": lambda keys, _: [keys.public_key, *[keys.seal("one")] * 2],
    "reordered frames": lambda keys, _: [keys.public_key, *reversed([keys.seal("one"), keys.seal("two")])],
    "altered text": lambda keys, _: [keys.public_key, _flipped(keys.seal("one"), 0)],
    "an altered tag": lambda keys, _: [keys.public_key, _flipped(keys.seal("one"), -1)],
    "a cut frame": lambda keys, _: [keys.public_key, keys.seal("one")[:-1]],
    "an empty frame": lambda keys, _: [keys.public_key, keys.seal("one"), b""],
}
BAD_PAGES = {name: on_page_socket(frames) for name, frames in _BAD_FRAMES.items()}
BAD_PAGES["a reflected frame"] = reflected_frame


async def terminal(live):
    async with Link(live.address) as link:
        await list_games(link)


async def lost_terminal(live):
    reader, writer = await asyncio.open_connection("127.0.0.1", live.address.port, **_OWN_TLS)
    writer.write(HANDSHAKE.encode() + framed(_NOISE)[:-1])
    await reader.readuntil(b"\r\n\r\n")
    writer.transport.abort()


async def page(live, is_lost=False):
    tab = await open_socket(live)
    await tab.send("x" * 10_000)
    await tab.recv()
    if is_lost:
        tab.transport.abort()
    await tab.close()


async def reset(live, has_tls):
    """By a plain socket, since asyncio on Windows always says goodbye."""

    def visit():
        with socket.create_connection(("127.0.0.1", live.address.port), PATIENCE) as plain:
            at_once = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)
            plain.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, at_once)
            plain.sendall(_HELLO if has_tls else HANDSHAKE.encode())
            plain.recv(1)

    await asyncio.to_thread(visit)


GOOD = {
    "a terminal": terminal,
    "a lost terminal": lost_terminal,
    "a page": page,
    "a lost page": lambda live: page(live, is_lost=True),
    "a reset": lambda live: reset(live, has_tls=False),
    "a reset in a TLS handshake": lambda live: reset(live, has_tls=True),
    "a file": fetch,
    "another site's page": lambda live: fetch(live, Origin="http://other.example"),
}
