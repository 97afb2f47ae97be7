"""Input belongs to whoever was typing: no change of screen, dialog or turn hands it to the game's keys."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from attrs import evolve as replace

from tests.client.scenes import LAND, scene
from tests.client.tui.driver import at_table, launcher_in, playing, running
from tests.client.tui.test_game_night import OPEN_TABLE, hosting, offer_of
from tests.client.tui.test_playing import own_events
from warlog.client.joining.endpoint import Endpoint
from warlog.client.joining.game import join
from warlog.client.tui.typist import Keystroke, Typist
from warlog.rules import commands as c, events as e
from warlog.rules.state import Phase

NAF, BRA = LAND["NAF"], LAND["BRA"]


def said(joined):
    events = (event for record in joined.link.session.records for event in record.events)
    return [event.text for event in events if isinstance(event, e.Said)]


@asynccontextmanager
async def guest_of(data, plan, size=(80, 24)):
    """Ann hosts without a screen, and Bob has one."""
    async with hosting(data, plan)[1] as ann:
        offer = await offer_of(ann, data / "bob")
        async with at_table(launcher_in(data / "bob"), join(offer.endpoint, offer.game, "Bob"), size) as bob:
            yield ann, bob


async def test_a_line_begun_in_the_lobby_is_finished_at_the_board(data):
    async with guest_of(data, OPEN_TABLE) as (ann, bob):
        await bob.sees("LOBBY")
        await bob.press("t", *"I am ")
        starting = asyncio.create_task(ann.link.submit(c.Start()))
        await bob.goes_on(*"ok ")
        await starting
        await bob.sees("to all I am ok", "KAM")
        await bob.goes_on(*"ready", "enter")
        await bob.until(lambda: said(ann) == ["I am ok ready"])
        assert ann.link.state.is_active(1)


@pytest.mark.parametrize(
    "sentence", ["ok ready", "Everyone there?", "well played", "or yes", "quick one", "I agree", "да ок"]
)
async def test_a_sentence_with_no_line_open_becomes_chat(data, sentence):
    async with playing(data, scene()) as ann:
        await ann.sees("PLACE")
        await ann.press("enter", "e")
        await ann.sees("FORTIFY")
        before = ann.state
        await ann.press(*sentence)
        await ann.sees(f"say {sentence}")
        assert ann.state.seq == before.seq
        await ann.goes_on("enter")
        await ann.until(lambda: said(ann.joined) == [sentence])


async def test_no_letter_however_slow_confirms_what_is_final(data):
    async with playing(data, scene()) as ann:
        await ann.sees("PLACE")
        for key in [*"ok ready", "enter", "Y"]:
            await ann.press(key)
        await ann.sees("Resign?", "Press Ctrl+Y for yes")
        assert ann.state.is_active(0)
        await ann.press("escape", "o", "r", "ctrl+y")
        await ann.until(lambda: ann.state.seats[0].resigned)


@pytest.mark.parametrize(("keys", "question"), [("ox", "Abandon the game?"), ("q", "You are the host")])
async def test_nor_the_hosts_powers(data, keys, question):
    async with at_table(*hosting(data, scene())) as ann:
        await ann.sees("PLACE")
        await ann.press(*keys, "y", "enter")
        await ann.sees(question, "Ctrl+Y yes")
        assert not ann.joined.link.is_over and not ann.app.flow_ended.is_set()


async def test_a_rewind_question_takes_nothing_from_a_line_or_a_sentence(data):
    async with guest_of(data, scene(names=("Ann", "Bob", None))) as (ann, bob):
        await bob.sees("WAIT")
        await ann.link.submit(c.Place(NAF, 3))
        await bob.press("t", *"oh ")
        await ann.link.submit(c.AskRewind())
        await bob.sees("start this turn again?")
        await bob.goes_on(*"yes", "enter")
        await bob.press(*"no way", "enter")
        await bob.press("y")
        await bob.sees("Press Ctrl+Y for yes")
        await bob.until(lambda: said(ann) == ["oh yes", "no way"])
        assert ann.link.state.rewind_votes == (0,)
        await bob.press("ctrl+y")
        await bob.until(lambda: ann.link.state.position.phase is Phase.REINFORCE)


async def test_the_results_wait_for_a_half_typed_line(data):
    async with guest_of(data, scene(names=("Ann", "Bob", None))) as (ann, bob):
        await bob.sees("WAIT")
        await bob.press("t", *"wh")
        await ann.link.submit(c.Abandon())
        await bob.sees("GAME OVER")
        await bob.goes_on(*"at a quitter")
        await bob.sees("to all what a quitter")
        await bob.press("escape")
        await bob.sees("ABANDONED")
        await bob.press(*"ah well", "enter")
        await bob.press("z")
        await bob.sees("z is not a key here")
        assert bob.joined.link.session.status.rematch is None


async def test_a_line_begun_before_a_time_out_is_neither_covered_nor_the_next_players_move(data):
    async with playing(data, scene(names=("Ann", "Bob", None), turn_seconds=600)) as table:
        await table.sees("Pass the keyboard")
        await table.press("enter")
        await table.sees("PLACE")
        await table.press(":", *"place ala")
        await table.joined.link.submit(c.Place(NAF, 3))  # what the clock would do
        await table.joined.link.submit(c.EndTurn())
        await table.sees("●Bob: ")
        await table.goes_on(*"ska")
        await table.sees(": place alaska")
        await table.goes_on("enter")
        await table.sees("Pass the keyboard to ●Bob")
        await table.press("enter")
        await table.sees("typed for a turn that has ended")
        assert table.armies("ALA") == 1


async def test_keys_typed_ahead_reach_the_dialog_that_is_opening(data):
    async with playing(data, scene(hands=[(0, 1, 42)])) as ann:
        await ann.sees("PLACE")
        await ann.press("c", "enter", "space")
        await ann.sees("6 armies to place")
    async with at_table(*hosting(data, OPEN_TABLE)) as ann:
        await ann.sees("LOBBY")
        await ann.press(*"bhbe")
        await ann.sees("hard bot", "easy bot")


async def test_a_password_typed_twice_stays_out_of_the_lobby(data):
    async with hosting(data, OPEN_TABLE, "crab")[1] as ann:
        guest = launcher_in(data / "bob")
        guest.home.remember_name("Bob")
        venue = Endpoint(guest.home, replace(ann.link.address, password=""))
        async with running(guest, lambda app: app.flows.join(venue, None, None, None, "")) as bob:
            await bob.sees("needs a password")
            await bob.press(*"crab", "enter", *"cr")
            await bob.sees("LOBBY", "so it was dropped")
            await bob.goes_on(*"ab", "enter")
            await bob.types("t", "hi")
            await bob.until(lambda: said(ann))
            assert said(ann) == ["hi"]
            assert (ann.link.state.seats[1].colour, ann.link.state.seats[1].ready) == (1, False)


async def test_a_paste_is_text(data):
    async with playing(data, scene()) as ann:
        await ann.sees("PLACE")
        await ann.pastes("e\nory\n" + "x" * 400)
        await ann.sees("xxxxx")
        await ann.press("enter", "o")
        await ann.pastes("ry")
        await ann.sees("nowhere to paste")
        await ann.until(lambda: said(ann.joined) == ["e ory " + "x" * 294])


async def test_keys_pressed_ahead_never_act_in_a_later_turn(data):
    async with playing(data, scene()) as ann:
        await ann.sees("PLACE")
        await ann.press("enter", "e", "e", *["enter", "space"] * 20)
        await ann.sees("R2", "PLACE")
        await ann.settles()
        assert len(own_events(ann, e.ArmiesPlaced)) == 1


async def test_an_enter_meant_for_moving_in_does_not_follow_a_failed_blitz(data):
    async with playing(data, scene(others={"BRA": 90})) as ann:
        await ann.sees("PLACE")
        await ann.press("enter", "a", "l", "4", "enter", "enter", "enter")
        await ann.sees("what was pressed ahead was dropped")
        assert ann.armies("NAF") == 29


async def test_capitals_work_and_other_keys_say_why_not(data):
    async with playing(data, scene()) as ann:
        await ann.sees("PLACE")
        await ann.press("enter", "E")
        await ann.sees("FORTIFY")
        await ann.press("U")
        await ann.sees("ATTACK")
        for key, answer in {
            "У": "Latin keyboard layout",
            "j": "j does nothing",
            "f5": "F5 is not a key",
        }.items():
            await ann.press(key)
            await ann.sees(answer)
        await ann.press("O", "й")
        await ann.sees("Game menu", "й is not a key: switch to a Latin")
        await ann.press("Q")
        await ann.sees("Leave the game?")


@pytest.mark.parametrize(("gap", "meant_at"), [(0.03, 0.0), (0.2, 0.4), (0.5, 1.5)])
def test_a_repeated_key_is_meant_for_what_its_typist_had_seen(gap, meant_at):
    typist = Typist()
    for count in range(4):
        typist.hear(Keystroke("enter", "", count * gap))
    assert typist.meant_at == pytest.approx(meant_at)
