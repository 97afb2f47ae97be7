"""The bots' pace is the server's. This asks it to hurry them, or to change that pace."""

from contextlib import suppress

from warlog.client.joining.followed import FollowedGame
from warlog.client.net.link import Link
from warlog.client.presentation.text.typed import PACE_OPTION, Pace
from warlog.protocol import messages as m
from warlog.rules.errors import Refusal


async def send(link: Link, pace: Pace) -> str:
    """Returns a sentence that says what changed."""
    if (delay_ms := pace.delay_ms) is None:
        await link.ask(m.Hurry, m.Paced)
        return "The bots hurry until it is a person's turn."
    await link.ask(lambda id_: m.SetPace(id_, delay_ms), m.Paced)
    return f"The bots' pace is now {PACE_OPTION.shown(delay_ms)}."


def plays_alone(joined: FollowedGame) -> bool:
    """Whether every person who is still in the game is at this screen."""
    state = joined.link.state
    others = [seat for seat in state.active_seats() if not (state.seats[seat].bot or joined.link_of(seat))]
    return joined.link.seat is not None and not others


def may_set_pace(joined: FollowedGame) -> bool:
    link = joined.link
    has_bots = any(seat.bot for seat in link.state.seats) and not link.is_over
    return has_bots and (link.is_host or plays_alone(joined))


def may_hurry(joined: FollowedGame) -> bool:
    """With one key, and so only where nobody else would miss the moves."""
    state, mover = joined.link.state, joined.link.state.to_move()
    return mover is not None and bool(state.seats[mover].bot) and may_set_pace(joined) and plays_alone(joined)


async def hurry(joined: FollowedGame) -> None:
    if may_hurry(joined) and not joined.link.notice:
        with suppress(Refusal):  # the game may have ended meanwhile
            await send(joined.link, Pace(None))
