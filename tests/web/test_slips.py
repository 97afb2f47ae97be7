"""Slips of the finger: a wrong name, an old phone, a double tap."""

import pytest
from attrs import evolve as replace
from playwright.async_api import expect

from tests.client.gathering import device
from tests.client.scenes import LAND, scene
from tests.review.games import blundered
from tests.server.live import eventually
from tests.web.conftest import IN_BROWSER
from tests.web.fingers import OFFLINE, button, double_tap, land, ready, sees, sit_down, touch
from tests.web.group import agrees, plays_as, taps
from tests.web.tabs import errand, web_server
from tests.web.test_afterwards import stored
from tests.web.test_people import saved_name, slow_network
from warlog.client.joining.game import join
from warlog.protocol import messages as m
from warlog.protocol.group import Role

pytestmark = IN_BROWSER


async def game_with_away(group, *names):
    """Cy stays connected, to agree."""
    game = await group.game(len(names) + 1)
    cy, tabs = await group.seat(game, "Cy"), {name: await group.seat(game, name) for name in names}
    for name, tab in tabs.items():
        await group.goes_away(tab, game, name)
    return game, cy


async def claims(page, name, friend):
    await taps(page, f"^I am {name}")
    await agrees(friend, f"it is {name}")


@pytest.mark.parametrize("menus", [["^Menu"], ["^Menu", "^Game:"]])
async def test_a_wrong_name_is_given_back_from_the_menu(group, phone, menus):
    game, cy = await game_with_away(group, "Ann", "Bob")
    await phone.goto(group.link())
    await claims(phone, "Ann", cy)
    await taps(phone, *menus, "^I am not Ann", "^Yes")
    await sees(phone, "Is one of these seats yours?")
    assert await saved_name(phone) == ""
    await claims(phone, "Bob", cy)

    await plays_as(phone, "Bob")
    assert await saved_name(phone) == "Bob" and not group.is_connected(game, "Ann")


async def test_scanning_again_under_a_wrong_name_throws_nobody_out(group, phone):
    game, cy = await game_with_away(group, "Ann", "Bob")
    await phone.goto(group.link())
    await claims(phone, "Ann", cy)
    await plays_as(phone, "Ann")
    ann = await group.seat(game, "Ann")
    await sees(phone, "Play here")
    await phone.goto("about:blank")
    await phone.goto(group.link())
    await taps(phone, "^I am not Ann", "^Yes")

    await button(phone, "^I am Bob").wait_for()
    assert ann.screen["page"] == "table"


async def test_a_lent_phone_keeps_its_lender_present_and_is_wholly_hers_afterwards(group, phone):
    game = await group.game(3)
    cy, bob = await group.seat(game, "Cy"), await group.seat(game, "Bob")
    await group.scan(phone, game, "Ann")
    await group.goes_away(bob, game, "Bob")
    await taps(phone, "^Menu")
    await touch(phone, phone.get_by_role("link", name="Add a player"))
    await button(phone, "^I am Bob").wait_for()
    assert await phone.get_by_role("dialog").count() == 0 and group.is_connected(game, "Ann")
    await taps(phone, "^I am Bob")
    await sees(phone, "Look for these words")
    assert group.is_connected(game, "Ann")
    await agrees(cy, "it is Bob")
    await phone.locator(".table").wait_for(state="attached")
    await group.resign(game, "Cy")
    await sees(phone, "Pass this to")
    await group.seat(game, "Bob")

    await sees(phone, "Bob has left this screen")
    await expect(phone.get_by_role("dialog")).to_have_count(0)
    await plays_as(phone, "Ann")
    await expect(button(phone, "^Cards")).to_be_visible()


async def test_an_old_phone_takes_nothing_by_opening_and_its_yes_brings_the_whispers(group, open_page):
    old, new, game = await open_page("phone"), await open_page("phone"), await group.game(3)
    cy, _ = await group.seat(game, "Cy"), await group.seat(game, "Bob")
    await group.scan(old, game, "Ann")
    await cy.shows(page="table")
    to_ann = next(command for label, command in cy.screen["audiences"]["offered"] if "Ann" in label)
    await cy.send(["Say", "a pact?", to_ann])
    await sees(old, "a pact?")
    await old.goto("about:blank")
    await new.goto(group.link())
    await claims(new, "Ann", cy)
    await plays_as(new, "Ann")

    await old.goto(group.url)
    await sees(old, "Another device is playing as Ann.")
    await sees(old, "Was that you?")
    assert await new.locator(".table").count() == 1 and await new.get_by_text("a pact?").count() == 0
    await taps(old, "^Yes")
    await sees(new, "a pact?")
    await new.reload()
    await plays_as(new, "Ann")
    await taps(old, "^Play here")
    await plays_as(old, "Ann")
    await sees(new, "Play here")


@pytest.mark.parametrize("is_out", [False, True])
async def test_a_phone_goes_straight_back_in_beside_its_own_dead_connection(group, open_page, is_out):
    phone, game = await open_page("phone", OFFLINE), await group.game(3)
    for name in ("Bob", "Cy"):
        await group.seat(game, name)
    await group.scan(phone, game, "Ann")
    if is_out:
        await group.resign(game, "Ann")
    await phone.reload()
    await phone.locator(".table").wait_for()
    await phone.goto(f"{group.url}#all")
    key = await phone.evaluate("localStorage['warlog-device']")
    await (await group.server.tab(f"/play/{game}", key=key)).has("seated")  # it never hangs up
    await phone.goto(group.url)

    await phone.locator(".table").wait_for()


async def test_a_claim_outlasts_a_reload(group, phone):
    _, cy = await game_with_away(group, "Ann")
    await phone.goto(group.link())
    await taps(phone, "^I am Ann")
    await sees(phone, "Look for these words")
    await phone.reload()
    words = await phone.locator(".words").inner_text()
    await eventually(lambda: (cy.screen.get("question") or {}).get("words") == words)
    await agrees(cy, "it is Ann")

    await plays_as(phone, "Ann")


async def test_a_banner_says_how_many_more_are_waiting(group, phone):
    await group.scan(phone, await group.game(4), "Ann")
    for name in ("Bob", "Cy"):
        await group.server.tab("/", **errand("sit", name))

    await sees(phone, "1 more is waiting.")


async def test_a_double_tap_leaves_its_dialog_open(tmp_path, phone):
    async def opens(name, title):
        await double_tap(phone, button(phone, name))
        await touch(phone, phone.get_by_role("dialog", name=title).get_by_role("button", name="Close"))

    async with web_server(tmp_path) as server:
        await phone.goto(server.url)
        await opens("^New game", "New game")
        await server.make(scene())
        await sit_down(phone, server.url, "Ann")
        await opens("^Menu", "Menu")
        await opens("^Chat", "Chat")


@pytest.mark.parametrize("delay", [0, 0.2])
async def test_a_double_tap_on_trade_places_nothing_and_on_blitz_moves_nobody_in(tmp_path, phone, delay):
    await slow_network(phone, delay)
    async with web_server(tmp_path) as server:
        await server.make(scene(hands=[(LAND["NAF"], 0, 1, 3, 42)]))
        await sit_down(phone, server.url, "Ann")
        await double_tap(phone, await ready(phone, "^Trade for"))
        await taps(phone, "^Put 7")
        await sees(phone, "End attacks")
        await touch(phone, land(phone, "Brazil"))
        await double_tap(phone, await ready(phone, "^Blitz"))
        await taps(phone, "^Menu", "^Game:")  # its answer comes after that to any second tap
        await button(phone, "^Resign").wait_for()
        await taps(phone, "^Close")

        await expect(button(phone, r"^Move \d+ in")).to_be_visible()


async def test_taps_on_try_it_again_make_one_game_and_no_error(tmp_path, phone):
    game = stored(tmp_path, blundered("Ann"))
    await slow_network(phone)
    async with web_server(tmp_path) as server:
        await phone.goto(f"{server.url}watch/{game}#review")
        await taps(phone, "blunder")
        await button(phone, "^Try it again").evaluate(
            "it => { setInterval(() => it.isConnected && it.click(), 50); }"
        )
        await sees(phone, "3 armies to place")

        assert await phone.locator(".toast.bad").count() == 0
        assert len(server.service.hub.games.unfinished()) == 1


async def test_the_way_to_the_rematch_covers_nothing_of_another_game(group, phone):
    game = await group.game()
    bob = await group.seat(game, "Bob")
    await group.scan(phone, game, "Ann")
    await group.resign(game, "Bob")
    await bob.has("results")
    await bob.send(["Do", "REMATCH"])
    await bob.has("go")
    await phone.goto(f"{group.url}watch/{game}")
    offer = await phone.get_by_role("link", name="Join the rematch").bounding_box()

    assert (await phone.locator(".top").bounding_box())["y"] >= offer["y"] + offer["height"]


async def test_a_yes_in_a_terminal_brings_the_whispers_to_the_new_phone(group, phone):
    game, live = await group.game(3), group.server
    cy, _ = await group.seat(game, "Cy"), await group.seat(game, "Bob")
    terminal = replace(live.venue("Ann"), address=replace(live.address, invitation=live.service.invitation()))
    async with join(terminal, live.table(game).summary(), "Ann") as ann:
        await cy.shows(page="table")
        to_ann = next(command for label, command in cy.screen["audiences"]["offered"] if "Ann" in label)
        await cy.send(["Say", "a pact?", to_ann])
        await ann.link.until(lambda: "a pact?" in str(ann.link.session.records))
    await phone.goto(group.link())
    await claims(phone, "Ann", cy)
    await plays_as(phone, "Ann")
    assert await phone.get_by_text("a pact?").count() == 0
    await taps(phone, "^Chat")
    await sees(phone, "not shown earlier whispers")

    async with terminal.link(role=Role.PERSON) as link:
        (new,) = link.session.group.new_devices
        await link.ask(lambda id_: m.AnswerNewDevice(id_, new.number, True), m.Done)

    await sees(phone, "a pact?")
    assert await phone.get_by_text("not shown earlier whispers").count() == 0


async def test_a_late_friend_withdraws_the_request_for_a_seat(group, phone):
    game = await group.game(1, 2)
    ann = await group.seat(game, "Ann", is_host=True)
    await phone.goto(group.link(f"play/{game}"))
    await taps(phone, "Bot-Ada")
    await phone.get_by_label("Your name").last.fill("Zoe")
    await taps(phone, "Ask the host")
    await ann.has("question")

    await taps(phone, "^Withdraw")

    await sees(phone, "New to this game?")
    await ann.shows(question=None)
    assert group.state(game).seat_requests == ()
    assert await phone.get_by_text("has not given").count() == 0


@pytest.mark.parametrize("removed", ["the game", "its rematch"])
async def test_no_rematch_is_offered_once_the_owner_has_removed(group, removed):
    game = await group.game()
    ann, bob = await group.seat(game, "Ann"), await group.seat(game, "Bob")
    await ann.shows(page="table")
    await group.resign(game, "Bob")
    await eventually(lambda: (ann.screen.get("results") or {}).get("rematch") and bob.screen.get("results"))
    if removed == "its rematch":
        await bob.send(["Do", "REMATCH"])
        await ann.has("question")
        game = group.server.table(game).rematch
    owner = await group.server.enter(device(group.server, owner_key=group.server.service.owner_key))

    await owner.ask(lambda id_: m.RemoveGame(id_, game), m.Done)

    await eventually(lambda: not ann.screen["results"]["rematch"])
    await ann.shows(question=None, rematch=None)
    assert not ann.screen["results"]["next"] and not ann.screen["results"]["leavingNote"]
