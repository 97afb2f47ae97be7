"""Flags that several commands share."""

import math
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from attrs import evolve
from cyclopts import Group, Parameter

from warlog.rules.board import Board
from warlog.rules.errors import InputError
from warlog.rules.settings import CardMode, CombatMode, FortifyMode, Mode, Settings, Setup, settings_fault

DataFolder = Annotated[
    Path | None,
    Parameter(name="--data", env_var="WARLOG_DATA", help="The folder for all that this machine stores."),
]
AsJson = Annotated[bool, Parameter(name="--json", help="Print JSON.")]
Game = Annotated[str, Parameter(help="A .warlog file, or the id of a stored game (its start is enough).")]


@Parameter(name="*", group=Group("Game options"))
@dataclass(frozen=True, kw_only=True)
class GameOptions:
    map: str = "classic"
    "A bundled map (see `warlog map list`) or a map file."
    mode: Mode = Mode.WORLD
    "How the game is won."
    setup: Setup = Setup.DEAL
    "How the land is shared out."
    cards: CardMode = CardMode.ESCALATING
    "What a set is worth."
    fortify: FortifyMode = FortifyMode.CONNECTED
    "How armies move at the end of a turn."
    combat: CombatMode = CombatMode.CLASSIC
    "Which dice are rolled."
    max_rounds: int | None = None
    "After this round, the most territories win."

    def board(self) -> Board:
        from warlog.maps import load_map

        loaded = load_map(self.map)
        for warning in loaded.warnings:
            print(f"warlog: warning: {warning}", file=sys.stderr)
        return loaded.board

    def settings(self) -> Settings:
        return _checked(
            Settings(self.mode, self.setup, self.cards, self.fortify, self.combat, self.max_rounds)
        )


@Parameter(name="*", group=Group("Game options"))
@dataclass(frozen=True, kw_only=True)
class TableOptions(GameOptions):
    turn_seconds: int | None = None
    "A clock for each turn. When it runs out, the turn is finished without attacks."
    bot_delay: float = Settings().bot_delay_ms / 1000
    "Seconds between a bot's moves; 0 is flat out."
    hints: bool = False
    "Let players ask what the hard bot would do. Always on when you play alone."

    def settings(self) -> Settings:
        delay = round(self.bot_delay * 1000) if math.isfinite(self.bot_delay * 1000) else -1
        paced = evolve(
            super().settings(), turn_seconds=self.turn_seconds, bot_delay_ms=delay, hints=self.hints
        )
        return _checked(paced)


def _checked(settings: Settings) -> Settings:
    if fault := settings_fault(settings):
        raise InputError(fault)
    return settings
