"""Which commands serve pages, and under which names."""

import asyncio
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

from tests.e2e.machines import PATIENCE
from warlog.cli.game_options import TableOptions
from warlog.client.data.folder import Home
from warlog.local.launcher import LocalLauncher
from warlog.local.options import ServerOptions
from warlog.maps import classic
from warlog.rules.settings import BotLevel


def status(port, name="localhost"):
    with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
        connection.request("GET", "/", headers={"Host": name})
        return connection.getresponse().status


def test_serve_has_pages_and_a_pasted_link_picks_its_game(town, cli):
    port = town.port()
    names = "--allow-host", "a.example", "--allow-host", "b.example"
    server = town.machine("server").serve(port, *names, "--open")
    link = server.says(r"In a browser: (\S+)\s")[1]
    games = [cli("new", link, "--players", 2)[1].strip() for _ in range(2)]

    assert [status(port, name) for name in ("a.example", "b.example", "c.example")] == [200, 200, 403]
    town.machine("ann").start("join", f"{link}play/{games[1]}").says(f"Game {games[1]}")


def test_serve_without_pages(town):
    port = town.port()
    server = town.machine("server").serve(port, "--no-web")

    assert status(port) == 404 and "browser" not in server.out


async def test_a_game_is_resumed_as_it_was_served_and_a_private_one_has_no_pages(data):
    async def served(seated):
        async with seated as joined:
            port = joined.endpoint.address.port
            urls = [url.replace(str(port), "PORT") for url in joined.browser_urls]
            return joined.game, (await asyncio.to_thread(status, port, "a.example"), urls)

    home, plan = Home(data), TableOptions().plan(classic(), 1, 1, BotLevel.EASY, seed=1)
    for flags, expected in [
        ({"allow_host": ["a.example"]}, (200, ["http://127.0.0.1:PORT/"])),
        ({"no_web": True}, (404, [])),
    ]:
        launcher = LocalLauncher(home, ServerOptions(bind="127.0.0.1", port=0, **flags))
        game, first = await served(launcher.start(plan, ["Ann"], hosted=True))
        _, again = await served(LocalLauncher(home, ServerOptions(port=0)).resume(game))
        assert first == again == expected
    for web, expected in [(False, (404, [])), (True, (403, []))]:
        assert (await served(LocalLauncher(home, web=web).start(plan, ["Ann"], hosted=False)))[1] == expected


def test_playing_in_a_terminal_imports_nothing_of_the_pages():
    code = "import sys, warlog.cli.playing, warlog.cli.serving, warlog.local.launcher; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True, timeout=PATIENCE)

    assert "warlog.server.transport.router" in modules and "warlog.client.web" not in modules
