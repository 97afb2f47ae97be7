"""Pages on the game's own port, and who may have them."""

import asyncio
import gzip
import random
import socket
from http import HTTPStatus

import pytest
from structlog.testing import capture_logs
from websockets.exceptions import InvalidStatus

from tests.server.live import live_server
from tests.server.web import Echo, fetch, open_bare_socket, open_socket
from warlog.log.codec import pack
from warlog.protocol import limits, messages as m
from warlog.protocol.limits import PROTOCOL_VERSION
from warlog.protocol.site import Page
from warlog.protocol.wire import decode_server_message
from warlog.rules.errors import InputError
from warlog.server.transport.allowed_hosts import AllowedHosts


@pytest.fixture
async def live(tmp_path, monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "Den.example.net")
    moved = Page(b"", status=HTTPStatus.FOUND, location="/game")
    site = Echo(game=Page(b"\0\1", "application/octet-stream"), GAME=moved)
    names = AllowedHosts(["Games.example", "https://proxy.example:8443/"])
    serving = live_server(tmp_path, site=site, names=names)
    entered, leave = asyncio.Future(), asyncio.Event()

    async def hold():  # a time-out must end in the task in which it began
        async with serving as live:
            entered.set_result(live)
            await leave.wait()

    holding = asyncio.create_task(hold())
    yield await entered
    leave.set()
    await holding


async def test_a_page_is_compressed_for_those_who_ask_and_not_sent_twice(live):
    plain, packed = await fetch(live, "/?from=chat"), await fetch(live, Accept_Encoding="br, gzip;q=0.8")

    assert (plain.status, plain.headers["Content-Type"]) == (200, "text/html; charset=utf-8")
    assert gzip.decompress(packed.body) == plain.body == b"<p>Hello" * 100
    assert (packed.headers["Content-Encoding"], int(packed.headers["Content-Length"])) == (
        "gzip",
        len(packed.body),
    )
    assert (await fetch(live, Accept_Encoding="gzip;q=0")).body == plain.body
    again = await fetch(live, If_None_Match=f'"other", {plain.headers["ETag"]}')
    assert (again.status, again.body) == (304, b"")
    assert (await fetch(live, "/game", If_None_Match=plain.headers["ETag"])).status == 200


async def test_head_has_no_body_and_nothing_can_be_written(live):
    head, post = await fetch(live, method="HEAD"), await fetch(live, method="POST")

    assert (head.status, head.headers["Content-Length"], head.body) == (200, "800", b"")
    assert (post.status, post.headers["Allow"]) == (405, "GET, HEAD")


async def test_a_redirection_says_where_to(live):
    answer = await fetch(live, "/GAME")
    assert (answer.status, answer.headers["Location"]) == (302, "/game")


async def test_the_cookies_of_other_programs_keep_nobody_out(live):
    cookies = "a=" + "b" * 127 * 2**10
    assert (await fetch(live, Cookie=cookies)).status == 200
    browser = await open_socket(live, additional_headers={"Cookie": cookies})
    await browser.send("hello")
    assert await browser.recv() == "hello"


@pytest.mark.parametrize("sizes", [[129], [65, 65], [250]], ids=str)
async def test_headers_past_the_limit_get_advice(live, sizes):
    answer = await fetch(live, **{f"X{n}": "b" * size * 2**10 for n, size in enumerate(sizes)})
    assert answer.status == 431 and b"128 KiB" in answer.body and b"cookies" in answer.body


async def test_every_answer_is_confined(live):
    answers = [await fetch(live), await fetch(live, "/nowhere"), await fetch(live, Host="other.example")]

    assert [answer.status for answer in answers] == [200, 404, 403]
    assert b'<a href="/">' in answers[1].body
    for answer in answers:
        policy = answer.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy and "*" not in policy and "other.example" not in policy
        assert answer.headers["X-Content-Type-Options"] == "nosniff"
        assert answer.headers["Referrer-Policy"] == "no-referrer"
    assert f" ws://127.0.0.1:{live.address.port} " in answers[0].headers["Content-Security-Policy"]


async def test_numbers_and_our_own_names_are_let_in(live):
    own = ["localhost:1", "den:7475", "DEN.local.", "den.example.net", "games.example:9", "proxy.example"]
    own += ["den.lan", "Den.HOME:7475", "den.localdomain", "den.home.arpa.", "den.internal", "den.fritz.box"]
    for name in ("192.168.1.20:7475", "[fe80::1]:7475", *own):
        assert (await fetch(live, Host=name)).status == 200
        browser = await open_socket(live, named=name)
        await browser.send("hello")
        assert await browser.recv() == "hello"


async def test_a_rebound_name_is_told_what_to_do_unless_it_is_no_browser(live):
    for name in (
        "other.example",
        "den.other.example",
        "127.0.0.1.other.example",
        "x.games.example",
        "x.local",
        "x.lan",
        "x.den.lan",
        "den.lan.other.example",
        "den.box",
    ):
        refusal = await fetch(live, Host=f"{name}:7475")
        assert refusal.status == 403 and f"--allow-host {name}<".encode() in refusal.body
        for path in ("/", "/web"):
            with pytest.raises(InvalidStatus, match="403"):
                await open_bare_socket(live, path, name)
        native = await open_bare_socket(live, "/", name, origin=None)
        await native.send(pack(m.Hello(PROTOCOL_VERSION, owner_key=live.service.owner_key)))
        assert isinstance(decode_server_message(await native.recv()), m.Welcome)


async def test_a_malformed_name_is_refused_and_never_repeated(live):
    for name in (None, "", "<b>", "den; script-src *", "me@den", "den:x", "den\r\nHost: den"):
        refusal = await fetch(live, Host=name)
        assert refusal.status == 403 and b"--allow-host NAME<" in refusal.body


async def test_the_page_of_another_site_gets_nothing(live):
    here = f"127.0.0.1:{live.address.port}"
    others = ["http://other.example", "http://127.0.0.1", "http://127.0.0.1:1", "https://games.example:8443"]
    for origin in (*others, "null", "", f"file://{here}", f"http://{here}.other.example"):
        assert (await fetch(live, Origin=origin)).status == 403
        for path in ("/", "/web"):
            with pytest.raises(InvalidStatus, match="403"):
                await open_bare_socket(live, path, origin=origin)
    with pytest.raises(InvalidStatus, match="403"):
        await open_socket(live, origin=None)


async def test_a_proxy_may_keep_the_name_drop_its_port_or_put_its_own(live):
    for named, origin in [
        ("games.example", "https://games.example"),
        ("proxy.example", "https://proxy.example:8443"),
        (None, "https://games.example"),
    ]:
        browser = await open_socket(live, named=named, origin=origin)
        await browser.send("hello")
        assert await browser.recv() == "hello"


@pytest.mark.parametrize("text", ["", "*", "a b", "den/play", "a..b", "den;x"])
def test_what_is_no_name_cannot_be_allowed(text):
    with pytest.raises(InputError, match="--allow-host takes a name"):
        AllowedHosts([text])


async def test_without_a_site_no_browser_gets_in(tmp_path):
    async with live_server(tmp_path) as live:
        answer = await fetch(live)

        assert answer.status == 404 and b"warlog join" in answer.body
        for path in ("/", "/web"):
            with pytest.raises(InvalidStatus, match="403"):
                await open_bare_socket(live, path)


async def test_a_fault_in_a_page_is_logged_without_its_path(tmp_path):
    site = Echo()
    site.pages = None
    async with live_server(tmp_path, site=site) as live:
        with capture_logs() as logged:
            assert (await fetch(live, "/sesame?sesame")).status == 500

    assert [entry["event"] for entry in logged] == ["page failed"] and "sesame" not in str(logged)


async def test_a_large_page_may_take_longer_than_a_handshake(tmp_path, monkeypatch):
    monkeypatch.setattr("warlog.server.transport.connection._CLOSE_SECONDS", 0.05)
    monkeypatch.setattr(limits, "HELLO_SECONDS", 1)
    page = Page(random.Random(1).randbytes(8 * 2**20))
    async with live_server(tmp_path, site=Echo(big=page)) as live:
        reader, writer = await asyncio.open_connection("127.0.0.1", live.address.port)
        writer.write(b"GET /big HTTP/1.1\r\nHost: localhost\r\n\r\n")
        await asyncio.sleep(1.2)

        assert (await reader.read()).endswith(page.body)
        writer.close()
