"""Added maps and the largest boards, over real sockets."""

import json

import pytest
from attrs import evolve as replace

from tests.benchmarks.stalls import largest_map
from tests.client.test_plain_group import at_keyboard, says  # noqa: F401
from tests.maps.towns import add_town, add_valleys
from tests.rules.tables import RING
from tests.server.live import live_server
from warlog.client.console.export import export_log
from warlog.client.console.games import board_added_at
from warlog.client.joining.forking import retry_plan
from warlog.client.joining.game import exit_status
from warlog.client.net.requests import added_board, download, download_undecoded, list_added_maps
from warlog.client.web.replays import MAX_LOG_BYTES
from warlog.log.replay_file import read_replay
from warlog.protocol import limits
from warlog.protocol.maps import ListedMap
from warlog.rules import commands as c
from warlog.rules.board import MAX_SHAPE_BYTES
from warlog.rules.errors import Refusal
from warlog.rules.settings import BotLevel


@pytest.fixture
async def live(tmp_path):
    async with live_server(tmp_path, added_maps=tmp_path / "maps") as live:
        yield live


def with_shapes(board, size=MAX_SHAPE_BYTES):
    """Its bytes look like msgpack's arrays, which decoders count."""
    return replace(board, shapes=b"\x91" * size)


async def test_a_running_server_offers_what_is_in_its_folder_now(live, tmp_path):
    folder, link = tmp_path / "maps", await live.enter(live.venue("Ann").link())
    assert await list_added_maps(link) == ()
    board = add_town(folder, tmp_path)
    (folder / "torn.toml").write_text("[territories.")
    assert await list_added_maps(link) == (ListedMap.of("oakham", board),)
    assert await added_board(link, "oakham") == await board_added_at(live.venue("Bob"), "Oakham") == board

    (path := folder / "oakham.toml").write_text(path.read_text().replace("Oakham", "Elmham"))
    assert [each.title for each in await list_added_maps(link)] == ["Elmham"]
    for name in ("torn", "../maps/oakham", str(path)):
        with pytest.raises(Refusal, match="not on this server"):
            await added_board(link, name)


async def test_a_host_elsewhere_types_an_added_map(live, tmp_path, says):  # noqa: F811
    ann = await live.join(await live.new_game(), "Ann", "host")
    typist, board = at_keyboard(live, ann), add_valleys(tmp_path / "maps", tmp_path)
    (tmp_path / "maps" / "twin.toml").write_bytes((tmp_path / "maps" / "b-vale-amp.toml").read_bytes())
    for line in ("set map vale", f"set map {board.name}", "set map The Tern Isles", "set map twin", "maps"):
        typist.enter(line)

    await says('There is no map or file called "vale".')
    await says("can mean several maps. Type b-vale-amp or twin.")
    told = await says("set map isles: The Tern Isles, 21 territories, best for 2 to 4 players.\n")
    assert "There is no map" not in told
    await says(f"set map b-vale-amp: {board.name}, 6 territories, best for 2 players. It is in force.")
    assert ann.link.state.board == board


async def test_the_largest_board_goes_everywhere_that_a_board_goes(live, tmp_path):
    board = with_shapes(largest_map())
    with pytest.raises(Refusal, match="its shapes take more than 500 kB"):
        await live.new_game(board=with_shapes(RING, MAX_SHAPE_BYTES + 1))
    game = await live.new_game(board=board)
    ann = await live.join(game, "Ann", "host")
    with pytest.raises(Refusal, match="its shapes take more than 500 kB"):
        await ann.link.submit(c.Configure(ann.link.state.settings, with_shapes(RING, MAX_SHAPE_BYTES + 1)))
    await ann.link.submit(c.Configure(ann.link.state.settings, board := replace(board, name="Other")))
    await ann.link.submit(c.AddBot(BotLevel.EASY))
    await ann.link.until(lambda: ann.link.state.to_move() == ann.link.seat)
    await ann.link.submit(c.Resign())
    assert exit_status(await ann.verdict) == 0

    rematch = await live.enter(await ann.rematch())
    assert rematch.link.state.board == board
    log = await download(ann.link, game.game)
    fork = await live.service.make_game(retry_plan(log, len(log.records) - 2)[0], "the host of the fork")
    assert (await live.service.open_game(fork.game)).state.board == board
    for name in ("game.warlog", "game.json"):
        export_log(log, tmp_path / name, tmp_path)
    assert read_replay(tmp_path / "game.warlog").records == log.records
    first = json.loads((tmp_path / "game.json").read_text().partition("\n")[0])
    assert bytes.fromhex(first["events"][0]["board"]["shapes"]) == board.shapes


async def test_changing_the_map_again_and_again_leaves_room_for_the_game(live, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_BURST", 10**6)
    ann = await live.join(game := await live.new_game(), "Ann", "host")
    settings = ann.link.state.settings
    with pytest.raises(Refusal, match="changed its map too often"):
        for number in range(20):
            await ann.link.submit(c.Configure(settings, with_shapes(replace(RING, name=f"Ring {number}"))))
    await ann.link.submit(c.Configure(settings, with_shapes(RING, 30_000)))
    await ann.link.submit(c.Configure(replace(settings, max_rounds=5)))
    await live.join(game, "Bob")
    await ann.link.submit(c.Resign())

    stored = await download_undecoded(ann.link, ann.game, MAX_LOG_BYTES)
    room = min(MAX_LOG_BYTES, limits.MAX_COPY_BYTES) - sum(len(body) for body, _ in stored)
    assert room > 8 * 2**20
