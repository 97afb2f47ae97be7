"""Adds up a player's game: their choices, their luck, what the others did, and their turning point."""

from collections.abc import Sequence
from itertools import pairwise

from warlog.log.timeline import History
from warlog.projections.review.accuracy import accuracy
from warlog.projections.review.findings import PlayerReview, TurnReview
from warlog.rules.state import State


def review_player(
    timeline: History, chances: dict[int, list[float]], turns: Sequence[TurnReview], seat: int
) -> PlayerReview:
    end = timeline.state_at(timeline.last)
    side = end.side_of(seat)
    at = {seq: sum(shares[each] for each in side) for seq, shares in chances.items()}
    if not turns:
        return PlayerReview(end.name_of(seat), 100.0, 0.0, 0.0, 0.0, 0.0, 0.0, None)
    # The graph has no end for a game that was abandoned.
    at.setdefault(turns[-1].end, at[turns[-1].seq] + turns[-1].luck.by_seat[seat])
    states = {state.seq: state for state in timeline.turn_starts} | {end.seq: end}
    choices = 0.0
    for turn in turns:
        before, after = states[turn.seq], states[turn.end]
        change = at[turn.end] - at[turn.seq] - turn.luck.by_seat[seat]
        resigned = [n for n, each in enumerate(after.seats) if each.resigned and not before.seats[n].resigned]
        if seat in resigned:
            choices += change
        elif turn.seat == seat and turn.is_own:
            was_interrupted = resigned or before.final_round != after.final_round
            # A mistake counts as its lesson does. A fall that no plan would have prevented is the others' doing.
            error = turn.judgement.error
            choices += -error if was_interrupted or turn.judgement.lesson else max(change, -error)
    start, final = at[turns[0].seq], at[turns[-1].end]
    luck = sum(turn.luck.by_seat[seat] for turn in turns)
    own = [turn.judgement for turn in turns if turn.seat == seat and turn.is_own]
    turning_point = _turning_point(at, states, turns, end, seat)
    others = final - start - choices - luck
    return PlayerReview(end.name_of(seat), accuracy(own), start, choices, luck, others, final, turning_point)


def _turning_point(
    at: dict[int, float], states: dict[int, State], turns: Sequence[TurnReview], end: State, seat: int
) -> tuple[int, int] | None:
    """The turn after which a winner's chance rose most by their next turn, or a loser's fell most."""
    since = end.taken_over_at(end.seats[seat].player)
    starts = [turn.seq for turn in turns if turn.seat == seat and turn.end > since]
    out = next((turn.end for turn in turns if not states[turn.end].is_active(seat)), turns[-1].end)
    sign = 1 if at[turns[-1].end] > at[turns[0].seq] else -1
    return max(pairwise([*starts, out]), key=lambda span: sign * (at[span[1]] - at[span[0]]), default=None)
