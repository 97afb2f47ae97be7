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
    headings: Sequence[str]
    players: Sequence[RatedPlayer]
    games: Sequence[int]
    curves: Sequence[Curve]
    note: str


class Chart(TypedDict):
    title: str
    curves: Sequence[Curve]


class Luck(Named):
    armies: str
    text: str


class FaceCounts(Named):
    counts: Sequence[int]


class Report(TypedDict):
    players: Sequence[Named]
    rounds: Sequence[int]
    charts: Sequence[Chart]
    luck: Sequence[Luck]
    luckNote: str
    fairness: str
    faceNames: Sequence[str]
    faces: Sequence[FaceCounts]
