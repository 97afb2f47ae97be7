import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from math import fsum

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from pytest import approx

from tests.odds.reference import EXPECTED, solve
from warlog.odds import MAX_ARMIES, MAX_STEPS, campaign, needed, percent
from warlog.rules.errors import InputError

COMBATS = ("classic", "armello")


@pytest.mark.parametrize("case", EXPECTED["battles"], ids="{0[combat]} {0[attackers]} {0[defenders]}".format)
def test_reference_battles(case):
    odds = campaign(case["attackers"], case["defenders"], combat=case["combat"])
    assert (odds.win, odds.mean, odds.variance) == approx(
        (case["win"], case["mean"], case["variance"]), abs=1e-9
    )


def test_osbornes_table():
    ours = [[round(campaign(a, d).win, 3) for d in range(1, 11)] for a in range(1, 11)]
    assert ours == EXPECTED["osborne_table_3"]


def test_figures_that_a_published_simulation_gets_wrong():
    assert campaign(20, 22).win == approx(0.530, abs=5e-4)
    odds = campaign(20, 10)
    near = sum(chance for k, chance in enumerate(odds.survivors) if abs(k - odds.mean) <= 8)
    assert near == approx(0.943, abs=5e-4)


@settings(max_examples=120)
@given(
    st.sampled_from(COMBATS),
    st.integers(0, 12),
    st.lists(st.tuples(st.integers(1, 5), st.integers(1, 3), st.booleans()), min_size=1, max_size=3),
    st.integers(1, 5),
)
def test_agrees_with_following_every_throw(combat, attackers, steps, floor):
    path, garrisons, one_die = zip(*steps, strict=True)
    odds = campaign(attackers, path, combat=combat, floor=floor, garrisons=garrisons, one_die=one_die)
    survivors, left, reach = solve(combat, attackers, path, floor, garrisons, one_die)
    assert odds.survivors == approx(survivors, abs=1e-8)
    assert odds.defenders_left == approx(left, abs=1e-8)
    assert odds.reach == approx(reach, abs=1e-8)
    assert odds.possible_steps == sum(chance > 0 for chance in reach)
    assert odds.impossible == (reach[-1] == 0)


@pytest.mark.parametrize("combat", COMBATS)
@pytest.mark.parametrize(
    ("attackers", "path", "floor"),
    [(1, [1], 1), (90, [30, 1, 45], 7), (700, [650], 1), (600, [200] * 3, 50), (3, [900], 1), (5, [2], 9)],
)
def test_distributions_sum_to_one(combat, attackers, path, floor):
    odds = campaign(attackers, path, combat=combat, floor=floor)
    for chances in (odds.survivors, odds.defenders_left):
        assert fsum(chances) == approx(1, abs=1e-12)
        assert 0 <= min(chances) <= max(chances) <= 1


def test_summaries_of_a_small_battle():
    odds = campaign(2, 1)
    first = 125 / 216
    assert odds.survivors == approx([(1 - first) * 7 / 12, (1 - first) * 5 / 12, first])
    assert odds.median == 2
    assert [odds.interval(chance) for chance in (0.1, 0.4, 0.6)] == [(2, 2), (1, 2), (0, 2)]
    assert [odds.at_least(k) for k in (-1, 0, 1, 2, 3)] == approx([1, 1, odds.win, first, 0])
    assert campaign(1, 2).mean_defenders_left == approx(
        (2 * 161 / 216 + 55 / 216 * 7 / 12) / (1 - 55 / 216 * 5 / 12)
    )


def test_a_hopeless_attack_keeps_its_chance_until_floats_run_out():
    assert campaign(1, 100).win == approx((55 / 216) ** 99 * 5 / 12, rel=1e-9, abs=0)
    beyond = campaign(1, MAX_ARMIES)
    assert (beyond.win, beyond.impossible) == (0, False)


def test_a_battle_keeps_only_a_few_rows():
    tracemalloc.start()
    campaign(MAX_ARMIES, 500, combat="armello")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8e6  # all 500 would take 40 MB


def test_the_greatest_army_on_the_longest_path():
    odds = campaign(MAX_ARMIES, [MAX_ARMIES // MAX_STEPS] * MAX_STEPS)
    assert fsum(odds.survivors) == approx(1, abs=1e-11)
    # A roll of three against two costs the attacker 7161 armies for every 8391 of the defender's.
    assert odds.mean == approx(MAX_ARMIES * (1 - 7161 / 8391) - MAX_STEPS, rel=0.05)


def test_threads_do_not_disturb_each_other():
    def solved(size):
        return campaign(size, [size // 2, 3], combat=COMBATS[size % 2])

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(solved, range(20, 60))) == list(map(solved, range(20, 60)))


@pytest.mark.parametrize("combat", COMBATS)
@pytest.mark.parametrize("chance", [1e-6, 0.3, 0.9, 0.999999])
@pytest.mark.parametrize(
    ("path", "options"), [(1, {}), ([10, 8, 2, 1], {}), ([3, 1, 2], {"floor": 6, "garrisons": [9, 1]})]
)
def test_needed_is_the_fewest_that_suffice(combat, chance, path, options):
    fewest = needed(path, chance, combat=combat, **options)
    assert campaign(fewest - 1, path, combat=combat, **options).win < chance
    assert campaign(fewest, path, combat=combat, **options).win >= chance


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: campaign(MAX_ARMIES + 1, 1), "10,000"),
        (lambda: campaign(1, [1, MAX_ARMIES + 1]), "10,000"),
        (lambda: campaign(-1, 1), "attackers"),
        (lambda: campaign(2.5, 1), "whole"),
        (lambda: campaign(True, 1), "whole"),
        (lambda: campaign(2, "12"), "whole"),
        (lambda: campaign(2, 0), "defenders"),
        (lambda: campaign(2, []), "100 territories"),
        (lambda: campaign(2, range(1, 10**12)), "100 territories"),
        (lambda: campaign(2, 1, combat="chess"), "classic or armello"),
        (lambda: campaign(2, 1, floor=0), "floor"),
        (lambda: campaign(9, [1, 1], garrisons=[0]), "garrison"),
        (lambda: campaign(9, [1, 1, 1], garrisons=[2]), "2 here"),
        (lambda: campaign(9, [1, 1], one_die=[True]), "2 here"),
        (lambda: campaign(2, 1).interval(1), "less than 1"),
        (lambda: needed(3, float("nan")), "less than 1"),
        (lambda: needed([1, 1], 0.5, garrisons=MAX_ARMIES), "10,000"),
    ],
)
def test_bad_input_is_refused_by_name(call, named):
    with pytest.raises(InputError, match=named):
        call()


def test_numpy_numbers_are_numbers():
    assert campaign(np.int64(5), np.array([2, 1])) == campaign(5, [2, 1])


def test_only_a_settled_chance_is_all_or_nothing():
    chances = [0.0, 1e-300, 0.00099, 0.001, 0.86344, 0.999, 0.99951, 1.0]
    shown = ["<0.1%", "<0.1%", "<0.1%", "0.1%", "86.3%", "99.9%", ">99.9%", ">99.9%"]
    assert list(map(percent, chances)) == shown
    assert [percent(chance, settled=True) for chance in (0.0, 1.0)] == ["0%", "100%"]
