"""One seeded game night. For many: python -m tests.simulation.run SEEDS [FIRST]"""

import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from structlog.testing import capture_logs

from tests.rules.tables import NAMES, ring
from tests.simulation import checker
from tests.simulation.clients import Client, Host, Player
from tests.simulation.world import Universe
from warlog.rules import commands as c
from warlog.rules.settings import BotLevel, CombatMode, Mode, Settings, Setup
from warlog.rules.state import Stage

BOARD = ring(6)
RECORDS = 45


class Party:
    """Plays through the mishaps for a while. Then they stop, the host ends the game, and all must agree."""

    def __init__(self, seed):
        self.universe = universe = Universe(seed)
        rng = universe.rng
        self.board, self.game, self.calm = BOARD, None, False
        self.people, self.bots = rng.choice([(2, (BotLevel.EASY,)), (2, (BotLevel.RANDOM,)), (3, ())])
        self.settings = Settings(
            mode=rng.choice(list(Mode)),
            setup=rng.choice([Setup.AUTO] * 5 + list(Setup)),
            combat=rng.choice(list(CombatMode)),
            turn_seconds=rng.choice([None, 2, 8]),
            bot_delay_ms=0,
        )
        players = [Player(universe, name, self) for name in NAMES[: self.people]]
        self.clients = [Host(universe, "Host", self), Client(universe, "Sam", self), *players]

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


def simulate(seed):
    """How often each mishap and each event happened. Raises `Violation` if a promise was broken."""
    with capture_logs() as logged:
        party = Party(seed)
        with party.universe.store as store:
            party.play()
            games = [store.records(summary.game) for summary in store.summaries()]
    try:
        events = checker.judge(games, party.clients, logged)
        checker.check_same_board([client.session.state for client in party.clients])
    except checker.Violation as violation:
        violation.add_note(f"seed {seed}")
        raise
    acknowledged = sum(len(client.acknowledged) for client in party.clients)
    return party.universe.mishaps + events + Counter(records=len(games[0]), acknowledged=acknowledged)


def attempt(seed):
    try:
        return simulate(seed)
    except checker.Violation as violation:
        print(f"seed {seed}: {violation}", flush=True)
        return Counter(violations=1)


def main(seeds=10_000, first=0):
    began = time.monotonic()
    with ProcessPoolExecutor() as pool:
        totals = sum(pool.map(attempt, range(first, first + seeds), chunksize=25), Counter())
    for name, times in sorted(totals.items()):
        print(f"{times:>10,}  {name}")
    print(f"{seeds:,} seeds in {time.monotonic() - began:.0f} s: {totals['violations']} violations")
    return int(bool(totals["violations"]))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
