"""Flags that several commands share."""

import math
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from attrs import evolve
from cyclopts import CoercionError, Group, Parameter, Token

from warlog.cli.printing import warn
from warlog.protocol.limits import DEFAULT_PORT, MAX_PASSWORD
from warlog.protocol.plan import Plan
from warlog.rules.board import Board
from warlog.rules.errors import InputError, Refusal
from warlog.rules.lobby import MAX_NAME, check_seat_count, plan_seats
from warlog.rules.settings import (
    BotLevel,
    CardMode,
    CombatMode,
    FortifyMode,
    Mode,
    Settings,
    Setup,
    fewest_players,
    settings_fault,
)
from warlog.rules.text import clean, is_clean


def whole_number(text: str) -> int | None:
    """Stricter than cyclopts, which would round 2.5. Too many digits are left for the limits to refuse."""
    if not re.fullmatch(r"-?[0-9]+", text):
        return None
    return int(text) if len(text) < 40 else 10**40


def _whole(_: object, tokens: Sequence[Token]) -> int:
    if (number := whole_number(tokens[0].value)) is None:
        raise CoercionError(token=tokens[0], target_type=int)
    return number


Whole = Annotated[int, Parameter(converter=_whole)]
MaybeWhole = Annotated[int | None, Parameter(converter=_whole)]
DataFolder = Annotated[
    Path | None,
    Parameter(name="--data", env_var="WARLOG_DATA", help="The folder for all that this machine stores."),
]
AsJson = Annotated[bool, Parameter(name="--json", help="Print JSON.")]
AsJsonLines = Annotated[bool, Parameter(name="--json", help="Print JSON Lines, one for each record.")]
Plain = Annotated[bool, Parameter(help="Lines of text and typed commands. The default outside a terminal.")]
Password = Annotated[
    str, Parameter(env_var="WARLOG_PASSWORD", show_default=False, help="The server's password.")
]
Name = Annotated[str | None, Parameter(help="Your name. It is remembered.")]
_ADDRESS = Parameter(help="The server: host, host:port, [v6]:port or a ws:// URL.")
Where = Annotated[str, _ADDRESS]
MaybeWhere = Annotated[str | None, _ADDRESS]
Which = Annotated[
    str | None, Parameter(help="The game's id, or its start. Needed only if there are several.")
]
BotSeats = Annotated[Whole, Parameter(help="How many of the seats are bots.")]
Level = Annotated[BotLevel, Parameter(help="How well the bots play.")]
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
    max_rounds: MaybeWhole = None
    "After this round, the most territories win."

    def board(self) -> Board:
        from warlog.maps import load_map

        loaded = load_map(self.map)
        for warning in loaded.warnings:
            warn(warning)
        return loaded.board

    def settings(self) -> Settings:
        return _checked(
            Settings(self.mode, self.setup, self.cards, self.fortify, self.combat, self.max_rounds)
        )


@Parameter(name="*", group=Group("Game options"))
@dataclass(frozen=True, kw_only=True)
class TableOptions(GameOptions):
    turn_seconds: MaybeWhole = None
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

    def plan(
        self,
        people: int,
        bots: int,
        level: BotLevel,
        *,
        starts_when_full: bool = True,
        seed: int | None = None,
    ) -> Plan:
        settings = self.settings()
        try:
            check_seat_count(people + bots, fewest_players(settings))
        except Refusal as refusal:
            raise InputError(refusal.message) from refusal
        if min(people, bots) < 0:
            raise InputError("The numbers of people and of bots cannot be negative.")
        return Plan(self.board(), settings, plan_seats(people, [level] * bots), starts_when_full, seed)


@Parameter(name="*", group=Group("Server options"))
@dataclass(frozen=True, kw_only=True)
class ServerOptions:
    bind: str | None = None
    "The address to listen on. By default, all of this machine's."
    port: Annotated[MaybeWhole, Parameter(help=f"The port to listen on; {DEFAULT_PORT} by default.")] = None
    password: Password = ""


def checked_password(password: str) -> str:
    if len(password) > MAX_PASSWORD or not is_clean(password):
        raise InputError(f"A password is at most {MAX_PASSWORD} characters, without control codes.")
    return password


def checked_name(name: str) -> str:
    if not 0 < len(name := clean(name)) <= MAX_NAME:
        raise InputError(f"A name is 1 to {MAX_NAME} characters long.")
    return name


def record_number(text: str, records: int) -> int:
    if not records:
        raise InputError("That game has no record that can be read. `warlog audit` says why.")
    if text == "end":
        return records - 1
    if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text) < records):
        raise InputError(f'--at takes a record from 0 to {records - 1}, or end, not "{text}".')
    return int(text)


def uses_screen(plain: bool) -> bool:
    return not plain and sys.stdout.isatty() and sys.stdin.isatty()


def _checked(settings: Settings) -> Settings:
    if fault := settings_fault(settings):
        raise InputError(fault)
    return settings
