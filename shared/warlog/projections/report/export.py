"""A report as data. The keys and columns are public; see docs/review.md. Their `luck` is the dice."""

from collections.abc import Iterator
from typing import Any

from warlog.projections.report.build import PlayerReport, Report
from warlog.projections.report.fairness import Fairness


def as_json(report: Report) -> dict[str, Any]:
    return {
        "game": report.game,
        "map": report.map,
        "combat": report.combat,
        "finished": report.finished,
        "winner": next((player.name for player in report.players if player.seat == report.winner), None),
        "winners": [player.name for player in report.players if player.seat in report.winners],
        "result": report.result,
        "rounds": report.rounds,
        "players": [_player(player) for player in report.players],
        "fairness": _fairness(report.fairness),
        "moments": [
            {"seq": moment.seq, "round": moment.round, "kind": moment.kind.value, "text": moment.text}
            for moment in report.moments
        ],
    }


def _player(player: PlayerReport) -> dict[str, Any]:
    dice = player.dice
    return {
        "seat": player.seat,
        "name": player.name,
        "team": player.team,
        "since": player.since,
        "territories": [then.territories for then in player.by_round],
        "armies": [then.armies for then in player.by_round],
        "income": [then.income for then in player.by_round],
        "luck": {
            "armies": dice.armies,
            "percentile": dice.percentile,
            "rolls": dice.rolls,
            "actual": dice.gained,
            "expected": dice.expected,
            "deviation": dice.deviation,
            "text": dice.sentence(player.name),
        },
        "fairness": _fairness(player.fairness),
    }


def _fairness(fairness: Fairness) -> dict[str, Any]:
    return {"faces": fairness.faces, "chi_squared": fairness.chi_squared, "p_value": fairness.p_value}


def as_rows(report: Report) -> Iterator[tuple[object, ...]]:
    """A heading, then a row for each player in each round."""
    yield "round", "seat", "player", "territories", "armies", "income", "luck"
    for index, round_ in enumerate(report.rounds):
        for player in report.players:
            now = player.by_round[index]
            dice = round(now.dice, 3) + 0.0  # never "-0.0"
            yield (
                round_,
                player.seat,
                escape_formula(player.name),
                now.territories,
                now.armies,
                now.income,
                dice,
            )


def escape_formula(text: str) -> str:
    """A spreadsheet would run a name that starts like a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
