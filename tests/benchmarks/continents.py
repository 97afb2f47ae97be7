"""How often the first player to hold each continent goes on to win, in games between `normal` bots.

Run from the checkout: python -m tests.benchmarks.continents [GAMES [MAP ...]]
"""

import sys
from collections import Counter
from statistics import median

from warlog.bots.match import derive_seed, play_match
from warlog.bots.normal import NormalBot
from warlog.maps import load_map
from warlog.rules.settings import Settings

SEED = 1618
EARLY = 5  # rounds; whoever first holds a large continent late has all but won already


class Noting(NormalBot):
    """Notes the continents that it is the first to hold at the start of a turn, and in which round."""

    def __init__(self, firsts):
        super().__init__()
        self.firsts, self.round = firsts, 0

    def choose(self, view):
        if view.round > self.round:
            self.round, own = view.round, set(view.territories())
            for continent, members in enumerate(view.board.members):
                if own.issuperset(members):
                    self.firsts.setdefault(continent, (view.seat, view.round))
        return super().choose(view)


def measure(board, players, games):
    """By continent, ever and early: the games in which it was held, and those that its first holder won."""
    held, won, rounds = Counter(), Counter(), []
    for game in range(games):
        firsts = {}
        bots = [Noting(firsts) for _ in range(players)]
        result = play_match(board, Settings(), bots, derive_seed(SEED, game))
        rounds.append(result.state.position.round)
        for continent, (seat, since) in firsts.items():
            for key in [(continent, "ever"), (continent, "early")][: 1 + (since <= EARLY)]:
                held[key] += 1
                won[key] += seat == result.winner
    return held, won, median(rounds)


if __name__ == "__main__":
    games = int(sys.argv[1]) if sys.argv[1:] else 300
    for name in sys.argv[2:] or ("classic", "europe", "united-states"):
        board = load_map(name).board
        for players in (4, 6, 8):
            held, won, rounds = measure(board, players, games)
            print(f"{name}, {players} players: a median of {rounds:.0f} rounds")
            for index, continent in enumerate(board.continents):
                keys = [(index, "ever"), (index, "early")]
                shares = (f"{key[1]} {won[key] / max(held[key], 1):4.0%} of {held[key]:<4}" for key in keys)
                print(f"  {continent.name:14} +{continent.bonus}", *shares, flush=True)
