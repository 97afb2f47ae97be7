"""Flags that several commands share."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import CoercionError, Group, Parameter, Token

from warlog.client.console.printing import Format
from warlog.client.plain.streams import is_terminal
from warlog.local.options import ServerOptions
from warlog.protocol.limits import DEFAULT_PORT
from warlog.rules.errors import InputError, Refusal
from warlog.rules.lobby import MAX_NAME
from warlog.rules.names import visible_name
from warlog.rules.settings import BotLevel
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
