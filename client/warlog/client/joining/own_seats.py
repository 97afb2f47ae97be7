"""The seats of the people at this keyboard, in a game that this process serves."""

from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager

from warlog.client.data.folder import Ticket
from warlog.client.joining.dialogue import Dialogue
from warlog.client.joining.endpoint import Endpoint
from warlog.client.joining.game import JoinedGame, attend
from warlog.client.joining.naming import is_among
from warlog.client.joining.seating import Seating, seating_at
from warlog.protocol.summary import Summary
from warlog.rules.names import free_name


@asynccontextmanager
async def take_new_seats(
    endpoint: Endpoint, game: Summary, names: Sequence[str], dialogue: Dialogue, *, seeded: bool
) -> AsyncIterator[JoinedGame]:
    with ExitStack() as held:
        tickets: list[Ticket] = []
        async with seating_at(endpoint, game, held, dialogue, seeded=seeded) as seating:
            for name in names:
                if game.is_fork:
                    tickets.append(await seating.sit_with_token(name))
                else:
                    own = free_name(name, lambda option: is_among(option, (each.name for each in tickets)))
                    tickets.append(await seating.sit_as(own, may_claim=endpoint.home.knows_name))
        async with attend(endpoint, game, tickets) as joined:
            yield joined


@asynccontextmanager
async def return_to_own_seats(endpoint: Endpoint, game: Summary) -> AsyncIterator[JoinedGame]:
    """With none left, the host watches."""
    own = [ticket for ticket in endpoint.home.tickets(game.game) if ticket.at_own_server]
    with ExitStack() as held:
        async with seating_at(endpoint, game, held) as seating:
            tickets = [await _return_to(seating, ticket) for ticket in own]
        async with attend(endpoint, game, list(filter(None, tickets))) as joined:
            yield joined


async def _return_to(seating: Seating, ticket: Ticket) -> Ticket | None:
    """If the server has had to make a new certificate, this is a new device to it, though still its owner."""
    is_new_device = ticket.person is not None and ticket.address.identity != seating.endpoint.identity
    if not is_new_device:
        return await seating.return_to(ticket)
    seating.endpoint.home.discard(ticket)
    return (
        await seating.sit_as(ticket.name, may_claim=True)
        if is_among(ticket.name, seating.game.away)
        else None
    )
