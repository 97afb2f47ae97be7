"""Joining a game that has started: ask for a bot's seat, and wait for the host's answer."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from warlog.client.data.folder import Ticket, new_token
from warlog.client.joining.game import Endpoint, JoinedGame, attend
from warlog.client.net.link import Link
from warlog.client.net.session import PASSING, Credentials
from warlog.protocol import messages as m
from warlog.protocol.summary import Summary
from warlog.rules.errors import Refusal
from warlog.rules.state import State


async def public_state(endpoint: Endpoint, game: Summary) -> State:
    async with endpoint.link(Credentials(game.game)) as link:
        return link.state


async def await_seat(watching: Link, token: str, name: str, seat: int) -> None:
    """Returns once the token has the seat. Asking again with the same token makes no second request."""
    asked = await watching.ask(lambda id_: m.AskForSeat(id_, token, name, seat), m.Committed)
    await watching.until(lambda: all(request.player != asked.seq for request in watching.state.seat_requests))
    if watching.state.seat_of(asked.seq) is None:
        why = "The game has ended" if watching.is_over else "The host has not given you that seat"
        raise Refusal("seat_refused", f"{why}. You can watch.")


async def late_ticket(endpoint: Endpoint, game: Summary, name: str, seat: int) -> Ticket:
    """Asks for the seat, and returns once the host has given it."""
    home = endpoint.home
    waiting = (t for t in home.tickets(game.game) if t.name == name and not t.nonce and not t.for_bot)
    ticket = next(waiting, None) or Ticket(
        game.game, new_token(), name, b"", game.commitment, endpoint.address
    )
    home.keep(ticket)
    async with endpoint.link(Credentials(game.game)) as link:
        try:
            await await_seat(link, ticket.token, name, seat)
        except Refusal as refusal:
            if refusal.code not in PASSING:
                home.discard(ticket)
            raise
    return ticket


@asynccontextmanager
async def join_late(endpoint: Endpoint, game: Summary, ticket: Ticket) -> AsyncIterator[JoinedGame]:
    """A seat sees more of each record than a spectator, so it follows the game again from the start."""
    with endpoint.home.using(ticket):
        async with attend(endpoint, game, [ticket]) as joined:
            yield joined
