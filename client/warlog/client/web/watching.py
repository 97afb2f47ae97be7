"""The /watch page of a game that is not over."""

import asyncio
from contextlib import AsyncExitStack
from functools import partial

from warlog.client.net.session import Credentials
from warlog.client.web.intents import PageAction
from warlog.client.web.playing import show_game
from warlog.client.web.visit import Visit, first_of
from warlog.protocol import messages as m
from warlog.protocol.group import Standing
from warlog.protocol.summary import Summary
from warlog.rules.text import clean

EARLY_INTENTS = 20  # how many are buffered while a spectator's own screen is being made


async def watch(visit: Visit, game: Summary) -> None:
    await first_of(_go_to_own_seat(visit, game.game), _spectate(visit, game))


async def _go_to_own_seat(visit: Visit, game: str) -> None:
    """A latecomer may be given a seat while they watch."""
    await visit.link.until(lambda: any(not seat.is_held for seat in visit.seats_in(game)))
    visit.redirect(f"/play/{game}")


async def _spectate(visit: Visit, game: Summary) -> None:
    """The shared screen is nobody's. So a tab that does anything gets a screen of its own."""
    claim, resume, buffered = visit.opening.claim, visit.opening.resume, list[PageAction]()
    has_acted = asyncio.Event()

    def take(intent: PageAction) -> None:
        if visit.front.presenter:
            visit.front.take(intent)
        elif len(buffered) < EARLY_INTENTS:
            buffered.append(intent)
        has_acted.set()

    visit.tab.on_intent = take
    async with AsyncExitStack() as own:
        async with AsyncExitStack() as sharing:
            has_powers = claim.host or visit.group.standing is Standing.OWNER
            if not (game.is_private or has_powers or resume):
                await visit.link.ask(partial(m.Spectate, game=game.game), m.GameFound)
                shared = await sharing.enter_async_context(visit.common.shared_screens.subscribe(game.game))
                visit.tab.show(shared.front)
                await first_of(has_acted.wait(), shared.raise_when_ended())
            link = await own.enter_async_context(
                visit.device.link(Credentials(game.game, host_token=claim.host))
            )
            visit.tab.show(visit.front)
        name = clean(visit.own_person.name if visit.own_person else visit.opening.name) or "Guest"
        await show_game(visit, [link], name, claim, resume, buffered)
