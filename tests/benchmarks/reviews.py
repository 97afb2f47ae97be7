"""Whether reviews can be trusted, and what they cost: python -m tests.benchmarks.reviews [GAMES]"""

import sys
from statistics import fmean, median, stdev
from time import process_time

from warlog.bots.match import derive_seed, play_match
from warlog.bots.roster import builtin
from warlog.log.timeline import Timeline
from warlog.maps import classic
from warlog.projections.review.forecast import Forecast
from warlog.projections.review.game import review_game
from warlog.rules.settings import BotLevel, Settings

LADDER = (BotLevel.HARD, BotLevel.NORMAL, BotLevel.EASY)


def timed(work):
    began = process_time()
    return work(), process_time() - began


def main(games=100):
    lucks, accuracies, seconds, graphs, turns = [], [], [], [], []
    for game in range(games):
        levels = (*LADDER, LADDER[1 + game % 2])
        played = play_match(
            classic(), Settings(), [*map(builtin, levels)], derive_seed("review", game), record=True
        )
        timeline = Timeline(sealed.record for sealed in played.records)
        review, took = timed(lambda: review_game(timeline))  # noqa: B023
        graphs.append(timed(Forecast(timeline).extend)[1])
        lucks += [turn.luck for turn in review.turns]
        by_level = [
            [p.accuracy for p, own in zip(review.players, levels, strict=True) if own is level]
            for level in LADDER
        ]
        accuracies.append([*map(fmean, by_level)])
        seconds.append(took)
        turns.append(len(review.turns))
    noise = stdev(lucks) / len(lucks) ** 0.5
    print(f"Luck of {len(lucks):,} turns: {100 * fmean(lucks):+.2f} ± {100 * noise:.2f} points")
    print(
        "Accuracy of hard, normal and easy:",
        *(f"{fmean(each):.0f}" for each in zip(*accuracies, strict=True)),
    )
    print(
        f"In that order in {sum(hard > normal > easy for hard, normal, easy in accuracies)} of {games} games"
    )
    print(f"A review of {median(turns)} turns: {median(seconds):.1f} s, at most {max(seconds):.1f} s")
    print(f"Its graph: {1000 * median(graphs):.0f} ms")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
