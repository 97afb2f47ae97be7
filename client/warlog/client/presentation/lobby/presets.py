"""Whole sets of options that a host picks at once, and the line that sums up those in force."""

from contextlib import suppress
from functools import partial

from attrs import frozen

from warlog.client.net.link import Link
from warlog.client.net.requests import list_games
from warlog.log.chain import read_chain
from warlog.log.record import NO_HASH, Record
from warlog.log.timeline import Timeline
from warlog.log.upgrade import for_another_game
from warlog.maps import classic
from warlog.protocol import messages as m
from warlog.protocol.summary import Summary
from warlog.rules.board import Board
from warlog.rules.commands import Configure
from warlog.rules.errors import WarlogError
from warlog.rules.goals import with_missions_against_all
from warlog.rules.options import OneOf
from warlog.rules.settings import OPTIONS, Settings, Setup
from warlog.rules.state import Stage, State

CUSTOM = "custom"  # in place of a preset's name, when the options are those of none

# Six rounds are 30 turns for five people and 48 for eight, and a turn takes about a minute.
_QUICK = Settings(setup=Setup.AUTO, max_rounds=6, turn_seconds=90, bot_delay_ms=200, land_to_win=70)


@frozen
class Preset:
    name: str  # as it is typed
    label: str
    meaning: str
    board: Board | None  # None keeps the map
    settings: Settings
    note: str = ""  # short enough for its button

    def keeps_map(self, state: State) -> bool:
        return self.board in (None, state.board)

    def is_in_force(self, state: State) -> bool:
        return self.settings == state.settings and self.keeps_map(state)

    def command(self, state: State) -> Configure:
        return Configure(self.settings, None if self.keeps_map(state) else self.board)


def standard_presets() -> list[Preset]:
    usual = "The classic map and the usual rules, until one player is left."
    short = "About half an hour for five people, and 50 minutes for eight."
    return [
        Preset("classic", "Classic", usual, classic(), Settings()),
        Preset("quick", "Quick", short, None, _QUICK, "half an hour"),
    ]


async def presets_at(link: Link) -> list[Preset]:
    """With "Same as last time", if the server has a finished game that this device may read."""
    with suppress(WarlogError, ValueError):
        played = filter(_was_played, await list_games(link))
        if (last := max(played, key=lambda game: game.updated, default=None)) and (
            state := await _at_the_start(link, last.game)
        ):
            meaning = "The map and the options of the group's last game."
            again = Preset(
                "last", "Same as last time", meaning, *for_another_game(state.board, state.settings)
            )
            return [*standard_presets(), again]
    return standard_presets()


def _was_played(game: Summary) -> bool:
    return game.stage is Stage.OVER and game.round > 0 and not (game.is_private or game.damaged)


async def _at_the_start(link: Link, game: str) -> State | None:
    """Only the lobby's records are decoded, so a long game costs no more than a short one."""
    timeline, export = Timeline[Record](), partial(m.Export, game=game, or_without_talk=True)
    prev = NO_HASH
    while page := (await link.ask(partial(export, start=len(timeline)), m.Exported)).records:
        for stored in page:
            if not (read := read_chain([stored], len(timeline), prev).records):
                return None
            timeline.append(read[0].record)
            prev = read[0].hash
            if timeline.state and timeline.state.turns:
                return timeline.state
    return None


def preset_field(presets: list[Preset]) -> OneOf:
    """As a row of a form."""
    return OneOf(
        "Preset",
        "The options are those of no preset.",
        {preset.name: preset.meaning for preset in presets},
        {preset.name: preset.label for preset in presets},
    )


def options_summary(state: State) -> str:
    """The map and the options, where they are not the usual ones."""
    usual = Settings()
    unusual = [
        option.summed_up(value) or f"{option.label.lower()} {option.shown(value)}"
        for name, option in OPTIONS.items()
        if (value := getattr(state.settings, name)) != getattr(usual, name)
    ]
    if with_missions_against_all(state.board) != classic():  # older games have fewer missions
        unusual.insert(0, f"{state.board.name} map")
    return ", ".join(unusual) or "the usual map and rules"
