"""The typed commands and the news that stand in for the lobby screen."""

from collections.abc import Iterator, Sequence

from attrs import evolve as replace

from warlog.rules import commands as c, events as e
from warlog.rules.errors import InputError
from warlog.rules.lobby import can_start
from warlog.rules.settings import FLAGS, OPTIONS, Settings, options_text
from warlog.rules.state import State
from warlog.rules.teams import TEAM_NAMES
from warlog.rules.text import listing

USAGE = {
    "colour NAME": "choose your colour in the lobby",
    "maps": "the maps that this lobby offers, and how many players each suits",
    "options": "the game's options, and what else each could be",
    "preset NAME": "host: set them all: classic, quick, or last for the same as last time",
    "set OPTION VALUE": "host: change an option or the map in the lobby",
}
COLOURS = ["orange", "blue", "yellow", "green", "purple", "grey", "pink", "cyan"]
MAP_TAKES = "the name of a map, or a GeoJSON, .map or .toml file"


def choose_colour(name: str) -> c.ChooseColour:
    if (name := name.lower().replace("gray", "grey")) not in COLOURS:
        raise InputError(f"A colour is {listing(COLOURS, 'or')}.")
    return c.ChooseColour(COLOURS.index(name))


def choose_team(letter: str) -> c.ChooseTeam:
    teams = {name[-1]: team for team, name in enumerate(TEAM_NAMES)} | {"ANY": None}
    if letter.upper() not in teams:
        raise InputError("Nothing was sent: team chat opens with the game. To choose a team, type: team A")
    return c.ChooseTeam(teams[letter.upper()])


def configure(flag: str, value: str, settings: Settings) -> c.Configure:
    """For any option but the map. Whether a number is within its limits is for the rules to say."""
    if flag not in FLAGS:
        raise InputError(f"Type it as: set OPTION VALUE. An option is {listing(['map', *FLAGS], 'or')}.")
    option = OPTIONS[FLAGS[flag]]
    try:
        return c.Configure(replace(settings, **{FLAGS[flag]: option.parse(value.lower())}))
    except KeyError:
        raise InputError(f"{flag} takes {option.takes()}.") from None


def options_listed(state: State) -> str:
    lines = [f"map is {state.board.name}; it takes {MAP_TAKES}."]
    for flag, name in FLAGS.items():
        option = OPTIONS[name]
        lines.append(f"{flag} is {option.typed(getattr(state.settings, name))}; it takes {option.takes()}.")
    return "\n".join(lines)


def table_text(state: State) -> str:
    return f"Map: {state.board.name}. Options: {options_text(state.settings)}."


def news(events: Sequence[e.Event], after: State) -> Iterator[str]:
    """What the lobby screen shows without words."""
    for event in events:
        match event:
            case e.Configured():
                yield table_text(after)
            case e.ColourChanged(seat, colour) if not after.seats[seat].is_open:
                yield f"{after.name_of(seat)} is {COLOURS[colour]}."
            case e.TeamChanged(seat, int(team)):
                yield f"{after.name_of(seat)} is in {TEAM_NAMES[team]}."
            case e.ReadyChanged(seat, ready):
                yield f"{after.name_of(seat)} is {'ready' if ready else 'not ready'}."


def prompt_text(state: State, is_host: bool) -> str:
    has_teams = state.settings.teams and not state.parent
    teams = " team A, or another letter, chooses your team." if has_teams else ""
    if state.starts_when_full:
        is_short = any(seat.is_open for seat in state.seats)
        may_start = is_host and is_short and can_start(state)
        now = " Or type start to begin now." if may_start else ""
        return f"The game starts when every seat is taken.{now}{teams}"
    if is_host:
        return f"Type start when everyone is in, bot to add one, or options.{teams}"
    return f"Type ready when you are.{teams}"
