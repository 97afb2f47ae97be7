"""From a moment of a finished game to the plan of a new one."""

from collections.abc import Sequence

from warlog.log.chain import Log
from warlog.log.fork import fork_of
from warlog.protocol.plan import Plan
from warlog.rules.errors import InputError
from warlog.rules.settings import BotLevel
from warlog.rules.state import State
from warlog.rules.text import listing


def fork_plan(log: Log, seq: int, bots: Sequence[BotLevel | None]) -> Plan:
    fork = fork_of(log, seq, bots)
    return Plan(fork.board, fork.settings, fork.seats, parent=fork.parent, position=fork.position)


def seat_named(state: State, text: str) -> int:
    """Seats are numbered from 1 here, as people count."""
    playing = sorted(state.active_seats())
    for seat in playing:
        if text.casefold() in (state.name_of(seat).casefold(), str(seat + 1)):
            return seat
    names = [f"{state.name_of(seat)} ({seat + 1})" for seat in playing]
    raise InputError(f'"{text}" is not in the game at that point. Choose {listing(names, "or")}.')
