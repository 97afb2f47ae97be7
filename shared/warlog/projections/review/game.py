"""Reviews a whole game. Nothing in it depends on the clock or on chance, so it is repeatable."""

from collections.abc import Callable

from warlog.log.timeline import History
from warlog.projections.review.accuracy import accuracy, grade
from warlog.projections.review.error import comparisons, worst_of
from warlog.projections.review.findings import PlayerReview, Review, TurnReview
from warlog.projections.review.forecast import Forecast
from warlog.projections.review.lessons import lesson_of
from warlog.projections.review.luck import luck_of
from warlog.projections.review.turns import turns_of
from warlog.rules.state import State


def review_game(timeline: History, progress: Callable[[float], None] = lambda _: None) -> Review:
    """The timeline has the whole log of a finished game. To stop the work, `progress` may raise."""
    end, turns = timeline.state_at(timeline.last), []
    grades: list[list[tuple[float, float]]] = [[] for _ in end.seats]
    for turn in turns_of(timeline):
        progress(turn.start.seq / timeline.last)
        (luck, dice), compared = luck_of(turn), comparisons(turn)
        found = worst_of(compared) if compared else None
        lesson = lesson_of(turn, found) if found else None
        turns.append(TurnReview(turn.start.seq, turn.seat, luck, found.error if found else 0.0, lesson, dice))
        then, now = turn.end.seats[turn.seat], end.seats[turn.seat]
        if found and then.player == now.player and not (then.player and then.bot):  # not a stand-in's
            grades[turn.seat].append(grade(compared))
    forecast, players = Forecast(timeline).extend(), []
    for seat, player in enumerate(end.seats):
        since = end.taken_over_at(player.player)
        own = [turn for turn in turns if turn.seat == seat and turn.seq >= since]
        turning_point = _turning_point(forecast, end, seat, [turn.seq for turn in own])
        luck = sum(turn.luck for turn in own)
        players.append(PlayerReview(player.name, accuracy(grades[seat]), luck, turning_point, since))
    return Review(end.game, tuple(turns), tuple(players))


def _turning_point(forecast: Forecast, end: State, seat: int, starts: list[int]) -> int | None:
    """The turn after which a winner's chance rose most by their next turn, or a loser's fell most."""
    chances = [forecast.of_side(seq, end, seat) or 0.0 for seq in (*starts, end.seq)]
    sign = 1 if seat in end.winners else -1
    swings = {seq: sign * (chances[index + 1] - chances[index]) for index, seq in enumerate(starts)}
    return max(swings, key=swings.__getitem__, default=None)
