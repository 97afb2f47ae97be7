"""The standings, and a game's report."""

from collections.abc import Sequence
from typing import TypedDict

from warlog.client.web.schema.text import Named


class Curve(TypedDict):
    values: Sequence[float]
    colour: int


class RatedPlayer(Named):
    figures: Sequence[str]
    duels: str


class Standings(TypedDict):
    columns: Sequence[tuple[str, str]]  # a heading, and what it means
    players: Sequence[RatedPlayer]
    games: Sequence[int]
    curves: Sequence[Curve]
    duelsNote: str
    note: str


class Chart(TypedDict):
    title: str
    curves: Sequence[Curve]


class DiceTotal(Named):
    armies: str
    text: str


class FaceCounts(Named):
    counts: Sequence[int]


class Report(TypedDict):
    players: Sequence[Named]
    rounds: Sequence[int]
    charts: Sequence[Chart]
    dice: Sequence[DiceTotal]
    diceNote: str
    fairness: str
    faceNames: Sequence[str]
    faces: Sequence[FaceCounts]
