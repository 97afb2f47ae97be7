from fractions import Fraction

import numpy as np
import pytest
from pytest import approx

from tests.odds.reference import EXPECTED, damages
from warlog.odds import damage
from warlog.odds.rolls import roll_table
from warlog.rules.combat import ARMELLO
from warlog.rules.errors import InputError


@pytest.mark.parametrize("case", EXPECTED["armello_damage"])
def test_reference_means(case):
    assert str(damage(case["attack_dice"], case["defence_dice"]).mean) == case["mean_exact"]


def test_one_die_each():
    def hits(n):
        return Fraction(15, 6 ** (n + 1))

    for dealt in (1, 2, 40):
        assert damage(1, 1).chance(dealt) == hits(dealt) * 4 / 5 + hits(dealt + 1) / 5
    assert damage(1, 0).mean == Fraction(3, 5), "undefended, every hit counts"
    assert damage(1, 1).chance(0) == Fraction(1, 2) + hits(1) / 5


def test_three_classic_dice_against_two():
    dealt = damage(3, 2, combat="classic")
    assert [dealt.chance(n) * 7776 for n in range(4)] == [2275, 2611, 2890, 0]
    assert dealt.mean == Fraction(8391, 7776)


@pytest.mark.parametrize("dice", [(30, 30), (1, 30), (30, 1)])
def test_the_closed_form_is_the_sum_of_the_series(dice):
    dealt = damage(*dice)
    chances = [dealt.chance(n) for n in range(90)]
    assert 0 < 1 - sum(chances) < 1e-20
    assert 0 < dealt.mean - sum(n * chance for n, chance in enumerate(chances)) < 1e-18


@pytest.mark.parametrize("dice", [(1, 1), (2, 3), (3, 1), (3, 3)])
def test_an_armello_roll_is_what_its_faces_give(dice):
    table = roll_table(ARMELLO, *dice)
    followed = np.zeros_like(table)
    for outcome, chance in damages("armello", *dice).items():
        followed[outcome] = chance
    assert table == approx(followed, abs=1e-9)
    assert table.sum(axis=0)[:9] == approx([float(damage(*dice).chance(n)) for n in range(9)], rel=1e-12)


@pytest.mark.parametrize(
    ("dice", "combat"), [((31, 1), "armello"), ((0, 1), "armello"), ((1, 0), "classic"), ((3, 3), "classic")]
)
def test_impossible_pools_are_refused(dice, combat):
    with pytest.raises(InputError, match="dice must be"):
        damage(*dice, combat=combat)
