"""A server whose door applies on loopback too, and short ways to fill its table."""

from contextlib import asynccontextmanager

from tests.server.live import eventually
from tests.web.fingers import button, press, sees, sit_down
from tests.web.tabs import device_of, errand, web_server
from warlog.maps import classic
from warlog.protocol.plan import Plan
from warlog.rules.commands import Resign
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import BotLevel, Settings, Setup
from warlog.server.game.submission import Submission
from warlog.server.transport.allowed_hosts import AllowedHosts


class Group:
    """Whoever has a `tab` is a device with no browser. The one under test has a real page."""

    def __init__(self, server):
        self.server, self.url, self._games = server, server.url, 0

    def link(self, path=""):
        return f"{self.url}{path}#key={self.server.service.invitation()}"

    def state(self, game):
        return self.server.table(game).state

    def names(self, game):
        return [seat.name for seat in self.state(game).seats if seat.player is not None]

    def people(self):
        return list(self.server.service.hub.members.group.people.values())

    async def game(self, people=2, bots=0, starts_when_full=True):
        self._games += 1
        settings = Settings(setup=Setup.AUTO, bot_delay_ms=60_000)
        seats = plan_seats(people, [BotLevel.EASY] * bots)
        plan = Plan(classic(), settings, seats, starts_when_full, seed=self._games)
        return await self.server.make(plan, self.host_token(self._games))

    def host_token(self, number=1):
        return f"the-host-of-game-{number}"

    async def tab(self, path, name, **opening):
        invitation = self.server.service.invitation()
        return await self.server.tab(path, invitation=invitation, **device_of(name) | opening)

    async def seat(self, game, name, is_host=False):
        claim = {"host": self.host_token(self._games) if is_host else None}
        tab = await self.tab(f"/play/{game}", name, claim=claim, errand=errand("sit", name)["errand"])
        await tab.has("seated")
        return tab

    async def scan(self, page, game, name):
        await sit_down(page, self.link(f"play/{game}"), name)
        await eventually(lambda: self.is_connected(game, name))

    def is_connected(self, game, name):
        return any(self.state(game).name_of(seat) == name for seat in self.server.table(game).audience.seated)

    async def goes_away(self, tab, game, name):
        tab.socket.transport.abort()
        await eventually(lambda: not self.is_connected(game, name))

    async def resign(self, game, *names):
        for name in names:
            player = next(seat.player for seat in self.state(game).seats if seat.name == name)
            await self.server.table(game).carry_out(Submission(Resign(), player))


@asynccontextmanager
async def group_server(folder, **options):
    """An allowed host name suggests a proxy, so this machine's browsers are strangers."""
    async with web_server(folder, names=AllowedHosts(["games.example"]), **options) as server:
        yield Group(server)


async def agrees(tab, title, answer="yes"):
    """Answers the banner whose title has this text, and returns it."""
    await eventually(lambda: title in (tab.screen.get("question") or {}).get("title", ""))
    question = tab.screen["question"]
    await tab.send(*question[answer]["intents"])
    return question


async def chooses(tab, label):
    """From the dialog that is open, or about to be."""

    def offered():
        return [str(choice) for choice in (tab.screen.get("dialog") or {}).get("choices", [])]

    await eventually(lambda: any(label in choice for choice in offered()))
    index = next(index for index, choice in enumerate(offered()) if label in choice)
    await tab.send(["Answer", tab.screen["dialog"]["number"], index])


async def taps(page, *names):
    for name in names:
        await press(page, name)


async def plays_as(page, name):
    await button(page, f", {name}, ").wait_for(state="attached")
    await sees(page, "You")
