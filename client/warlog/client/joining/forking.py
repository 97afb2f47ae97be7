"""Plans a new game that starts from a position in a finished one."""

from collections.abc import Sequence

from attrs import evolve as replace

from warlog.client.joining.tries import result_from
from warlog.log.chain import Log
from warlog.log.timeline import History, playable
from warlog.protocol.plan import Plan
from warlog.rules.errors import InputError
from warlog.rules.settings import BotLevel
from warlog.rules.state import Parent, Seat, Stage, State
from warlog.rules.text import listing


def fork_plan(log: Log, seq: int, bots: Sequence[BotLevel | None]) -> Plan:
    """`bots` has an entry for each seat; None leaves it open for a person."""
    timeline = _finished_timeline(log)
    return _plan(log, timeline, _state_at(timeline, seq), bots)


def _plan(log: Log, timeline: History, state: State, bots: Sequence[BotLevel | None]) -> Plan:
    if len(bots) != len(state.seats):
        raise InputError(f"That game has {len(state.seats)} seats, not {len(bots)}. Say who plays each.")
    seats = tuple(
        # Nobody should wait for a person to take a seat that will never move.
        Seat(
            old.name,
            old.colour,
            bot=bot if state.is_active(index) else BotLevel.EASY,
            resigned=old.resigned,
            team=old.team,
        )
        for index, (old, bot) in enumerate(zip(state.seats, bots, strict=True))
    )
    is_second_try = [index for index, seat in enumerate(seats) if seat.is_open] == [state.position.turn]
    first_try = result_from(timeline, state.seq) if is_second_try else None
    parent = Parent(state.game, log.records[-1].hash, state.seq, first_try)
    return Plan(state.board, state.settings, seats, parent=parent, position=state.position)


def state_in_play(log: Log, seq: int) -> State:
    return _state_at(_finished_timeline(log), seq)


def _finished_timeline(log: Log) -> History:
    good, timeline = playable(log)
    if fault := good.fault:
        raise InputError(f"That game is damaged at record {fault.seq}, so it cannot be forked.")
    if not log.finished:
        raise InputError("Only a finished game can be forked: a fork would show this one's hidden cards.")
    return timeline


def _state_at(timeline: History, seq: int) -> State:
    last = timeline.last
    if not 0 <= seq <= last:
        raise InputError(f"That game has no record {seq}. Choose one from 0 to {last}.")
    state = timeline.state_at(max(0, min(seq, last - 1)))
    if state.stage is not Stage.PLAYING:
        raise InputError(f"The game had not started at record {seq}. Fork it from a moment of play.")
    return state


def seat_named(state: State, text: str) -> int:
    """Seats are numbered from 1 here, as people count."""
    playing = sorted(state.active_seats())
    for seat in playing:
        if text.casefold() in (state.name_of(seat).casefold(), str(seat + 1)):
            return seat
    names = [f"{state.name_of(seat)} ({seat + 1})" for seat in playing]
    raise InputError(f'"{text}" is not in the game at that point. Choose {listing(names, "or")}.')


def fork_for_people(log: Log, seq: int, seats: Sequence[str], level: BotLevel) -> tuple[Plan, list[str]]:
    """The plan and the people's names. People take the named `seats`, or else the one to move."""
    state = state_in_play(log, seq)
    people = list(dict.fromkeys(seat_named(state, each) for each in seats)) or [state.position.turn]
    plan = fork_plan(log, state.seq, [None if seat in people else level for seat in range(len(state.seats))])
    return plan, [state.name_of(seat) for seat in people]


def retry_seq(timeline: History, seq: int) -> int:
    """Where "Try it again" starts from, when that record is on show. At the end, it is the last turn."""
    return timeline.step(seq, "turn", -1) if seq == timeline.last else seq


def retry_plan(log: Log, seq: int) -> tuple[Plan, str]:
    """A private fork in which one person takes the seat to move, against bots. Also gives that name."""
    timeline = _finished_timeline(log)
    state = _state_at(timeline, retry_seq(timeline, seq))
    bots = [
        None if n == state.position.turn else seat.bot or BotLevel.NORMAL
        for n, seat in enumerate(state.seats)
    ]
    settings = replace(state.settings, max_rounds=state.final_round)  # a called last round still holds
    plan = replace(_plan(log, timeline, state, bots), settings=settings, is_private=True)
    return plan, state.name_of(state.position.turn)
