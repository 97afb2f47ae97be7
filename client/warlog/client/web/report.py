"""A game's report, and the standings, as JSON."""

from typing import TYPE_CHECKING

from warlog.client.presentation.core.view import UNCLAIMED_COLOUR
from warlog.client.presentation.text import standings
from warlog.client.presentation.text.report import Curve, best_dice_first, charts, dice_note, face_names
from warlog.client.web import schema
from warlog.protocol.standings import Table

if TYPE_CHECKING:  # it loads numpy
    from warlog.projections.report.build import PlayerReport, Report


def report_json(report: "Report") -> schema.Report:
    return {
        "players": list(map(_named, report.players)),
        "rounds": report.rounds,
        "charts": [{"title": title, "curves": _curves(curves)} for title, curves in charts(report).items()],
        "dice": [
            {
                **_named(player),
                "armies": f"{player.dice.armies:+z,.1f}",
                "text": player.dice.sentence(player.name),
            }
            for player in best_dice_first(report)
        ],
        "diceNote": dice_note(report),
        "fairness": report.fairness.sentence(),
        "faceNames": face_names(report),
        "faces": [{**_named(player), "counts": player.fairness.faces} for player in report.players],
    }


def _named(player: "PlayerReport") -> schema.Named:
    return {"name": player.name, "colour": player.colour}


def _curves(curves: list[Curve]) -> list[schema.Curve]:
    return [{"values": curve.values, "colour": curve.colour} for curve in curves]


def standings_json(table: Table) -> schema.Standings:
    colours, (games, curves) = standings.curve_colours(table), standings.rating_curves(table)
    players: list[schema.RatedPlayer] = [
        {
            "name": player.name,
            "colour": colours.get(row, UNCLAIMED_COLOUR),
            "figures": standings.figures(player),
            "duels": standings.head_to_head(player),
        }
        for row, player in enumerate(table.players)
    ]
    return {
        "columns": list(standings.COLUMNS.items()),
        "players": players,
        "games": games,
        "curves": _curves(curves),
        "duelsNote": standings.head_to_head_note(table),
        "note": standings.NOTE if players else standings.NO_GAMES,
    }
