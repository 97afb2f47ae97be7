"""Whether the order of play is fair among four `normal` at the default table.

Run from the checkout: python -m tests.benchmarks.first_round [GAMES]
"""

import sys
from collections import Counter
from statistics import median

from warlog.bots.match import derive_seed, play_match
from warlog.bots.normal import NormalBot
from warlog.maps import classic
from warlog.rules.settings import Settings

SEED = 2718


class Counting(NormalBot):
    """Notes how much of the land that it was dealt is still its own at its first turn."""

    dealt = kept = None

    def choose(self, view):
        self.dealt = self.dealt or len(view.territories())
        if view.round == 1 and self.kept is None:
            self.kept = len(view.territories()) / self.dealt
        return super().choose(view)


def measure(games, settings, seed=SEED):
    """The wins of each place in the order, and the part of their land that the last mover kept."""
    wins, kept = Counter(), []
    for game in range(games):
        bots = [Counting() for _ in range(4)]
        result = play_match(classic(), settings, bots, derive_seed(seed, game))
        order = result.state.position.order
        wins.update(order.index(seat) for seat in result.state.winners)
        kept.append(bots[order[-1]].kept or 0)
    return [wins[place] for place in range(4)], kept


if __name__ == "__main__":
    games = int(sys.argv[1]) if sys.argv[1:] else 1_000
    wins, kept = measure(games, Settings())
    print("Wins by place in the order:", ", ".join(f"{won / games:.1%}" for won in wins))
    print(f"The last mover keeps a median {median(kept):.0%} of their land")
    print(f"and three quarters or more in {sum(part >= 0.75 for part in kept) / games:.0%} of games")
