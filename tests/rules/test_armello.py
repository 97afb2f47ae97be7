import pytest

from tests.rules.scenes import ANN, BOB, BRAZIL, CY, JAPAN, PERU, by_seat, given, kinds, only
from warlog.rules import commands as c, events as e
from warlog.rules.combat import Face, Roll
from warlog.rules.settings import CombatMode

SWORD, SHIELD, SUN, MOON, WYLD, ROT = Face
MISS = MOON  # by day


def battle(ours, theirs, corrupted=None, **fields):
    land = {PERU: (ANN, ours), BRAZIL: (BOB, theirs)}
    if corrupted is not None:
        land[JAPAN] = (BOB, 1)
        fields["eliminated_by"] = by_seat({CY: corrupted}, None)
    return given(land, rules={"combat": CombatMode.ARMELLO}, **fields)


def standing(scene):
    return scene.position.armies[PERU], scene.position.armies[BRAZIL]


@pytest.mark.parametrize(
    ("round_", "corrupted", "faces", "hits"),
    [
        (1, None, [SWORD], 1),
        (1, None, [SHIELD], 0),
        (1, None, [SUN], 1),
        (1, None, [MOON], 0),
        (2, None, [SUN], 0),
        (2, None, [MOON], 1),
        (3, None, [SUN], 1),
        (1, None, [WYLD, SHIELD], 1),
        (1, None, [WYLD, WYLD, SWORD], 3),
        (1, None, [ROT], 0),
        (1, ANN, [WYLD], 0),
        (1, ANN, [ROT, SUN], 2),
        (1, BOB, [ROT], 0),
    ],
)
def test_which_faces_hit_and_explode(round_, corrupted, faces, hits):
    scene = battle(9, 9, corrupted, round=round_)
    miss = MOON if round_ % 2 else SUN
    scene.when(c.Attack(PERU, BRAZIL, 1), dice=faces + [miss] * 3)
    assert standing(scene) == (9, 9 - hits)


def test_a_corrupted_defender_explodes_on_rot():
    scene = battle(9, 1, corrupted=BOB)
    scene.when(c.Attack(PERU, BRAZIL, 1), dice=[MISS, ROT, WYLD])
    assert standing(scene) == (8, 1)


def test_shields_cancel_hits_and_both_sides_take_their_damage_at_once():
    attack, defence = (SWORD, SWORD, SHIELD), (WYLD, SWORD, SUN, SHIELD)
    events = battle(9, 9).when(c.Attack(PERU, BRAZIL, 3), dice=attack + defence)
    assert only(e.Attacked, events).rolls == (Roll(3, 3, attack, defence, 2, 1),)


def test_spare_shields_heal_nobody():
    scene = battle(9, 9)
    scene.when(c.Attack(PERU, BRAZIL, 1), dice=[SWORD, SHIELD, SHIELD, SHIELD])
    assert standing(scene) == (9, 9)


@pytest.mark.parametrize(("defenders", "dice"), [(1, 1), (2, 2), (3, 3), (9, 3)])
def test_the_defender_rolls_a_die_for_each_army_up_to_three(defenders, dice):
    events = battle(9, defenders).when(c.Attack(PERU, BRAZIL, 1), dice=[MISS] * (1 + dice))
    assert only(e.Attacked, events).rolls[0].defence_dice == dice


def test_the_army_that_stays_behind_is_never_lost():
    scene = battle(2, 3)
    scene.when(c.Attack(PERU, BRAZIL, 1), dice=[MISS, SWORD, SWORD, SWORD])
    assert standing(scene) == (1, 3)


def test_one_defender_holds_when_both_sides_are_wiped_out():
    scene = battle(3, 2)
    assert kinds(scene.when(c.Attack(PERU, BRAZIL, 2), dice=[SWORD] * 4)) == [e.Attacked]
    assert (standing(scene), scene.position.owners[BRAZIL]) == ((1, 1), BOB)


@pytest.mark.parametrize(("ours", "least"), [(4, 1), (5, 2), (9, 3)])
def test_the_least_move_in_is_the_dice_or_the_attackers_left(ours, least):
    events = battle(ours, 2).when(c.Attack(PERU, BRAZIL, 3), dice=[SWORD] * 5)
    assert only(e.Conquered, events).conquest.least == least


def test_a_floor_stops_a_blitz_but_explosions_may_overshoot_it():
    scene = battle(9, 1)
    scene.when(c.Blitz(PERU, BRAZIL, 8), dice=[MISS] * 4 + [MISS] * 3 + [WYLD, WYLD, SWORD])
    assert standing(scene) == (6, 1)


def test_eliminating_a_player_corrupts():
    scene = given({PERU: (ANN, 9), BRAZIL: (CY, 1), JAPAN: (BOB, 1)}, rules={"combat": CombatMode.ARMELLO})
    assert not scene.position.is_corrupted(ANN)
    scene.when(c.Attack(PERU, BRAZIL, 1), dice=[SWORD, MISS])
    assert [scene.position.is_corrupted(seat) for seat in (ANN, BOB, CY)] == [True, False, False]


def test_there_is_no_standing_order():
    assert battle(9, 9).refuses(c.SetDefence(True), by=BOB) == "no_standing_order"
