"""Carries out a chain of attacks as ordinary commands."""

from collections.abc import Awaitable, Callable
from itertools import pairwise

from warlog.client.net.link import Link
from warlog.client.presentation.text.attack_path import floor_for
from warlog.client.presentation.text.typed import Route
from warlog.rules import commands as c
from warlog.rules.choices import Choices
from warlog.rules.state import Phase


async def launch(link: Link, route: Route, go_on: Callable[[], Awaitable[bool]]) -> str:
    """Blitz along the path, moving everything in, and say how it ended. The last move-in is left open."""
    seat, path, limit = link.seat, route.path, route.limit
    assert seat is not None
    for source, target in pairwise(path):
        here, there = (link.state.board.territories[t].name for t in (source, target))
        choices = Choices(link.state, seat)
        if choices.must_trade:
            return f"The campaign stopped in {here}: you must trade cards."
        if source != path[0] and (choices.phase is not Phase.ATTACK or not choices.spare(source)):
            return f"The campaign ran out in {here}."
        before = link.state.position.armies_on(source)
        await link.submit(c.Blitz(source, target, floor_for(link.state, source, limit)))
        if limit is not None:
            limit = max(0, limit - before + link.state.position.armies_on(source))
        if link.state.position.owners[target] != seat:
            return f"The campaign {'reached your loss limit' if limit == 0 else 'failed'} at {there}."
        if target == path[-1] or link.is_over:
            break
        if limit == 0:
            return f"The campaign took {there}, and reached your loss limit."
        if not await go_on() or not (allowed := Choices(link.state, seat).move_in):
            return f"The campaign stopped in {there}."
        await link.submit(c.MoveIn(allowed[-1]))
    return "The campaign succeeded."
