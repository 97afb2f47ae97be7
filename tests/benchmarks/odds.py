"""The exact odds against a simulation. At their limits: python -m tests.benchmarks.odds"""

import random
import time
import tracemalloc
from statistics import median

from warlog.odds import MAX_ARMIES, MAX_STEPS, campaign, pools, rolls


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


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


def from_nothing():
    """The engine keeps no results, only the chances of a single roll. Here it loses even those."""
    for cached in (*vars(rolls).values(), *vars(pools).values()):
        if hasattr(cached, "cache_clear"):
            cached.cache_clear()
    return seconds(lambda: campaign(40, 40))


def against_simulation(rounds=5):
    times = [
        (from_nothing(), seconds(lambda: campaign(40, 40)), seconds(plain_battles)) for _ in range(rounds)
    ]
    uncached, again, simulated = map(median, zip(*times, strict=True))
    return {
        "odds_vs_simulation": simulated / uncached,
        "odds_ms": uncached * 1000,
        "odds_again_ms": again * 1000,
        "simulation_ms": simulated * 1000,
    }


def main():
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


if __name__ == "__main__":
    main()
