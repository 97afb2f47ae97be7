"""Rising and capped cards, and the trench."""

import pytest

from tests.rules.scenes import (
    ANN,
    ARGENTINA,
    ART,
    BOB,
    BRAZIL,
    CAV,
    CY,
    INF,
    NORTH_AFRICA,
    PERU,
    VENEZUELA,
    given,
    only,
)
from warlog.rules import commands as c, events as e
from warlog.rules.choices import Choices
from warlog.rules.redact import view
from warlog.rules.settings import CardMode, Fog, Settings, settings_fault

WINS = [6, 6, 6, 1]


@pytest.mark.parametrize(
    ("cards", "cap", "values"),
    [
        (CardMode.RISING, None, [4, 5, 6, 7, 8, 9, 10, 11]),
        (CardMode.RISING, 6, [4, 5, 6, 6, 6, 6, 6, 6]),
        (CardMode.ESCALATING, 17, [4, 6, 8, 10, 12, 15, 17, 17]),
        (CardMode.FIXED, 7, [7] * 8),
        (CardMode.FIXED, 11, [10] * 8),
    ],
)
def test_what_the_sets_of_a_game_are_worth(cards, cap, values):
    def worth(earlier):
        hand, rules = (INF[0], CAV[0], ART[0]), {"cards": cards, "card_cap": cap}
        scene = given({PERU: (ANN, 1)}, hands={ANN: hand}, sets_traded=earlier, rules=rules)
        return only(e.CardsTraded, scene.when(c.Trade(hand))).armies

    assert [worth(earlier) for earlier in range(8)] == values


def test_a_cap_is_from_4_to_1000():
    faults = [settings_fault(Settings(card_cap=cap)) for cap in (3, 4, 1_000, 1_001)]
    assert faults == [refusal := "The card cap must be from 4 to 1,000 armies.", None, None, refusal]


def after_taking_brazil(**rules):
    scene = given({PERU: (ANN, 20)}, rules=rules)
    scene.when(c.Blitz(PERU, BRAZIL), dice=WINS)
    scene.when(c.MoveIn(10))
    return scene


def test_with_the_trench_only_land_held_at_the_start_of_the_turn_attacks():
    assert set(Choices(after_taking_brazil().state, ANN).attacks) == {PERU, BRAZIL}

    scene = after_taking_brazil(trench=True)
    assert set(Choices(scene.state, ANN).attacks) == {PERU}
    assert scene.refuses(c.Blitz(BRAZIL, NORTH_AFRICA)) == "trench"
    assert scene.refuses(c.Attack(BRAZIL, VENEZUELA, 1)) == "trench"
    scene.when(c.Blitz(PERU, ARGENTINA), dice=WINS)
    scene.when(c.MoveIn(3))
    assert scene.position.dug_in == (BRAZIL, ARGENTINA)


def test_a_conquest_may_fortify_and_attacks_in_the_next_turn():
    scene = after_taking_brazil(trench=True)
    scene.when(c.Fortify(BRAZIL, PERU, 1))
    for seat in (BOB, CY, ANN):
        scene.when(Choices(scene.state, seat).passive(), by=seat)
        if seat != ANN:
            scene.when(c.EndTurn(), by=seat)
    assert set(Choices(scene.state, ANN).attacks) == {PERU, BRAZIL}


def test_an_undo_keeps_the_trench_and_a_rewind_takes_it_back_with_the_conquest():
    scene = after_taking_brazil(trench=True)
    scene.when(c.Undo())
    assert scene.position.dug_in == (BRAZIL,)
    scene.when(c.AskRewind())
    for seat in (BOB, CY):
        scene.when(c.AnswerRewind(True), by=seat)
    assert (scene.position.owners[BRAZIL], scene.position.dug_in) == (BOB, ())


def test_fog_hides_this_turns_conquests_from_rivals():
    state = after_taking_brazil(trench=True, fog=Fog.LIGHT).state
    assert [view(state, viewer).position.dug_in for viewer in (ANN, BOB, None)] == [(BRAZIL,), (), ()]
