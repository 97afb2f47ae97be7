import pytest

from tests.rules.scenes import (
    ANN,
    ARGENTINA,
    AT,
    BOB,
    BRAZIL,
    CY,
    EGYPT,
    NORTH_AFRICA,
    PERU,
    VENEZUELA,
    given,
    holding,
    kinds,
    only,
    with_bonus,
)
from tests.rules.tables import RING, Table
from warlog.rules import commands as c, events as e
from warlog.rules.check import check_move
from warlog.rules.choices import Choices
from warlog.rules.combat import Roll
from warlog.rules.errors import Refusal
from warlog.rules.goals import income_of
from warlog.rules.settings import FortifyMode, Setup
from warlog.rules.state import NEUTRAL, Conquest, Phase
from warlog.rules.update import updated


def income_with(land, **options):
    scene = given(land, turn=CY, **options)
    return only(e.ArmiesGranted, scene.when(c.EndTurn(), by=CY)).armies


def battle(ours, theirs, **options):
    return given({PERU: (ANN, ours), BRAZIL: (BOB, theirs)}, **options)


def standing(scene):
    return scene.position.armies[PERU], scene.position.armies[BRAZIL]


@pytest.mark.parametrize(("territories", "armies"), [(1, 3), (11, 3), (12, 4), (14, 4), (15, 5), (30, 10)])
def test_income_is_a_third_of_the_land_and_at_least_three(territories, armies):
    keys = {AT[name] for name in ("Alaska", "Peru", "Iceland", "Egypt", "Japan", "Indonesia")}
    land = [t for t in range(42) if t not in keys][:territories]
    assert income_with(dict.fromkeys(land, (ANN, 1))) == armies


@pytest.mark.parametrize(
    ("names", "armies"),
    [(["Australia"], 5), (["Africa"], 6), (["Europe"], 8), (["North America", "South America"], 4 + 5 + 2)],
)
def test_each_continent_held_adds_its_bonus(names, armies):
    assert income_with(holding(ANN, *names)) == armies


def test_a_negative_bonus_costs_armies_but_never_below_three():
    board = with_bonus("Australia", -2)
    assert income_with(holding(ANN, "Australia"), board=board) == 3
    assert income_with(holding(ANN, "Australia", "Africa"), board=board) == 3 + 3 - 2
    ring = Table(board=RING).state
    assert income_of(updated(ring, position=updated(ring.position, owners=(0,) * 12)), 0) == 4 + 2 + 0 - 2


def test_all_armies_are_placed_before_anything_else():
    scene = battle(5, 1, to_place=3)
    assert scene.when(c.Place(PERU, 2)) == [e.ArmiesPlaced(ANN, PERU, 2)]
    for early in (c.Attack(PERU, BRAZIL, 1), c.Blitz(PERU, BRAZIL), c.EndAttacks(), c.EndTurn()):
        assert scene.refusal(early).message == "Place your 1 army first."
    assert scene.when(c.Place(PERU, 1)) == [e.ArmiesPlaced(ANN, PERU, 1), e.PhaseChanged(Phase.ATTACK)]
    assert scene.position.armies[PERU] == 8


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (c.Place(PERU, 4), "bad_amount"),
        (c.Place(PERU, 0), "bad_amount"),
        (c.Place(PERU, -1), "bad_amount"),
        (c.Place(BRAZIL, 1), "not_yours"),
        (c.Place(42, 1), "unknown_territory"),
        (c.Place(-1, 1), "unknown_territory"),
    ],
)
def test_a_bad_placement_is_refused(command, code):
    assert battle(5, 1, to_place=3).refuses(command) == code


def test_only_the_player_to_move_moves():
    scene = battle(5, 5)
    assert scene.refusal(c.Attack(BRAZIL, PERU, 1), by=BOB).message == "It is Ann's turn."
    assert scene.refuses(c.EndTurn(), by=None) == "no_seat"
    assert scene.refuses(c.EndTurn(), by=5) == "no_seat"


@pytest.mark.parametrize(
    ("command", "code", "message"),
    [
        (c.Attack(PERU, EGYPT, 1), "not_adjacent", "Peru does not border Egypt."),
        (c.Attack(PERU, ARGENTINA, 1), "own_territory", "Argentina is yours already."),
        (c.Attack(BRAZIL, PERU, 1), "not_yours", "Brazil belongs to Bob."),
        (c.Attack(ARGENTINA, BRAZIL, 1), "too_few_armies", "Argentina has only one army, which must stay."),
        (c.Attack(PERU, BRAZIL, 3), "bad_dice", "Peru can roll 1 to 2 dice."),
        (c.Attack(PERU, BRAZIL, 0), "bad_dice", "Peru can roll 1 to 2 dice."),
        (c.Blitz(PERU, BRAZIL, 3), "bad_floor", "A blitz from Peru can stop at 1 to 2."),
        (c.Blitz(PERU, BRAZIL, 0), "bad_floor", "A blitz from Peru can stop at 1 to 2."),
    ],
)
def test_a_bad_attack_is_refused_in_plain_words(command, code, message):
    refusal = given({PERU: (ANN, 3), ARGENTINA: (ANN, 1)}).refusal(command)
    assert (refusal.code, refusal.message) == (code, message)


def test_nobody_rolls_four_dice():
    assert battle(20, 1).refuses(c.Attack(PERU, BRAZIL, 4)) == "bad_dice"


def test_a_one_way_border_is_crossed_one_way():
    state = Table(3, setup=Setup.AUTO).start().state
    position = updated(state.position, owners=(0,) * 6 + (1,) * 6, armies=(3,) * 12, phase=Phase.ATTACK)
    assert Choices(updated(state, position=updated(position, turn=0)), 0).targets(0) == [11, 6]
    with pytest.raises(Refusal, match="one way only, from Land 0 to Land 6"):
        check_move(updated(state, position=updated(position, turn=1)), 1, c.Attack(6, 0, 1))


@pytest.mark.parametrize(
    ("attack", "defence", "losses"),
    [
        ((1, 6, 5), (4, 5), (0, 2)),
        ((6, 3, 3), (3, 5), (1, 1)),
        ((4, 4, 4), (4, 4), (2, 0)),
        ((2, 6), (6, 1), (1, 1)),
        ((6,), (5, 5), (0, 1)),
        ((3,), (1, 3), (1, 0)),
    ],
)
def test_highest_meets_highest_and_ties_go_to_the_defender(attack, defence, losses):
    scene = battle(5, 5)
    assert scene.when(c.Attack(PERU, BRAZIL, len(attack)), dice=attack + defence) == [
        e.Attacked(ANN, BOB, PERU, BRAZIL, (Roll(len(attack), 2, attack, defence, *losses),), None)
    ]
    assert standing(scene) == (5 - losses[0], 5 - losses[1])


def test_a_lone_defender_rolls_one_die():
    scene = battle(5, 1)
    scene.when(c.Attack(PERU, BRAZIL, 3), dice=(1, 1, 1, 6))
    assert standing(scene) == (4, 1)


def test_a_standing_order_defends_with_one_die_until_it_is_lifted():
    scene = battle(9, 5)
    assert scene.when(c.SetDefence(True), by=BOB) == [e.DefenceChanged(BOB, True)]
    scene.when(c.Attack(PERU, BRAZIL, 3), dice=(6, 6, 6, 1))
    assert standing(scene) == (9, 4)
    scene.when(c.SetDefence(False), by=BOB)
    scene.when(c.Attack(PERU, BRAZIL, 3), dice=(6, 6, 6, 1, 1))
    assert standing(scene) == (9, 2)


def test_the_neutral_defends_with_all_it_can_and_is_never_eliminated():
    scene = given({PERU: (ANN, 5), BRAZIL: (NEUTRAL, 2)}, players=2)
    events = scene.when(c.Blitz(PERU, BRAZIL), dice=(6, 6, 6, 1, 1))
    assert kinds(events) == [e.Attacked, e.Conquered, e.PhaseChanged]
    assert scene.outcome() is None


def dice_thrown(events):
    return [(roll.attack_dice, roll.defence_dice) for roll in only(e.Attacked, events).rolls]


def test_a_blitz_records_every_roll_until_one_army_is_left():
    scene = battle(5, 3)
    events = scene.when(c.Blitz(PERU, BRAZIL), dice=(1, 1, 1, 6, 6, 6, 1, 5, 5, 1, 6, 6))
    assert dice_thrown(events) == [(3, 2), (2, 2), (1, 2)]
    assert standing(scene) == (1, 2)
    assert scene.dice.counters == [*range(12)]


def test_a_blitz_throws_fewer_dice_rather_than_go_below_its_floor():
    scene = battle(10, 5)
    assert dice_thrown(scene.when(c.Blitz(PERU, BRAZIL, 7), dice=(1, 1, 1, 6, 6, 1, 6, 6))) == [
        (3, 2),
        (1, 2),
    ]
    assert standing(scene) == (7, 5)


def test_a_blitz_at_its_floor_still_throws_three_against_one_die():
    scene = battle(8, 1)
    assert dice_thrown(scene.when(c.Blitz(PERU, BRAZIL, 7), dice=(1, 1, 1, 6))) == [(3, 1)]
    assert standing(scene) == (7, 1)


@pytest.mark.parametrize("dice", [1, 2, 3])
def test_at_least_the_dice_last_rolled_move_in_and_one_army_stays(dice):
    scene = battle(8, 1)
    events = scene.when(c.Attack(PERU, BRAZIL, dice), dice=(6,) * dice + (1,))
    assert events[1:] == [e.Conquered(ANN, Conquest(PERU, BRAZIL, dice)), e.PhaseChanged(Phase.MOVE_IN)]
    assert scene.refuses(c.MoveIn(dice - 1)) == scene.refuses(c.MoveIn(8)) == "bad_amount"
    assert scene.refuses(c.EndTurn()) == scene.refuses(c.Attack(PERU, VENEZUELA, 1)) == "wrong_phase"
    assert scene.when(c.MoveIn(7)) == [e.MovedIn(ANN, PERU, BRAZIL, 7), e.PhaseChanged(Phase.ATTACK)]
    assert (standing(scene), scene.position.owners[BRAZIL]) == ((1, 7), ANN)


def test_after_a_blitz_the_minimum_is_the_last_roll_and_not_the_first():
    scene = battle(5, 2)
    scene.when(c.Blitz(PERU, BRAZIL), dice=(1, 1, 1, 6, 6, 6, 6, 1, 1))
    assert Choices(scene.state, ANN).move_in == range(2, 3)


def chain(fortify=FortifyMode.CONNECTED):
    land = {PERU: (ANN, 5), BRAZIL: (ANN, 1), NORTH_AFRICA: (ANN, 1), AT["Alaska"]: (ANN, 1)}
    return given(land, rules={"fortify": fortify})


def test_a_connected_fortify_follows_own_land_and_ends_the_turn():
    scene = chain()
    assert scene.refuses(c.Fortify(PERU, AT["Alaska"], 1)) == "not_connected"
    assert scene.refuses(c.Fortify(PERU, VENEZUELA, 1)) == "not_yours"
    assert scene.refuses(c.Fortify(PERU, PERU, 1)) == "same_territory"
    assert scene.refuses(c.Fortify(PERU, BRAZIL, 5)) == "bad_amount"
    assert scene.refuses(c.Fortify(BRAZIL, PERU, 1)) == "too_few_armies"
    scene.when(c.Fortify(PERU, NORTH_AFRICA, 4))
    assert (scene.position.armies[PERU], scene.position.armies[NORTH_AFRICA]) == (1, 5)
    assert scene.position.turn == BOB


def test_an_adjacent_fortify_goes_one_step_and_ends_the_turn():
    scene = chain(FortifyMode.ADJACENT)
    assert scene.refuses(c.Fortify(PERU, NORTH_AFRICA, 1)) == "not_adjacent"
    scene.when(c.Fortify(PERU, BRAZIL, 2))
    assert (scene.position.armies[BRAZIL], scene.position.turn) == (3, BOB)


def test_unlimited_fortifying_goes_on_but_the_attacks_are_over():
    scene = chain(FortifyMode.UNLIMITED)
    scene.when(c.Fortify(PERU, NORTH_AFRICA, 4))
    scene.when(c.Fortify(NORTH_AFRICA, BRAZIL, 2))
    assert scene.refuses(c.Fortify(BRAZIL, AT["Alaska"], 1)) == "not_connected"
    assert scene.refuses(c.Attack(NORTH_AFRICA, EGYPT, 1)) == "wrong_phase"
    assert only(e.TurnStarted, scene.when(c.EndTurn())).seat == BOB


def test_ending_the_attacks_leaves_only_fortifying():
    scene = chain()
    assert scene.when(c.EndAttacks()) == [e.PhaseChanged(Phase.FORTIFY)]
    assert scene.refuses(c.Blitz(PERU, VENEZUELA)) == scene.refuses(c.EndAttacks()) == "wrong_phase"


def test_a_round_ends_after_the_last_seat():
    scene = battle(1, 1, turn=CY)
    assert scene.when(c.EndTurn(), by=CY) == [
        e.TurnStarted(ANN, 2, Phase.REINFORCE, 3),
        e.ArmiesGranted(ANN, 3, e.Grant.INCOME),
    ]
