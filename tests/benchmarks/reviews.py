"""Whether reviews can be trusted, and what they cost: python -m tests.benchmarks.reviews [GAMES]"""

import sys
from statistics import fmean, median, stdev
from time import perf_counter

from tests.benchmarks.games import LADDER, mixed_game
from warlog.projections.review.forecast import Forecast
from warlog.projections.review.game import review_game

READER = 1  # a `normal`


def timed_review(timeline):
    """The review, and the seconds until the reader's part and until all of it."""
    began, ready = perf_counter(), []

    def progress(so_far):
        if so_far.players[READER]:
            ready.append(perf_counter() - began)

    return review_game(timeline, progress, READER), ready[0], perf_counter() - began


def main(games=100):
    lucks, accuracies, lessons, times = [], [], [], []
    for game in range(games):
        levels, timeline = mixed_game(game)
        review, first, whole = timed_review(timeline)
        began = perf_counter()
        Forecast(timeline).extend()
        times.append((len(review.turns), first, whole, perf_counter() - began))
        lucks += [turn.luck.by_seat[turn.seat] for turn in review.turns]
        lessons += [turn.judgement.lesson for turn in review.turns if turn.judgement.lesson]
        by_level = [
            [p.accuracy for p, own in zip(review.players, levels, strict=True) if own is level]
            for level in LADDER
        ]
        accuracies.append([*map(fmean, by_level)])
    noise = stdev(lucks) / len(lucks) ** 0.5
    print(f"Luck of {len(lucks):,} turns: {100 * fmean(lucks):+.2f} ± {100 * noise:.2f} points")
    print(f"Of {len(lessons)} lessons, {fmean(bool(each.reason) for each in lessons):.0%} have a reason")
    print(
        "Accuracy of hard, normal and easy:",
        *(f"{fmean(each):.0f}" for each in zip(*accuracies, strict=True)),
    )
    print(
        f"In that order in {sum(hard > normal > easy for hard, normal, easy in accuracies)} of {games} games"
    )
    turns, first, whole, graph = map(median, zip(*times, strict=True))
    print(f"A review of {turns} turns: {first:.1f} s until the reader's part, {whole:.1f} s in all")
    print(f"Its graph: {1000 * graph:.0f} ms")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
