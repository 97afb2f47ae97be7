"""All that the standings need to know of one game."""

import re
from enum import StrEnum

from attrs import frozen

from warlog.log.chain import Log
from warlog.log.timeline import History, playable
from warlog.projections.report.dice import DiceLedger
from warlog.projections.standings.places import finishing_order
from warlog.rules import events as e
from warlog.rules.settings import BotLevel
from warlog.rules.state import Ending, Seat, State

_NETWORK_BOT = re.compile(rf"({'|'.join(BotLevel)})( \d)?")  # as `warlog bot` names its seat


@frozen
class Entrant:
    name: str  # a person's name, or a bot's level
    is_bot: bool
    dice: float  # in armies


class Finish(StrEnum):
    WON = "won"
    DREW = "drew"  # still playing when a game ended without a winner
    LOST = "lost"


@frozen
class PlacedSide:
    entrants: tuple[Entrant, ...]
    place: int
    finish: Finish


@frozen
class GameResult:
    game: str
    time: int  # when it ended, in milliseconds since 1970
    sides: tuple[PlacedSide, ...]  # in the order in which they finished


def result_of(log: Log) -> GameResult | None:
    """None for a game that does not count."""
    log, timeline = playable(log)
    if log.fault or not log.finished:
        return None
    end = timeline.state_at(timeline.last)
    if end.outcome is None or end.outcome.ending is Ending.ABANDONED or end.position.round <= 1:
        return None
    if end.seed is not None or end.parent or end.is_private:
        return None
    holders = [_holder(timeline, end, seat) for seat in range(len(end.seats))]
    dice = _dice_by_seat(timeline, [held for _, held in holders])
    entrants = [_entrant(holder, own) for (holder, _), own in zip(holders, dice, strict=True)]
    sides = tuple(
        PlacedSide(tuple(entrants[seat] for seat in side), place, _finish(end, side))
        for place, side in finishing_order(end, timeline.records)
    )
    return GameResult(end.game, timeline.records[-1].time, sides)


def _finish(end: State, side: tuple[int, ...]) -> Finish:
    if end.winners:
        return Finish.WON if side == end.winners else Finish.LOST
    return Finish.DREW if any(map(end.is_active, side)) else Finish.LOST


def _dice_by_seat(timeline: History, held: list[range]) -> list[float]:
    """Only the battles in each seat's `held` records count for it."""
    ledger, dice = DiceLedger(), [0.0] * len(held)
    for record in timeline.records:
        if isinstance(attack := record.events[0], e.Attacked):
            seats = [seat for seat in (attack.seat, attack.defender) if seat < len(held)]  # not the neutral
            before = {seat: ledger.armies(seat) for seat in seats}
            ledger.see(timeline.state_at(record.seq - 1), attack)
            for seat in seats:
                if record.seq in held[seat]:
                    dice[seat] += ledger.armies(seat) - before[seat]
    return dice


def _holder(timeline: History, end: State, seat: int) -> tuple[Seat, range]:
    """Whoever had the seat for the most turns, and the records during which they had it."""
    takeovers = [taken for taken in end.takeovers if taken.seat == seat]
    bounds = [0, *(taken.seq for taken in takeovers), end.seq + 1]
    tenures = zip(
        [*(taken.former for taken in takeovers), end.seats[seat]], map(range, bounds, bounds[1:]), strict=True
    )
    turns = [
        state.seq for state in timeline.turn_starts if state.position.round and state.position.turn == seat
    ]
    return max(reversed(list(tenures)), key=lambda tenure: sum(seq in tenure[1] for seq in turns))


def _entrant(seat: Seat, dice: float) -> Entrant:
    if seat.player is None and seat.bot:
        return Entrant(seat.bot.value, True, dice)
    level = _NETWORK_BOT.fullmatch(seat.name)
    return Entrant(level[1] if level else seat.name, bool(level), dice)
