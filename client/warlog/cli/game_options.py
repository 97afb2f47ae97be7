"""The flags that choose a new game's map and rules, made from the options in `Settings`."""

import math
from collections.abc import Container
from dataclasses import dataclass, make_dataclass
from typing import TYPE_CHECKING, Annotated, Any

from attrs import evolve as replace
from cyclopts import Group, Parameter

from warlog.cli.options import ContinentKey, MaybeWhole, NameKey
from warlog.client.console.printing import warn_of_crowding, warn_of_map
from warlog.client.data.folder import Home
from warlog.protocol.plan import Plan
from warlog.rules.board import Board
from warlog.rules.errors import InputError, Refusal
from warlog.rules.lobby import check_seat_count, check_table, most_players, plan_seats
from warlog.rules.options import Number
from warlog.rules.settings import FLAGS, OPTIONS, BotLevel, Settings, fewest_players, settings_fault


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
