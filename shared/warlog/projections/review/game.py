"""Reviews a whole game. Nothing in it depends on the clock, on chance or on the cores, so it is repeatable."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

from warlog.evaluation.tables import tables_for
from warlog.log.timeline import History
from warlog.projections.review.findings import Judgement, PlayerReview, Review, TurnLuck, TurnReview
from warlog.projections.review.forecast import Forecast
from warlog.projections.review.judge import judge
from warlog.projections.review.luck import luck_of
from warlog.projections.review.players import review_player
from warlog.projections.review.turns import Turn, turns_of
from warlog.rules.state import State
from warlog.workers.every_core import on_every_core

TURNS_PER_WORKER = 10  # for fewer, starting one takes longer than it saves


def review_game(
    timeline: History, progress: Callable[[Review], None] = lambda _: None, first: int | None = None
) -> Review:
    """The timeline has the whole log of a finished game. The seat `first` is ready first, then other people.

    `progress` is given the review so far. To stop the work, it may raise.
    """
    end, turns = timeline.state_at(timeline.last), list(turns_of(timeline))
    seats = sorted(range(len(end.seats)), key=lambda seat: (seat != first, end.seats[seat].player is None))
    judged = sorted(turns, key=lambda turn: seats.index(turn.seat))
    jobs: list[Callable[[], Any]] = [partial(luck_of, turn) for turn in turns]
    jobs += [partial(judge, turn) for turn in judged]
    job_of = {turn.start.seq: index for index, turn in enumerate(judged, len(turns))}
    chances, players = Forecast(timeline).extend().chances, dict[int, PlayerReview]()
    review = Review(end.game, chances, (), (None,) * len(seats))
    warm_up = partial(_warm_up, end)
    with closing(on_every_core(jobs, warm_up, len(turns) // TURNS_PER_WORKER)) as steps:
        for done in steps:
            reviewed = review.turns
            busy = {turn.seat for turn in turns if job_of[turn.start.seq] not in done}
            ready = [seat for seat in seats if seat not in busy and seat not in players]
            if ready and all(index in done for index in range(len(turns))):
                reviewed = tuple(
                    _reviewed(turn, end, done[index], done.get(job_of[turn.start.seq], Judgement()))
                    for index, turn in enumerate(turns)
                )
                players |= {seat: review_player(timeline, chances, reviewed, seat) for seat in ready}
            by_seat = tuple(map(players.get, range(len(seats))))
            progress(
                review := Review(end.game, chances, reviewed, by_seat, len(done) / len(jobs) if jobs else 1)
            )
    return review


def _warm_up(state: State) -> None:
    tables_for(state.board, state.settings.combat)


def _reviewed(turn: Turn, end: State, luck: TurnLuck, judgement: Judgement) -> TurnReview:
    then, now = (turn.moves[-1].before if turn.moves else turn.start).seats[turn.seat], end.seats[turn.seat]
    is_own = then.player == now.player and not (then.player and then.bot)
    return TurnReview(turn.start.seq, turn.end.seq, turn.seat, is_own, turn.deeds(), luck, judgement)
