"""Seeking in a game of 50,000 records, against folding from the first record.

Run from the checkout: python tests/benchmarks/seek.py
"""

import tempfile
from pathlib import Path
from random import Random
from statistics import median
from time import process_time

from warlog.bots.api import Bot
from warlog.bots.match import play_match
from warlog.log.audit import audit
from warlog.log.replay_file import read_replay, write_replay
from warlog.log.timeline import Timeline, playable_prefix
from warlog.maps import classic
from warlog.rules import commands as c
from warlog.rules.fold import fold
from warlog.rules.settings import Settings

RECORDS = 50_000


class Skirmisher(Bot):
    """Rolls once a turn, so that the game lasts until its round limit."""

    rolled = False

    def choose(self, view):
        choices = view.choices
        if choices.to_place:
            self.rolled = False
        elif choices.attacks and not self.rolled:
            self.rolled = True
            source = view.rng.choice(list(choices.attacks))
            return c.Attack(source, view.rng.choice(choices.attacks[source]), choices.most_dice(source))
        return choices.passive()


def timed(function, *arguments):
    start = process_time()
    result = function(*arguments)
    return result, process_time() - start


def main():
    bots = [Skirmisher() for _ in range(4)]
    game = play_match(classic(), Settings(max_rounds=RECORDS // 12), bots, seed=1, record=True)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "long.warlog")
        write_replay(path, game.records)
        print(f"{len(game.records):,} records, {path.stat().st_size / 2**20:.1f} MiB")
        del game
        log, reading = timed(read_replay, path)
    log, vetting = timed(playable_prefix, log)
    timeline, indexing = timed(Timeline, [sealed.record for sealed in log.records])
    print(f"open: read {reading:.1f} s, vet {vetting:.1f} s, index {indexing:.1f} s")
    result, auditing = timed(audit, log)
    print(f"audit: {auditing:.1f} s. {result.verdict}")

    targets = Random(1).sample(range(len(timeline)), 1_000)
    seeks = [timed(timeline.state_at, seq)[1] for seq in targets]
    middle = len(timeline) // 2
    state, refold = timed(fold, [record.events for record in timeline.records[: middle + 1]])
    assert state == timeline.state_at(middle)
    print(f"seek: median {median(seeks) * 1000:.2f} ms, worst {max(seeks) * 1000:.2f} ms of {len(seeks):,}")
    print(f"folding to the middle: {refold * 1000:.0f} ms, {refold / median(seeks):,.0f} times a seek")


if __name__ == "__main__":
    main()
