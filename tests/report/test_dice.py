from math import comb, sqrt
from random import Random
from statistics import fmean, stdev

import pytest
from pytest import approx

from tests.odds.reference import damages
from tests.report.games import Staged, match, unruly
from tests.rules.tables import fold
from warlog.maps import load_map
from warlog.projections.report import build_report
from warlog.projections.report.dice import DiceLedger, DiceTotal
from warlog.projections.report.fairness import Fairness
from warlog.rules import events as e
from warlog.rules.combat import COMBATS, FACES, Battle, losses

EACH_COMBAT = pytest.mark.parametrize("combat", ["classic", "armello"])


def totals(records):
    return [player.dice for player in build_report(getattr(r, "record", r) for r in records).players]


def test_one_roll_is_measured_against_its_exact_expectation():
    ann, bob, cy = totals(Staged({2: 9, 3: 9}).attack(2, 3, (3, 2, 0, 2)))
    assert ann.armies == approx(2 - 2 * (2890 - 2275) / 7776) == -bob.armies
    assert (ann.percentile, bob.percentile) == approx((100 - 50 * 2890 / 7776, 50 * 2890 / 7776))
    assert (cy.armies, cy.percentile, cy.sentence("Cy")) == (0, None, "Cy was in no battles.")


def test_the_percentile_of_many_rolls_is_the_binomial_one():
    ann, *_ = totals(Staged({2: 400, 3: 400}).attack(2, 3, *[(1, 1, 0, 1)] * 130, *[(1, 1, 1, 0)] * 170))
    chances = [comb(300, wins) * (5 / 12) ** wins * (7 / 12) ** (300 - wins) for wins in range(131)]
    assert ann.armies == approx(2 * (130 - 125))
    assert ann.percentile == approx(100 * (sum(chances) - chances[130] / 2))


@EACH_COMBAT
def test_the_total_follows_the_armies_that_each_roll_could_really_cost(combat):
    table, by_hand = unruly(2, combat), [0.0] * 3
    for before, sealed in zip(table.states, table.records[1:], strict=False):
        for attack in (event for event in sealed.record.events if isinstance(event, e.Attacked)):
            ours, theirs = before.position.armies[attack.source] - 1, before.position.armies[attack.target]
            for roll in attack.rolls:
                gain = roll.defender_losses - roll.attacker_losses
                for dealt, chance in damages(combat, roll.attack_dice, roll.defence_dice).items():
                    lost, killed = losses(ours, theirs, dealt)
                    gain -= chance * (killed - lost)
                by_hand[attack.seat] += gain
                by_hand[attack.defender] -= gain
                ours, theirs = ours - roll.attacker_losses, theirs - roll.defender_losses
    assert any(by_hand)
    assert [dice.armies for dice in totals(table.records)] == approx(by_hand, abs=1e-5)


def test_a_rewound_roll_still_counts():
    game = Staged({2: 9, 3: 9}).attack(2, 3, (3, 2, 2, 0))
    before = totals(game)
    assert totals(game.add(e.Rewound(0, 1))) == before


@EACH_COMBAT
def test_percentiles_are_uniform_over_many_games(combat):
    board = load_map("classic").board
    games = (match(seed, board, combat, players=6, max_rounds=2) for seed in range(60))
    shares = sorted(dice.percentile / 100 for game in games for dice in totals(game))
    gap = max(max(share - rank / 360, (rank + 1) / 360 - share) for rank, share in enumerate(shares))
    assert len(shares) == 360
    assert gap < 1.63 / sqrt(360)  # Kolmogorov and Smirnov, at 1%
    assert stdev(shares) == approx(sqrt(1 / 12), abs=0.02)


@EACH_COMBAT
def test_quitting_while_ahead_gains_nothing(combat):
    rng, battle, gains = Random(1), Battle(COMBATS[combat]), []
    for _ in range(600):
        rolls = []
        for roll in battle.blitz(4, 3, lambda: rng.choice(FACES)):
            rolls.append((roll.attack_dice, roll.defence_dice, roll.attacker_losses, roll.defender_losses))
            if sum(killed - lost for *_, lost, killed in rolls) > 0:
                break
        game, ledger = Staged({2: 5, 3: 3}, combat).attack(2, 3, *rolls), DiceLedger()
        ledger.see(fold(entry.events for entry in game[:-1]), game[-1].events[0])
        gains.append(ledger.armies(0))
    assert abs(fmean(gains)) < 3 * stdev(gains) / sqrt(len(gains))


@pytest.mark.parametrize(
    ("gained", "percentile", "sentence"),
    [
        (12, 93.2, "The dice gave Ann 12 armies: better rolls than 93 players in 100."),
        (-1, 20, "The dice cost Ann 1 army: worse rolls than 80 players in 100."),
        (-90, 0.001, "The dice cost Ann 90 armies: worse rolls than 99 players in 100."),
        (0, 50, "The dice were even for Ann: ordinary rolls."),
    ],
)
def test_the_dice_in_a_sentence(gained, percentile, sentence):
    assert DiceTotal(50, gained, 0.1, 5, percentile).sentence("Ann") == sentence


def test_fairness_of_the_faces():
    assert Fairness((10,) * 6).p_value == 1
    loaded = Fairness((5, 8, 9, 8, 10, 20))
    assert (loaded.chi_squared, loaded.p_value) == approx((13.4, 0.0199), abs=1e-4)
    assert "look fair" in loaded.sentence()
    assert "unusually" in Fairness((10, 10, 10, 10, 10, 40)).sentence()
    assert Fairness((4,) * 6).p_value is None


def test_loaded_dice_are_noticed_and_laid_at_the_right_door():
    report = build_report(Staged({2: 99, 3: 99}).attack(2, 3, *[(3, 2, 0, 2)] * 10))
    assert [player.fairness.faces for player in report.players[:2]] == [(0,) * 5 + (30,), (20,) + (0,) * 5]
    assert report.fairness.p_value < 1e-9
