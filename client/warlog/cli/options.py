"""Flags that several commands share."""

import math
import re
import sys
from collections.abc import Container, Sequence
from dataclasses import dataclass, make_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from attrs import evolve as replace
from cyclopts import CoercionError, Group, Parameter, Token

from warlog.client.console.printing import Format, warn_of_crowding, warn_of_map
from warlog.client.data.folder import Home
from warlog.client.plain.streams import is_terminal
from warlog.local.options import ServerOptions
from warlog.protocol.limits import DEFAULT_PORT
from warlog.protocol.plan import Plan
from warlog.rules.board import Board
from warlog.rules.errors import InputError, Refusal
from warlog.rules.lobby import MAX_NAME, check_seat_count, check_table, most_players, plan_seats
from warlog.rules.names import visible_name
from warlog.rules.options import Number
from warlog.rules.settings import FLAGS, OPTIONS, BotLevel, Settings, fewest_players, settings_fault
from warlog.rules.text import clean


def whole_number(text: str) -> int | None:
    """Stricter than cyclopts, which would round 2.5. A huge number is capped, and its range refuses it."""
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
AsCsv = Annotated[bool, Parameter(name="--csv", help="Print CSV.")]
Plain = Annotated[bool, Parameter(help="Lines of text and typed commands. The default outside a terminal.")]
Web = Annotated[bool, Parameter(help="Open your own seat in your browser.")]
Password = Annotated[
    str, Parameter(env_var="WARLOG_PASSWORD", show_default=False, help="The server's password.")
]
Name = Annotated[str | None, Parameter(help="Your name. It is remembered.")]
_ADDRESS = Parameter(
    help="The server: host, host:port, [v6]:port, the invitation's link, or any ws, wss, http or https link."
)
Where = Annotated[str, _ADDRESS]
MaybeWhere = Annotated[str | None, _ADDRESS]
Which = Annotated[
    str | None, Parameter(help="The game's id, or its start. Needed only if there are several.")
]
NameKey = Annotated[str | None, Parameter(help="In GeoJSON, the property that names each territory.")]
ContinentKey = Annotated[
    str | None, Parameter(help="In GeoJSON, the property that groups territories into continents.")
]
BotSeats = Annotated[Whole, Parameter(help="How many of the seats are bots.")]
Level = Annotated[BotLevel, Parameter(help="How well the bots play.")]
Game = Annotated[str, Parameter(help="A .warlog file, or the id of a stored game (its start is enough).")]


@dataclass(frozen=True, kw_only=True)
class GameOptions:
    """Its subclasses add a flag for each option in `Settings`."""

    map: Annotated[str, Parameter(help="A name from `warlog map list`, or a GeoJSON, .map or TOML file.")] = (
        "classic"
    )
    name_key: NameKey = None
    continent_key: ContinentKey = None

    def board(self, home: Home) -> Board:
        from warlog.maps.added import AddedMaps
        from warlog.maps.draft import PropertyKeys

        loaded = AddedMaps(home.maps).load(self.map, PropertyKeys(self.name_key, self.continent_key))
        warn_of_map(loaded)
        return loaded.board

    def settings(self) -> Settings:
        given = {name: getattr(self, _field(flag), None) for flag, name in FLAGS.items()}
        return with_flags(Settings(), **given)

    def plan(
        self,
        board: Board,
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
        # In a lobby that the host starts, seats are still added and removed.
        seats = people + bots if starts_when_full else most_players(settings, board)
        check_playable(settings, board, seats)
        if starts_when_full:
            warn_of_crowding(board, seats)
        people = min(people, max(1, seats - bots))
        return Plan(board, settings, plan_seats(people, [level] * bots), starts_when_full, seed)


def check_playable(settings: Settings, board: Board, seats: int) -> None:
    try:
        check_table(settings, board, seats)
    except Refusal as refusal:
        raise InputError(refusal.message) from refusal


def _field(flag: str) -> str:
    return flag.replace("-", "_")


def _with_a_flag_for(names: Container[str]) -> type:
    flags = []
    for flag, name in FLAGS.items():
        option, default = OPTIONS[name], getattr(Settings(), name)
        kind: Any = type(default)
        if isinstance(option, Number):
            kind, default = (MaybeWhole, default) if option.scale == 1 else (float, default / option.scale)
        if name in names:
            flags.append((_field(flag), Annotated[kind, Parameter(help=option.help)], default))
    made = make_dataclass(
        "Flags", flags, bases=(GameOptions,), namespace={"__module__": __name__}, frozen=True, kw_only=True
    )
    return Parameter(name="*", group=Group("Game options"))(made)


if TYPE_CHECKING:
    TableOptions = GameOptions
    ArenaOptions = GameOptions
else:
    TableOptions = _with_a_flag_for(OPTIONS)
    ArenaOptions = _with_a_flag_for([name for name, option in OPTIONS.items() if option.in_arena])


@Parameter(name="*", group=Group("Server options"))
@dataclass(frozen=True, kw_only=True)
class ServerFlags(ServerOptions):
    port: Annotated[MaybeWhole, Parameter(help=f"The port to listen on; {DEFAULT_PORT} by default.")] = None
    password: Password = ""


def output_format(as_json: bool, as_csv: bool) -> Format:
    if as_json and as_csv:
        raise InputError("Choose --json or --csv, not both.")
    return "json" if as_json else "csv" if as_csv else "text"


def checked_name(name: str) -> str:
    if not 0 < len(name := clean(name)) <= MAX_NAME:
        raise InputError(f"A name is 1 to {MAX_NAME} characters long.")
    try:
        return visible_name(name)
    except Refusal:
        raise InputError("A name needs at least one character that can be seen.") from None


def record_number(text: str, records: int) -> int:
    if not records:
        raise InputError("That game has no record that can be read. `warlog audit` says why.")
    if text == "end":
        return records - 1
    if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text) < records):
        raise InputError(f'--at takes a record from 0 to {records - 1}, or end, not "{text}".')
    return int(text)


def uses_screen(plain: bool) -> bool:
    return not plain and is_terminal(sys.stdout) and is_terminal(sys.stdin)


def with_flags(settings: Settings, **given: Any) -> Settings:
    """`given` maps a setting's name to a value in its flag's units. None leaves the setting as it is."""
    for name, value in given.items():
        if isinstance(option := OPTIONS[name], Number) and isinstance(value, float):
            value = round(value * option.scale) if math.isfinite(value * option.scale) else -1
        if value is not None:
            settings = replace(settings, **{name: value})
    if fault := settings_fault(settings):
        raise InputError(fault)
    return settings
