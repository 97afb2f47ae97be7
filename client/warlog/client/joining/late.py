"""A late friend's way into a game that has started: ask for a bot's seat, and wait for the host."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from warlog.client.data.folder import Ticket, new_token
from warlog.client.joining.game import JoinedGame, Venue, attend
from warlog.client.net.session import PASSING, Credentials
from warlog.protocol import messages as m
from warlog.protocol.summary import Summary
from warlog.rules.errors import Refusal


@asynccontextmanager
async def ask_for_seat(venue: Venue, game: Summary, name: str, seat: int) -> AsyncIterator[JoinedGame]:
    """Entering lasts until the host has answered. One who gives up and asks again is the same request."""
    home = venue.home
    waiting = (t for t in home.tickets(game.game) if t.name == name and not t.nonce and not t.for_bot)
    ticket = next(waiting, None) or Ticket(game.game, new_token(), name, b"", game.commitment, venue.address)
    with home.using(ticket):
        home.keep(ticket)
        async with venue.link(Credentials(game.game)) as link:
            try:
                asked = await link.ask(lambda id_: m.AskForSeat(id_, ticket.token, name, seat), m.Committed)
            except Refusal as refusal:
                if refusal.code not in PASSING:
                    home.discard(ticket)
                raise
            await link.until(lambda: all(request.player != asked.seq for request in link.state.seat_requests))
            if link.state.seat_of(asked.seq) is None:
                home.discard(ticket)
                why = "The game has ended" if link.is_over else "The host has not given you that seat"
                raise Refusal("seat_refused", f"{why}. You can watch.")
        # A seat is sent other records than a spectator, so it follows the game from the start.
        async with attend(venue, game, [ticket]) as joined:
            yield joined
