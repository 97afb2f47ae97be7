"""The trench in the selection, the prompts and the typed commands."""

import pytest

from tests.client.scenes import LAND, scene, state_of
from warlog.client.presentation.core.actions import Do, Pick
from warlog.client.presentation.core.feed import Feed
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.text import typed
from warlog.client.presentation.text.describe import prompt_text
from warlog.client.presentation.text.rules_help import rules_of
from warlog.client.presentation.text.trench import NO_PATHS
from warlog.client.presentation.turn.selection import Selection
from warlog.client.presentation.turn.turn_prompt import turn_prompt
from warlog.log.timeline import History
from warlog.rules import commands as c
from warlog.rules.errors import InputError
from warlog.rules.settings import CardMode, Settings, Setup
from warlog.rules.state import known


def conquest(source, target, *more, own=(), trench=True):
    plan = scene({source: 37} | dict.fromkeys(own, 1), trench=trench)
    return state_of(plan, c.Place(LAND[source], 3), c.Blitz(LAND[source], LAND[target]), *more)


def selection(state):
    return Selection(state, 0, lambda here, *_: here)


def test_a_conquest_is_not_the_next_source_and_says_why():
    picked = selection(conquest("NAF", "BRA"))
    picked.follow(conquest("NAF", "BRA", c.MoveIn(25)), 0)

    assert picked.source == LAND["NAF"]
    assert picked.take(Pick(LAND["BRA"])) == "Trench: Brazil was taken this turn, so it cannot attack yet."
    assert "Trench: Brazil was taken" in picked.take(Pick(LAND["PER"]))
    assert "Trench: Brazil was taken" in prompt_text(picked.state, 0)


def test_no_path_is_offered_planned_or_given_odds():
    state = conquest("NAF", "BRA", c.MoveIn(25))
    picked = selection(state)
    picked.take(Pick(LAND["EGY"]))
    prompt = turn_prompt(GameView(state, Feed(History(), 0), 0), picked)

    assert not any(Do.PLAN in control.actions for control in (*prompt.controls, *prompt.buttons))
    assert picked.take(Do.PLAN) == NO_PATHS
    for line in ("plan naf egy mid", "odds naf egy mid", "odds bra per"):
        with pytest.raises(InputError, match="Trench"):
            typed.parse(line, state, 0, "Ann")
    assert typed.parse("plan naf egy", state, 0, "Ann") == typed.Route((LAND["NAF"], LAND["EGY"]), True)


def test_the_armies_that_move_in_are_shared_between_the_fronts():
    def moved(*where, **how):
        state = conquest(*where, **how)
        return selection(state).take(Do.CONFIRM).armies, known(state.position.armies[LAND[where[0]]])

    both, before = moved("NAF", "BRA")
    assert both == before // 2
    assert moved("EAF", "MAD", own=["SAF"])[0] == 3
    for armies, before in (moved("MAD", "EAF", own=["SAF"]), moved("NAF", "BRA", trench=False)):
        assert armies == before - 1


def test_the_help_has_the_rules_of_the_game_in_hand():
    house = dict(rules_of(Settings(trench=True, teams=2, card_cap=15, cards=CardMode.RISING)))
    older = dict(rules_of(Settings(teams=2, inheritance=False, setup=Setup.DRAFT)))

    assert {"Trench", "Heirs"} == house.keys() - older.keys()
    assert "4, 5, 6 and so on" in house["Cards"] and "more than 15 armies" in house["Cards"]
    assert "even share" in house["Setup"] and "even share" not in older["Setup"]
