"""Tries the win-chance model on games that it has not seen: python -m tests.training.trial FOLDER"""

import sys
from pathlib import Path
from random import Random

import numpy as np

from tests.training.boards import invented_board
from tests.training.games import HARD, NORMAL, STACKER, Table, four, games
from warlog.maps import classic, load_map
from warlog.projections.review.chance import win_chances
from warlog.rules.settings import CardMode, Deal, Fog, Mode, Settings
from warlog.rules.state import MAX_SEATS


def on_an_unseen_map(number):
    board = load_map("realms").board if number % 3 == 0 else invented_board(20 + number % 70, -1 - number)
    return Table(board, Settings(), (NORMAL,) * Random(number).randint(3, 5))


TRIALS = {
    "four-normal": (1000, lambda _: four(NORMAL)),
    "four-stackers": (1000, lambda _: four(STACKER)),
    "four-hard": (200, lambda _: four(HARD)),
    "unseen-maps": (300, on_an_unseen_map),
    "missions": (400, lambda _: four(NORMAL, mode=Mode.MISSION)),
    "capitals": (300, lambda _: four(NORMAL, mode=Mode.CAPITAL)),
    "teams": (400, lambda _: four(NORMAL, teams=2)),
    "fixed-cards": (200, lambda _: four(NORMAL, cards=CardMode.FIXED)),
    "full-fog": (200, lambda _: four(NORMAL, fog=Fog.FULL)),
    "eight": (500, lambda _: Table(classic(), Settings(), (NORMAL,) * 8)),
    "trench": (400, lambda _: four(NORMAL, trench=True)),
    "eight-trench": (200, lambda _: Table(classic(), Settings(trench=True), (NORMAL,) * 8)),
    "rising-cards": (400, lambda _: four(NORMAL, cards=CardMode.RISING)),
    "capped-cards": (400, lambda _: four(NORMAL, card_cap=15)),
    "random-deal": (400, lambda _: four(NORMAL, deal=Deal.RANDOM)),
}


def by_side(state, values):
    sides = dict.fromkeys(map(state.side_of, range(len(state.seats))))
    return [sum(values[seat] for seat in side) for side in sides] + [0] * (MAX_SEATS - len(sides))


def scores(chances, armies, won):
    """The log loss, that of the best power of the armies, and how far the chances are from what happened."""

    def loss(odds):
        return -np.log((odds * won).sum(1) / odds.sum(1)).mean()

    baseline = min(loss(armies**power) for power in np.arange(0.2, 9, 0.1))
    said, happened = chances[armies > 0], won[armies > 0]
    tenths = np.minimum(9, said * 10).astype(int)
    gaps = [abs((said - happened)[tenths == tenth].sum()) for tenth in range(10)]
    return loss(chances), baseline, sum(gaps) / len(said)


def measured(played):
    turns = [(state, game.winners[0]) for game in played for state in game.turns]
    chances = [by_side(state, win_chances(state)) for state, _ in turns]
    armies = [
        by_side(state, [state.position.army_total(s).seen for s in range(len(state.seats))])
        for state, _ in turns
    ]
    won = [by_side(state, [seat == winner for seat in range(MAX_SEATS)]) for state, winner in turns]
    return scores(*(np.array(each, float) for each in (chances, armies, won)))


if __name__ == "__main__":
    for name, (count, table) in TRIALS.items():
        model, baseline, gap = measured(games(name, count, Path(sys.argv[1]), table))
        print(
            f"{name:12} {count:5} games  log loss {model:.3f}  baseline {baseline:.3f}"
            f"  {1 - model / baseline:4.0%} better  calibrated to {100 * gap:.1f} points"
        )
