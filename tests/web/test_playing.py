"""Turns played in a real Chromium, against a server in this process."""

import re
from itertools import count

import pytest_asyncio
from playwright.async_api import expect

from tests.client.scenes import LAND, scene
from tests.server.live import eventually
from tests.web.conftest import IN_BROWSER
from tests.web.fingers import OFFLINE, button, land, press, ready, sees, sit_down, skip_time, touch
from tests.web.tabs import web_server
from warlog.odds import campaign, percent
from warlog.rules.settings import CombatMode
from warlog.rules.state import Phase

pytestmark = IN_BROWSER


@pytest_asyncio.fixture(loop_scope="session")
async def server(tmp_path):
    async with web_server(tmp_path) as live:
        yield live


async def at_table(server, page, plan, name="Ann"):
    game = await server.make(plan)
    await sit_down(page, server.url, name)
    return lambda: server.table(game).state


async def test_a_turn_by_taps_with_cards_a_limit_a_campaign_and_undo(server, phone):
    state = await at_table(server, phone, scene(others={"BRA": 10, "VEN": 8, "EGY": 90}, hands=[(0, 1, 42)]))
    await expect(phone).to_have_title(re.compile("Your turn"))
    await touch(phone, land(phone, "Congo"))
    await expect(land(phone, "Congo")).to_have_attribute("aria-label", re.compile("^Congo, Ann, 2 armies"))
    await press(phone, "^Undo")
    await sees(phone, "3 armies to place")
    await press(phone, "^Cards 3")
    await sees(phone, "This set is worth 4 armies")
    await press(phone, "^Trade$")
    await touch(phone, land(phone, "North Africa"))
    await press(phone, "^Put 6 on North Africa")
    await touch(phone, land(phone, "Egypt"))
    await press(phone, "^Limit")
    await phone.get_by_label("How many", exact=True).fill("2")
    await sees(phone, "Stop after losing 2 armies")
    await press(phone, "^Blitz to 35")
    await eventually(lambda: state().position.armies[LAND["NAF"]] == 35)
    await touch(phone, land(phone, "Brazil"))
    await press(phone, "^New limit")
    await phone.get_by_label("How many", exact=True).fill("35")
    await sees(phone, "No limit")
    await sees(phone, "survive an average win")
    await press(phone, "^Plan")
    await touch(phone, land(phone, "Venezuela"))
    await sees(phone, percent(campaign(34, [10, 8]).win))
    await press(phone, "^Launch")
    await sees(phone, "The campaign succeeded.")
    await press(phone, "^Only")
    await press(phone, "^End attacks")
    for name in ("East Africa", "Congo"):
        await touch(phone, land(phone, name))
    await press(phone, "^Move 5 and end turn")
    await eventually(lambda: state().position.round == 2)


async def test_a_second_press_does_nothing_until_the_first_is_answered(server, phone):
    held, is_slow = [], False

    def relay(page):
        upstream = page.connect_to_server()
        upstream.on_message(lambda frame: held.append((page, frame)) if is_slow else page.send(frame))

    await phone.route_web_socket("**/web", relay)
    state = await at_table(server, phone, scene())
    await press(phone, "^Put 3")
    await ready(phone, "^End attacks")
    is_slow = True
    for _ in range(2):
        await press(phone, "^End attacks")
    await eventually(lambda: state().position.phase is not Phase.ATTACK)
    is_slow = False
    for page, frame in held:
        page.send(frame)

    await press(phone, "^Undo")

    await eventually(lambda: state().position.phase is Phase.ATTACK)
    assert state().position.round == 1


async def test_a_turn_by_keyboard_alone_with_armello_s_dice(server, laptop):
    state = await at_table(server, laptop, scene(others={"BRA": 20}, combat=CombatMode.ARMELLO))
    for name in ("^Put 3", "^Brazil,", "^Roll once"):
        await (await ready(laptop, name)).focus()
        await laptop.keyboard.press("Enter")
    await expect(
        laptop.get_by_role("img", name=re.compile("You rolled (Swd|Shd|Sun|Moon|Wyl!|Rot)"))
    ).to_be_visible()
    for step in ("^End attacks", "^End turn"):
        await ready(laptop, step)
        await laptop.keyboard.press("e")
    await eventually(lambda: state().position.round == 2)


async def test_names_and_chat_stay_text_and_a_half_typed_line_outlives_the_lobby(server, open_page):
    ann, bob = await open_page("phone"), await open_page("laptop")
    name = "<img src=x>&amp;"
    await at_table(server, ann, scene(names=(name, "Bob", None)), name)
    await ann.get_by_label("Message").fill("<b>ok</b> rea")
    await sit_down(bob, server.url, "Bob")
    await sees(ann, "3 armies to place")
    await ann.keyboard.type("dy\n")
    await expect(button(bob, "^Chat")).to_have_text("Chat 1")
    await sees(bob, f"{name}: <b>ok</b> ready")
    assert await bob.locator("img, .lines b").count() == 0


async def test_a_phone_that_loses_the_network_in_a_move_comes_back_with_nothing_to_press(server, open_page):
    phone, dead = await open_page("phone", OFFLINE), []

    def relay(page):
        """With the first tap the connection dies, and neither end is told."""
        server, sent = page.connect_to_server(), count()

        def up(frame):
            if next(sent) == 2 and not dead:  # after the key and the opening request
                dead.append(page)
            if page not in dead:
                server.send(frame)

        page.on_message(up)
        server.on_message(lambda frame: None if page in dead else page.send(frame))

    await phone.route_web_socket("**/web", relay)
    state = await at_table(server, phone, scene())
    await touch(phone, land(phone, "Congo"))
    await eventually(lambda: dead)
    await skip_time(phone, 4000)  # how long the page waits for an answer
    await sees(phone, "2 armies to place")
    assert state().position.armies[LAND["CON"]] == 2
