"""What players are told when a teammate resigns."""

import pytest
from attrs import evolve as replace

from tests.client.scenes import LAND, scene, state_of
from tests.client.test_recap import pass_turn, sent_to
from tests.client.tui.driver import playing
from tests.rules.tables import Table
from warlog.client.presentation.core.feed import Feed
from warlog.client.presentation.core.recap import recap_of
from warlog.client.presentation.core.results import fate
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.text.describe import players_text, prompt_text
from warlog.client.presentation.text.heirs import cost_of_resigning
from warlog.rules import commands as c
from warlog.rules.settings import Fog
from warlog.rules.update import updated

ANN, BOB, CY, DI = range(4)
TWENTY_CARDS = scene(hands=[tuple(range(20))])


def partners(**options):
    """Ann, who is to place, plays with Cy. He has Brazil and two cards, and Bob has all else."""
    plan = scene({"NAF": 9}, names=("Ann", "Bob", "Cy", "Di"), hands=[(), (), (0, 1)], teams=2, **options)
    held = {LAND["NAF"]: ANN, LAND["BRA"]: CY, LAND["JPN"]: DI}
    owners = tuple(held.get(territory, BOB) for territory in LAND.values())
    seats = tuple(replace(seat, team=index % 2) for index, seat in enumerate(plan.seats))
    return Table(fork=replace(plan, seats=seats, position=updated(plan.position, owners=owners))).start()


def told(table, seat):
    return [line.plain(table.state, seat) for line in Feed(sent_to(table, seat), seat).lines(table.state.seq)]


def test_the_question_before_resigning_names_the_heir_if_there_is_one():
    table = partners()
    assert cost_of_resigning(table.state, ANN) == "Your land and cards go to Cy when this turn ends."
    assert cost_of_resigning(partners(inheritance=False).state, ANN) == "Your armies stay and defend."
    table.do(CY, c.Resign())
    assert cost_of_resigning(table.state, ANN) == "Your armies stay and defend."


@pytest.mark.parametrize("fog", Fog)
def test_an_inheritance_is_announced_and_is_never_told_as_a_conquest(fog):
    table = partners(fog=fog)
    table.do(CY, c.Resign())
    assert told(table, ANN) == ["Cy resigned: the land and cards go to you when this turn ends"]
    table.do(ANN, c.Place(LAND["NAF"], 3))
    table.do(ANN, c.Fortify(LAND["NAF"], LAND["BRA"], 5))

    assert "You inherited Cy's land and 2 cards" in told(table, ANN)
    assert "Ann inherited your land and 2 cards" in told(table, CY)
    for rival in (BOB, DI):
        assert "Ann inherited Cy's land and 2 cards" in told(table, rival)
        assert not any("took" in line for line in told(table, rival))
    pass_turn(table)
    recap = recap_of(history := sent_to(table, ANN), ANN, history.last)
    assert "You inherited Cy's land and 2 cards" in [line.text for line in recap.lines]
    assert "Cy: Team A, resigned, and a teammate inherited." in players_text(table.state, ANN)
    table.do(None, c.Abandon())
    view = GameView(table.state, Feed(sent_to(table, ANN), ANN), ANN)
    assert fate(view, CY)[0] == "resigned, leaving all to you"


def test_the_heir_is_told_how_many_trades_are_due():
    assert "You must trade 6 sets" in prompt_text(state_of(TWENTY_CARDS), ANN)


async def test_cards_beyond_the_digits_are_picked_with_the_arrows(data):
    async with playing(data, TWENTY_CARDS) as ann:
        await ann.sees("With 20 cards you must trade 6 sets")
        await ann.press("c")
        await ann.sees("Cav Ukraine", "Space pick a card")
        await ann.press("left", "space", "up", "space", "up", "space", "enter")
        await ann.until(lambda: ann.state.position.sets_traded)

        assert set(ann.state.position.discards) == {13, 16, 19}
