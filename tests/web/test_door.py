"""How a phone and a television get in, and what they learn before that."""

import json
import re
import shutil
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.server.live import eventually
from tests.server.web import open_socket
from tests.web.conftest import IN_BROWSER
from tests.web.fingers import button, sees, sit_down
from tests.web.group import agrees, group_server, plays_as, taps
from tests.web.tabs import Tab, errand
from warlog.client.data.folder import Home

pytestmark = IN_BROWSER


async def ask(page, url, name):
    await page.goto(url)
    await page.get_by_label("Your name").fill(name)
    await taps(page, "Ask to join")


async def test_scanning_is_a_name_and_one_tap_and_the_key_leaves_the_address_bar(group, phone):
    game = await group.game()
    await sit_down(phone, group.link(), "Ann")
    await sees(phone, "Open seat")

    assert phone.url == f"{group.url}play/{game}" and group.names(game) == ["Ann"]


@pytest.mark.parametrize("ending", ["", "#key=0000000expired"])
async def test_a_typed_address_or_an_old_invitation_leads_by_two_words_to_the_seat(group, open_page, ending):
    ann, bob, game = await open_page("phone"), await open_page("phone"), await group.game(3)
    await group.scan(ann, game, "Ann")
    place = await button(ann, "^Change colour").bounding_box()
    await ask(bob, group.url + ending, "Bob")
    words = await bob.locator(".words").inner_text()
    await sees(ann, "Bob asks to come in.")
    await sees(ann, words)
    assert len(words.split()) == 2 and await button(ann, "^Change colour").bounding_box() == place

    await taps(ann, "^Let in")
    await sees(bob, "Open seat")
    assert group.names(game) == ["Ann", "Bob"]


async def test_with_nobody_connected_it_says_to_get_the_invitation_and_then_asks_by_itself(group, phone):
    game = await group.game(3)
    await ask(phone, group.url, "Bob")
    await sees(phone, "Get the invitation")
    await agrees(await group.seat(game, "Ann"), "Bob asks")

    await eventually(lambda: group.names(game) == ["Ann", "Bob"])


async def test_whoever_is_refused_is_told_and_has_learnt_nothing(group):
    game = await group.game(3)
    ann = await group.seat(game, "Ann")
    paths = ("/", "/standings", f"/play/{game}", f"/watch/{game}")
    lookers = [await group.server.tab(path) for path in paths]
    eve = await group.server.tab("/", **errand("sit", "Eve"))
    await agrees(ann, "Eve asks", "no")
    await eventually(lambda: "said no" in (eve.screen.get("door") or {}).get("text", ""))

    for tab in (*lookers, eve):
        await tab.shows(page="door")
        assert not re.search(f"Ann|{game}|#key", "".join(tab.heard))


async def test_a_television_asks_with_no_typing_and_then_shows_the_invitation_but_no_request(
    group, open_page
):
    television, game = await open_page("tv"), await group.game(3)
    await television.goto(f"{group.url}tv")
    await sees(television, "Nobody is connected")
    ann = await group.seat(game, "Ann")
    words = await television.locator(".words").inner_text()
    assert (await agrees(ann, "A television"))["words"] == words
    await expect(television.get_by_role("img", name="QR code")).to_be_visible()

    await group.server.tab("/", **errand("sit", "Eve"))
    await eventually(lambda: "Eve" in str(ann.screen["question"]))
    await group.seat(game, "Bob")
    await sees(television, "Bob")
    assert "Eve" not in await television.content()


async def test_the_television_s_code_is_renewed(group, monkeypatch):
    television = await group.tab("/tv", "tv")
    first = (await television.has("invitation"))["link"]
    monkeypatch.setattr("warlog.server.group.keys.RENEW_SECONDS", 1)
    await eventually(lambda: television.screen["invitation"]["link"] != first)

    key = television.screen["invitation"]["link"].partition("#key=")[2]
    await (await group.server.tab("/", invitation=key)).shows(page="home")


async def test_a_guest_plays_but_is_shown_no_invitation_and_no_other_finished_game(tmp_path):
    async with group_server(tmp_path, is_open=True) as group:
        old = await group.game()
        for name in ("Ann", "Bob"):
            await group.seat(old, name)
        await group.resign(old, "Bob")
        game = await group.game()
        guest = await group.server.tab(f"/play/{game}", **errand("sit", "Gus"))
        television = await group.server.tab("/tv")
        for tab in (guest, television):
            await tab.shows(page="lobby")
            assert "#key" not in "".join(tab.heard)

        assert [each["game"] for each in await (await group.server.tab("/", stay=True)).has("games")] == [
            game
        ]
        assert (await (await group.server.tab(f"/watch/{old}")).has("notice"))["code"] == "unknown_game"


async def test_two_tabs_that_each_made_a_key_end_with_one(group, phone):
    game, second = await group.game(3), await phone.context.new_page()
    await phone.goto(group.link())
    await sees(phone, "Your name")
    # As if this tab had looked before the first one saved its key.
    await second.add_init_script("localStorage.removeItem('warlog-device')")
    await sit_down(second, group.link(), "Ann")

    await phone.get_by_text(re.compile("Open seat|Play here")).first.wait_for()
    assert group.people() == group.names(game) == ["Ann"]


async def test_claims_that_release_1_1_saved_open_the_door_and_prove_the_seat_and_the_powers(data, phone):
    shutil.copytree(Path(__file__).parents[1] / "frozen" / "data-2", data)
    (ticket,) = Home(data).tickets()
    claim = {"tokens": [ticket.token], "host": Home(data).host_key(ticket.game).token}
    saved = json.dumps({"name": "Ann", "password": "", "claims": {ticket.game: claim}})
    await phone.add_init_script(f"localStorage.warlog ??= {json.dumps(saved)}")
    shutil.copy(next((data / "local").glob("*.sqlite3")), data / "local" / "games.sqlite3")
    async with group_server(data / "local") as group:
        await phone.goto(group.url)
        await plays_as(phone, "Ann")
        await phone.reload()
        await taps(phone, "^Menu", "^Game:")
        await sees(phone, "Abandon the game")

        assert group.people() == ["Ann"] and group.state(ticket.game).host.name == "Ann"
        await phone.close()


async def test_the_owner_s_link_makes_the_browser_that_device(group, laptop):
    game = await group.game(3, starts_when_full=False)
    owner_key, claim = group.server.service.owner_key, {"host": group.host_token(1)}
    terminal = await group.server.tab(
        f"/play/{game}", **errand("sit", "Ann"), owner_key=owner_key, claim=claim
    )
    await terminal.has("seated")
    await group.goes_away(terminal, game, "Ann")
    await laptop.goto(f"{group.url}play/{game}#owner={owner_key}&device={KEY}")

    await sees(laptop, "Call off")
    assert laptop.url == f"{group.url}play/{game}" and group.is_connected(game, "Ann")
    assert KEY not in await laptop.evaluate("JSON.stringify(localStorage)")  # no link sets a device's key


KEY = "k" * 32
BAD_OPENINGS = {
    "no key": json.dumps({"path": "/"}),
    "a short key": json.dumps({"path": "/", "key": "k"}),
    "a huge key": json.dumps({"path": "/", "key": "k" * 9000}),
    "a huge invitation": json.dumps({"path": "/", "key": KEY, "invitation": "k" * 9000}),
    "a huge password": json.dumps({"path": "/tv", "key": KEY, "password": "k" * 3000}),
    "too many tokens": json.dumps({"path": "/", "key": KEY, "tokens": ["k"] * 500}),
    "half a letter": json.dumps({"path": "/", "key": KEY, "name": "\ud83c"}),
    "deep nesting": '{"path": "/", "other": ' + "[" * 8000,
    "deep intents": '{"resume": {"intents": ' + "[" * 7000 + "]" * 7000 + "}}",
}


@pytest.mark.parametrize("opening", BAD_OPENINGS)
async def test_an_opening_that_no_page_would_send_is_refused_in_a_sentence(group, opening, capsys):
    socket = await open_socket(group.server)
    await socket.send(BAD_OPENINGS[opening])

    assert (await Tab(socket).has("notice"))["code"] == "bad_message"
    assert "Traceback" not in "".join(capsys.readouterr())


@pytest.mark.parametrize("name", ["\u3164", "\u2060", "x" * 64])
async def test_a_name_that_cannot_be_shown_is_refused_at_the_door_and_at_the_table(group, name):
    game, wish = await group.game(), errand("sit")["errand"] | {"name": name}
    await group.seat(game, "Ann")
    outside = await group.server.tab("/", errand=wish)
    inside = await group.tab(f"/play/{game}", "Eve", errand=wish)

    assert "name" in (await inside.has("toast"))["text"]
    assert "name" in (await outside.has("door"))["text"]
    assert group.people() == ["Ann"]


async def test_control_codes_do_not_get_into_a_name(group):
    game = await group.game()
    wish = errand("sit")["errand"] | {"name": "\x1bEve\u202e\x00"}

    assert await (await group.tab(f"/play/{game}", "Eve", errand=wish)).has("seated") == ["Eve"]
