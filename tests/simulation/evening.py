"""One seeded evening with people: friends play while episodes befall them, and then those left end it."""

import asyncio
from collections import Counter
from contextlib import suppress

from structlog.testing import capture_logs

from tests.rules.tables import ring
from tests.server.virtual import OWNER_KEY
from tests.simulation import checker, people_checker
from tests.simulation.devices import Closed, Device
from tests.simulation.episodes import EPISODES
from tests.simulation.visits import Visit
from tests.simulation.world import Universe
from warlog.client.net.session import Credentials
from warlog.protocol import messages as m
from warlog.protocol.group import Role
from warlog.rules.settings import BotLevel, Mode, Settings
from warlog.rules.state import Stage

BOARD = ring(12)
FRIENDS = ("Ann", "Bob", "Cy")
EPISODES_PER_EVENING = 4
EPISODE_SECONDS = 120  # after which one is cut short
ENDING_SECONDS = 600  # for which those who are left try


class Evening:
    def __init__(self, universe):
        self.universe, self.rng = universe, universe.rng
        self.owner = Device(universe, role=Role.PROGRAM, owner_key=OWNER_KEY)
        self.devices, self.visits = [], []
        self.invitation = ""  # the last that the owner printed
        self.people, self.games = {}, {}  # what anyone could overhear: numbers by name, and ids in order
        self.impersonated = set()
        self.is_calm = False
        self.happened = Counter()
        self._tasks = []

    def spawn(self, coroutine):
        self._tasks.append(task := self.universe.loop.create_task(coroutine))
        return task

    def new_device(self, **hello):
        self.devices.append(device := Device(self.universe, **hello))
        return device

    async def as_owner(self, kind, *fields):
        with self.owner.open() as tab:
            return await tab.ask(kind, *fields)

    async def show_invitation(self, device):
        self.invitation = device.hello["invitation"] = (await self.as_owner(m.ListGroup)).invitation

    async def friends_device(self, name):
        """It has scanned the invitation, or else will ask or give the password."""
        device = self.new_device(asking=name, password=self.universe.password)
        if self.rng.random() < 0.6 or not any(visit.state for visit in self.visits):
            await self.show_invitation(device)
        return device

    def answer_to(self, words):
        return next((device.is_welcome for device in self.devices if device.words == words), None)

    async def find(self, condition, seconds=30):
        """A visit of which that is true."""
        for _ in range(seconds * 2):
            if found := [visit for visit in self.visits if condition(visit)]:
                return self.rng.choice(found)
            await asyncio.sleep(0.5)
        raise Closed("there was nobody like that")

    async def make_game(self, maker, people):
        rng, token = self.rng, self.rng.randbytes(12).hex()
        teams = rng.choice([None, None, 2])
        settings = Settings(
            mode=Mode.WORLD if teams else Mode.MISSION,
            teams=teams,
            turn_seconds=rng.choice([None, None, None, 5]),
            bot_delay_ms=1000,
        )
        bots = (BotLevel.RANDOM,) * (4 - people)
        reply = await maker.front.ask(m.NewGame, token, BOARD, settings, people, bots)
        if isinstance(reply, m.Refused):
            raise Closed(reply.code)
        game = reply.game.game
        self.games[game], maker.device.host_tokens[game] = None, token
        await maker.sit_down(game)
        with maker.device.open(Credentials(game, None, token, maker.person)) as tab:
            await tab.until(lambda: tab.session.status)
        return game

    async def pass_by(self, episodes, is_first_cut):
        """Returns the names of those who were left at the end."""
        try:
            await asyncio.wait_for(self._gather(), ENDING_SECONDS)
            await self._live_through(episodes, is_first_cut)
            return await self._end()
        finally:
            for task in self._tasks:
                task.cancel()
            for outcome in await asyncio.gather(*self._tasks, return_exceptions=True):
                if isinstance(outcome, Exception):
                    raise outcome

    async def _gather(self):
        for name in FRIENDS:
            visit = Visit(self, name, await self.friends_device(name))
            if self.rng.random() < 0.2:  # the scanner's browser, and their usual one
                self.universe.after(5, Visit(self, name, visit.device).stop)
        while not self.games:
            maker = await self.find(lambda visit: visit.person is not None, 120)
            with suppress(Closed):
                await self.make_game(maker, len(FRIENDS))
            await asyncio.sleep(0.5)
        await asyncio.sleep(self.rng.choice([0, 8, 12]))

    async def _live_through(self, episodes, is_first_cut):
        running = []
        for episode in episodes:
            is_cut = is_first_cut if not running else self.rng.random() < 0.2
            running.append(self.spawn(self._episode(episode, is_cut)))
            await asyncio.wait(running[-1:], timeout=self.rng.uniform(3, 30))
        await asyncio.wait(running, timeout=EPISODE_SECONDS)
        for task in running:
            task.cancel()

    async def _episode(self, episode, is_cut):
        """An episode yields once, when its cast is there and the action is about to begin."""
        steps, restart = episode(self), None
        try:
            with suppress(Closed):
                await anext(steps)
                self.happened[f"episode: {episode.__name__}"] += 1
                if is_cut:
                    restart = self.universe.loop.call_later(self.rng.expovariate(0.7), self._restart, episode)
                await anext(steps, None)
        finally:
            if restart:
                restart.cancel()
            await steps.aclose()

    def _restart(self, episode):
        if self.universe.server:
            self.happened[f"restart during: {episode.__name__}"] += 1
            self.universe.crash()

    async def _end(self):
        """The mishaps stop and most go home. The owner only shows the invitation to whoever needs it."""
        self.is_calm, self.universe.hazard = True, 0
        own = {visit.name: visit.device for visit in reversed(self.visits) if visit.device.is_welcome}
        left = self.rng.sample(sorted(own), min(len(own), self.rng.choice([1, 1, 2, 3])))
        for visit in list(self.visits):
            visit.stop()
        self.impersonated.clear()
        await asyncio.sleep(0)
        for name in left:
            await self.show_invitation(own[name])
            Visit(self, name, own[name])
        for _ in range(ENDING_SECONDS // 2):
            await asyncio.sleep(2)
            if all(map(_is_done, self.visits)):
                break
        return left


def _is_done(visit):
    session = visit.front.session
    is_known = session.is_current and any(each.person == visit.person for each in session.group.people)
    is_at_a_game = visit.state and visit.state.stage is not Stage.OVER
    return is_known and not is_at_a_game and all(seat.person != visit.person for seat in session.group.seats)


def simulate_evening(seed, only=None):
    """How often each thing happened. Raises `Violation` if a promise was broken.

    Seeds take turns for their first episode, and every other round of them restarts the server in it.
    `only` gives the one episode that there is to be.
    """
    rounds, turn = divmod(seed, len(EPISODES))
    with capture_logs() as logged, Universe(f"evening {seed}", "sesame" if seed % 7 == 6 else "") as universe:
        evening = Evening(universe)
        episodes = (
            [only] if only else [EPISODES[turn], *evening.rng.sample(EPISODES, EPISODES_PER_EVENING - 1)]
        )
        left = universe.loop.run_until_complete(evening.pass_by(episodes, not only and rounds % 2 == 0))
        evidence, store = universe.evidence, universe.store
        evidence.logs = {log: store.records(log) for log, seq in evidence.stored if seq == 0}
    try:
        seen = people_checker.judge(evidence, left, logged)
    except checker.Violation as violation:
        violation.add_note(f"evening {seed}")
        raise
    return universe.mishaps + evening.happened + seen
