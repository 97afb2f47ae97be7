"""The lobby's presets, options and buttons, and its first screen on a phone."""

import pytest
from playwright.async_api import expect

from tests.server.live import eventually
from tests.web.conftest import IN_BROWSER
from tests.web.fingers import button, double_tap, sees, touch
from tests.web.group import chooses, group_server
from tests.web.looks import View, faults
from warlog.maps import classic
from warlog.protocol.plan import Plan
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import Fog, Mode, Settings
from warlog.rules.state import MAX_SEATS, Stage

pytestmark = IN_BROWSER
LONG_NAMES = [letter * 20 for letter in "WMQODGHN"]


async def hosted(group, people=3, bots=0):
    game = await group.game(people, bots, starts_when_full=False)
    return game, await group.seat(game, "Ann", is_host=True)


async def hosted_on(phone, group, people, name="Ann"):
    game = await group.game(people, starts_when_full=False)
    await phone.set_viewport_size({"width": 390, "height": 664})
    await phone.goto(group.link(f"play/{game}") + f"&host={group.host_token()}")
    await group.scan(phone, game, name)
    await sees(phone, "Add bot")
    return game


def option(tab, label):
    return next(each for each in tab.screen["options"] if each["label"] == label)


def choice(tab, label, value):
    return next(each for each in option(tab, label)["choices"] if each["label"] == value)["intents"][0]


def presets(tab):
    return {each["label"]: each for each in tab.screen["optionsSummary"]["presets"]}


def buttons_off(tab):
    shown = tab.screen["lobbyButtons"]
    return {each["label"]: each["whyNot"] for each in (shown["main"], *shown["seats"]) if not each["enabled"]}


async def test_choices_made_from_one_screen_all_hold_and_none_adds_up(group):
    game, ann = await hosted(group)
    ten, fog = choice(ann, "Rounds", "10"), choice(ann, "Fog", "light")

    await ann.does(ten, ten, fog, ten)

    assert (group.state(game).settings.max_rounds, group.state(game).settings.fog) == (10, Fog.LIGHT)


@pytest.mark.parametrize(
    "wanted", [("nothing", "1"), ("fog", "thick"), ("map", "/a/file"), ("preset", "last")]
)
async def test_a_choice_that_is_not_on_offer_is_refused(group, wanted):
    _, ann = await hosted(group)
    await ann.does(["SetOption", *wanted])
    assert (await ann.has("toast"))["text"] == "That choice is not on offer."


async def test_a_guest_sees_the_preset_in_force_and_cannot_change_it(group):
    game, ann = await hosted(group)
    bob = await group.seat(game, "Bob")
    await ann.does(*presets(ann)["Quick"]["intents"])
    await bob.does(*presets(ann)["Classic"]["intents"])

    text = "auto setup, 6 rounds, 90 s a turn, bot pace quick, 70% of the land wins"
    await bob.shows(optionsSummary={"title": "Quick", "text": text, "presets": []})
    assert [each["label"] for each in option(ann, "Rounds")["choices"]][:4] == ["no limit", "5", "6", "10"]
    await ann.does(choice(ann, "Fog", "full"))
    await eventually(lambda: bob.screen["optionsSummary"]["title"] == "Custom")


async def test_same_as_last_time_is_the_last_game_that_was_played_even_after_a_restart(tmp_path):
    async with group_server(tmp_path) as group:
        game, ann = await hosted(group, 1, bots=1)
        await ann.does(option(ann, "Map")["choices"][1]["intents"][0], choice(ann, "Fog", "light"))
        assert list(presets(ann)) == ["Classic", "Quick"]
        await ann.presses("Start")
        await group.resign(game, "Ann")
        played = group.state(game)
        called_off, ann = await hosted(group)
        await ann.send(["Do", "CALL_OFF"])
        await chooses(ann, "Yes")
        await eventually(lambda: group.state(called_off).stage is Stage.OVER)
    async with group_server(tmp_path) as group:
        plan = Plan(classic(), Settings(), plan_seats(3, []), starts_when_full=False)
        game = await group.server.make(plan, "the-host-of-the-next-week")
        zoe = await group.tab(f"/watch/{game}", "Zoe", claim={"host": "the-host-of-the-next-week"})
        await zoe.shows(page="lobby")
        await eventually(lambda: "Same as last time" in presets(zoe))
        await zoe.does(*presets(zoe)["Same as last time"]["intents"])

        assert (group.state(game).board, group.state(game).settings) == (played.board, played.settings)
        assert played.board != classic() and zoe.screen["optionsSummary"]["title"] == "Same as last time"


async def test_a_button_that_could_only_fail_is_off_and_says_why(group):
    game, ann = await hosted(group, MAX_SEATS)
    is_most = f"{MAX_SEATS} is the most"
    assert buttons_off(ann) == {"Start": "", "Add seat": is_most, "Give hints": "once others join"}
    assert ann.screen["prompt"]["words"] == ["Wait for 1 more player, or add a bot."]

    for name in LONG_NAMES[1:MAX_SEATS]:
        await group.seat(game, name)
    await eventually(lambda: buttons_off(ann).keys() == {"Add bot", "Add seat", "Change colour"})
    await ann.does(choice(ann, "Teams", "2"))
    await ann.send(*ann.screen["seats"][1]["remove"])
    await chooses(ann, "Yes")
    await eventually(lambda: ann.screen["lobbyButtons"]["main"]["label"] == "Add a bot")
    assert "2 teams take" in str(ann.screen["prompt"]["words"])
    await ann.does(*ann.screen["lobbyButtons"]["main"]["intents"] * 2)
    await eventually(lambda: ann.screen["lobbyButtons"]["main"]["label"] == "Start")
    assert group.state(game).seats[1].bot and not group.state(game).turns


async def test_a_repeated_tap_neither_removes_the_next_seat_nor_takes_ready_back(group):
    game, ann = await hosted(group, 4)
    bob = await group.seat(game, "Bob")
    await ann.does(*ann.screen["seats"][2]["remove"] * 2)
    await bob.does(*bob.screen["lobbyButtons"]["main"]["intents"] * 2)

    assert [seat.ready for seat in group.state(game).seats] == [True, True, False]
    assert buttons_off(bob) == {"I am ready": ""}


async def test_buttons_keep_their_places_and_menus_show_what_is_in_force(group, phone):
    game = await hosted_on(phone, group, 5)
    fixed = [button(phone, name) for name in ("^Add bot", "^Add seat", "^Start", "^Quick")]
    places = [await each.bounding_box() for each in fixed]
    await double_tap(phone, button(phone, "^Remove"))
    bob = await group.seat(game, "Bob")
    await expect(button(phone, "^Start")).to_be_enabled()
    assert len(group.state(game).seats) == 4
    assert [await each.bounding_box() for each in fixed] == places

    await touch(phone, button(phone, "Options"))
    goal = await phone.get_by_label("Goal").element_handle()
    await phone.get_by_label("Teams").select_option("2")
    await bob.presses("I am ready")
    await goal.select_option("mission")  # it would fail on a menu that had been replaced
    await sees(phone, "Missions cannot be combined with teams")
    assert (await goal.input_value(), group.state(game).settings.mode) == ("world", Mode.WORLD)
    await expect(phone.get_by_label("Teams")).to_have_value("2")
    assert await faults(phone, "lobby-options", views=[View(320, 568, 200)]) == []


async def test_a_full_table_fits_a_phone_s_first_screen(group, phone):
    game = await hosted_on(phone, group, MAX_SEATS, LONG_NAMES[0])
    await touch(phone, button(phone, "^Quick"))
    for number, name in enumerate(LONG_NAMES[1:MAX_SEATS]):
        await (await group.seat(game, name)).does(["Say", f"line {number}", ""])
    latest = phone.get_by_text(f"line {MAX_SEATS - 2}")
    parts = [phone.locator(".qr"), phone.locator(".seats"), latest, phone.get_by_label("Message")]

    for part in (*parts, button(phone, "^Start"), button(phone, "^Classic")):
        await expect(part).to_be_in_viewport(ratio=0.99)
    assert await faults(phone, "lobby") == []
