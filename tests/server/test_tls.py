"""wss:// and https://, and what is said when they fail."""

import asyncio
import socket
import ssl
import struct
import sys

import pytest

from tests.server.certificates import certify, openssl
from tests.server.live import live_server
from tests.server.web import Echo, fetch, open_socket
from warlog.client.data.folder import Home
from warlog.client.joining.resuming import rejoin
from warlog.client.net.link import Link, Unreachable
from warlog.protocol import limits
from warlog.rules import commands as c
from warlog.server.transport import sockets
from warlog.server.transport.tls import tls_context


@pytest.fixture
def trusted(tmp_path, monkeypatch):
    """Makes a server's TLS, with a certificate that clients trust."""

    def make(name="IP:127.0.0.1"):
        cert, key = certify(tmp_path / "tls", name)
        monkeypatch.setenv("SSL_CERT_FILE", str(cert))
        return tls_context(cert, key)

    return make


async def test_pages_browsers_and_a_whole_game_go_over_tls(tmp_path, trusted, caplog):
    async with live_server(tmp_path, site=Echo(), tls=trusted()) as live:
        assert (await fetch(live, ssl=ssl.create_default_context())).body == b"<p>Hello" * 100
        browser = await open_socket(live)
        await browser.send("x" * 10_000)
        assert await browser.recv() == "x" * 10_000
        await browser.close()

        game = await live.new_game()
        ann, _ = await live.join(game, "Ann"), await live.join(game, "Bob")
        async with rejoin(Home(tmp_path / "Bob"), game.game) as bob:  # by his ticket alone
            await bob.link.submit(c.Resign())
        assert (await ann.verdict).audit.ok
    assert [record for record in caplog.records if record.name == "asyncio"] == []


@pytest.mark.parametrize(("name", "cause"), [("DNS:den.example", "mismatch"), (None, "self.signed")])
async def test_a_bad_certificate_is_explained(tmp_path, trusted, name, cause):
    tls = trusted(name) if name else tls_context(*certify(tmp_path))
    async with live_server(tmp_path, tls=tls) as live:
        with pytest.raises(Unreachable, match=f"certificate of wss://127.0.0.1:.* is not trusted: .*{cause}"):
            await live.enter(Link(live.address))


async def test_sockets_that_never_begin_tls_are_limited_and_timed_out(tmp_path, trusted, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CONNECTIONS", 2)
    monkeypatch.setattr(limits, "HELLO_SECONDS", 1)
    monkeypatch.setattr(sockets, "_REFUSAL_MARGIN", 0)
    async with live_server(tmp_path, tls=trusted()) as live:
        streams = [await asyncio.open_connection("127.0.0.1", live.address.port) for _ in range(3)]

        assert await streams[2][0].read() == b""
        assert not any(reader.at_eof() for reader, _ in streams[:2])
        for reader, writer in streams:
            assert await reader.read() == b""
            writer.close()


@pytest.mark.parametrize("tls", [False, True])
async def test_clients_that_connect_and_reset_leave_the_port_open(tmp_path, trusted, tls):
    """On Windows, each of these fails an accept."""
    at_once = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)
    async with live_server(tmp_path, **({"tls": trusted()} if tls else {})) as live:
        for _ in range(6):
            for _ in range(10):
                with socket.create_connection(("127.0.0.1", live.address.port)) as rude:
                    rude.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, at_once)
            await live.socket()


async def test_a_failed_accept_leaves_the_port_open(tmp_path, monkeypatch):
    loop, failures = asyncio.get_running_loop(), [OSError(24, "Too many open files"), ConnectionResetError()]
    accept = loop.sock_accept

    async def failing(listener):
        if failures:
            raise failures.pop()
        return await accept(listener)

    monkeypatch.setattr(loop, "sock_accept", failing)
    async with live_server(tmp_path) as live:
        await live.socket()

    assert not failures


@pytest.mark.parametrize(
    ("cert", "key", "cause"),
    [
        ("cert.pem", None, "go together"),
        (None, "key.pem", "go together"),
        ("missing.pem", "key.pem", "missing.pem, given to --tls-cert: No such file"),
        ("cert.pem", "other", "other, given to --tls-key: "),
        ("key.pem", "cert.pem", "key.pem, given to --tls-cert, holds no certificate"),
        ("cert.pem", "cert.pem", "cert.pem, given to --tls-key, holds no private key"),
        ("cert.pem", "other/key.pem", "does not belong to the certificate"),
        ("cert.pem", "locked.pem", "has a passphrase"),
    ],
)
def test_a_bad_file_is_named(tmp_path, cli, cert, key, cause):
    certify(tmp_path)
    certify(tmp_path / "other")
    openssl("pkey -in key.pem -aes128 -passout pass:sesame -out locked.pem", tmp_path)
    flags = [f"--tls-{flag}={tmp_path / name}" for flag, name in (("cert", cert), ("key", key)) if name]

    status, _, err = cli("serve", "--bind", "127.0.0.1", "--port", 0, *flags)

    assert status == 2 and cause in err
