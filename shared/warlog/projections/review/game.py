"""Reviews a whole game. Nothing in it depends on the clock, chance or the cores, so it is repeatable."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

from attrs import evolve as replace

from warlog.log.timeline import History
from warlog.projections.review.deeds import deeds_of
from warlog.projections.review.findings import Judgement, Review, TurnReview
from warlog.projections.review.forecast import Forecast
from warlog.projections.review.judge import judge
from warlog.projections.review.luck import luck_of
from warlog.projections.review.players import review_player
from warlog.projections.review.turns import Turn, turns_of
from warlog.rules.state import State
from warlog.workers.every_core import on_every_core

TURNS_PER_WORKER = 10  # for fewer, starting one takes longer than it saves
HEAD_START = 20  # the luck of this many turns takes as long as a worker takes to load


def review_game(
    timeline: History, progress: Callable[[Review], None] = lambda _: None, first: int | None = None
) -> Review:
    """The timeline has the whole log of a finished game. The seat `first` is ready first, then other people.

    `progress` is given the review so far. To stop the work, it may raise.
    """
    end, turns = timeline.state_at(timeline.last), list(turns_of(timeline))
    seats = sorted(range(len(end.seats)), key=lambda seat: (seat != first, end.seats[seat].player is None))
    # Every story needs the graph and the luck of every turn, but the judgements of its own turns only.
    order = sorted(range(len(turns)), key=lambda index: seats.index(turns[index].seat))
    jobs: list[Callable[[], Any]] = [partial(_unjudged, turn, _is_own(turn, end)) for turn in turns]
    jobs += [partial(judge, turns[index]) for index in order]
    urgent = len(turns) + sum(turn.seat == seats[0] for turn in turns)
    review = Review(end.game, {}, (), (None,) * len(seats))
    with closing(on_every_core(jobs, len(turns) // TURNS_PER_WORKER, HEAD_START, urgent)) as steps:
        for done in steps:
            review = replace(review, chances=review.chances or Forecast(timeline).extend().chances)
            if all(index in done for index in range(len(turns))):
                judged = {index: done[job] for job, index in enumerate(order, len(turns)) if job in done}
                review = _with_players(timeline, review, [done[n] for n in range(len(turns))], judged)
            progress(review := replace(review, done=len(done) / len(jobs) if jobs else 1.0))
    return review


def _is_own(turn: Turn, end: State) -> bool:
    then, now = (turn.moves[-1].before if turn.moves else turn.start).seats[turn.seat], end.seats[turn.seat]
    return then.player == now.player and not (then.player and then.bot)


def _unjudged(turn: Turn, is_own: bool) -> TurnReview:
    return TurnReview(
        turn.start.seq, turn.end.seq, turn.seat, is_own, deeds_of(turn), luck_of(turn), Judgement()
    )


def _with_players(
    timeline: History, review: Review, turns: list[TurnReview], judged: dict[int, Judgement]
) -> Review:
    """Adds the players whose turns have all been judged by now."""
    busy = {turn.seat for index, turn in enumerate(turns) if index not in judged}
    if all(player or seat in busy for seat, player in enumerate(review.players)):
        return review
    turns = [replace(turn, judgement=judged.get(index, turn.judgement)) for index, turn in enumerate(turns)]
    players = [
        player or (None if seat in busy else review_player(timeline, review.chances, turns, seat))
        for seat, player in enumerate(review.players)
    ]
    return replace(review, turns=tuple(turns), players=tuple(players))
