"""The recap, the whole feed, and the panels that must not mislead."""

import pytest
from attrs import evolve as replace

from tests.client.drawing.boards import lattice
from tests.client.scenes import BOARD, LAND, scene
from tests.client.tui.driver import launcher_in, offset_of, playing, running
from tests.client.tui.test_snapshots import REPLAY
from warlog.client.tui.palette import Look
from warlog.log.replay_file import read_replay
from warlog.protocol.plan import Plan
from warlog.rules import events as e
from warlog.rules.settings import Fog, Mode, Settings, Setup
from warlog.rules.update import updated

TWO = ("Ann", "Bob")
TITLE = "Since your last turn"


async def ann_takes(table, *attacks, place="naf"):
    """And the keyboard comes to Bob, but is still covered."""
    await table.sees("Pass the keyboard")
    await table.press("enter")
    await table.sees("PLACE")
    for line in (f"p {place}", *(step for attack in attacks for step in (f"a {attack}", "m")), "end turn"):
        await table.types(":", line)
        await table.settles()
    await table.sees("Bob", "Pass the keyboard")


@pytest.mark.parametrize(
    ("look", "fog", "sign"), [(Look(), Fog.OFF, "×"), (Look(mono=True, ascii=True), Fog.FULL, "x")]
)
async def test_the_recap_hides_no_lost_land_and_takes_no_key(data, look, fog, sign):
    async with playing(data, scene(names=TWO, fog=fog), look=look) as table:
        await ann_takes(table, "naf bra", "bra arg")
        assert TITLE not in table.screen
        await table.press("enter")
        await table.sees(
            TITLE, "Ann took Brazil and", "Argentina from you", "You lost South America", "PLACE"
        )
        await table.sees(f"{sign}BRA", f"{sign}ARG")
        await table.press("tab")
        await table.until(lambda: TITLE not in table.screen)
        assert f"{sign}BRA" in table.screen
        await table.types(":", "recap")
        await table.sees(TITLE)
        await table.press("space")
        await table.until(lambda: TITLE not in table.screen and f"{sign}BRA" not in table.screen)


async def test_a_key_or_a_click_skips_the_replay_and_does_nothing_else(data, monkeypatch):
    monkeypatch.setattr("warlog.client.presentation.turn.recapping.LONGEST_RERUN", 600)
    monkeypatch.setattr("warlog.client.presentation.turn.recapping.OTHER_HOLD", 100)
    monkeypatch.setattr("warlog.client.presentation.turn.recapping.LATE_SKIP", 0)
    async with playing(data, scene(names=TWO)) as table:
        await ann_takes(table, "naf bra")
        await table.press("enter")
        await table.sees(TITLE)
        moved_at, board = table.state.moved_at, table.app.screen.board
        for skip in (
            lambda: table.press("enter", "enter"),
            lambda: table.click_land("KAM"),
            lambda: table.pilot.click(board, (0, 12)),  # open sea
        ):
            await table.press("r")
            await table.sees("REPLAY", "placed 3 on North Africa")
            await skip()
            await table.sees("PLACE", TITLE)
        assert table.state.moved_at == moved_at


async def test_a_large_map_pans_to_lost_land(data):
    plan, board = scene(names=TWO), lattice(14, 12)
    owners, armies = [1] * 168, [1] * 168
    owners[167], armies[167] = 0, 30
    owners[28], armies[14] = 0, 20  # so that Bob's cursor starts far from his loss
    position = updated(plan.position, owners=tuple(owners), armies=tuple(armies), raised=sum(armies) + 3)
    async with playing(data, replace(plan, board=board, position=position)) as table:
        await ann_takes(table, "T167 T166", place="T167")
        await table.press("enter")
        await table.sees(TITLE, "Land 166 from you")
        view = table.app.screen.board
        assert view.can_pan and offset_of(view, 166) and not offset_of(view, 14)


async def test_a_line_of_the_feed_shows_its_place(data):
    async with playing(data, scene(others={"BRA": 60})) as ann:
        await ann.sees("PLACE")
        await ann.types(":", "p eaf")
        await ann.press("n")
        await ann.click_text("placed 3 on East Africa")
        await ann.until(lambda: getattr(ann.app.screen, "located", ()) == (LAND["EAF"],))
        await ann.press("n", "home", "enter")
        await ann.sees("no place on the map")


async def test_the_feed_goes_back_to_the_start_and_marks_what_was_done_to_the_viewer(data):
    async with running(launcher_in(data), lambda app: app.flows.replay_log(read_replay(REPLAY))) as viewer:
        await viewer.sees("REPLAY")
        await viewer.press("end", "a")
        await viewer.sees("Everything open")
        await viewer.press("2")
        await viewer.sees("You")
        await viewer.press("n")
        await viewer.sees("Feed, round", " won ")
        feed = viewer.app.screen._view.feed
        assert len(feed._lines) < feed.timeline.last / 2, "only what is in view is put into words"
        while "│   ! " not in viewer.screen:
            await viewer.press("pageup")
        await viewer.press("home")
        await viewer.sees("─ Feed ─")


async def test_the_mission_shows_its_progress_and_the_continents_what_is_needed(data):
    missions = [BOARD.missions[0], BOARD.missions[3], BOARD.missions[6]]
    async with playing(data, scene(missions=missions, mode=Mode.MISSION, turn_seconds=86_400)) as ann:
        await ann.sees("PLACE", " h ")
        await ann.press("c")
        await ann.sees("South America: 0 of 4.")
        await ann.press("escape")
        await ann.types(":", "continents")
        await ann.sees("Africa +3", "You have 5 of 6, and need Egypt.")


async def test_the_dice_of_one_roll_stand_beside_that_roll_s_losses(data):
    async with playing(data, scene(others={"BRA": 90}), (120, 36)) as ann:
        await ann.sees("PLACE")
        await ann.press("enter", "a", "enter")
        await ann.sees("DICE last of")
        attack = ann.joined.link.session.records[ann.state.moved_at].events[0]
        assert isinstance(attack, e.Attacked)
        top = next(y for y, row in enumerate(ann.rows) if "DICE" in row)
        assert f"▲You {-attack.rolls[-1].attacker_losses:2}" in ann.rows[top + 1]
        assert f"{-attack.rolls[-1].defender_losses:2}" in ann.rows[top + 2].partition("Bot-")[2][:6]


async def test_in_a_draft_free_land_is_dotted_and_nobody_is_out(data):
    plan = Plan(
        BOARD,
        Settings(setup=Setup.DRAFT, bot_delay_ms=60_000),
        scene(names=("Ann", *[None] * 5)).seats,
        seed=2,
    )
    async with playing(data, plan, (120, 36)) as ann:
        await ann.sees("·····", "land army")
        assert " out" not in ann.screen
