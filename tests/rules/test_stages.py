import pytest

from tests.rules.scenes import ANN, BOB, BRAZIL, PERU, given
from warlog.rules import commands as c, stages
from warlog.rules.decide import decide
from warlog.rules.dice import CommittedDice
from warlog.rules.fold import apply
from warlog.rules.settings import CombatMode
from warlog.rules.stages import first_stage


@pytest.mark.parametrize(("combat", "one_die"), [("classic", False), ("classic", True), ("armello", False)])
@pytest.mark.parametrize(("attackers", "defenders", "floor"), [(300, 120, 1), (120, 300, 1), (300, 300, 171)])
def test_the_stages_roll_just_what_the_whole_would(monkeypatch, combat, one_die, attackers, defenders, floor):
    monkeypatch.setattr(stages, "STAGE_ROLLS", 5)
    scene = given({PERU: (ANN, attackers), BRAZIL: (BOB, defenders)}, rules={"combat": CombatMode(combat)})
    if one_die:
        scene.when(c.SetDefence(True), by=BOB)
    blitz = c.Blitz(PERU, BRAZIL, floor)
    for seed in range(10):
        dice = CommittedDice(bytes([seed]), ())
        whole = decide(scene.state, ANN, blitz, dice)
        state, stage, parts = scene.state, None, []
        while stage != blitz:
            stage = first_stage(state, ANN, blitz, dice)
            events = decide(state, ANN, stage, dice)
            state = apply(state, events)
            parts.append(events[0].rolls)

        assert sum(parts, ()) == whole[0].rolls
        assert state.position == apply(scene.state, whole).position
        assert max(map(len, parts)) < len(whole[0].rolls) / 2


def test_a_short_battle_is_not_cut_however_large_the_army():
    scene, blitz = given({PERU: (ANN, 10**9), BRAZIL: (BOB, 20)}), c.Blitz(PERU, BRAZIL)

    assert first_stage(scene.state, ANN, blitz, CommittedDice(b"", ())) == blitz
