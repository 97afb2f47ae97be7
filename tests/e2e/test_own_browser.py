"""`--web`. The test stands in for the page, with the secrets of the link that the browser is given."""

import asyncio
import signal
import sys
from contextlib import AsyncExitStack
from functools import partial
from urllib.parse import parse_qs, urlsplit

import pytest
from websockets.asyncio.client import connect

from tests.e2e.machines import eventually
from warlog.client.data.folder import Home
from warlog.client.net.address import game_in_link, parse_address
from warlog.client.net.link import Link
from warlog.client.net.requests import game_in
from warlog.client.net.session import Credentials
from warlog.protocol import messages as m
from warlog.protocol.group import Role
from warlog.protocol.limits import PROTOCOL_VERSION
from warlog.rules.commands import Resign

pytestmark = pytest.mark.skipif(
    sys.platform == "win32", reason="it uses signals, and a script as the browser"
)


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """Gives the link that a process has opened, which it has printed too."""
    browser, record = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" >> "{record}"\n', encoding="utf-8")
    browser.chmod(0o700)
    record.touch()
    monkeypatch.setenv("BROWSER", str(browser))

    def link_of(process):
        link = process.says(r"for you alone:\n(\S+)\n")[1]
        eventually(lambda: link in record.read_text(encoding="utf-8"))
        return link, parse_qs(urlsplit(link).fragment)

    return link_of


def page(link, given, credentials=None):
    """A private server has no certificate, so this connects as a page does: by a plain WebSocket."""
    address = parse_address(link)
    keys = {"key": "the key of the browser", "owner_key": given["owner"][0]}
    hello = m.Hello(PROTOCOL_VERSION, role=Role.PERSON, **keys)
    return Link(
        address, credentials, dial=partial(connect, address.url, proxy=None), greeting=lambda _: hello
    )


async def test_two_people_play_in_a_browser_and_resume_their_rematch(town, opened):
    home = town.machine("home")
    play = home.start("play", "--web", "--humans", 2, "--name", "Ann", "--name", "Bob", "--seed", 1)
    link, given = opened(play)

    async with AsyncExitStack() as stack:
        people = (await stack.enter_async_context(page(link, given))).session.group.people
        claims = (Credentials(game_in_link(link), person=each.person) for each in people)
        ann, bob = [await stack.enter_async_context(page(link, given, claim)) for claim in claims]
        assert [each.state.name_of(each.seat) for each in (ann, bob)] == ["Ann", "Bob"]
        await bob.submit(Resign())
        await asyncio.to_thread(play.says, "Ann won.*The audit passed")
        rematch = game_in(await ann.ask(m.Rematch, m.GameFound)).game
        for each in people:
            sit = partial(m.JoinGame, game=rematch, token="", name=each.name, nonce=b"n", person=each.person)
            await ann.ask(sit, m.GameFound)
    play.says(f"The rematch is game {rematch}")
    play.popen.send_signal(signal.SIGTERM)

    assert f"warlog resume {rematch} --web" in play.ends().out
    assert Home(home.data).replay_of(game_in_link(link)).exists()
    assert {ticket.game for ticket in Home(home.data).tickets()} == {rematch}
    link, again = opened(home.start("resume", "--web"))
    assert (game_in_link(link), again["host"]) == (rematch, given["host"]) and again["owner"] != given[
        "owner"
    ]
    assert "/play/" in link
    log = Home(home.data).server_log.read_text(encoding="utf-8")
    assert not any(secret in log for secrets in given.values() for secret in secrets)


def test_a_host_is_shown_the_friends_address_and_an_empty_lobby_is_called_off(town, opened, cli):
    home, port = town.machine("home"), town.port()
    host = home.start("host", "--web", "--bind", "127.0.0.1", "--port", port)
    _, given = opened(host)
    host.popen.send_signal(signal.SIGTERM)

    assert f"In a browser: http://127.0.0.1:{port}/\n" in host.ends().out and "█" not in host.out
    assert set(given) == {"owner", "host"}
    assert '"stage": "over"' in cli("games", "--json", "--data", home.data)[1]


def test_web_and_no_web_do_not_go_together(cli):
    status, _, err = cli("host", "--web", "--no-web", "--bind", "127.0.0.1", "--port", 0)

    assert status == 2 and "--no-web" in err
