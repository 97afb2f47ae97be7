"""All that the standings need to know of one game."""

import re

from attrs import frozen

from warlog.log.chain import Log
from warlog.log.timeline import History, playable
from warlog.projections.report.luck import LuckLedger
from warlog.rules import events as e
from warlog.rules.settings import BotLevel
from warlog.rules.state import Ending, Seat, State

_NETWORK_BOT = re.compile(rf"({'|'.join(BotLevel)})( \d)?")  # as `warlog bot` names its seat


@frozen
class Entrant:
    name: str  # a person's name, or a bot's level
    is_bot: bool
    luck: float


@frozen
class GameResult:
    game: str
    time: int  # when it ended, in milliseconds since 1970
    sides: tuple[tuple[Entrant, ...], ...]  # in the order in which they finished
    is_drawn: bool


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
    luck = _luck_by_seat(timeline, [held for _, held in holders])
    left_at = {
        event.seat: record.seq
        for record in timeline.records
        for event in record.events
        if isinstance(event, e.Eliminated | e.Resigned)
    }

    def rank(side: tuple[int, ...]) -> tuple[bool, int, int, int]:
        lasted = max(end.seq + 1 if end.is_active(seat) else left_at[seat] for seat in side)
        return (
            side == end.winners,
            lasted,
            end.position.land_total(*side).seen,
            end.position.army_total(*side).seen,
        )

    sides = sorted(dict.fromkeys(map(end.side_of, range(len(holders)))), key=rank, reverse=True)
    entrants = tuple(tuple(_entrant(holders[seat][0], luck[seat]) for seat in side) for side in sides)
    return GameResult(end.game, timeline.records[-1].time, entrants, not end.winners)


def _luck_by_seat(timeline: History, held: list[range]) -> list[float]:
    """Only the battles in each seat's `held` records count for it."""
    ledger, luck = LuckLedger(), [0.0] * len(held)
    for record in timeline.records:
        if isinstance(attack := record.events[0], e.Attacked):
            seats = [seat for seat in (attack.seat, attack.defender) if seat < len(held)]  # not the neutral
            before = {seat: ledger.armies(seat) for seat in seats}
            ledger.see(timeline.state_at(record.seq - 1), attack)
            for seat in seats:
                if record.seq in held[seat]:
                    luck[seat] += ledger.armies(seat) - before[seat]
    return luck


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


def _entrant(seat: Seat, luck: float) -> Entrant:
    if seat.player is None and seat.bot:
        return Entrant(seat.bot.value, True, luck)
    level = _NETWORK_BOT.fullmatch(seat.name)
    return Entrant(level[1] if level else seat.name, bool(level), luck)
