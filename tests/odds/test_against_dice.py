"""The engine against the rules' own battles."""

from collections import Counter
from itertools import count
from math import sqrt

import pytest
from pytest import approx

from warlog.odds import campaign, simulate
from warlog.rules.combat import COMBATS, FACES, Battle, Side
from warlog.rules.dice import CommittedDice, Purpose, secret_from_seed
from warlog.rules.errors import InputError


def fits(seen, chances):
    """Pearson's test at about one in a thousand, with rare results pooled."""
    trials = seen.total()
    common = [k for k, chance in enumerate(chances) if chance * trials >= 10]
    cells = [(seen[k], chances[k] * trials) for k in common]
    cells.append((trials - sum(times for times, _ in cells), trials - sum(due for _, due in cells)))
    statistic = sum((times - due) ** 2 / max(due, 1) for times, due in cells)
    spread = 2 / (9 * len(common))
    return statistic < len(common) * (1 - spread + 3.1 * sqrt(spread)) ** 3  # Wilson and Hilferty


@pytest.mark.parametrize(
    ("combat", "floor", "one_die", "day", "corrupted"),
    [
        ("classic", 1, False, True, False),
        ("classic", 3, True, True, False),
        ("armello", 1, False, True, False),
        ("armello", 3, False, False, True),
    ],
)
def test_the_games_dice_give_the_exact_distribution(combat, floor, one_die, day, corrupted):
    dice, counter = CommittedDice(secret_from_seed(1), ()), count()
    battle = Battle(COMBATS[combat], Side(day, corrupted), Side(day, False), one_die)

    def die():
        return FACES[dice.draw(Purpose.ROLL, next(counter), len(FACES))]

    survivors, defenders_left = Counter(), Counter()
    for _ in range(3000):
        rolls = list(battle.blitz(7, 6, die, floor))
        left = 6 - sum(roll.defender_losses for roll in rolls)
        survivors[0 if left else 7 - sum(roll.attacker_losses for roll in rolls)] += 1
        defenders_left[left] += 1

    rules = {"combat": combat, "floor": floor, "one_die": one_die}
    assert fits(survivors, campaign(7, 6, **rules).survivors)
    assert fits(defenders_left, campaign(7, 6, **rules).defenders_left)
    assert not fits(survivors, campaign(7, 5, **rules).survivors)


@pytest.mark.parametrize("combat", COMBATS)
def test_a_simulation_estimates_the_figures_and_its_own_error(combat):
    rules = {"combat": combat, "floor": 2, "garrisons": [3, 1], "one_die": [False, True, False]}
    odds, estimate = campaign(12, [3, 2, 2], **rules), simulate(12, [3, 2, 2], 2000, seed=5, **rules)
    assert fits(Counter(dict(enumerate(estimate.counts))), odds.survivors)
    assert estimate.win == approx(odds.win, abs=3 * estimate.win_error)
    assert estimate.mean == approx(odds.mean, abs=3 * estimate.mean_error)
    assert estimate.win_error == approx(sqrt(odds.win * (1 - odds.win) / 2000), rel=0.1)
    assert estimate.mean_error == approx(sqrt(odds.variance / 2000), rel=0.1)


def test_a_seed_repeats_a_simulation():
    assert simulate(9, 7, 50, seed=1) == simulate(9, 7, 50, seed=1) != simulate(9, 7, 50, seed=2)


def test_a_clean_sweep_is_not_certainty():
    estimate = simulate(50, 1, 20)
    assert estimate.win == 1 and estimate.win_error > 0.01


def test_a_simulation_that_would_take_hours_is_refused():
    with pytest.raises(InputError, match="1 to 5,000"):
        simulate(10_000, 10_000, 5001)
