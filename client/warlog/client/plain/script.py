"""Piped input is written ahead of the game, so each line waits for the moment that it is meant for."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from warlog.client.joining.game import JoinedGame
from warlog.client.plain.keyboard import Keyboard
from warlog.client.presentation.text import typed
from warlog.client.presentation.text.typed_pages import topic_of
from warlog.rules.state import Stage
from warlog.rules.table_commands import awaited_voters

GRACE_SECONDS = 1.0

_WAIT_FOR_THE_START = ("resign", "board", "cards", "mission", "look", "odds", "auto")


async def wait_for_moment(
    line: str, joined: JoinedGame, keyboard: Keyboard, is_automatic: Callable[[int | None], bool]
) -> None:
    """`is_automatic` says whether a seat's setup is being finished for it."""
    link = joined.link

    def is_awaited() -> bool:
        awaited = filter(joined.link_of, (*awaited_voters(link.state), link.state.to_move()))
        return any(not is_automatic(seat) for seat in awaited)

    def need_not_wait() -> bool:
        """A program that is still writing is told that it is another person's turn, and may go on talking."""
        state = link.state
        if link.problem:
            return False
        if state.stage is Stage.LOBBY:
            return not state.starts_when_full and not keyboard.is_script
        if is_awaited():
            return True
        if is_automatic(state.to_move()):
            return False
        return not keyboard.is_script and (state.paused or not state.seats[state.position.turn].bot)

    if (topic_of(line) or typed.command_name(line) in _WAIT_FOR_THE_START) and link.state.starts_when_full:
        await link.until(lambda: link.state.stage is not Stage.LOBBY)
    if typed.needs_turn(line):
        await link.until(need_not_wait)
        with suppress(TimeoutError):  # the program may have heard of its turn before this client did
            await asyncio.wait_for(link.until(is_awaited), GRACE_SECONDS)
