"""A review as data. The keys are public; see docs/review.md."""

from typing import Any

from attrs import asdict

from warlog.log.timeline import History
from warlog.projections.review.findings import Review
from warlog.projections.review.forecast import Forecast


def chances_json(timeline: History, review: Review | None = None) -> dict[str, Any]:
    end = timeline.state_at(timeline.last)
    chances = review.chances if review else Forecast(timeline).extend().chances
    starts = [{"seq": seq, "win": win} for seq, win in chances.items() if seq != end.seq or not end.outcome]
    return {"game": end.game, "chances": starts}


def review_json(timeline: History, review: Review) -> dict[str, Any]:
    turns = [
        {
            "seq": turn.seq,
            "seat": turn.seat,
            "luck": max(-1.0, min(1.0, turn.luck.by_seat[turn.seat])),
            "error": turn.judgement.error,
            "verdict": lesson and lesson.verdict.value,
            "reason": lesson and lesson.reason and lesson.reason.value,
            "better": lesson and lesson.better,
        }
        for turn in review.turns
        for lesson in [turn.judgement.lesson]
    ]
    players = [
        asdict(player) | {"turning_point": _own_turn(review, seat, player.turning_point)}
        for seat, player in enumerate(review.players)
        if player
    ]
    return chances_json(timeline, review) | {"turns": turns, "players": players}


def _own_turn(review: Review, seat: int, span: tuple[int, int] | None) -> int | None:
    return next(
        (turn.seq for turn in review.turns if span and (turn.seq, turn.seat) == (span[0], seat)), None
    )
