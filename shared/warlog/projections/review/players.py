"""Adds up a player's game: their choices, their luck, what the others did, and their turning point."""

from collections.abc import Sequence
from itertools import pairwise

from warlog.log.timeline import History
from warlog.projections.review.accuracy import accuracy
from warlog.projections.review.chance import side_chance
from warlog.projections.review.findings import PlayerReview, TurnReview
from warlog.rules import events as e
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
    choices = _cost_of_resigning(timeline, seat)
    for turn in (turn for turn in turns if turn.seat == seat and turn.is_own):
        before, after, error = states[turn.seq], states[turn.end], turn.judgement.error
        has_resigned = any(
            now.resigned != then.resigned for now, then in zip(after.seats, before.seats, strict=True)
        )
        if turn.judgement.lesson or has_resigned or before.final_round != after.final_round:
            choices -= error
        else:  # a fall that no other plan would have prevented is the others' doing
            choices += max(at[turn.end] - at[turn.seq] - turn.luck.by_seat[seat], -error)
    start, final = at[turns[0].seq], at[turns[-1].end]
    luck = sum(turn.luck.by_seat[seat] for turn in turns)
    own = [turn.judgement for turn in turns if turn.seat == seat and turn.is_own]
    turning_point = _turning_point(at, states, turns, end, seat)
    others = final - start - choices - luck
    return PlayerReview(end.name_of(seat), accuracy(own), start, choices, luck, others, final, turning_point)


def _cost_of_resigning(timeline: History, seat: int) -> float:
    for record in timeline.records:
        if e.Resigned(seat) in record.events and (before := timeline.state_at(record.seq - 1)).position.round:
            after = timeline.state_at(record.seq)
            rest_of_team = side_chance(after, seat) if any(map(after.is_active, after.side_of(seat))) else 0.0
            return rest_of_team - side_chance(before, seat)
    return 0.0


def _turning_point(
    at: dict[int, float], states: dict[int, State], turns: Sequence[TurnReview], end: State, seat: int
) -> tuple[int, int] | None:
    """The turn after which a winner's chance rose most by their next turn, or a loser's fell most."""
    since = end.taken_over_at(end.seats[seat].player)
    starts = [turn.seq for turn in turns if turn.seat == seat and turn.end > since]
    if not starts and states[turns[0].seq].is_active(seat):  # it was all over before their first turn
        starts = [turn.seq for turn in turns if turn.end > since][:1]
    out = next((turn.end for turn in turns if not states[turn.end].is_active(seat)), turns[-1].end)
    sign = 1 if at[turns[-1].end] > at[turns[0].seq] else -1
    return max(pairwise([*starts, out]), key=lambda span: sign * (at[span[1]] - at[span[0]]), default=None)
