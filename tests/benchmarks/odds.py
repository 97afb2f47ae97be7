"""The exact odds against a simulation, and at their limits: python tests/benchmarks/odds.py"""

import random
import sys
import time
import tracemalloc

from warlog.odds import MAX_ARMIES, MAX_STEPS, campaign

LEAST_RATIO = 100


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def plain_battles(trials=10_000):
    """As lean as plain Python gets, so that the ratio is not flattered."""
    uniform, wins = random.Random(0).random, 0
    for _ in range(trials):
        attackers = defenders = 40
        while attackers and defenders:
            ours = sorted([int(uniform() * 6) for _ in range(min(3, attackers))], reverse=True)
            theirs = sorted([int(uniform() * 6) for _ in range(min(2, defenders))], reverse=True)
            for our, their in zip(ours, theirs, strict=False):
                if our > their:
                    defenders -= 1
                else:
                    attackers -= 1
        wins += not defenders
    return wins / trials


def main():
    # The engine keeps no results. Only its first call differs: that derives the chances of a single roll.
    first = seconds(lambda: campaign(40, 40))
    exact = seconds(lambda: [campaign(40, 40) for _ in range(100)]) / 100
    simulated = seconds(plain_battles)
    print(f"40 v 40, 10,000 simulated   {simulated * 1000:8.1f} ms")
    print(f"40 v 40, exact              {exact * 1000:8.1f} ms   {simulated / exact:.0f} times faster")
    print(f"40 v 40, exact, first call  {first * 1000:8.1f} ms   {simulated / first:.0f} times faster")

    cases = {
        "1,000 v 1,000": (1000, 1000),
        "10,000 v 10,000": (MAX_ARMIES, MAX_ARMIES),
        "10,000 v 100 of 10,000": (MAX_ARMIES, [MAX_ARMIES] * MAX_STEPS),
    }
    for combat in ("classic", "armello"):
        for name, sides in cases.items():

            def solve(sides=sides, combat=combat):
                campaign(*sides, combat=combat)

            took = seconds(solve)
            tracemalloc.start()
            solve()
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            print(f"{combat} {name:<23} {took:6.2f} s  {peak / 1e6:5.1f} MB allocated")
    return 0 if simulated / exact >= LEAST_RATIO else 1


if __name__ == "__main__":
    sys.exit(main())
