"""Finished games in a browser: the replay, the review, the standings and the shared page."""

import re
from pathlib import Path

from playwright.async_api import expect

from tests.benchmarks.stored import summary_of, writes_of
from tests.client.scenes import scene
from tests.review.games import blundered, unseeded
from tests.web.conftest import IN_BROWSER
from tests.web.fingers import button, sees, touch
from tests.web.tabs import errand, web_server
from warlog.client.data.folder import Home
from warlog.local.launcher import LocalLauncher
from warlog.log.replay_file import FORMAT, MAGIC, read_replay, write_replay
from warlog.server.storage.store import Store

pytestmark = IN_BROWSER

REPLAYS = Path(__file__).parents[2] / "replays"
HOSTILE = "</script><img src=x>"


def stored(folder, records):
    folder.mkdir(parents=True, exist_ok=True)
    game = records[0].record.events[0].game
    with Store(folder / "games.sqlite3") as store:
        store.commit(writes_of(game, records, summary_of(records)))
    return game


async def test_the_shared_page_works_offline_and_names_stay_text(cli, tmp_path, open_page):
    write_replay(tmp_path / "game.warlog", blundered(HOSTILE))
    assert cli("export", tmp_path / "game.warlog", "-o", tmp_path / "game.html")[0] == 0
    phone, asked = await open_page("phone", offline=True), []
    phone.on("request", lambda request: asked.append(request.url))

    await phone.goto((tmp_path / "game.html").as_uri())
    await expect(phone.locator(".happening")).to_contain_text(re.compile("A game of warlog on .* won "))
    for far_apart in ("^Alaska,", "^Eastern Australia,"):
        await expect(button(phone, far_apart)).to_be_in_viewport()
    await touch(phone, button(phone, "^Review"))
    await sees(phone, f"{HOSTILE} passed up a sure win")
    await touch(phone, button(phone, "blunder"))
    await expect(button(phone, ", step 1")).to_be_attached()
    await expect(button(phone, "^Try it again")).to_be_hidden()
    await touch(phone, button(phone, "^Report"))
    await sees(phone, "The audit passed.")

    assert await phone.locator("img").count() == 0
    assert [url for url in asked if not url.startswith(("data:", "blob:"))] == [
        (tmp_path / "game.html").as_uri()
    ]


async def test_the_page_of_a_usual_game_is_under_a_megabyte(cli, tmp_path):
    assert cli("export", REPLAYS / "classic.warlog", "-o", tmp_path / "game.html")[0] == 0
    assert (tmp_path / "game.html").stat().st_size < 10**6


async def test_a_fogged_game_is_replayed_whole_and_as_a_player_saw_it_and_can_be_kept(tmp_path, laptop):
    log = read_replay(REPLAYS / "fog-full.warlog")
    game = stored(tmp_path, log.records)
    async with web_server(tmp_path) as server:
        await laptop.goto(f"{server.url}watch/{game}")
        await sees(laptop, "win chance")
        await expect(button(laptop, "unknown")).to_have_count(0)
        await touch(laptop, button(laptop, "^View as"))
        await touch(laptop, button(laptop, "^A spectator"))
        await expect(laptop.get_by_role("button", name=re.compile("unknown owner"))).to_have_count(42)
        await touch(laptop, button(laptop, "^Menu"))
        await touch(laptop, button(laptop, "^Hint"))
        await sees(laptop, "Hint: ")
        await laptop.get_by_label("Timeline").press("End")
        await sees(laptop, " won ")
        await expect(button(laptop, "^One move on")).to_be_disabled()

        await touch(laptop, button(laptop, "^Share"))
        records = (REPLAYS / "fog-full.warlog").read_bytes()[len(MAGIC) + 2 :]  # after its older format
        for label, start in (
            ("^Save the .warlog", MAGIC + FORMAT.to_bytes(2) + records),
            ("^Save it as", b"<!doctype"),
        ):
            async with laptop.expect_download() as download:
                await touch(laptop, button(laptop, label))
            await (await download.value).save_as(tmp_path / "kept")
            assert (tmp_path / "kept").read_bytes().startswith(start)


async def test_a_blunder_is_tried_again_from_a_phone(tmp_path, phone):
    game = stored(tmp_path, blundered("Ann"))
    async with web_server(tmp_path) as server:
        await phone.goto(f"{server.url}watch/{game}#review")
        await touch(phone, button(phone, "blunder"))
        await touch(phone, button(phone, "^Try it again"))
        await sees(phone, "3 armies to place")

        fork = server.table(phone.url.rpartition("/")[2]).state
        assert (fork.parent.game, fork.position.turn, fork.seats[0].name) == (game, 0, "Ann")


async def test_the_reader_of_a_review_is_shown_to_the_next_game(tmp_path, phone):
    game = stored(tmp_path, blundered("Ann"))
    async with web_server(tmp_path) as server:
        await phone.goto(f"{server.url}watch/{game}")
        lobby = await server.make(scene(names=("Ann", "Bob")))
        await server.tab(f"/play/{lobby}", **errand("sit", "Ann"))
        await touch(phone, phone.get_by_role("link", name="Join the next game"))
        await phone.wait_for_url(f"**/play/{lobby}")


async def test_a_replay_that_cannot_be_opened_says_why(tmp_path, phone, monkeypatch):
    monkeypatch.setattr("warlog.client.web.replays.MAX_LOG_BYTES", 1_000)
    game = stored(tmp_path, blundered("Ann"))
    async with web_server(tmp_path) as server:
        await phone.goto(f"{server.url}watch/{game}")
        await sees(phone, "too long to replay here")

        monkeypatch.setattr("warlog.client.web.replays.download_undecoded", lambda *_: 1 / 0)
        await touch(phone, button(phone, "Go on"))
        await sees(phone, "The server hit a fault on this page (ZeroDivisionError).")


async def test_the_standings_are_one_tap_from_the_list_of_games(data, phone):
    stored(data / "server", unseeded(1, (HOSTILE, "Bob"), winner=0))
    async with web_server(data / "server", get_standings=LocalLauncher(Home(data)).standings) as server:
        await phone.goto(server.url)
        await phone.get_by_role("link", name="Standings").tap()
        await sees(phone, "1–0 v Bob")
        await expect(phone.get_by_role("listitem").first).to_contain_text(HOSTILE)
