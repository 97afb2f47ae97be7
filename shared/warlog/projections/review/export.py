"""A review as data. The keys are public; see docs/review.md."""

from typing import Any

from warlog.log.timeline import History
from warlog.projections.review.findings import Review
from warlog.projections.review.forecast import Forecast


def chances_json(timeline: History) -> dict[str, Any]:
    end = timeline.state_at(timeline.last)
    chances = Forecast(timeline).extend().chances
    starts = [{"seq": seq, "win": win} for seq, win in chances.items() if seq != end.seq or not end.outcome]
    return {"game": end.game, "chances": starts}


def review_json(timeline: History, review: Review) -> dict[str, Any]:
    turns = [
        {
            "seq": turn.seq,
            "seat": turn.seat,
            "luck": max(-1.0, min(1.0, turn.luck)),
            "error": turn.error,
            "verdict": turn.lesson and turn.lesson.verdict.value,
            "better": turn.lesson and turn.lesson.better,
        }
        for turn in review.turns
    ]
    players = [
        {"name": each.name, "accuracy": each.accuracy, "luck": each.luck, "turning_point": each.turning_point}
        for each in review.players
    ]
    return chances_json(timeline) | {"turns": turns, "players": players}
