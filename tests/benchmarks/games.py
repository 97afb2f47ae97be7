"""Real games, played beforehand, so that a benchmark spends no time on thinking."""

from functools import cache

from warlog.bots import Bot
from warlog.bots.match import derive_seed, play_match
from warlog.bots.roster import builtin
from warlog.log.timeline import Timeline
from warlog.maps import classic
from warlog.rules import commands as c
from warlog.rules.settings import BotLevel, Settings

PLAYERS = 4
LADDER = (BotLevel.HARD, BotLevel.NORMAL, BotLevel.EASY)
FIRST_MOVE = PLAYERS + 2  # after the creation, the joins and the start


@cache
def real_game(seed):
    """The sealed records of a whole game between `normal` bots on the classic map."""
    bots = [builtin(BotLevel.NORMAL) for _ in range(PLAYERS)]
    return play_match(classic(), Settings(), bots, seed, record=True).records


def mixed_game(number):
    """The levels and the timeline of a game of a `hard`, a `normal`, an `easy` and one more of those two."""
    levels, seed = (*LADDER, LADDER[1 + number % 2]), derive_seed("review", number)
    played = play_match(classic(), Settings(), [*map(builtin, levels)], seed, record=True)
    return levels, Timeline(sealed.record for sealed in played.records)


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


def long_game(records):
    """A finished game of a little over that many records."""
    bots = [Skirmisher() for _ in range(PLAYERS)]
    settings = Settings(max_rounds=records // (3 * PLAYERS))
    return play_match(classic(), settings, bots, seed=records, record=True).records
