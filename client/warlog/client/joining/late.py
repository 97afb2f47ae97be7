"""Joining a game that has started: ask for a bot's seat, and wait for the host's answer."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from warlog.client.joining.dialogue import SILENT, Dialogue, GaveUp, Tell
from warlog.client.joining.endpoint import Endpoint
from warlog.client.joining.game import JoinedGame, attend
from warlog.client.joining.naming import NAME_QUESTION, ask_name, is_among, person_for
from warlog.client.joining.seating import new_ticket
from warlog.client.net.link import Link
from warlog.client.net.session import RETRYABLE_CODES, Credentials
from warlog.protocol import messages as m
from warlog.protocol.group import Person, Role
from warlog.protocol.summary import Summary
from warlog.rules.errors import Refusal, WarlogError
from warlog.rules.names import free_name
from warlog.rules.state import State

WITHDRAW_SECONDS = 3.0  # the longest that a silent server holds up someone who is leaving


async def public_state(endpoint: Endpoint, game: Summary) -> State:
    async with endpoint.link(Credentials(game.game)) as link:
        return link.state


async def _await_seat(watching: Link, person: Person, seat: int) -> None:
    """Returns once the host has given them the seat."""
    request = partial(m.AskForSeat, token="", name=person.name, seat=seat, person=person.person)
    asked = await watching.ask(request, m.Committed)
    await watching.until(lambda: all(request.player != asked.seq for request in watching.state.seat_requests))
    if watching.state.seat_of(asked.seq) is None:
        why = "The game has ended" if watching.is_over else "The host has not given you that seat"
        raise Refusal("seat_refused", f"{why}. You can watch.")


async def _withdraw(link: Link, person: Person) -> bool:
    """False if the host was quicker, or the server did not answer."""
    request = partial(m.WithdrawSeatRequest, game=link.state.game, person=person.person)
    with suppress(WarlogError, TimeoutError):
        await asyncio.wait_for(link.ask(request, m.Done), WITHDRAW_SECONDS)
        return True
    return False


@asynccontextmanager
async def join_late(
    endpoint: Endpoint, game: Summary, name: str | None, seat: int, dialogue: Dialogue = SILENT
) -> AsyncIterator[JoinedGame]:
    """Someone who turns out to have a seat in the game gets that one."""
    home = endpoint.home
    if name is None and dialogue.can_ask and (not home.knows_name or is_among(home.name, game.players)):
        name = await ask_name(dialogue, NAME_QUESTION, "" if home.knows_name else home.name)
    may_claim = name is not None or dialogue.can_ask
    name = name or free_name(home.name, lambda option: is_among(option, game.players))
    async with endpoint.link(Credentials(game.game), role=Role.PERSON) as link:
        endpoint = endpoint.pinned_to(link)
        person, name = await person_for(link, name, game, dialogue, may_claim=may_claim)

        async def ask_host(tell: Tell) -> None:
            link.set_answering(False)  # no question is shown meanwhile
            tell("Waiting for the host's answer...", "")
            await _await_seat(link, person, seat)

        home.keep(ticket := new_ticket(endpoint, game, name, person.person))  # the answer may come later
        try:
            if link.state.player_of(person.person) is None:
                await dialogue.wait(ask_host)
        except (GaveUp, asyncio.CancelledError):
            if await _withdraw(link, person):
                home.discard(ticket)
            raise
        except Refusal as refusal:
            if refusal.code not in RETRYABLE_CODES:
                home.discard(ticket)
            raise
    if may_claim:
        home.remember_name(name)
    # A seat sees more of each record than a spectator, so it follows the game again from the start.
    async with attend(endpoint, game, [ticket]) as joined:
        yield joined
