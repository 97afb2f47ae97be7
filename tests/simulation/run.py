"""One seeded game of programs. For many, and for evenings with people:

python -m tests.simulation.run GAMES EVENINGS [FIRST_SEED]
"""

import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from unittest.mock import patch

from attrs import evolve as replace
from structlog.testing import capture_logs

from tests.rules.tables import NAMES, house_rules, ring
from tests.simulation import checker
from tests.simulation.clients import Client, Host, LateFriend, Player
from tests.simulation.evening import simulate_evening
from tests.simulation.world import Universe
from warlog.bots import seated
from warlog.rules import commands as c
from warlog.rules.settings import BotLevel, CardMode, CombatMode, Fog, Mode, Settings, Setup
from warlog.rules.state import Stage

BOARD, WIDE_BOARD = ring(6), ring(14)
RECORDS = 45


class Party:
    """Plays through the mishaps for a while. Then they stop, the host ends the game, and all must agree."""

    def __init__(self, seed, has_extras):
        self.universe = universe = Universe(seed)
        rng = universe.rng
        self.board, self.game, self.calm, self.has_extras = BOARD, None, False, has_extras
        self.people, self.bots = rng.choice([(2, (BotLevel.EASY,)), (2, (BotLevel.RANDOM,)), (3, ())])
        self.settings = Settings(
            mode=rng.choice(list(Mode)),
            setup=rng.choice([Setup.AUTO] * 5 + list(Setup)),
            combat=rng.choice(list(CombatMode)),
            turn_seconds=rng.choice([None, 2, 8]),
            bot_delay_ms=0,
        )
        if has_extras:
            self._choose_extras(rng)
        players = [Player(universe, name, self) for name in NAMES[: self.people]]
        self.clients = [Host(universe, "Host", self), Client(universe, "Sam", self), *players]
        if has_extras:
            self.clients.append(LateFriend(universe, "Latecomer", self))

    def _choose_extras(self, rng):
        teams, seats = rng.choice([(None, self.people + 1), (2, 4)] * 3 + [(None, 7), (2, 8), (4, 8)])
        self.board = rng.choice([BOARD, WIDE_BOARD, WIDE_BOARD]) if seats <= 6 else WIDE_BOARD
        self.bots = (BotLevel.RANDOM,) * (seats - self.people)
        self.settings = replace(
            self.settings,
            mode=Mode.WORLD if teams and self.settings.mode is Mode.MISSION else self.settings.mode,
            teams=teams,
            fog=rng.choice([Fog.FULL, *Fog]),
            open_spectating=rng.random() < 0.25,
            land_to_win=rng.choice([None, 70]),
            cards=rng.choice([CardMode.ESCALATING, CardMode.RISING]),
            **house_rules(rng),
        )

    def command_of(self, client, state):
        if state.stage is Stage.OVER:
            return None
        if self.calm:
            return c.Abandon() if isinstance(client, Host) and state.stage is Stage.PLAYING else None
        return client.choose(state)

    def play(self):
        host = self.clients[0]

        def is_over(client):
            return client.session.state and client.session.state.stage is Stage.OVER and not client.waiting

        self.universe.run(lambda: len(host.session.records) >= RECORDS or is_over(host), 200)
        self.calm, self.universe.hazard = True, 0
        self.universe.run(lambda: all(map(is_over, self.clients)), 200)


def simulate(seed, has_extras=False):
    """How often each mishap and each event happened. Raises `Violation` if a promise was broken.

    A game that `has_extras` has whispers and a late friend, and may have any option, or eight seats.
    """
    bots_saw, real_view = [], seated.View

    def watched_view(state, seat, rng):
        view = real_view(state, seat, rng)
        bots_saw.append((state.seq, seat, view.seen_owners, view.seen_armies))
        return view

    with capture_logs() as logged, patch.object(seated, "View", watched_view):
        party = Party(seed, has_extras)
        with party.universe as universe:
            party.play()
            store = universe.store
            games = [store.records(summary.game) for summary in store.summaries()]
    try:
        events = checker.judge(games, party.clients, logged, bots_saw)
        checker.check_same_board([client.session.state for client in party.clients])
    except checker.Violation as violation:
        violation.add_note(f"seed {seed}")
        raise
    acknowledged = sum(len(client.acknowledged) for client in party.clients)
    return party.universe.mishaps + events + Counter(records=len(games[0]), acknowledged=acknowledged)


def simulate_game(seed):
    return simulate(seed, has_extras=seed % 2 == 1)


def attempt(simulation, seed):
    try:
        return simulation(seed)
    except checker.Violation as violation:
        print(f"{simulation.__name__}({seed}): {violation}", flush=True)
        return Counter(violations=1)


def main(games=10_000, evenings=1_000, first=0):
    violations = 0
    for title, simulation, seeds in (
        ("games", simulate_game, games),
        ("evenings with people", simulate_evening, evenings),
    ):
        began = time.monotonic()
        with ProcessPoolExecutor() as pool:
            counts = pool.map(partial(attempt, simulation), range(first, first + seeds), chunksize=25)
            totals = sum(counts, Counter())
        for name, times in sorted(totals.items()):
            print(f"{times:>10,}  {name}")
        seconds = time.monotonic() - began
        print(f"{seeds:,} {title} in {seconds:.0f} s: {totals['violations']} violations\n", flush=True)
        violations += totals["violations"]
    return int(bool(violations))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
