"""A real server: no visitor's heavy work holds up another's."""

import gzip
import hashlib
import json
import subprocess
import sys
from random import Random

import psutil
import pytest

from tests.review.games import blundered, unseeded
from tests.rules.tables import RING, ring
from tests.server.live import PATIENCE, eventually
from tests.server.web import fetch
from tests.web.tabs import errand, web_server
from tests.web.test_afterwards import stored
from tests.workers.jobs import Held, is_gone
from warlog.bots import View
from warlog.bots.roster import builtin
from warlog.client.data.folder import new_token
from warlog.client.web import pictures, replay_jobs
from warlog.log.chain import read_chain
from warlog.maps import classic
from warlog.protocol.plan import Plan
from warlog.rules import commands as c
from warlog.rules.dice import mac
from warlog.rules.fold import apply
from warlog.rules.lobby import plan_seats
from warlog.rules.redact import view
from warlog.rules.settings import BotLevel, Settings, Setup
from warlog.rules.state import Stage
from warlog.server.game import bot_seats
from warlog.server.storage.store import Store


async def new_game(server, board, *levels, people=0, seed=None, **settings):
    settings = Settings(setup=Setup.AUTO, bot_delay_ms=0, **settings)
    return await server.make(Plan(board, settings, plan_seats(people, levels), seed=seed), new_token())


@pytest.fixture
async def server(tmp_path):
    async with web_server(tmp_path) as live:
        yield live


def workers_of_this_process():
    return [each for each in psutil.Process().children() if "warlog.workers" in " ".join(each.cmdline())]


async def test_bots_play_as_if_each_stayed_in_one_process_though_their_worker_dies(server, tmp_path):
    levels = BotLevel.EXPERT, BotLevel.HARD, BotLevel.NORMAL, BotLevel.RANDOM
    game = await new_game(server, classic(), *levels, seed=7, max_rounds=4)
    table = server.table(game)
    await eventually(lambda: table.state.position.round > 1)
    for worker in workers_of_this_process():
        worker.kill()
    await eventually(lambda: table.state.stage is Stage.OVER)

    with Store(tmp_path / "games.sqlite3", read_only=True) as store:
        records = [sealed.record for sealed in read_chain(store.records(game)).records]
    bots = [builtin(level) for level in levels]
    rngs = [Random(mac(table.state.outcome.secret, b"bot\0" + bytes([seat]))) for seat in range(4)]
    state, compared = None, 0
    for record in records:
        if isinstance(record.command, c.Move):
            seat, compared = state.position.turn, compared + 1
            assert record.command == bots[seat].choose(View(view(state, seat), seat, rngs[seat]))
        state = apply(state, record.events)
    assert compared > 80


def test_serving_pages_loads_no_numpy_before_the_first_screen():
    script = "import sys, warlog.local.site; sys.exit('numpy' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", script], timeout=PATIENCE).returncode == 0


async def test_twenty_games_on_a_large_map_do_not_hold_up_other_bots(server, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(bot_seats, "choose", thinking := Held(tmp_path, "expert"))
        for _ in range(20):
            table = server.table(await new_game(server, ring(200), *[BotLevel.EXPERT] * 3))
            await eventually(lambda table=table: table.referee.bots._thought)
        await eventually(lambda: thinking.pids)

    table = server.table(await new_game(server, RING, *[BotLevel.EASY] * 3, max_rounds=2))

    await eventually(lambda: table.state.stage is Stage.OVER)
    assert len(thinking.pids) == 1


async def test_a_bot_stops_thinking_when_its_game_is_abandoned(server, tmp_path, monkeypatch):
    monkeypatch.setattr(bot_seats, "choose", thinking := Held(tmp_path, "bot"))
    host = await server.watch(await server.new_game(0, bots=3), "host")
    await eventually(lambda: thinking.pids)

    await host.link.submit(c.Abandon())

    await eventually(lambda: is_gone(thinking.pids[0]))


@pytest.mark.parametrize("board", [classic(), RING], ids=["classic", "grown"])
async def test_a_picture_goes_by_http_under_its_hash_and_tells_nothing_of_the_game(server, board):
    games = [await new_game(server, board, BotLevel.EASY, BotLevel.EASY, people=1) for _ in range(2)]
    tabs = [await server.tab(f"/play/{game}", **errand("sit", "Annabel")) for game in games]
    [path] = {await tab.has("picture") for tab in tabs}

    response = await fetch(server, path, Accept_Encoding="gzip")

    body = gzip.decompress(response.body)
    assert path == f"/maps/{hashlib.sha256(body).hexdigest()[:32]}.json"
    assert "immutable" in response.headers["Cache-Control"]
    assert len(json.loads(body)["territories"]) == len(board.territories)
    assert not any(secret.encode() in body for secret in ("Annabel", *games))
    assert not any('"lanes"' in message for message in tabs[0].heard)
    assert (await fetch(server, f"/maps/{'0' * 32}.json")).status == 404


async def test_a_picture_on_show_is_served_though_the_cache_has_dropped_it(tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "CACHED_BYTES", 0)
    async with web_server(tmp_path) as server:
        paths = []
        for board in (classic(), RING):
            game = await new_game(server, board, BotLevel.EASY, BotLevel.EASY, people=1)
            paths.append(await (await server.tab(f"/play/{game}", **errand("sit", "Ann"))).has("picture"))

        assert [(await fetch(server, path)).status for path in paths] == [200, 200]


async def test_a_large_picture_holds_up_no_other_and_stops_when_its_tab_closes(server, tmp_path, monkeypatch):
    async def tab_on(board):
        game = await new_game(server, board, BotLevel.EASY, BotLevel.EASY, people=1)
        return await server.tab(f"/play/{game}", **errand("sit", "Ann"))

    with monkeypatch.context() as patch:
        patch.setattr(pictures, "_picture", drawing := Held(tmp_path, "picture"))
        large = await tab_on(ring(200))
        await eventually(lambda: drawing.pids)

    for board in (classic(), RING):
        assert await (await tab_on(board)).has("picture")
    large.socket.transport.abort()
    await eventually(lambda: is_gone(drawing.pids[0]))


async def test_a_review_holds_up_no_other_replay_and_stops_when_its_tab_closes(tmp_path, monkeypatch):
    first, second = stored(tmp_path, blundered("Ann")), stored(tmp_path, unseeded(2, ("Ann", "Bob"), 0))
    async with web_server(tmp_path) as server:
        reader = await server.tab(f"/watch/{first}")
        await reader.has("outline")
        with monkeypatch.context() as patch:
            patch.setattr(replay_jobs, "part", reviewing := Held(tmp_path, "review"))
            await reader.send(["Fetch", "review", 0])
            await eventually(lambda: reviewing.pids)

        for game in (first, second):
            other = await server.tab(f"/watch/{game}")
            await other.has("outline")
            await other.send(["Fetch", "frames", 0])
            assert "frames 0" in await other.has("fetched")
        reader.socket.transport.abort()
        await eventually(lambda: is_gone(reviewing.pids[0]))


async def test_a_replay_that_is_cached_needs_no_worker(tmp_path, monkeypatch):
    async def read():
        tab = await server.tab(f"/watch/{game}")
        await tab.has("outline")
        await tab.send(["Fetch", "review", 0])
        return tab.screen["picture"], await tab.has("fetched")

    game = stored(tmp_path, blundered("Ann"))
    async with web_server(tmp_path) as server:
        first = await read()
        monkeypatch.setattr("warlog.workers.pool.Pool.submit", lambda *_, **__: pytest.fail("it queued"))

        assert await read() == first
