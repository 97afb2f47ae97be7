"""Who may change the bots' pace, and asking the server to hurry them."""

from contextlib import suppress

from warlog.client.joining.followed import FollowedGame
from warlog.protocol import messages as m
from warlog.rules.errors import Refusal


def _plays_alone(joined: FollowedGame) -> bool:
    """Whether every person who is still in the game is at this screen."""
    state = joined.link.state
    others = [seat for seat in state.active_seats() if not (state.seats[seat].bot or joined.link_of(seat))]
    return joined.link.seat is not None and not others


def may_set_pace(joined: FollowedGame) -> bool:
    link = joined.link
    has_bots = any(seat.bot for seat in link.state.seats) and not link.is_over
    return has_bots and (link.is_host or _plays_alone(joined))


def may_hurry(joined: FollowedGame) -> bool:
    """One key hurries the bots, so it is allowed only where nobody else would miss their moves."""
    state, mover = joined.link.state, joined.link.state.to_move()
    return (
        mover is not None and bool(state.seats[mover].bot) and may_set_pace(joined) and _plays_alone(joined)
    )


async def hurry_bots(joined: FollowedGame) -> None:
    if may_hurry(joined) and not joined.link.notice:
        with suppress(Refusal):  # the game may have ended meanwhile
            await joined.link.ask(m.Hurry, m.Paced)
