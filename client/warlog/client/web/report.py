"""A game's report, and the standings, as JSON."""

from warlog.client.presentation.text import standings
from warlog.client.presentation.text.report import charts, face_names, luck_note, luckiest_first
from warlog.client.web.words import Json
from warlog.projections.report.summary import Player, Report
from warlog.protocol.standings import Table
from warlog.rules.state import NOBODY


def report_json(report: Report) -> Json:
    return {
        "players": list(map(_named, report.players)),
        "rounds": report.rounds,
        "charts": [
            {"title": title, "curves": [curve._asdict() for curve in curves]}
            for title, curves in charts(report).items()
        ],
        "luck": [
            _named(player) | {"armies": f"{player.luck.armies:+z,.1f}", "text": player.luck.told(player.name)}
            for player in luckiest_first(report)
        ],
        "luckNote": luck_note(report),
        "fairness": report.fairness.told(),
        "faceNames": face_names(report),
        "faces": [_named(player) | {"counts": player.fairness.faces} for player in report.players],
    }


def _named(player: Player) -> Json:
    return {"name": player.name, "colour": player.colour}


def standings_json(table: Table) -> Json:
    regulars, (games, curves) = standings.regulars(table), standings.rating_curves(table)
    players = [
        {
            "name": player.name,
            "colour": regulars.index(player) if player in regulars else NOBODY,
            "figures": standings.figures(player),
            "duels": standings.head_to_head(player),
        }
        for player in table.players
    ]
    return {
        "headings": standings.HEADINGS,
        "players": players,
        "games": games,
        "curves": [curve._asdict() for curve in curves],
        "note": standings.NOTE if players else standings.NO_GAMES,
    }
