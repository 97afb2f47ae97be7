"""How evenly the dice's percentiles fall over whole games: python -m tests.benchmarks.dice [GAMES]"""

import sys
import time

import numpy as np

from tests.report.games import match
from tests.rules.tables import RING, fold
from warlog.maps import load_map
from warlog.projections.report import build_report


def main(games):
    folding = reporting = 0.0
    for board in (load_map("classic").board, RING):
        for combat in ("classic", "armello"):
            percentiles = []
            for seed in range(games):
                records = [sealed.record for sealed in match(seed, board, combat, players=4, max_rounds=40)]
                start = time.process_time()
                fold(record.events for record in records)
                folded = time.process_time()
                report = build_report(records)
                folding += folded - start
                reporting += time.process_time() - folded
                percentiles += [p.dice.percentile for p in report.players if p.dice.percentile is not None]
            tenths = np.histogram(percentiles, 10, (0, 100))[0] / len(percentiles)
            print(f"{board.name:<8}{combat:<8}", *(f"{share:6.1%}" for share in tenths), flush=True)
    print(f"A report takes {reporting / folding:.1f} times as long as folding the same log.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
