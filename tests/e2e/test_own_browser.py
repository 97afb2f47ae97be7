"""`--web`. The test stands in for the page, with the secrets of the link that the browser is given."""

import asyncio
import signal
import sys
from contextlib import AsyncExitStack
from functools import partial
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.e2e.machines import eventually
from warlog.client.data.folder import Home
from warlog.client.net.address import game_in_link, parse_address
from warlog.client.net.link import Link
from warlog.client.net.requests import game_in
from warlog.client.net.session import Credentials
from warlog.protocol import messages as m
from warlog.rules.commands import Resign
from warlog.rules.state import Stage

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


async def test_two_people_play_in_a_browser_and_resume_their_rematch(town, opened):
    home = town.machine("home")
    play = home.start("play", "--web", "--humans", 2, "--name", "Ann", "--name", "Bob", "--seed", 1)
    link, given = opened(play)
    address = parse_address(link, given["password"][0])

    async with AsyncExitStack() as stack:
        claims = (Credentials(game_in_link(link), token, given["host"][0]) for token in given["seat"])
        ann, bob = [await stack.enter_async_context(Link(address, claim)) for claim in claims]
        assert [each.state.name_of(each.seat) for each in (ann, bob)] == ["Ann", "Bob"]
        await bob.submit(Resign())
        await asyncio.to_thread(play.says, "Ann won.*The audit passed")
        rematch = game_in(await ann.ask(m.Rematch, m.GameFound)).game
        for page, token, name in zip((ann, bob), given["seat"], ("Ann", "Bob"), strict=True):
            await page.ask(partial(m.JoinGame, game=rematch, token=token, name=name, nonce=b"n"), m.GameFound)
    play.says(f"The rematch is game {rematch}")
    async with Link(address, Credentials(rematch)) as watcher:  # stopping would call a lobby off
        await watcher.until(lambda: watcher.state.stage is Stage.PLAYING)
    play.popen.send_signal(signal.SIGTERM)

    assert f"warlog resume {rematch} --web" in play.ends().out
    assert Home(home.data).replay_of(game_in_link(link)).exists()
    assert {ticket.game for ticket in Home(home.data).tickets()} == {rematch}
    link, again = opened(home.start("resume", "--web"))
    assert (game_in_link(link), again["seat"], again["host"]) == (rematch, given["seat"], given["host"])
    log = Home(home.data).server_log.read_text(encoding="utf-8")
    assert not any(secret in log for secrets in given.values() for secret in secrets)


def test_a_host_is_shown_the_friends_address_and_an_empty_lobby_is_called_off(town, opened, cli):
    home, port = town.machine("home"), town.port()
    host = home.start("host", "--web", "--bind", "127.0.0.1", "--port", port)
    _, given = opened(host)
    host.popen.send_signal(signal.SIGTERM)

    assert f"In a browser: http://127.0.0.1:{port}/\n" in host.ends().out and "█" not in host.out
    assert set(given) == {"seat", "host"}
    assert '"stage": "over"' in cli("games", "--json", "--data", home.data)[1]


def test_web_and_no_web_do_not_go_together(cli):
    status, _, err = cli("host", "--web", "--no-web", "--bind", "127.0.0.1", "--port", 0)

    assert status == 2 and "--no-web" in err
