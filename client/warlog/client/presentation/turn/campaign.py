"""Carries out a chain of attacks as ordinary commands."""

from collections.abc import Awaitable, Callable, Sequence
from itertools import pairwise

from warlog.client.net.link import Link
from warlog.rules import commands as c
from warlog.rules.choices import Choices
from warlog.rules.state import Phase


async def launch(link: Link, path: Sequence[int], go_on: Callable[[], Awaitable[bool]]) -> str:
    """Blitz along the path, moving everything in, and say how it ended. The last move-in is left open."""
    seat = link.seat
    assert seat is not None
    for source, target in pairwise(path):
        here, there = (link.state.board.territories[t].name for t in (source, target))
        choices = Choices(link.state, seat)
        if choices.must_trade:
            return f"The campaign stopped in {here}: you must trade cards."
        if source != path[0] and (choices.phase is not Phase.ATTACK or not choices.spare(source)):
            return f"The campaign ran out in {here}."
        await link.submit(c.Blitz(source, target))
        if link.state.position.owners[target] != seat:
            return f"The campaign failed at {there}."
        if target == path[-1] or link.is_over:
            break
        if not await go_on() or not (allowed := Choices(link.state, seat).move_in):
            return f"The campaign stopped in {there}."
        await link.submit(c.MoveIn(allowed[-1]))
    return "The campaign succeeded."
