"""The recap, the history, the continents and the mission in plain text."""

from contextlib import asynccontextmanager

import pytest

from tests.client.scenes import BOARD, LAND, scene
from tests.client.test_plain import Typist
from tests.client.tui.driver import launcher_in
from tests.client.tui.test_game_night import hosting, offer_of
from warlog.client.joining.game import join
from warlog.client.plain.front_end import PlainFrontEnd
from warlog.client.plain.transcript import Transcript
from warlog.client.presentation.core.commands import wait_until_in_step
from warlog.rules import commands as c
from warlog.rules.settings import Fog, Mode

NAF, BRA = LAND["NAF"], LAND["BRA"]
ANN_TAKES_BRAZIL = c.Place(NAF, 3), c.Blitz(NAF, BRA), c.MoveIn(3), c.Whisper(1, "sorry")


@asynccontextmanager
async def bob_has_lost_brazil(data, *more, **settings):
    _, seated = hosting(data, scene(names=("Ann", "Bob"), **settings))
    async with seated as ann:
        offer = await offer_of(ann, data / "bob")
        async with join(offer.endpoint, offer.game, "Bob") as bob:
            await ann.started()
            for command in (*ANN_TAKES_BRAZIL, *more):
                await ann.link.submit(command)
            await bob.link.until(lambda: bob.link.state.seq == ann.link.state.seq)
            yield bob


async def printed(joined, capsys, *lines):
    typist = Typist()
    for line in (*lines, "quit"):
        typist.enter(line)
    await PlainFrontEnd(joined, typist).run()
    return capsys.readouterr().out


@pytest.mark.parametrize("more", [(), (c.EndTurn(),)], ids=["on coming back", "as the turn opens"])
async def test_the_recap_is_printed_once_and_the_board_marks_the_loss(data, capsys, more):
    async with bob_has_lost_brazil(data, *more, fog=Fog.FULL) as bob:
        text = await printed(bob, capsys, "board")
    assert text.count("Since your last turn:\n  Ann took Brazil from you.\n") == 1
    assert "  Ann to you: sorry\n" in text and "Brazil [BRA] 3 (just lost)" in text


async def test_the_recap_the_history_and_the_continents_on_request(data, capsys):
    async with bob_has_lost_brazil(data) as bob:
        assert "The moves:\n  Ann placed 3 on North Africa.\n* Ann took" in await printed(
            bob, capsys, "recap"
        )
        assert "\n* Ann to you: sorry" in await printed(bob, capsys, "history")
        text = await printed(bob, capsys, "continents")
    assert "South America +2: Nobody holds it. You have 3 of 4, and need Brazil." in text


async def test_the_mission_comes_with_its_progress(data, capsys):
    plan = scene({"NAF": 9, "BRA": 1}, missions=BOARD.missions[:3], mode=Mode.MISSION)
    async with launcher_in(data).start(plan, ["Ann"], hosted=False) as ann:
        await ann.started()
        assert "South America: 1 of 4" not in await printed(ann, capsys)
        assert "\n  South America: 1 of 4. You need" in await printed(ann, capsys, "mission")


@pytest.mark.parametrize("for_person", [True, False])
async def test_a_shared_script_s_recap_leaves_whispers_out(data, capsys, for_person):
    async with launcher_in(data).start(scene(names=("Ann", "Bob")), ["Ann", "Bob"], hosted=False) as table:
        await table.started()
        for command in (*ANN_TAKES_BRAZIL, c.EndTurn()):
            await table.link_of(0).submit(command)
        await wait_until_in_step(table.links)
        Transcript(table, for_person=for_person).prompt(table.link_of(1))
    text = capsys.readouterr().out
    assert "Ann took Brazil from you" in text and ("sorry" in text) == for_person


async def test_a_whisper_at_a_shared_keyboard_is_acknowledged(data, capsys):
    async with launcher_in(data).start(scene(names=("Ann", "Bob")), ["Ann", "Bob"], hosted=False) as table:
        await table.started()
        await PlainFrontEnd(table, Typist())._obey("w Bob psst", table.link)
    assert "Ann's message was sent to Bob." in capsys.readouterr().out
