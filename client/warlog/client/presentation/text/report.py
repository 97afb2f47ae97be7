"""What a game's report shows, and in which order."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from warlog.rules.combat import COMBATS, FACES, Face

if TYPE_CHECKING:  # it loads numpy, for which the first board should not wait
    from warlog.projections.report.build import PlayerReport, Report

_CHARTS = {
    "territories": "Territories by round",
    "armies": "Armies by round",
    "income": "Income by round",
    "dice": "Dice so far, in armies",
}


class Curve(NamedTuple):
    values: list[float]  # by round, up to the one in which the player's last territory fell
    colour: int


def charts(report: Report) -> dict[str, list[Curve]]:
    """By title. A winner's curve comes last, to be drawn on top."""
    if not report.players or len(report.rounds) < 2:
        return {}
    players = sorted(report.players, key=lambda player: player.seat in report.winners)
    return {title: [_curve(player, figure) for player in players] for figure, title in _CHARTS.items()}


def _curve(player: PlayerReport, figure: str) -> Curve:
    lifetime = player.by_round[: 1 + sum(then.territories > 0 for then in player.by_round)]
    return Curve([getattr(then, figure) for then in lifetime], player.colour)


def best_dice_first(report: Report) -> list[PlayerReport]:
    return sorted(report.players, key=lambda player: -player.dice.armies)


def dice_note(report: Report) -> str:
    rewound = " Rolls that were rewound count too." if report.rewinds else ""
    return f"In armies: kills less losses, against what the same rolls give on average.{rewound}"


def face_names(report: Report) -> list[str]:
    pictured = COMBATS[report.combat].has_day_and_corruption
    return [Face(face).name.title() if pictured else f"{face}s" for face in FACES]
