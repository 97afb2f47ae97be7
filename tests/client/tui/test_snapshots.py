"""The main screens, cell by cell. `WARLOG_SNAPSHOTS=write pytest` takes new ones: read their diff."""

import asyncio
import os
import re
import string
from pathlib import Path

import pytest

from tests.client.scenes import BOARD, LAND, scene
from tests.client.tui.driver import at_table, launcher_in, playing, running
from warlog.client.data.folder import Home
from warlog.client.tui.palette import Look
from warlog.log.replay_file import read_replay
from warlog.protocol.plan import Plan
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import BotLevel, Mode, Settings

SNAPSHOTS = Path(__file__).with_name("snapshots")
REPLAY = Path(__file__).parents[3] / "replays" / "classic.warlog"
SIZES = pytest.mark.parametrize("size", [(80, 24), (120, 36)], ids=lambda size: f"{size[0]}x{size[1]}")
LETTERS = string.ascii_letters + string.digits + "".join(map(chr, range(0x410, 0x450)))


def look_of(style, blank):
    ground = style.bgcolor.name if style and style.bgcolor else "default"
    if not style or (blank and not style.reverse and not style.underline):
        return f"on {ground}"
    effects = [name for name in ("bold", "underline", "reverse", "strike") if getattr(style, name)]
    return " ".join([*effects, style.color.name if style.color else "default", "on", ground]).lower()


def picture(person, masked):
    """The text, then a letter for the style of each character, then what the letters stand for."""
    letters, styles = {}, []
    for strip in person.strips:
        looks = (look_of(segment.style, each == " ") for segment in strip for each in segment.text)
        styles.append("".join(letters.setdefault(look, LETTERS[len(letters)]) for look in looks))
    text = "\n".join(row.rstrip() for row in person.rows)
    text = re.sub(masked, lambda found: "#" * len(found[0]), text) if masked else text
    return "\n".join([text, "", *styles, "", *(f"{letter} {look}" for look, letter in letters.items()), ""])


async def matches(person, name, *awaited, masked=""):
    await person.sees(*awaited)
    path = SNAPSHOTS / f"{name}-{person.app.size.width}x{person.app.size.height}.txt"
    if os.environ.get("WARLOG_SNAPSHOTS") == "write":
        await asyncio.sleep(1.5)
        path.write_text(picture(person, masked), encoding="utf-8", newline="\n")
    expected = path.read_text(encoding="utf-8")
    try:
        await person.until(lambda: picture(person, masked) == expected)
    finally:
        assert picture(person, masked) == expected


async def test_the_menu_and_a_new_game(data):
    Home(data).remember_name("Ann")
    async with running(launcher_in(data), lambda app: app.flows.menu()) as ann:
        await matches(ann, "menu", "Play against bots")
        await ann.press("p")
        await ann.sees("Strength")
        await ann.press("down", "right")
        await matches(ann, "new-game", "hard bot")


@SIZES
async def test_the_lobby(data, size):
    launcher = launcher_in(data, no_web=True)  # a QR code holds a random port and id
    plan = Plan(BOARD, Settings(), plan_seats(3, [BotLevel.HARD]), False, seed=1)
    async with at_table(launcher, launcher.start(plan, ["Ann"], hosted=True), size) as ann:
        await ann.sees("Ann (you)", "  host")
        await ann.types("t", "evening all")
        await ann.press("down", "down", "right")
        masked = rf"{ann.state.game}|(?<=:)\d{{5}}"
        await matches(ann, "lobby", "Ann: evening all", "mission", masked=masked)


@SIZES
async def test_a_turn(data, size):
    plan = scene(others={"BRA": 10, "VEN": 8}, hands=[(0, 1, 42)], names=("Ann", None, None, None))
    async with playing(data, plan, size) as ann:
        await matches(ann, "place", "PLACE")
        await ann.press("c")
        await matches(ann, "cards", "This set is worth")
        await ann.press("escape", "enter", "a")
        await matches(ann, "attack", "Win ")
        await ann.press("p", "a")
        await matches(ann, "plan", "launches it")
        await ann.press("escape", "a", "enter", "left")
        await matches(ann, "move-in", "MOVE IN")
        await ann.press("enter", "e", "enter", "tab")
        await matches(ann, "fortify", "FORTIFY")
        await ann.press("t", *"hello")
        await matches(ann, "chat", "say hello")
        await ann.press("escape", "o")
        await matches(ann, "game-menu", "Resign")


@SIZES
async def test_a_full_table_with_chat_a_hint_and_a_final_question(data, size):
    hands = [(seat, seat + 10) for seat in range(8)]
    plan = scene(names=("Ann", *[None] * 7), hands=hands, missions=BOARD.missions[:8], mode=Mode.MISSION)
    async with playing(data, plan, size) as ann:
        await ann.sees("PLACE")
        await ann.types("t", "leave Africa to me")
        await ann.sees("You: leave")
        await ann.press("enter", "i")
        await matches(ann, "hint", " HINT ")
        await ann.press("o", "r", "y")
        await matches(ann, "resign", "Press Ctrl+Y")


@pytest.mark.parametrize("look", [Look(), Look(mono=True, ascii=True)], ids=["overview", "overview-bare"])
async def test_the_overview(data, look, request):
    async with playing(data, scene(others={"BRA": 10, "KAM": 8}), look=look) as ann:
        await ann.sees("PLACE", "KAM")
        await ann.press("z", "tab")
        await matches(ann, request.node.callspec.id, "OVERVIEW", "Brazil 10")


async def test_victory(data):
    world = {code: 1 for code in LAND if code != "BRA"} | {"NAF": 40}
    async with playing(data, scene(world, names=("Ann", None), mode=Mode.WORLD)) as ann:
        await ann.sees("PLACE")
        await ann.press("enter", "a", "enter")
        await ann.sees("Compare aloud")
        fingerprint = re.search("Compare aloud: (.*?) *│", ann.screen)[1]
        text = picture(ann, "").partition("\n\n")[0].replace(fingerprint.ljust(61), "#" * 61)
        path = SNAPSHOTS / "victory-80x24.txt"
        if os.environ.get("WARLOG_SNAPSHOTS") == "write":
            path.write_text(text, encoding="utf-8", newline="\n")
        assert text == path.read_text(encoding="utf-8")


@SIZES
async def test_a_replay(data, size):
    async with running(launcher_in(data), lambda app: app.flows.replay_log(read_replay(REPLAY)), size) as ann:
        await ann.sees("REPLAY")
        await ann.types(":", "200")
        await matches(ann, "replay", " 200/")
