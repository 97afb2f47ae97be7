"""The self-made certificate: who is shown it, and how a terminal knows a server by it."""

import asyncio
import hashlib
import ssl
import subprocess
import sys

import pytest
from attrs import evolve as replace
from structlog.testing import capture_logs
from websockets.asyncio.server import serve

from tests.server.certificates import certify, self_made
from tests.server.live import PATIENCE, eventually, live_server
from tests.server.visitors import trusting
from tests.server.web import Echo, fetch
from warlog.client.net.address import Address, parse_address
from warlog.client.net.discovery import _first_answer
from warlog.client.net.link import Link, Unreachable
from warlog.client.net.session import Credentials
from warlog.log.codec import pack
from warlog.protocol import messages as m
from warlog.protocol.certificates import SERVER_NAME, stored_fingerprint
from warlog.protocol.limits import PROTOCOL_VERSION
from warlog.rules import commands as c
from warlog.server.service import running
from warlog.server.transport.certificate import certificate_for
from warlog.server.transport.connection import Connection
from warlog.server.transport.tls import tls_context


class Greeted(list):
    """A greeting that notes for whom it was made."""

    def __call__(self, identity):
        self.append(identity)
        return m.Hello(PROTOCOL_VERSION)


async def shown_to(live, name):
    _, writer = await asyncio.open_connection(
        "127.0.0.1", live.address.port, ssl=trusting(), server_hostname=name
    )
    shown = writer.get_extra_info("ssl_object").getpeercert(True)
    writer.transport.abort()
    return hashlib.sha256(shown).hexdigest()


async def test_it_is_made_once_for_its_user_alone_and_can_be_read_without_a_server(tmp_path):
    store = tmp_path / "games.sqlite3"
    assert stored_fingerprint(store) == ""

    async with live_server(tmp_path) as live:
        first = await shown_to(live, SERVER_NAME)
    async with live_server(tmp_path) as live:
        assert await shown_to(live, SERVER_NAME) == first

    assert live.service.fingerprint == stored_fingerprint(store) == first
    assert sys.platform == "win32" or store.with_suffix(".pem").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("damage", [lambda pem: b"", lambda pem: pem[:-60], lambda pem: b"\xff" + pem[9:]])
def test_a_damaged_one_is_replaced_with_a_warning(tmp_path, damage):
    store, file = tmp_path / "games.sqlite3", tmp_path / "games.pem"
    old = certificate_for(store).fingerprint
    file.write_bytes(damage(file.read_bytes()))

    with capture_logs() as logged:
        new = certificate_for(store).fingerprint

    assert old != new == stored_fingerprint(store)
    assert [entry["log_level"] for entry in logged] == ["warning"]


@pytest.mark.parametrize("name", ["", "den", "den.local", f"x.{SERVER_NAME}"])
async def test_a_browser_that_tries_https_is_shown_no_certificate_and_gets_the_page_by_http(tmp_path, name):
    async with live_server(tmp_path, site=Echo()) as live:
        with pytest.raises(ssl.SSLError, match="UNRECOGNIZED_NAME"):
            await shown_to(live, name)

        assert (await fetch(live)).status == 200


@pytest.mark.parametrize("scheme", ["", "ws://", "http://", "wss://", "https://"])
@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_every_form_of_address_is_encrypted_and_greets_by_the_certificate(
    tmp_path, monkeypatch, scheme, host
):
    encrypted, serve_hub, greeted = [], Connection.serve, Greeted()

    def noting(connection, *given, **named):
        encrypted.append(connection.is_encrypted)
        return serve_hub(connection, *given, **named)

    monkeypatch.setattr(Connection, "serve", noting)
    async with live_server(tmp_path) as live:
        link = await live.enter(Link(parse_address(f"{scheme}{host}:{live.address.port}"), greeting=greeted))

        assert (encrypted, greeted) == ([True], [live.service.fingerprint])
        assert link.address == replace(live.address, host=host)


async def test_a_public_name_never_settles_for_a_self_made_certificate(tmp_path, monkeypatch):
    monkeypatch.setattr("warlog.client.net.tls.may_lack_certificate", lambda _: False)
    async with live_server(tmp_path) as live:
        with pytest.raises(Unreachable, match=r"no certificate for that name. Leave out wss://"):
            await live.enter(Link(parse_address(f"wss://localhost:{live.address.port}")))


async def test_with_a_given_certificate_only_warlog_s_own_name_gets_the_self_made_one(tmp_path, monkeypatch):
    cert, key = certify(tmp_path / "tls")
    monkeypatch.setenv("SSL_CERT_FILE", str(cert))
    async with live_server(tmp_path, site=Echo(), tls=tls_context(cert, key)) as live:
        vouched_for = await live.enter(Link(live.address))
        typed = await live.enter(Link(replace(live.address, tls=False)))
        found = await _first_answer("den", [replace(live.address, fingerprint=live.service.fingerprint)])

        assert (vouched_for.identity, vouched_for.address.fingerprint) == ("127.0.0.1", "")
        assert typed.identity == live.service.fingerprint != await shown_to(live, "den")
        assert found.obstacle is None and found.address.browser_url.startswith("https://")
        reader, writer = await asyncio.open_connection("127.0.0.1", live.address.port)
        writer.write(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert await reader.read() == b""
        writer.close()


async def test_another_certificate_at_a_known_address_is_sent_nothing():
    requests, greeted = [], Greeted()
    noting = {"process_request": lambda _, request: requests.append(request)}
    async with asyncio.timeout(PATIENCE), serve(None, "127.0.0.1", 0, ssl=self_made(), **noting) as other:
        address = Address("127.0.0.1", other.sockets[0].getsockname()[1], "sesame", fingerprint="0" * 64)

        with pytest.raises(Unreachable, match="Another server answers at"):
            await Link(address, greeting=greeted).__aenter__()

    assert requests == greeted == []


@pytest.mark.parametrize("is_vouched_for", [False, True])
async def test_a_link_that_has_been_in_comes_back_to_no_other_server(tmp_path, monkeypatch, is_vouched_for):
    options, greeted, tries = {}, Greeted(), []
    if is_vouched_for:
        monkeypatch.setenv("SSL_CERT_FILE", str((files := certify(tmp_path / "tls"))[0]))
        options = {"tls": tls_context(*files)}

    async def relocate():
        tries.append(link.problem)
        return elsewhere.address

    async with live_server(tmp_path / "elsewhere") as elsewhere:
        async with live_server(tmp_path, **options) as live:
            game, port = await live.new_game(), live.address.port
            typed = replace(live.address, fingerprint="")
            link = await elsewhere.enter(
                Link(typed, Credentials(game.game), greeting=greeted, relocate=relocate)
            )
        async with running(tmp_path / "other.sqlite3", "127.0.0.1", port):
            tries.clear()
            await eventually(lambda: len(tries) > 1)
        assert len(greeted) == 1

        async with running(tmp_path / "games.sqlite3", "127.0.0.1", port, **options):
            await link.until(lambda: link.session.is_current)
        assert len(set(greeted)) == 1


async def test_a_server_without_tls_is_never_spoken_to_and_its_host_is_told_to_upgrade():
    heard = []

    async def as_release_1_1(reader, writer):
        heard.append(await reader.read(2**14))
        writer.close()

    async with asyncio.timeout(PATIENCE), await asyncio.start_server(as_release_1_1, "127.0.0.1", 0) as old:
        address = Address("127.0.0.1", old.sockets[0].getsockname()[1], "sesame")
        with pytest.raises(Unreachable, match=r"1\.1 or older, its host must upgrade"):
            await Link(address).__aenter__()

        assert "must upgrade" in str((await _first_answer("den", [address])).obstacle)
    assert [first[:1] for first in heard] == [b"\x16"]


async def test_many_small_messages_in_one_packet_arrive_whole(tmp_path):
    """Each is a TLS record of its own, and they are read into one buffer."""
    async with live_server(tmp_path) as live:
        link = (await live.join(await live.new_game(), "Ann")).link

        seqs = await asyncio.gather(*(link.submit(c.Say(f"line {number}")) for number in range(30)))

        assert len(set(seqs)) == 30


async def test_a_link_that_waits_to_be_let_in_tells_its_listeners_and_outlasts_a_lost_connection():
    visits, shown = [], []

    async def converse(connection):
        await connection.recv()
        visits.append(connection)
        await connection.send(pack(m.Waiting("amber otter", "den")))
        if len(visits) > 1:
            await connection.send(pack(m.Welcome(PROTOCOL_VERSION, "1", "mock")))
            await connection.wait_closed()

    async with asyncio.timeout(PATIENCE), serve(converse, "127.0.0.1", 0, ssl=self_made()) as server:
        link = Link(Address("127.0.0.1", server.sockets[0].getsockname()[1]))
        link.listeners.append(lambda: shown.append(link.session.waiting and link.session.waiting.words))
        async with link:
            assert shown == ["amber otter", None, "amber otter", None]


PRIVATE_SERVER = """
import asyncio, sys, pathlib
from warlog.client.net.link import Address, Link
from warlog.client.net.requests import list_games
from warlog.server.service import running

async def main():
    async with running(pathlib.Path("games.sqlite3"), "127.0.0.1", 0, for_terminals=False) as service:
        async with Link(Address("127.0.0.1"), dial=service.dial) as link:
            assert await list_games(link) == [] and link.identity == service.fingerprint == ""
    assert "cryptography" not in sys.modules

asyncio.run(main())
"""


def test_a_private_server_makes_no_certificate_and_imports_no_cryptography(tmp_path):
    subprocess.run([sys.executable, "-c", PRIVATE_SERVER], cwd=tmp_path, check=True, timeout=PATIENCE)

    assert not list(tmp_path.glob("*.pem"))
