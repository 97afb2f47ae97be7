from itertools import product

import numpy as np
import pytest
from pytest import approx

from warlog.odds import campaign
from warlog.odds.tables import TABLE_ARMIES, battle_table, grid

RULES = pytest.mark.parametrize(
    ("combat", "one_die"), [("classic", False), ("classic", True), ("armello", False)]
)


@RULES
@pytest.mark.parametrize("floor", [1, 4, 500])
def test_working_backward_agrees_with_working_forward(combat, one_die, floor):
    rules = {"combat": combat, "one_die": one_die, "floor": floor}
    win, mean = grid(450, 120, **rules)
    for a, d in [*product((0, 1, 2, 3, 4, 5, 6, 30), (1, 2, 3, 29)), (450, 120), (110, 120)]:
        odds = campaign(a, d, **rules)
        assert (win[a, d], mean[a, d]) == approx((odds.win, odds.mean), abs=1e-10)


@RULES
def test_look_ups_are_exact_within_the_table(combat, one_die):
    table = battle_table(combat, one_die)
    for a, d in [(0, 1), (1, 1), (2, 3), (7, 5), (TABLE_ARMIES, TABLE_ARMIES)]:
        odds = campaign(a, d, combat=combat, one_die=one_die)
        assert (table.win(a, d), table.survivors(a, d)) == approx((odds.win, odds.mean))
        assert table.matrix(d)[a, : a + 1] == approx(odds.survivors, abs=1e-12)
    assert (table.win(5, 0), table.survivors(5, 0), table.survivors(900, 0)) == (1, 5, 900)


@RULES
def test_look_ups_are_close_beyond_the_table(combat, one_die):
    table = battle_table(combat, one_die)
    for a, d in [(201, 200), (260, 300), (300, 300), (150, 290), (900, 5), (900, 400), (5, 300)]:
        odds = campaign(a, d, combat=combat, one_die=one_die)
        assert table.win(a, d) == approx(odds.win, abs=0.03)
        assert table.survivors(a, d) == approx(odds.mean, abs=1.5)


def test_a_path_is_a_few_products():
    chances = np.eye(30)[29]
    for defenders in (10, 8, 2, 1):
        chances = battle_table().advance(chances[1:], defenders)
    assert chances[1:] == approx(campaign(28, [10, 8, 2, 1]).survivors[1 : len(chances)])
