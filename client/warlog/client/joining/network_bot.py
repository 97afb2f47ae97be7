"""Plays one seat over the network with a bot that runs in this process."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from random import Random
from typing import Any

from warlog.bots import Bot, View
from warlog.bots.match import Foul, ask
from warlog.bots.roster import describe_error
from warlog.client.net.link import Link
from warlog.client.net.session import RETRYABLE_CODES
from warlog.rules import commands as c
from warlog.rules.check import check_move
from warlog.rules.errors import InputError, Refusal, WarlogError
from warlog.rules.state import Stage, State
from warlog.rules.table_commands import awaited_voters

# The game moved on while the bot was thinking; it will be asked again.
_STALE_MOVE_CODES = (
    "stale",
    "paused",
    "not_your_turn",
    "game_over",
    "no_rewind_asked",
    "no_vote",
    "already_started",
)


def make_bot(factory: Callable[[], Bot]) -> Bot:
    try:
        return factory()
    except Exception as error:
        raise InputError(f"The bot cannot be made: {describe_error(error)}.") from error


async def play_seat(link: Link, bot: Bot) -> None:
    """Returns when the game ends."""
    rng = Random()
    while not link.is_over:
        state, seat = link.state, link.seat
        try:
            if seat is None:
                await link.changed()
            elif state.stage is Stage.LOBBY and not (state.seats[seat].ready or state.starts_when_full):
                await link.submit(c.SetReady(True))
            elif seat in awaited_voters(state):
                await link.submit(c.AnswerRewind(True))
            elif state.to_move() == seat and not state.seats[seat].bot:
                if move := await _unless_over(link, _think(bot, state, seat, rng)):
                    await link.submit(move, seen=state.seq)
            else:
                await link.changed()
        except Refusal as refusal:
            if refusal is link.failure or refusal.code not in (*_STALE_MOVE_CODES, *RETRYABLE_CODES):
                raise
            await asyncio.sleep(1 if refusal.code in RETRYABLE_CODES else 0)


async def _unless_over(link: Link, thinking: asyncio.Future[c.Move]) -> c.Move | None:
    over = asyncio.ensure_future(link.until(lambda: link.is_over))
    try:
        either: list[asyncio.Future[Any]] = [thinking, over]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        return thinking.result() if thinking.done() else over.result()
    finally:
        over.cancel()
        thinking.cancel()


def _think(bot: Bot, state: State, seat: int, rng: Random) -> asyncio.Future[c.Move]:
    """Runs in a daemon thread, so a slow or hung bot blocks neither the connection nor the exit."""
    result: Future[c.Move] = Future()
    result.set_running_or_notify_cancel()

    def choose() -> None:
        try:
            move = ask(bot, View(state, seat, rng))
            check_move(state, seat, move)
            result.set_result(move)
        except Refusal as refusal:
            result.set_exception(WarlogError(f"The bot made an illegal move. {refusal}"))
        except (Foul, KeyboardInterrupt) as foul:
            result.set_exception(WarlogError(f"The bot {foul}. Its seat is kept."))

    threading.Thread(target=choose, daemon=True).start()
    return asyncio.wrap_future(result)
