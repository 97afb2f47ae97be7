"""One person stays one person, and keeps their seat, on whichever phone."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.server.live import eventually
from tests.web.conftest import IN_BROWSER
from tests.web.fingers import OFFLINE, button, sees, sit_down, touch
from tests.web.group import agrees, chooses, plays_as, taps
from tests.web.looks import View, faults
from warlog.rules.commands import Abandon, Start
from warlog.server.game.submission import Submission

pytestmark = IN_BROWSER


async def saved_name(page):
    return await page.evaluate("JSON.parse(localStorage.warlog).name")


async def slow_network(page, seconds=0.05):
    """Each frame takes this long, each way."""
    later = asyncio.get_running_loop().call_later

    def relay(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda frame: later(seconds, server.send, frame))
        server.on_message(lambda frame: later(seconds, socket.send, frame))

    await page.route_web_socket("**/web", relay)


async def code_for(tab, label):
    await tab.send(["Do", "MENU"])
    await chooses(tab, label)
    await eventually(lambda: "--code" in str(tab.screen.get("dialog")))
    return re.search(r"--code ([\w-]+)", str(tab.screen["dialog"]))[1]


async def enter_code(page, code):
    await taps(page, "I have a seat code")
    await page.get_by_label("The code").fill(code)
    await taps(page, "Take my seat")


async def test_a_double_tap_on_a_slow_network_a_reload_and_a_second_tab_give_one_seat(group, open_page):
    phone, game = await open_page("phone", OFFLINE), await group.game(4)
    await slow_network(phone)
    await phone.goto(group.link())
    await phone.get_by_label("Your name").fill("Ann")
    await button(phone, "Sit down").evaluate("it => { it.click(); setTimeout(() => it.click(), 150); }")
    await sees(phone, "Open seat")
    await phone.reload()
    await sees(phone, "Open seat")
    second = await phone.context.new_page()
    await second.goto(group.link())
    await sees(second, "Open seat")

    await sees(phone, "Play here")
    assert group.people() == group.names(game) == ["Ann"]


async def test_from_a_scanner_s_browser_to_the_usual_one_she_agrees_herself(group, open_page):
    scanner, usual, game = await open_page("phone"), await open_page("phone"), await group.game(3)
    bob = await group.seat(game, "Bob")
    await group.scan(scanner, game, "Ann")
    await sit_down(usual, group.link(), "ann\u2060")
    await sees(usual, "Are you ann")
    await taps(usual, "^Yes, I am")
    await sees(usual, "Agree on the device where ann")
    await sees(scanner, await usual.locator(".words").inner_text())
    assert not bob.screen.get("question")
    await taps(scanner, "^It is mine")

    await sees(usual, "Open seat")
    assert group.names(game) == ["Bob", "Ann"] and await saved_name(usual) == "Ann"


async def test_another_ann_takes_another_name(group, phone):
    game = await group.game(3)
    await group.seat(game, "Ann")
    await sit_down(phone, group.link(), "Ann")
    await taps(phone, "^No, I am someone else")
    await sees(phone, "Choose another name")
    assert "Are you Ann?" not in await phone.inner_text("main")
    await taps(phone, "^Use this name")

    await sees(phone, "Open seat")
    assert group.names(game) == ["Ann", "Ann 2"]


@pytest.mark.parametrize("returns_to", ["#all", ""])
async def test_at_a_new_address_he_taps_his_name_before_any_bot_s_and_his_old_phone_asks(
    group, open_page, returns_to
):
    old, new, game = await open_page("phone"), await open_page("phone"), await group.game(2, bots=1)
    ann = await group.seat(game, "Ann")
    await group.scan(old, game, "Jürgen")
    await old.goto("about:blank")
    await new.goto(group.link())
    await button(new, "^I am Jürgen").wait_for()
    offers = await new.get_by_role("button").all_inner_texts()
    assert offers[0] == "I am Jürgen" and offers[2].startswith("Ask for Bot-")
    await taps(new, "^I am Jürgen")
    await sees(new, "Any friend who is connected")
    await agrees(ann, "it is Jürgen")
    await plays_as(new, "Jürgen")
    assert group.people() == ["Ann", "Jürgen"]

    await old.goto(group.url + returns_to)
    await sees(old, "Was that you?")
    if not returns_to:
        await sees(old, "Another device is playing as Jürgen.")
    await taps(old, "^No, remove it")
    await new.get_by_text(re.compile("removed|not on this device")).wait_for()
    if not returns_to:
        await plays_as(old, "Jürgen")


async def test_a_friend_s_code_keeps_your_seat_and_so_does_their_going_back(group, phone):
    game = await group.game()
    await group.scan(phone, game, "Ann")
    bob = await group.seat(game, "Bob")
    await bob.shows(page="table")
    code = await code_for(bob, "Move my seat")
    await phone.goto(f"{group.url}#all")
    await enter_code(phone, code)
    assert (await bob.has("notice"))["isReplaced"]
    await eventually(lambda: group.is_connected(game, "Ann") and group.is_connected(game, "Bob"))
    await phone.locator(".table").wait_for(state="attached")

    bob = await group.seat(game, "Bob")
    await sees(phone, "Bob has left this screen")
    await phone.reload()
    await plays_as(phone, "Ann")
    assert bob.screen["page"] == "table" and await saved_name(phone) == "Ann"


async def test_a_friend_who_went_back_while_the_lent_phone_slept_is_not_thrown_out(group, phone):
    game = await group.game(4)
    await group.goes_away(await group.seat(game, "Bob"), game, "Bob")
    await group.scan(phone, game, "Ann")
    cy = await group.seat(game, "Cy")
    await touch(phone, phone.get_by_role("link", name="Add a player"))
    await taps(phone, "^I am Bob")
    await agrees(cy, "it is Bob")
    await eventually(lambda: group.is_connected(game, "Ann") and group.is_connected(game, "Bob"))
    await phone.goto("about:blank")
    bob = await group.seat(game, "Bob")

    await phone.goto(group.url)
    await sees(phone, "Open seat")
    assert bob.screen["page"] == "lobby" and await saved_name(phone) == "Ann"


async def test_a_code_opens_the_door_and_a_mistyped_one_can_be_corrected(group, phone):
    game = await group.game()
    ann, bob = await group.seat(game, "Ann", is_host=True), await group.seat(game, "Bob")
    await group.goes_away(bob, game, "Bob")
    await eventually(lambda: "away" in str(ann.screen.get("players")))
    code = await code_for(ann, "Move Bob's seat")
    await phone.goto(group.url)
    await enter_code(phone, code[:-1])
    await sees(phone, "That code is wrong")
    await expect(phone.get_by_label("The code")).to_have_value(code[:-1])
    await phone.get_by_label("The code").fill(code)
    await taps(phone, "Take my seat")

    await plays_as(phone, "Bob")
    assert await saved_name(phone) == "Bob"


async def test_with_two_games_on_a_latecomer_asks_for_a_seat_watches_and_is_seated(group, phone):
    hosts = {}
    for name in ("Ann", "Bob"):
        game = await group.game(1, bots=2)
        hosts[game] = await group.seat(game, name, is_host=True)
    await phone.goto(group.link())
    await touch(phone, phone.get_by_role("link", name="All games"))
    await expect(phone.get_by_role("link", name="Ask for a seat")).to_have_count(2)
    await touch(phone, phone.get_by_role("link", name="Ask for a seat").last)
    await button(phone, "^Ask for Bot-").tap()
    await phone.get_by_role("dialog").get_by_label("Your name").fill("Zoe")
    await taps(phone, "^Ask the host")
    await touch(phone, phone.get_by_role("link", name="Watch instead"))
    await button(phone, ", Bot-").wait_for(state="attached")
    await agrees(hosts[phone.url.rpartition("/")[2]], "Zoe has come late")

    await plays_as(phone, "Zoe")


async def test_the_creator_is_host_on_a_new_device_and_calls_the_lobby_off(group, open_page):
    first, second = await open_page("phone"), await open_page("phone", OFFLINE)
    await first.goto(group.link())
    await taps(first, "New game")
    await first.get_by_label("Your name").fill("Ann")
    await taps(first, "Open the lobby")
    await sees(first, "Call off")
    game = first.url.rpartition("/")[2]
    await first.goto("about:blank")
    await second.goto(group.link())
    await taps(second, "^I am Ann", "^Call off", "^Yes")

    await sees(second, "The game was called off.")
    lose_connection = "dispatchEvent(new Event('offline')), document.querySelector('.offline').hidden"
    assert await second.evaluate(lose_connection), "there is nothing to reconnect for"
    await second.goto(group.url)
    await sees(second, "No game is going on")
    assert group.state(game).host.name == "Ann"


async def test_when_the_host_leaves_the_lobby_a_guest_takes_over_and_the_last_to_leave_closes_it(
    group, phone
):
    game = await group.game(3, starts_when_full=False)
    ann = await group.seat(game, "Ann", is_host=True)
    await group.scan(phone, game, "Bob")
    await ann.send(["Do", "LEAVE"])
    await chooses(ann, "Yes")
    await touch(phone, phone.get_by_role("alert").get_by_role("button", name="Take over"))
    await sees(phone, "Call off")
    await taps(phone, "^Leave", "^Yes")

    await sees(phone, "No game is going on")
    assert group.state(game).outcome


async def test_a_player_stands_in_for_a_host_whose_browser_was_cleared(group, phone, monkeypatch):
    monkeypatch.setattr("warlog.protocol.limits.HOST_AWAY_SECONDS", 0)
    game = await group.game()
    ann = await group.seat(game, "Ann", is_host=True)
    await group.scan(phone, game, "Bob")
    await group.goes_away(ann, game, "Ann")
    await eventually(lambda: group.server.table(game).host.vacancy())
    await sees(phone, "away")
    await taps(phone, "^Menu", "^Game:", "^Stand in as host")
    await eventually(lambda: group.state(game).acting_host)
    await taps(phone, "^Menu", "^Game:")

    await sees(phone, "Let a bot play for Ann")


async def test_whoever_missed_the_rematch_asks_for_a_bots_seat_from_the_result(group, phone):
    game = await group.game(3, bots=1)
    ann, bob = await group.seat(game, "Ann", is_host=True), await group.seat(game, "Bob")
    await group.scan(phone, game, "Cy")
    await phone.locator(".table").wait_for()
    await group.server.table(game).carry_out(Submission(Abandon()))
    for tab in (ann, bob):
        await tab.has("results")
        await tab.send(["Do", "REMATCH"])
        await tab.has("go")
    rematch = group.server.table(game).rematch
    await group.server.table(rematch).carry_out(Submission(Start()))
    await sees(phone, "started without you")
    assert await faults(phone, "result-left-out", views=[View(390, 664, 100), View(320, 568, 200)]) == []

    await touch(phone, phone.get_by_role("link", name="Ask for a seat", exact=True))
    await taps(phone, "^Ask for Bot-", "^Ask the host")

    await eventually(lambda: [each.name for each in group.state(rematch).seat_requests] == ["Cy"])
