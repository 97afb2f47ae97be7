"""Every page and dialog, with a full table of the widest names and a clock of one day.

Each layout is checked in every view. Dialogs, and more screens of the same layout, are checked where room is
short, since large views cost the most. `WARLOG_PICTURES=folder` checks and saves every screen in every view.
"""

import os
import re

import pytest
from attrs import evolve as replace
from playwright.async_api import expect

from tests.client.scenes import BOARD, LAND, scene
from tests.review.games import Game, unseeded
from tests.web.conftest import IN_BROWSER
from tests.web.fingers import land, press, sees, touch
from tests.web.group import agrees, group_server, taps
from tests.web.looks import LAPTOP, VIEWS, View, faults
from tests.web.tabs import errand, web_server
from tests.web.test_afterwards import stored
from warlog.client.data.folder import Home
from warlog.local.launcher import LocalLauncher
from warlog.log.replay_file import write_replay
from warlog.protocol.plan import Plan
from warlog.rules import commands as c
from warlog.rules.choices import Choices
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import Mode, Settings, Setup
from warlog.rules.state import MAX_SEATS
from warlog.server.game.submission import Submission
from warlog.server.transport.allowed_hosts import AllowedHosts

pytestmark = IN_BROWSER

NAMES = [letter.ljust(20, "W") for letter in "WMABCDEFGH"[:MAX_SEATS]]
ME, STRANGER = NAMES[0], "M" * 20
DAY = 24 * 60 * 60
CHATTER = "Leave Africa to me, and I will leave Asia to you"
SMALL = [view for view in VIEWS if view.width < 780]
TELEVISIONS = [View(960, 540), View(1280, 720), *(view for view in VIEWS if view.width >= 1024)]


class Looks:
    """Gathers the faults of several screens, so that one failure tells of them all."""

    def __init__(self, page, views=VIEWS):
        self.page, self.views, self.found = page, views, []

    async def at(self, name, text=None, views=None, within=None):
        if text:
            await sees(self.page, text)
        views = self.views if not views or os.environ.get("WARLOG_PICTURES") else views
        self.found += await faults(self.page, name, views=views, within=within)

    async def at_another(self, name, text=None):
        """Of a layout that has been checked in every view."""
        await self.at(name, text, [*SMALL, LAPTOP])

    async def at_dialog(self, name, *labels, text=None):
        """Opens it by these buttons, and closes it again."""
        await taps(self.page, *labels)
        await self.page.get_by_role("dialog").last.wait_for()
        await self.at(name, text, SMALL)
        while await self.page.get_by_role("dialog").count():
            await self.page.keyboard.press("Escape")

    def are_good(self):
        if self.found:
            pytest.fail("\n".join(self.found), pytrace=False)


@pytest.fixture
def looks(phone):
    return Looks(phone)


def full_table(**options):
    """My turn, with a set of cards, a mission, and a large army in North Africa. A rival has hints."""
    plan = scene(
        others={"BRA": 10, "EGY": 90},
        names=NAMES,
        hands=[(0, 1, 42, 3), (4, 5, 6, 7)],
        missions=BOARD.missions[:MAX_SEATS],
        mode=Mode.MISSION,
        turn_seconds=DAY,
        max_rounds=15,
        hints=True,
        **options,
    )
    return replace(plan, seats=tuple(replace(seat, hints=seat.colour == 2) for seat in plan.seats))


def finished_game():
    """I throw away my army, and so the review has a lesson for me."""
    game = Game.from_scene(full_table())
    game.do(0, c.Place(LAND["CON"], 3), c.Blitz(LAND["NAF"], LAND["EGY"]), c.EndTurn())
    return game.pass_round().ended(1)


async def seat_everyone(group, page, plan):
    """The page is mine. Returns the game, and the others' tabs."""
    game = await group.server.make(plan)
    await group.scan(page, game, ME)
    return game, [await group.seat(game, name) for name in NAMES[1:]]


async def play(group, game, *commands):
    """As whoever is to move."""
    for command in commands:
        state = group.state(game)
        await group.server.table(game).carry_out(Submission(command, state.seats[state.position.turn].player))


async def pick(page, *names):
    """By the keyboard, which also reaches land that is out of view."""
    for name in names:
        await land(page, name).press("Enter")


async def test_the_way_in(group, phone, looks):
    game = await group.game(MAX_SEATS)
    await group.seat(game, ME)
    await phone.goto(group.url)
    await looks.at("door", "Ask to join")
    await looks.at_dialog("seat-code", "I have a seat code")
    await phone.get_by_label("Your name").fill(STRANGER)
    await taps(phone, "Ask to join")
    await looks.at_another("waiting", "these two words")
    await taps(phone, "Cancel")
    await phone.goto(group.link(f"play/{game}"))
    await looks.at_another("join", "Sit down")
    await phone.get_by_label("Your name").fill(ME)
    await taps(phone, "Sit down")
    await looks.at_another("identity", "Are you")
    await phone.goto(f"{group.url}play/nothing")
    await looks.at_another("notice", "All games")
    looks.are_good()


async def test_the_password(tmp_path, phone, looks):
    async with web_server(tmp_path, "secret", names=AllowedHosts(["games.example"])) as server:
        await phone.goto(server.url)
        await looks.at_another("password", "Come in")
    looks.are_good()


async def test_the_list_of_games_and_the_standings(data, phone, looks):
    for number in (1, 2):
        stored(data / "server", unseeded(number, NAMES, winner=number))
    async with group_server(data / "server", get_standings=LocalLauncher(Home(data)).standings) as group:
        started = await group.game(MAX_SEATS - 2, bots=2)
        tabs = [await group.seat(started, name) for name in NAMES[2:]]
        await group.goes_away(tabs[0], started, NAMES[2])
        await group.scan(phone, await group.game(MAX_SEATS), STRANGER)
        await phone.goto(f"{group.url}play/{started}")
        await looks.at_another("join-late", "New to this game?")
        await phone.goto(f"{group.url}#all")
        await looks.at("list", "Finished games")
        await looks.at_dialog("new-game", "New game")
        await looks.at_dialog("not-me", "I am not")
        await touch(phone, phone.get_by_role("link", name="Standings"))
        await looks.at("standings", "Head to head")
        assert await phone.locator(".ratings .who").first.evaluate("it => it.scrollWidth <= it.clientWidth")
    looks.are_good()


async def test_the_replay_and_its_review(tmp_path, phone, looks):
    game = stored(tmp_path, finished_game())
    async with web_server(tmp_path) as server:
        await phone.goto(f"{server.url}watch/{game}#review")
        await touch(phone, phone.get_by_role("dialog").get_by_role("button", name=ME).first)
        await looks.at_another("review", "Tap one to see")
        for name in await phone.locator(".reviewed .who").all():
            assert (await name.bounding_box())["width"] > 230, "room for twelve of the widest letters"
        await touch(phone, phone.locator(".marked").last)
        await looks.at_another("lesson", "Try it again")
        await expect(phone.locator(".happening.advising")).to_be_in_viewport(ratio=1)
        await looks.at_dialog("view-as", "^One move on", "^View as")
        await taps(phone, "^View as", NAMES[1] + "$", "^One move on")
        await looks.at("replay")
    looks.are_good()


async def test_the_dialogs_of_the_replay(tmp_path, phone, looks):
    game = stored(tmp_path, finished_game())
    async with web_server(tmp_path) as server:
        await phone.goto(f"{server.url}watch/{game}")
        await looks.at_dialog("report", "^Report", text="accuracy")
        await looks.at_dialog("share", "^Share")
        await phone.get_by_label("Timeline").press("End")
        await looks.at_dialog("replay-menu", "^Menu")
        await looks.at_dialog("moments", "^Menu", "^Key moments")
    looks.are_good()


async def test_the_offline_page(cli, tmp_path, phone, looks):
    write_replay(tmp_path / "game.warlog", finished_game())
    assert cli("export", tmp_path / "game.warlog", "-o", tmp_path / "game.html")[0] == 0
    await phone.goto((tmp_path / "game.html").as_uri())
    await looks.at_another("offline", "win chance")
    looks.are_good()


async def test_the_host_s_lobby(group, phone, looks):
    game = await group.game(MAX_SEATS, starts_when_full=False)
    await phone.goto(f"{group.link(f'play/{game}')}&host={group.host_token()}")
    await phone.get_by_label("Your name").fill(ME)
    await taps(phone, "Sit down")
    await sees(phone, "Open seat")
    tabs = [await group.seat(game, name) for name in NAMES[1:]]
    await tabs[0].does(["Say", CHATTER, ""])
    await looks.at("lobby-host", CHATTER)
    await touch(phone, phone.locator(".settings .summary"))
    await looks.at_dialog("options")
    await looks.at_dialog("invitation", "QR code")
    await group.server.tab("/", **errand("sit", STRANGER))
    await looks.at("question", "asks to come in", SMALL, within=".asking")
    looks.are_good()


async def test_a_guest_s_lobby_and_the_draft(group, phone, looks):
    settings = Settings(setup=Setup.DRAFT, turn_seconds=DAY)
    game = await group.server.make(Plan(BOARD, settings, plan_seats(MAX_SEATS, ()), True, seed=1))
    await group.scan(phone, game, ME)
    for name in NAMES[1:-1]:
        await group.seat(game, name)
    await looks.at_another("lobby-guest", NAMES[-2])
    await looks.at_dialog("rules", "^Rules")
    await group.seat(game, NAMES[-1])
    while (state := group.state(game)).position.turn != 0:
        await play(group, game, Choices(state, state.position.turn).passive())
    await phone.locator(".controls.mine").wait_for()
    await looks.at_another("draft")
    looks.are_good()


async def test_placing_and_aiming(group, phone, looks):
    await seat_everyone(group, phone, full_table())
    await looks.at_another("place", "armies to place")
    for seat in range(MAX_SEATS):
        await expect(phone.locator(".chip .figures").nth(seat)).to_be_in_viewport(ratio=1)
    await expect(phone.locator(".chip").nth(2).get_by_label("has hints")).to_be_visible()
    await pick(phone, "Egypt")  # not mine, so a toast says whose it is
    await expect(phone.locator(".toast")).not_to_be_empty()
    toast, chips = [await phone.locator(each).bounding_box() for each in (".toast", ".chips")]
    assert toast["y"] >= chips["y"] + chips["height"] - 1
    await pick(phone, "North Africa")
    await press(phone, "^Put ")
    await sees(phone, "End attacks")
    await pick(phone, "Egypt")
    await press(phone, "^Roll once")
    await looks.at("attack", "Blitz")
    await press(phone, "^Limit")
    await looks.at_another("limit", "Slide to stop sooner")
    looks.are_good()


async def test_a_long_plan_moving_in_and_fortifying(group, phone, looks):
    game, _ = await seat_everyone(group, phone, full_table())
    await sees(phone, "armies to place")
    await play(group, game, c.Place(LAND["NAF"], 3))
    await sees(phone, "End attacks")
    await pick(phone, "Brazil")
    await press(phone, "^Plan")
    await pick(phone, "Venezuela", "Central America", "Eastern United States", "Western United States")
    await looks.at_another("plan", "Western United States")
    await press(phone, "^Launch")
    await looks.at_another("move-in", re.compile(r"^Move \d+ in"))
    await press(phone, r"^Move \d+ in")
    await press(phone, "^End attacks")
    await pick(phone, "East Africa", "Congo")
    await looks.at_another("fortify", "and end turn")
    looks.are_good()


async def test_waiting_and_looking_back(group, phone, looks):
    game, tabs = await seat_everyone(group, phone, full_table(own={"NAF": 30, "EAF": 1, "CON": 1}))
    await sees(phone, "armies to place")
    await play(group, game, c.Place(LAND["NAF"], 3), c.EndTurn())
    await group.goes_away(tabs[0], game, NAMES[1])
    await looks.at_another("away", "away")
    await phone.goto("about:blank")
    while (state := group.state(game)).position.turn != 0:
        if state.position.turn == state.position.owners[LAND["EGY"]]:
            await play(group, game, c.Place(LAND["EGY"], state.position.to_place))
            await play(group, game, c.Blitz(LAND["EGY"], LAND["EAF"]), c.MoveIn(9), c.Whisper(0, CHATTER))
        await play(group, game, Choices(group.state(game), state.position.turn).passive())
    await phone.goto(f"{group.url}play/{game}")
    await looks.at("recap", "Since your last turn")
    await looks.at_dialog("history", "^History", text="East Africa")
    await looks.at_dialog("chat", "^Chat")
    looks.are_good()


async def test_the_dialogs_of_the_table(group, phone, looks):
    await seat_everyone(group, phone, full_table())
    await looks.at_dialog("cards", "^Cards")
    await looks.at_dialog("mission", "^Mission")
    await looks.at_dialog("find", "^Find")
    await looks.at_dialog("menu", "^Menu")
    await looks.at_dialog("game-menu", "^Menu", "^Game:", text="Resign")
    looks.are_good()


async def test_a_spectator_and_the_result(group, phone, looks):
    game = await group.server.make(full_table())
    for name in NAMES:
        await group.seat(game, name)
    await phone.goto(group.link(f"watch/{game}"))
    await play(group, game, c.Place(LAND["NAF"], 3), c.Attack(LAND["NAF"], LAND["EGY"], 3))
    await looks.at("spectator", "Live")
    await group.resign(game, *NAMES[1:])
    await looks.at_another("result", "The audit passed")
    looks.are_good()


async def test_the_television(group, open_page):
    television = await open_page("tv")
    looks = Looks(television, TELEVISIONS)
    await television.goto(f"{group.url}tv")
    await looks.at("tv-door", "Nobody is connected", [LAPTOP])
    member = await group.tab("/", ME, stay=True)
    await looks.at("tv-waiting", "these two words", [LAPTOP])
    await agrees(member, "A television")
    await looks.at("tv-idle", "No game is going on")
    game = await group.server.make(full_table())
    tabs = [await group.seat(game, name) for name in NAMES[:-1]]
    await looks.at("tv-lobby", NAMES[-2])
    await group.seat(game, NAMES[-1])
    await play(group, game, c.Place(LAND["NAF"], 3), c.Attack(LAND["NAF"], LAND["EGY"], 3))
    await tabs[1].shows(page="table")
    await tabs[1].does(["Say", CHATTER, ""])
    await looks.at("tv-table", CHATTER)
    await group.resign(game, *NAMES[1:])
    await looks.at("tv-result", "The audit passed")
    looks.are_good()
