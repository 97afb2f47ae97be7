"""The pages behind `?`: keys, the rules of this very game, and typed commands."""

from collections.abc import Sequence
from functools import partial

from rich.table import Table
from rich.text import Text

from warlog.client.presentation.typed import USAGE
from warlog.client.tui.fields import RULE_FIELDS
from warlog.client.tui.palette import KEY
from warlog.client.tui.panels.players import LEGEND
from warlog.client.tui.screens.dialogs import Reader
from warlog.client.tui.styled import Key, strong
from warlog.rules.settings import CardMode, CombatMode, Settings

_EVERYWHERE: tuple[Key, ...] = (
    ("c  v  n", "Cards and mission; players; the whole feed."),
    ("m  /", "Colour by continent; find a territory by name."),
    ("Shift+arrows", "Pan a large map. So do the wheel and dragging."),
    ("Signs", LEGEND),
)
_WHEN_LIVE: Key = ("t  :  o  q", "Chat; type a command; the game menu; leave.")
PLAY_KEYS: tuple[Key, ...] = (
    (
        "Move about",
        "Arrows, Tab for the next legal territory, Esc to back out. Anything yellow can be clicked.",
    ),
    ("Place", "Enter puts all, Space one, 3 Enter three. Click: one. Right-click: all."),
    (
        "Attack",
        "Pick a source, then a target (a s d f g h, or click). Enter or a second click blitzes; "
        "Space rolls once, 2 Space with two dice. l limits your losses. e ends your attacks.",
    ),
    ("Plan", "p marks a path of attacks with its odds. Enter launches; any key stops."),
    ("Move in", "Enter moves the most, Space the fewest; or use ← →, a number, the slider."),
    ("Fortify", "Source, Enter, destination, Enter. Or e to end the turn."),
    ("u  w  i", "Undo; ask to rewind the turn; a hint."),
    _WHEN_LIVE,
    *_EVERYWHERE,
)
_TIMELINE: tuple[Key, ...] = (
    ("Space  + -", "Play or pause; faster, slower."),
    ("← →", "One move back or on."),
    ("↑ ↓", "One turn."),
    ("PgUp PgDn", "One round."),
    ("Home End", "The start; the end, or back to live. Click the timeline to go anywhere."),
    ("[ ]  k", "The key moment before or after; a list of them all."),
)
SPECTATOR_KEYS = (*_TIMELINE, _WHEN_LIVE, *_EVERYWHERE)
REPLAY_KEYS: tuple[Key, ...] = (
    *_TIMELINE,
    ("a", "See a finished game as one player did, or with everything open."),
    ("f  r", "Fork a new game from here; the report."),
    (":  q", "Go to a record by its number; leave."),
    *_EVERYWHERE,
)

_BATTLES = {
    CombatMode.CLASSIC: "You roll up to 3 dice and the defender up to 2. Highest meets highest, second meets "
    "second, and ties go to the defender. Each comparison costs one army.",
    CombatMode.ARMELLO: "Both sides roll up to 3 dice and lose the other's hits less their own shields. "
    "Swords hit; Suns hit by day (odd rounds) and Moons by night. Wyld hits and explodes into one more die. "
    "Whoever has eliminated a player is corrupted, and explodes on Rot instead.",
}


def _rules(settings: Settings) -> list[Key]:
    meaning = {
        field.name: field.choices.get(getattr(settings, field.name), ("", ""))[1] for field in RULE_FIELDS
    }
    limit = f" After round {settings.max_rounds}, the most territories win." if settings.max_rounds else ""
    cards = (
        "A turn with a conquest earns a card. Trade three alike, one of each, or two and a wild before you "
        f"attack; with five you must. {meaning['cards']} A card of your own land puts 2 more there. "
        "Eliminate a player and you take their cards."
    )
    return [
        ("Goal", meaning["mode"] + limit),
        (
            "1 Place",
            "You get a third of your territories as armies, at least 3, and the bonus of each continent "
            "that you hold.",
        ),
        (
            "2 Attack",
            "As often as you like, from land with 2 or more armies to a neighbour. "
            f"{_BATTLES[settings.combat]} A blitz rolls until the territory falls or you run out.",
        ),
        ("3 Fortify", f"{meaning['fortify']} One army always stays."),
        ("Cards", meaning["cards"] if settings.cards is CardMode.NONE else cards),
        ("Undo", "Moves can be undone back to the last roll, draw or trade."),
    ]


def _two_columns(rows: Sequence[Key], width: int) -> Table:
    table = Table.grid(padding=(0, 2))
    table.width = width
    table.add_column(no_wrap=True)
    table.add_column(ratio=1)
    for left, right in rows:
        table.add_row(strong(left, KEY), Text(right))
    return table


def help_pages(keys: Sequence[Key], settings: Settings, tab: str = "Keys") -> Reader:
    pages = {"Keys": keys, "Rules": _rules(settings), "Typed commands": list(USAGE.items())}
    first = dict(sorted(pages.items(), key=lambda page: page[0] != tab))
    return Reader("Help", {name: partial(_two_columns, rows) for name, rows in first.items()}, width=100)
