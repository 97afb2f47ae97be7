"""What several episodes do."""

import asyncio
from contextlib import suppress

from tests.simulation.devices import Closed
from warlog.client.net.session import Credentials
from warlog.protocol import messages as m
from warlog.protocol.group import Asking
from warlog.rules import commands as c
from warlog.rules.state import Stage


def is_playing(visit):
    return visit.is_playing


def is_seated(visit):
    return visit.seat is not None and visit.state.stage is not Stage.OVER


def is_hosting(visit):
    return is_seated(visit) and visit.is_host


def switch_off(evening, name, silently=False):
    """Every device at which they are. Returns one of them."""
    devices = [visit.device for visit in evening.visits if visit.name == name]
    if not devices:
        raise Closed("they have gone")
    for visit in [visit for visit in evening.visits if visit.name == name]:
        if silently:
            visit.device.vanish()
        visit.stop()
    return devices[0]


async def restart(universe, hours_off=0):
    universe.crash(hours_off)
    while not universe.server:
        await asyncio.sleep(0.5)


async def whisperer(evening):
    """Someone who is playing, and has just said something private."""
    visit = await evening.find(is_playing)
    await visit.table.submit(c.Whisper((visit.seat + 1) % len(visit.state.seats), "between us"))
    return visit


async def until_seated(visit, seconds=20):
    with suppress(Closed):
        await visit.evening.find(lambda each: each is visit and visit.seat is not None, seconds)


async def end_a_game(evening):
    """Returns its id. It holds private talk."""
    await whisperer(evening)
    host = await evening.find(is_hosting)
    game = host.state.game
    await host.table.submit(c.Abandon())
    return game


async def pry(evening, device):
    """Asks for all that is not this device's: others' seats and names, logs, and the owner's powers."""
    rng, games = evening.rng, list(evening.games)
    name, person = rng.choice(sorted(evening.people.items()))
    with suppress(Closed), device.open() as tab:
        await tab.ask(m.ListGames)
        for game in games[:1] + games[1:][-1:]:
            await tab.ask(m.Export, game)
            await tab.ask(m.Export, game, 0, True)
        await tab.ask(m.ListGroup)
        await tab.ask(m.RemoveMember, name)
        await tab.ask(m.JoinGame, games[-1], "", name, rng.randbytes(8), person)
        await tab.ask(m.Introduce, name)
        for other in evening.devices:
            if other.words and other.is_welcome is not True:
                for asking in Asking:
                    await tab.ask(m.AnswerRequest, other.words, asking, True)
    for own in (Credentials(games[0], person=person), Credentials(games[-1], person=person)):
        with suppress(Closed), device.open(own) as tab:
            await tab.until(lambda tab=tab: tab.session.status, 3)


async def device_with_code(evening, issuer, seat):
    """Returns a new device that has nothing but a code for that seat, its person's name, and the code."""
    name = issuer.state.name_of(seat).split()[0]  # Cy sits as "Cy 2" beside a Cy who was removed
    reply = await issuer.table.ask(m.IssueCode, seat)
    if isinstance(reply, m.Refused):
        raise Closed(reply.code)
    device = evening.new_device(code=reply.code, password=evening.universe.password)
    return device, name, reply.code
