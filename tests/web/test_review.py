"""The review in a browser, and the second try that starts from it."""

import asyncio
import base64
import gzip
import json

from playwright.async_api import expect

from tests.client.scenes import LAND, scene
from tests.review.games import Game, blundered
from tests.server.live import eventually
from tests.web.conftest import IN_BROWSER
from tests.web.fingers import back_closes, button, press, sees, touch
from tests.web.group import group_server, taps
from tests.web.tabs import web_server
from tests.web.test_afterwards import stored
from warlog.client.web.recording import packed
from warlog.rules import commands as c
from warlog.workers.pool import Lane, Pool

pytestmark = IN_BROWSER


def quiet_round():
    """Ann and Bob each put their armies on one territory, and then Ann resigns."""
    plan = scene({"NAF": 200, "EAF": 6}, names=("Ann", "Bob"))  # no dice can put her out
    return Game.from_scene(plan).pass_round().do(0, c.Place(LAND["NAF"], 1)).ended()


def unpacked(text):
    return json.loads(gzip.decompress(base64.b64decode(text)))


async def test_a_second_try_keeps_its_lesson_says_how_it_compared_and_leads_back(tmp_path, phone):
    game = stored(tmp_path, quiet_round())
    async with web_server(tmp_path) as server:
        await phone.goto(f"{server.url}watch/{game}#review")
        await taps(phone, "^Turning point", "^Try it again as.*Ann")
        lesson = button(phone, "^What the review said")
        text = (await lesson.text_content()).partition(": ")[2]
        await phone.go_back()
        await sees(phone, "Tap one to see it")
        await phone.go_forward()
        await phone.reload()
        await touch(phone, lesson)
        await expect(phone.get_by_role("dialog")).to_contain_text(text)
        await taps(phone, "^Close")
        for name in ("^Put ", "^End attacks|^Go on to fortify", "^End turn"):
            await press(phone, name)
        card = phone.get_by_role("region", name="Second try")
        await expect(card).to_contain_text("Leaving the dice aside, this try")
        await expect(lesson).to_be_hidden()
        told = await card.get_by_role("status").inner_text()
        await phone.reload()
        await expect(button(phone, "^Put ")).to_be_in_viewport(ratio=1)
        await expect(card).to_contain_text(told)
        await taps(phone, "^Play on")
        await expect(card).to_be_hidden()

        await taps(phone, "^Menu")
        await expect(phone.get_by_role("dialog")).to_contain_text(told)
        await taps(phone, "^Game:", "^Resign", "^Yes")
        await sees(phone, "The first time, you resigned in round 2. Leaving the dice aside")
        await expect(button(phone, "Rematch")).to_have_count(0)
        await touch(phone, phone.get_by_role("link", name="Back to the review"))
        await sees(phone, "Turning point")
        assert phone.url.endswith(f"/watch/{game}#review")
        await back_closes(phone, "Review")
        await phone.evaluate("history.back()")
        await sees(phone, "Tap one to see it")
        assert "/play/" not in phone.url


async def test_any_turn_is_tried_again_in_the_seat_named_and_old_tries_make_room(
    tmp_path, phone, monkeypatch
):
    monkeypatch.setattr("warlog.client.web.errands.KEPT_TRIES", 1)
    monkeypatch.setattr("warlog.protocol.limits.OPEN_GAMES_PER_DEVICE", 1)
    game = stored(tmp_path, quiet_round())
    async with group_server(tmp_path) as group:
        for key, name, round_ in (("ArrowDown", "Bob", 1), ("End", "Ann", 2)):
            await phone.goto(group.link(f"watch/{game}"))
            await phone.get_by_label("Timeline").press(key)
            await taps(phone, f"^Try it again as.*{name}")
            await sees(phone, "Second try")
            fork = group.state(phone.url.rpartition("/")[2])
            assert (fork.name_of(fork.position.turn), fork.position.round) == (name, round_)
            assert fork.position.to_place >= 3, "nothing has been placed yet"


async def test_readers_share_one_review_and_see_each_player_as_soon_as_they_are_ready(
    tmp_path, phone, monkeypatch
):
    jobs, may_finish, submit = [], asyncio.Event(), Pool.submit

    async def stalled(pool, work, game, on_progress):
        """Like the real job, but it stops when only Ann's part is ready."""
        review = unpacked(whole := await submit(pool, work, Lane.REVIEW, game))
        review["players"][1] = review["own"][1] = None
        while not may_finish.is_set():
            on_progress((packed(review), 40))
            await asyncio.sleep(0.02)
        return whole

    def submit_stalling(pool, work, lane, game, **options):
        if lane is not Lane.REVIEW:
            return submit(pool, work, lane, game, **options)
        jobs.append(work)
        return stalled(pool, work, game, options["on_progress"])

    monkeypatch.setattr(Pool, "submit", submit_stalling)
    game = stored(tmp_path, blundered("Ann"))
    async with web_server(tmp_path) as server:
        await phone.add_init_script("localStorage.warlog = JSON.stringify({ name: 'Ann' })")
        await phone.goto(f"{server.url}watch/{game}#review")
        await sees(phone, "You passed up a sure win")
        await sees(phone, "Accuracy is out of 100")
        tab = phone.get_by_role("dialog").get_by_role("button", name="Bot-1").first
        await expect(tab).to_have_attribute("aria-busy", "true")
        place = await tab.bounding_box()
        await touch(phone, tab)
        await sees(phone, "Reviewing Bot-1's game: 40%")
        assert await tab.bounding_box() == place

        other = await server.tab(f"/watch/{game}")
        await other.has("outline")
        await other.send(["Fetch", "review", 2])
        assert unpacked(await other.has("reviewSoFar"))["players"][0]["marks"]
        may_finish.set()
        await sees(phone, "Bot-1 went from")
        await eventually(lambda: "review 2" in other.screen.get("fetched", {}))
        assert await tab.bounding_box() == place and [job.args[-1].number for job in jobs] == [1]
