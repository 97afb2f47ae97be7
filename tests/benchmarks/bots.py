"""What the bots cost: CPU for a game, a decision and a turn, beside `easy` in the same run.

Run from the checkout: python -m tests.benchmarks.bots
"""

from collections import Counter
from statistics import median, quantiles
from time import process_time

from tests.bots.boards import odd_board
from warlog.bots import Bot
from warlog.bots.match import play_match
from warlog.bots.roster import builtin
from warlog.maps import classic
from warlog.rules.settings import BotLevel, Settings


class Timed(Bot):
    def __init__(self, level, times, turns):
        self.bot, self.times, self.turns = builtin(level), times, turns

    def choose(self, view):
        start = process_time()
        move = self.bot.choose(view)
        self.times.append(process_time() - start)
        self.turns[self, view.round] += self.times[-1]
        return move


def measure(title, board, settings, games):
    print(f"{title}: one bot against three normal; CPU for the whole game, and for that bot's decisions")
    yardstick = None
    for level in (BotLevel.EASY, BotLevel.NORMAL, BotLevel.HARD, BotLevel.EXPERT):
        times, turns, start = [], Counter(), process_time()
        for seed in range(games):
            rivals = [builtin(BotLevel.NORMAL) for _ in range(3)]
            play_match(board, settings, [Timed(level, times, turns), *rivals], seed)
        game = (process_time() - start) / games
        yardstick = yardstick or game
        print(
            f"  {level:6} {game:6.2f} s a game ({game / yardstick:.1f} x easy)"
            f"  mean {1000 * sum(times) / len(times):5.1f} ms"
            f"  99% under {1000 * quantiles(times, n=100)[-1]:5.1f} ms  slowest {1000 * max(times):5.1f} ms"
            f"  a turn {1000 * median(turns.values()):4.0f} ms, at most {1000 * max(turns.values()):4.0f} ms"
        )


if __name__ == "__main__":
    play_match(classic(), Settings(), [builtin(BotLevel.HARD) for _ in range(2)], 0)  # builds the odds tables
    measure("Classic", classic(), Settings(), 30)
    measure("1,000 territories, 5 rounds", odd_board(1_000), Settings(max_rounds=5), 1)
