"""Turns played through the app with real key presses and clicks."""

import asyncio

import pytest
from rich.cells import cell_len

from tests.client.scenes import BOARD, LAND, scene
from tests.client.tui.driver import playing
from warlog.client.tui.palette import Look
from warlog.odds import campaign, percent
from warlog.protocol.plan import Plan
from warlog.rules import events as e
from warlog.rules.settings import CombatMode, Mode, Settings, Setup
from warlog.rules.state import Phase

SIZES = [(80, 24), (120, 36), (180, 50)]


def own_events(ann, kind):
    records = ann.joined.link.session.records
    return [
        event for record in records for event in record.events if isinstance(event, kind) and event.seat == 0
    ]


async def test_six_keys_place_conquer_and_end_the_turn(data):
    async with playing(data, scene()) as ann:
        await ann.sees("PLACE", "3 armies to place", "North Africa")
        await ann.press("enter", "a", "enter", "enter", "e", "e")
        await ann.until(lambda: own_events(ann, e.CardDrawn))
        assert own_events(ann, e.ArmiesPlaced) == [e.ArmiesPlaced(0, LAND["NAF"], 3)]
        (moved,) = own_events(ann, e.MovedIn)
        assert (moved.source, moved.target) == (LAND["NAF"], LAND["BRA"])
        assert moved.armies > 25


@pytest.mark.parametrize("size", SIZES)
async def test_a_whole_turn_by_mouse(data, size):
    async with playing(data, scene(), size) as ann:
        await ann.sees("PLACE")
        await ann.click_land("CON")
        await ann.sees("2 armies to place")
        await ann.click_land("EAF", button=3)
        await ann.sees("ATTACK")
        assert (ann.armies("CON"), ann.armies("EAF")) == (2, 8)
        for code in ("NAF", "EGY", "EGY"):
            await ann.click_land(code)
        await ann.sees("MOVE IN")
        await ann.click_text("━")  # the slider's first stop: the dice rolled
        await ann.click_text("Enter")
        await ann.until(lambda: ann.armies("EGY") == 3)
        await ann.click_text("end attacks")
        await ann.sees("FORTIFY")
        for code in ("EAF", "SAF", "SAF"):
            await ann.click_land(code)
        await ann.until(lambda: own_events(ann, e.Fortified))
        assert own_events(ann, e.Fortified) == [e.Fortified(0, LAND["EAF"], LAND["SAF"], 7)]


async def test_a_whole_turn_by_typed_commands_with_a_slip(data):
    async with playing(data, scene()) as ann:
        await ann.sees("PLACE")
        await ann.types(":", "p naf 3")
        await ann.types(":", "a naf peru")
        await ann.sees("North Africa does not border Peru.")
        for line in ("a naf bra", "m 5", "f eaf naf 5"):
            await ann.types(":", line)
        await ann.until(lambda: own_events(ann, e.Fortified))
        assert own_events(ann, e.MovedIn)[0].armies == 5


async def test_undo_goes_back_move_by_move_and_stops_at_the_dice(data):
    async with playing(data, scene(others={"BRA": 9})) as ann:
        await ann.sees("PLACE")
        await ann.press("2", "enter", "space", "u")
        await ann.sees("1 army to place")
        await ann.press("u")
        await ann.sees("3 armies to place")
        assert ann.armies("NAF") == 30
        await ann.press("enter", "a", "2", "space", "u")
        await ann.sees("Nothing to undo")
        assert [roll.attack_dice for roll in own_events(ann, e.Attacked)[0].rolls] == [2]


@pytest.mark.parametrize("size", SIZES)
async def test_every_target_shows_its_odds_and_the_chosen_one_its_histogram(data, size):
    plan = scene({"NAF": 11, "EAF": 1, "CON": 1}, {"BRA": 8, "WEU": 3, "SEU": 5, "EGY": 2})
    async with playing(data, plan, size) as ann:
        await ann.sees("PLACE")
        await ann.press("enter")
        await ann.sees("88.9%", "99.6%", "97.6%", "99.9%")
        await ann.press("a")
        await ann.sees("North Africa 14 → Brazil 8", "Win 88.9%", "lose", "survive")


async def test_six_players_and_six_targets_fit_the_middle_size(data):
    plan = scene({"NAF": 9}, names=("Ann", *[None] * 5))
    async with playing(data, plan, (120, 36)) as ann:
        await ann.sees("PLACE")
        await ann.press("enter", "h")
        await ann.sees("Bot-1", "Bot-5", "Win ")
        assert "\n".join(ann.rows[30:]).count("%") == 7


async def test_a_loss_limit_stops_the_blitz(data):
    async with playing(data, scene(others={"BRA": 90})) as ann:
        await ann.sees("PLACE")
        await ann.press("enter", "a", "l", "4", "enter")
        await ann.sees("down to 29")
        await ann.press("enter")
        await ann.until(lambda: own_events(ann, e.Attacked))
        await ann.press("enter", "space")
        await ann.types(":", "a naf egy")
        await ann.sees("Change the limit to attack again")
        assert ann.armies("NAF") == 29
        await ann.press("l", "backspace")
        await ann.sees("Enter to blitz, ")


async def test_enter_after_a_typed_attack_does_not_go_on_without_its_limit(data):
    async with playing(data, scene(others={"BRA": 90})) as ann:
        await ann.sees("PLACE")
        await ann.press(":", *"p naf 1", "enter", "enter")
        await ann.sees("2 armies to place", "counted once")
        await ann.press("enter")
        await ann.types(":", "a naf bra 29")
        await ann.sees("Attack from where?")
        assert ann.armies("NAF") == 29


async def test_a_campaign_shows_its_odds_and_is_carried_out(data):
    async with playing(data, scene(others={"BRA": 10, "VEN": 8})) as ann:
        await ann.sees("PLACE")
        await ann.press("enter", "p", "a", "a")
        await ann.sees("North Africa → Brazil → Venezuela", percent(campaign(32, [10, 8]).win))
        await ann.press("enter")
        await ann.sees("The campaign succeeded.", "MOVE IN")
        assert (ann.armies("NAF"), ann.owner("VEN")) == (1, 0)


async def test_a_campaign_stops_at_its_first_failure(data):
    async with playing(data, scene(others={"BRA": 200})) as ann:
        await ann.sees("PLACE")
        await ann.press("enter", "p", "a", "a", "enter")
        await ann.sees("The campaign failed at Brazil.")
        assert len(own_events(ann, e.Attacked)) == 1


async def test_a_key_stops_a_campaign(data, monkeypatch):
    monkeypatch.setattr("warlog.client.presentation.turn.player.CAMPAIGN_PAUSE", 60)
    async with playing(data, scene()) as ann:
        await ann.sees("PLACE")
        await ann.press("enter", "p", "a", "a", "enter")
        await ann.sees("Any key stops it")
        await ann.press("x")
        await ann.sees("The campaign stopped in Brazil.")
        assert ann.owner("VEN") != 0


async def test_the_best_set_is_preselected_and_five_cards_force_a_trade(data):
    hand = (LAND["NAF"], 0, 1, 3, 42)
    async with playing(data, scene(hands=[hand])) as ann:
        await ann.sees("TRADE", "you must trade")
        await ann.press("c")
        await ann.sees("This set is worth 4 armies, and 2 more on North Africa.")
        await ann.press("enter", "enter")
        await ann.sees("7 armies to place", "counted once")
        assert 42 in ann.state.position.hands[0], "the wild is kept for later"
        assert ann.armies("NAF") == 32


async def test_a_doubled_key_does_not_stop_the_rest_being_placed(data):
    plan = Plan(BOARD, Settings(setup=Setup.DRAFT, bot_delay_ms=0), scene().seats, seed=2)
    async with playing(data, plan) as ann:
        await ann.sees(" CLAIM ")
        await ann.press("x", "x")
        await ann.sees(" PLACE ")


async def test_a_draft_and_a_capital_by_keys(data):
    settings = Settings(mode=Mode.CAPITAL, setup=Setup.DRAFT, bot_delay_ms=0)
    plan = Plan(BOARD, settings, scene(names=("Ann", *[None] * 5)).seats, seed=2)
    async with playing(data, plan) as ann:
        for title in ["CLAIM"] * 7 + ["SET UP"] * 3 + ["CAPITAL"]:
            await ann.sees(f" {title} ")
            turn = ann.state.turns
            await ann.press("enter")
            await ann.until(lambda turn=turn: ann.app.screen.presenter.seats.pacer.state.turns > turn)
            ann.app.screen.redraw()
        await ann.until(lambda: ann.state.position.capitals_revealed)
        await ann.sees("♛")


async def test_armello_shows_its_faces_and_the_time_of_day(data):
    async with playing(data, scene(others={"BRA": 20}, combat=CombatMode.ARMELLO), (120, 36)) as ann:
        await ann.sees("PLACE", "Day")
        await ann.press("enter", "a", "space")
        await ann.sees("hit Brazil")
        first = own_events(ann, e.Attacked)[0].rolls[0].attack[0]
        await ann.sees(("Swd", "Shd", "Sun", "Moon", "Wyl!", "Rot")[first - 1])


async def test_the_bell_rings_once_for_each_own_turn(data, monkeypatch):
    rung = []
    monkeypatch.setattr("warlog.client.tui.app.WarlogApp.bell", lambda app: rung.append(1))
    async with playing(data, scene()) as ann:
        await ann.sees("PLACE")
        await ann.press("enter", "e", "e")
        await ann.sees("PLACE", "R2")
        await ann.until(lambda: len(rung) == 2)
        await ann.press("space", "u")
        assert len(rung) == 2


async def test_a_shared_keyboard_hides_cards_and_missions_until_it_is_handed_over(data):
    missions = [BOARD.missions[0], BOARD.missions[3], BOARD.missions[6]]
    plan = scene(names=("Ann", "Bob", None), hands=[(0, 1), (42,)], missions=missions, mode=Mode.MISSION)
    async with playing(data, plan, (180, 50)) as table:
        await table.sees("Pass the keyboard to ▲Ann")
        await table.press("enter")
        await table.sees("Mission covered", "Cav")
        await table.press("c")
        await table.sees("Mission: hold Asia and South America")
        await table.press("escape", "enter", "e", "e")
        await table.sees("Pass the keyboard to ●Bob")
        await table.press("q")
        await table.sees("Leave the game?")
        assert "Mission" not in table.screen
        await table.press("n")
        await table.sees("Pass the keyboard to ●Bob")
        await table.press("enter")
        await table.sees("PLACE")
        await table.press("c")
        await table.sees("Mission: hold North America", "Wild")
        assert "Cav" not in table.screen
        assert "Asia and South America" not in table.screen


async def test_a_stray_enter_or_click_does_not_lift_the_cover(data, monkeypatch):
    monkeypatch.setattr("warlog.client.tui.screens.handover.IGNORE_INPUT_SECONDS", 60)
    async with playing(data, scene(names=("Ann", "Bob", None))) as table:
        await table.click_text("Pass the keyboard")
        await table.press("enter")
        assert "Pass the keyboard" in table.screen


async def test_a_rewind_needs_the_other_person(data):
    async with playing(data, scene(names=("Ann", "Bob", None), hands=[(42,)])) as table:
        await table.sees("Pass the keyboard")
        await table.press("enter")
        await table.sees("Cards W")
        await table.press("enter", "a", "enter", "w")
        await table.sees("start this turn again?")
        assert "Cards W" not in table.screen, "Bob is looking now"
        await table.press("n")
        await table.sees("MOVE IN")
        await table.press("w")
        await table.sees("start this turn again?")
        await table.press("ctrl+y")
        await table.sees("3 armies to place")
        assert table.owner("BRA") != 0


async def test_a_small_window_gets_a_notice_and_the_board_comes_back(data):
    async with playing(data, scene(), (60, 20)) as ann:
        await ann.sees("too small", "60×20")
        await ann.press("enter")
        await ann.pilot.resize_terminal(120, 36)
        await ann.sees("3 armies to place", "Kamchatka")


@pytest.mark.parametrize("size", SIZES)
async def test_names_and_chat_stay_text_and_keep_the_layout(data, size):
    async with playing(
        data, scene(names=("[b]你好[/]你好你好你好你好你好你", "[/x] Bob", None)), size
    ) as table:
        await table.sees("Pass the keyboard to ▲[b]你好[/]")
        await table.press("enter")
        await table.types("t", "[red]hi[/]")
        await table.press("t")
        await table.sees("[red]hi[/]")
        assert {cell_len(row) for row in table.rows} == {size[0]}
        await table.press("escape", "v")
        await table.sees("[/x] Bob")


async def test_ascii_terminals_get_nothing_else(data):
    async with playing(data, scene(), (120, 36), Look(mono=True, ascii=True)) as ann:
        await ann.sees("PLACE")
        await ann.press("enter", "a")
        await ann.sees("Win ")
        assert ann.screen.isascii()
        assert "^33" in ann.screen


async def test_help_has_the_rules_of_this_game_and_a_hint_names_a_move(data):
    async with playing(data, scene(combat=CombatMode.ARMELLO)) as ann:
        await ann.sees("PLACE")
        await ann.press("?", "2")
        await ann.sees("Wyld hits")
        await ann.press("escape", "i")
        await ann.sees("Hint: place")


async def test_the_clock_shows_and_ends_the_turn(data):
    async with playing(data, scene(turn_seconds=3)) as ann:
        await ann.sees("0:0")
        await ann.until(lambda: own_events(ann, e.TimedOut))
        await ann.sees("You ran out of time and placed 3 on")
        assert not own_events(ann, e.Attacked)


async def test_a_silent_server_is_named_and_the_screen_still_answers(data, monkeypatch):
    async with playing(data, scene()) as ann:
        await ann.sees("PLACE")
        monkeypatch.setattr("warlog.client.tui.screens.key_routing.LONGEST_WAIT", 0.1)
        monkeypatch.setattr("warlog.server.sessions.hub.Hub.receive", lambda *_: asyncio.sleep(0))
        await ann.press("enter")
        await ann.sees("Waiting for the server")
        await ann.press("c")
        await ann.sees("No cards yet")
        await ann.press("escape", "ctrl+c", "ctrl+c")
        await ann.until(ann.app.flow_ended.is_set)


async def test_victory_leads_to_the_report_the_replay_and_a_rematch(data):
    world = {code: 1 for code in LAND if code not in ("BRA", "VEN")} | {"NAF": 40}
    async with playing(data, scene(world, names=("Ann", None))) as ann:
        await ann.sees("PLACE")
        await ann.press("enter", "p", "a", "a", "enter")
        await ann.sees("V I C T O R Y", "The audit passed.", "Compare aloud")
        assert (data / "replays" / f"{ann.state.game}.warlog").exists()
        await ann.press("r")
        await ann.sees("Territories by round")
        await ann.press("escape")
        await ann.click_text("replay  Esc")
        await ann.sees("REPLAY")
        await ann.press("q")
        await ann.click_text("rematch")
        await ann.sees("SET UP")
        assert ann.app.screen.presenter.seats.pacer.state.position.phase is Phase.DEPLOY
