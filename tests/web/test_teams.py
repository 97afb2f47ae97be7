"""A fogged team game, with one seat in a terminal and others in browsers."""

import re

from playwright.async_api import expect

from tests.client.tui.driver import at_table, launcher_in
from tests.server.live import eventually
from tests.web.conftest import IN_BROWSER
from tests.web.fingers import button, press, sees, sit_down, touch
from tests.web.group import chooses
from warlog.client.presentation.text.hints import hints_allowed
from warlog.maps import classic
from warlog.protocol.plan import Plan
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import BotLevel, Fog, Settings, Setup

pytestmark = IN_BROWSER


async def test_teams_whispers_a_late_friend_and_the_last_round(data, open_page):
    settings = Settings(setup=Setup.AUTO, teams=2, fog=Fog.FULL, bot_delay_ms=0, land_to_win=90)
    plan = Plan(classic(), settings, plan_seats(2, [BotLevel.EASY] * 2), starts_when_full=False, seed=1)
    launcher, bob, zoe = launcher_in(data), await open_page("phone"), await open_page("phone")
    async with at_table(launcher, launcher.start(plan, ["Ann"], hosted=True), (120, 36)) as ann:
        url = ann.joined.browser_urls[0]
        await sit_down(bob, url, "Bob")
        await ann.sees("B ●Bob")
        await press(bob, "^Change team")
        await ann.sees("A ●Bob")
        await ann.press("s", "s")
        await press(bob, "^I am ready")
        await ann.until(lambda: ann.state.seats[1].ready and ann.state.seats[0].team == 0)
        await ann.press("enter")
        await ann.sees("A▲You", "A●Bob", "Land ")
        await expect(button(bob, "unknown owner, unknown armies")).to_be_attached()

        await ann.press("t", "tab")
        await ann.sees("to team", "The replay shows whispers")
        await ann.goes_on(*"w Bob go east", "enter")
        await expect(button(bob, "^Chat")).to_have_text("Chat 1")
        await press(bob, "^Chat")
        await sees(bob, "to the team: w Bob go east")
        await bob.get_by_label("Message").fill("/w Anne psst")
        await touch(bob, button(bob, "^Send"))
        await expect(bob.get_by_label("Message")).to_have_value("/w Anne psst")
        await touch(bob, button(bob, "^To Ann"))
        await bob.get_by_label("Message").fill("psst")
        await touch(bob, button(bob, "^Send"))
        await ann.sees("Bob to you: psst")
        await touch(bob, button(bob, "^Close"))

        await zoe.goto(url)
        await touch(zoe, button(zoe, "^Ask for Bot-Ada"))
        await zoe.get_by_role("dialog").get_by_label("Your name").fill("Zoe")
        await touch(zoe, button(zoe, "^Ask the host"))
        await ann.sees("Zoe has come late")
        await ann.click_text("give the seat")
        await expect(button(zoe, ", Zoe, ")).to_be_attached()
        assert not re.search("psst|go east", await zoe.content())

        await ann.types(":", "lastround")
        await ann.sees("Call the last round?")
        await ann.press("ctrl+y")
        await sees(bob, "Round 1 of 2")


async def test_the_host_gives_one_seat_hints_in_the_lobby_and_takes_them_back_in_the_game(group):
    game = await group.game(people=3)
    ann, bob = await group.seat(game, "Ann", is_host=True), await group.seat(game, "Bob")
    await ann.send(["Do", "GIVE_HINTS"])
    await chooses(ann, "Give Bob hints")
    await eventually(lambda: "hints" in str(bob.screen["seats"][1]["note"]))
    await group.seat(game, "Cy")
    await eventually(lambda: ann.screen["page"] == "table")
    assert [hints_allowed(group.state(game), seat) for seat in range(3)] == [False, True, False]

    await ann.send(["Do", "MENU"])
    await chooses(ann, "Give or take away hints")
    await chooses(ann, "hints away")
    await eventually(lambda: "The host took hints away from you" in str(bob.screen.get("feed")))
