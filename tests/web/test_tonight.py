"""The result, the rematch, the television and the spectators."""

import json
from base64 import b64decode
from gzip import decompress

import pytest
from playwright.async_api import expect

from tests.review.games import blundered
from tests.server.live import eventually
from tests.web.conftest import IN_BROWSER
from tests.web.fingers import OFFLINE, button, sees, touch
from tests.web.group import agrees, chooses, group_server, taps
from tests.web.tabs import errand
from tests.web.test_afterwards import stored
from warlog.client.net.link import Link
from warlog.protocol import messages as m
from warlog.protocol.limits import PROTOCOL_VERSION

pytestmark = IN_BROWSER


@pytest.fixture(autouse=True)
def short_result(monkeypatch):
    monkeypatch.setattr("warlog.client.web.television.RESULT_SECONDS", 0)


async def open_rematch(group, tab, name):
    await tab.send(*(await tab.has("results"))["rematch"]["intents"])
    path = await tab.has("go")
    again = await group.tab(path, name)
    await again.shows(page="lobby")
    return path.removeprefix("/play/"), again


def held(group, game):
    return [name for _, name in group.state(game).held_seats]


async def fetched(tab, what, number=0):
    await tab.has("outline")
    await tab.send(["Fetch", what, number])
    await eventually(lambda: f"{what} {number}" in (tab.screen.get("fetched") or {}))
    return b64decode(tab.screen["fetched"][f"{what} {number}"])


async def test_a_host_who_reads_the_review_keeps_seat_and_powers_and_is_invited_above_it(
    group, phone, monkeypatch
):
    game = await group.game(4)
    await phone.goto(f"{group.link(f'play/{game}')}&host={group.host_token()}")
    await phone.get_by_label("Your name").fill("Ann")
    await taps(phone, "Sit down")
    await sees(phone, "Call off")
    bob, cy, _ = [await group.seat(game, name) for name in ("Bob", "Cy", "Di")]
    await group.resign(game, "Bob", "Cy", "Di")
    await touch(phone, phone.get_by_role("link", name="Review"))
    await phone.get_by_role("dialog", name="Review").wait_for()
    await group.goes_away(cy, game, "Cy")
    rematch, bob = await open_rematch(group, bob, "Bob")
    with monkeypatch.context() as patch:  # until Cy, who has gone home, loses his seat
        patch.setattr("warlog.server.game.rematch.ABSENCE_SECONDS", 0.1)
        await eventually(lambda: held(group, rematch) == ["Ann", "Di"])

    await group.server.tab("/", **errand("sit", "Eve"))
    await taps(phone, "^Refuse")
    await touch(phone, phone.get_by_role("link", name="Join the rematch"))
    await sees(phone, "Call off")
    assert group.state(rematch).host.name == "Ann" and held(group, rematch) == ["Di"]


async def test_leaving_the_result_gives_up_the_seat_and_a_bot_takes_that_one(group, phone):
    game = await group.game(3)
    ann, _ = await group.seat(game, "Ann", is_host=True), await group.seat(game, "Eve")
    await group.scan(phone, game, "Bob")
    await group.resign(game, "Bob", "Eve")
    await taps(phone, "^Leave")
    await sees(phone, "Finished games")
    rematch, ann = await open_rematch(group, ann, "Ann")
    await ann.send(["Do", "ADD_BOT"])
    await chooses(ann, "asy")
    await eventually(lambda: group.state(rematch).seats[2].bot)

    assert held(group, rematch) == ["Eve"]
    await phone.goto(group.url)
    await phone.get_by_role("link", name="Watch").wait_for()
    assert "seat open" not in await phone.inner_text("body")
    await expect(button(phone, "Sit down")).to_be_hidden()


async def test_the_result_outlasts_a_reload_and_a_double_tap_joins_the_rematch(group, phone):
    game = await group.game(3)
    ann, _ = await group.seat(game, "Ann"), await group.seat(game, "Eve")
    await group.scan(phone, game, "Bob")
    await group.resign(game, "Bob", "Eve")
    await phone.goto(group.url)
    await button(phone, "^Rematch").wait_for()
    rematch, _ = await open_rematch(group, ann, "Ann")
    await phone.evaluate("""() => {
        const toast = document.querySelector(".toast");
        window.toasts = "";
        new MutationObserver(() => (toasts += toast.textContent)).observe(toast, { childList: true });
    }""")
    tap_on = """it => {
        const tap = () => (document.querySelector(".lobby") ? clearInterval(timer) : it.click());
        const timer = setInterval(tap, 5);
    }"""
    await phone.get_by_role("dialog").get_by_role("button", name="Join the rematch").evaluate(tap_on)

    await sees(phone, "kept for Eve")
    assert group.names(rematch) == ["Ann", "Bob"] and await phone.evaluate("toasts") == ""


async def test_a_second_try_is_private_and_labelled_and_makes_nobody_bob(tmp_path, phone):
    old = stored(tmp_path, blundered("Bob"))
    async with group_server(tmp_path) as group:
        television = await group.tab("/tv", "tv")
        await phone.goto(group.link(f"watch/{old}"))
        await taps(phone, "^Review", "blunder", "^Try it again")
        await sees(phone, "Second try")
        second_try = phone.url.rpartition("/")[2]
        await phone.reload()
        await sees(phone, "3 armies to place")
        assert await phone.evaluate("JSON.parse(localStorage.warlog).name") == "" and group.people() == []

        other = await group.tab("/", "Ann")
        assert [each["game"] for each in await other.has("games")] == [old]
        real = await group.game()
        await other.shows(go=f"/play/{real}")
        await television.shows(page="lobby")
        assert second_try not in "".join(television.heard)
        await phone.goto(f"{group.url}#all")
        await sees(phone, "Private second try")


async def test_the_television_shows_no_spectators_chat_and_the_same_result_after_a_drop(group, open_page):
    television, game = await open_page("tv", OFFLINE, reduced_motion="reduce"), await group.game()
    ann, _ = await group.seat(game, "Ann"), await group.seat(game, "Bob")
    await television.goto(group.link("tv"))
    sam, raw = await group.tab(f"/watch/{game}", "Sam"), await group.tab("/tv", "tv")
    await sam.shows(page="table")
    await sam.send(["Say", "Ann is bluffing", ""])
    await eventually(lambda: "bluffing" in str(sam.screen["chat"]))
    await ann.send(["Say", "/w Bob: psst", ""], ["Say", "good luck", ""])
    await sees(television, "good luck")
    await eventually(lambda: "good luck" in str(raw.screen.get("feed")))
    assert "bluffing" not in await television.content() + "".join(raw.heard)

    await group.resign(game, "Bob")
    await sees(television, "The audit passed.")
    await television.context.set_offline(True)
    await sees(television, "Reconnecting")
    await television.context.set_offline(False)
    await expect(television.get_by_text("Reconnecting")).to_be_hidden()
    await sees(television, "Ann wins")
    await (await group.tab(f"/watch/{game}", "tv")).shows(privateTalk="withheld")


async def test_private_talk_is_for_those_who_played_or_watched_and_a_page_has_it_only_if_asked(
    group, open_page
):
    game = await group.game()
    ann, bob = await group.seat(game, "Ann"), await group.seat(game, "Bob")
    watcher, absent = await open_page("phone"), await open_page("phone")
    await watcher.goto(group.link(f"watch/{game}"))
    await button(watcher, ", Ann, ").wait_for(state="attached")
    await ann.send(["Say", "/w Bob: psst", ""])
    await eventually(lambda: "psst" in str(bob.screen.get("chat")))
    await group.resign(game, "Bob")

    await touch(watcher, watcher.get_by_role("link", name="Replay"))
    await taps(watcher, "^Share")
    await sees(watcher, "It holds the whispers")
    await expect(watcher.get_by_label("Put the whispers")).not_to_be_checked()
    await absent.goto(group.link(f"watch/{game}"))
    await taps(absent, "^Share")
    await sees(absent, "only those who were there can save it")
    await expect(button(absent, "^Save the .warlog")).to_have_count(0)

    def frames_in(page):
        data = page.decode().partition('id="game">')[2].partition("</script>")[0]
        return b"".join(decompress(b64decode(each)) for each in json.loads(data)["frames"].values())

    player, other = [await group.tab(f"/watch/{game}", name) for name in ("Ann", "Zoe")]
    for tab, was_there in ((player, True), (other, False)):
        assert (b"psst" in decompress(await fetched(tab, "frames"))) == was_there
        assert (b"psst" in frames_in(await fetched(tab, "html", 1))) == was_there
        assert b"psst" not in frames_in(await fetched(tab, "html"))
    await other.send(["Fetch", "warlog", 0])
    assert (await other.has("notice"))["code"] == "private_log"


async def test_the_spectators_screen_has_nobody_s_rights_and_outlasts_its_first_viewer(tmp_path):
    async with group_server(tmp_path, is_open=True) as group:
        game = await group.game(3, starts_when_full=False)
        owner_key = group.server.service.owner_key
        await group.seat(game, "Ann")
        owner = await group.tab(f"/watch/{game}", "Owen", owner_key=owner_key)
        other = await group.game()
        await group.seat(other, "Sam")
        sam = await group.tab(f"/watch/{game}", "Sam")
        await sam.has("invitation")
        await sam.shows(page="lobby")
        guest = await group.server.tab(f"/watch/{game}")
        await guest.shows(page="lobby")
        await eventually(lambda: "Call off" in str(owner.screen.get("prompt")))

        hello = m.Hello(PROTOCOL_VERSION, owner_key=owner_key)
        async with Link(group.server.address, greeting=lambda _: hello) as link:
            await link.ask(lambda id_: m.RemoveMember(id_, "Sam"), m.Done | m.GroupListed)
        await sam.shows(page="notice", invitation=None)
        await group.seat(game, "Bartholomew")  # a short name can turn up in a random key
        await eventually(lambda: "Bartholomew" in str(guest.screen["seats"]))

        assert "Bartholomew" not in "".join(sam.heard)
        assert not [secret for secret in ("#key", "Call off", "Start") if secret in "".join(guest.heard)]
        guest.socket.transport.abort()
        followers = group.server.table(game).audience.followers
        await eventually(lambda: not any(follower.is_shared_screen for follower in followers))


async def test_a_request_reaches_a_spectator_and_the_front_page(group):
    game = await group.game(0, bots=3)
    sam, tess = await group.tab(f"/watch/{game}", "Sam"), await group.tab("/", "Tess", stay=True)
    await sam.shows(page="table")
    eve = await group.server.tab("/", stay=True, **errand("sit", "Eve"))
    await tess.has("question")
    await agrees(sam, "Eve asks")

    await eve.shows(page="home")
    await tess.shows(question=None)
