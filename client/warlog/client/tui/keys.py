"""The tables of keys. Each drives a screen's keys, the line that offers them, and its page of help."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import groupby

from rich.text import Text

from warlog.client.presentation.core.actions import (
    ARROWS,
    DIGITS,
    Action,
    Control,
    Digit,
    Do,
    Nth,
    Pan,
    Seek,
    TimelineStep,
)
from warlog.client.presentation.turn.target_keys import TARGET_LETTERS
from warlog.client.tui.palette import KEY
from warlog.client.tui.styled import button, dim, joined, strong

KeyBinding = tuple[Mapping[str, Action], str]  # keys with their actions, and their line of help

_ARROWS = dict(zip(("left", "up", "down", "right"), "←↑↓→", strict=True))
_SHOWN = _ARROWS | {"escape": "Esc", "backspace": "Bksp", "pageup": "PgUp", "pagedown": "PgDn"}


def key_name(key: str) -> str:
    *held, name = key.split("+") if key != "+" else [key]
    return "+".join([*map(str.title, held), _SHOWN.get(name, name.title() if name[1:] or held else name)])


class Keymap:
    def __init__(self, *bindings: KeyBinding) -> None:
        self._bindings = bindings
        self._pairs = [pair for keys, _ in bindings for pair in keys.items()]
        self.bar = lru_cache(maxsize=32)(self._bar)
        self.keys_of = lru_cache(maxsize=256)(self._keys_of)

    def actions(self, key: str) -> list[Action]:
        return [action for bound, action in self._pairs if bound == key]

    def has(self, action: Action) -> bool:
        return any(bound == action for _, bound in self._pairs)

    def help(self) -> Iterator[tuple[str, str]]:
        for keys, meaning in self._bindings:
            if meaning:
                yield self.keys_of(Control(tuple(dict.fromkeys(keys.values())))).plain, meaning

    def _keys_of(self, control: Control) -> Text:
        """The first key of each action, and then the label. All of it can be clicked."""
        text, last = Text(), ""
        for is_digit, run in groupby(control.actions, lambda action: isinstance(action, Digit)):
            pairs = [next(pair for pair in self._pairs if pair[1] == action) for action in run]
            if is_digit and pairs[1:]:
                text += strong(f"{' ' if text else ''}{pairs[0][0]}-{pairs[-1][0]}", KEY)
                continue
            for key, action in pairs:
                name = key.removeprefix("shift+")
                shown = key_name(name)
                if not (text and name in _ARROWS and last in _ARROWS):
                    text += " " if text else ""
                    shown = key_name(key)
                text, last = text + button(strong(shown, KEY), action), name
        label = dim(f" {control.label}" if control.label else "")
        return text + (button(label, control.actions[-1]) if last else label)

    def _bar(self, controls: tuple[Control, ...], width: int, always: tuple[Control, ...] = ()) -> Text:
        """As many as fit, the first being the most important."""
        shown, kept = list(map(self.keys_of, controls)), list(map(self.keys_of, always))
        while shown and joined(shown + kept).cell_len > width:
            shown.pop()
        return joined(shown + kept)


_MOVES = dict(zip(_ARROWS, ARROWS, strict=True))
_NUMBERS = {str(digit.value): digit for digit in DIGITS}
_FINAL_YES = "ctrl+y"  # ordinary typing never contains it
NO_LETTER_AGREES = f"Press {key_name(_FINAL_YES)} for yes, so that stray typing cannot."
# For a question that comes unasked. No screen or text field uses these, so no other key can answer one.
ANSWER_KEYS = {"ctrl+o": True, "ctrl+n": False}
_PANS = {f"shift+{key}": Pan(arrow.dx, arrow.dy) for key, arrow in _MOVES.items()}
_LEAVE: KeyBinding = {"q": Do.LEAVE, "?": Do.HELP}, "Leave; these pages."
_LIVE: tuple[KeyBinding, ...] = (
    ({"t": Do.CHAT, ":": Do.COMMAND, "o": Do.MENU}, "Chat; type a command; the game menu."),
    ({"r": Do.RERUN}, "Replay the moves since your last turn; any key skips. :recap sums them up."),
)
_BOARD: tuple[KeyBinding, ...] = (
    (
        {"c": Do.CARDS, "v": Do.PLAYERS, "n": Do.FEED},
        "Cards and mission; players and continents; the whole feed.",
    ),
    ({"m": Do.CONTINENTS, "/": Do.FIND}, "Colour by continent; find a territory by name."),
    ({"z": Do.OVERVIEW}, "Zoom out to the whole of a large map, and go anywhere on it."),
    (_PANS, "Pan a large map. So do the wheel and dragging."),
    _LEAVE,
)
_TIMELINE: tuple[KeyBinding, ...] = (
    ({"space": Do.PLAY, "+": Do.FASTER, "=": Do.FASTER, "-": Do.SLOWER}, "Play or pause; faster, slower."),
    ({"left": TimelineStep("move", -1), "right": TimelineStep("move", 1)}, "One move back or on."),
    ({"up": TimelineStep("turn", -1), "down": TimelineStep("turn", 1)}, "One turn."),
    ({"pageup": TimelineStep("round", -1), "pagedown": TimelineStep("round", 1)}, "One round."),
    (
        {"home": Seek(0), "end": Seek(1)},
        "The start; the end, or back to live. Click the timeline to go anywhere.",
    ),
    (
        {"[": Do.EARLIER_MOMENT, "]": Do.LATER_MOMENT, "k": Do.MOMENTS},
        "The key moment before or after; a list of them all.",
    ),
)

PLAY_KEYS = Keymap(
    (_MOVES, "Move about. Anything yellow can be clicked, and so can the land."),
    ({"tab": Do.NEXT, "shift+tab": Do.PREVIOUS}, "The next legal territory, or the one before."),
    ({"enter": Do.CONFIRM}, "Place all (or right-click), pick, blitz (or click again), move the most."),
    ({"space": Do.LEAST}, "Place one (or click), roll once, move in the fewest."),
    ({**_NUMBERS, "+": Do.MORE, "-": Do.FEWER}, "How many: 3 Enter places three, 2 Space rolls two dice."),
    ({"enter": Do.CONFIRM, "+": Do.MORE, "-": Do.FEWER}, "While bots play: finish at once; faster, slower."),
    (
        {letter: Nth(index) for index, letter in enumerate(TARGET_LETTERS)},
        "Pick a target. Out of turn, Tab and these show odds.",
    ),
    (
        {"l": Do.LIMIT, "p": Do.PLAN},
        "Limit your losses; plan a path of attacks. Any key stops one under way.",
    ),
    ({"escape": Do.BACK, "backspace": Do.ERASE}, "Back out; take a step off the path."),
    ({"e": Do.END}, "End your attacks, and then your turn."),
    ({"u": Do.UNDO, "w": Do.REWIND, "i": Do.HINT}, "Undo; ask to rewind the turn; a hint."),
    ({"x": Do.AUTO}, "Place the rest of the setup for me, or stop that."),
    *_LIVE,
    *_BOARD,
    ({_FINAL_YES: Do.AGREE, "n": Do.REFUSE}, "Agree to a rewind, or refuse."),
)
SPECTATOR_KEYS = Keymap(*_TIMELINE, *_LIVE, *_BOARD, ({"enter": Do.CONFIRM, "escape": Do.BACK}, ""))
REPLAY_KEYS = Keymap(
    *_TIMELINE,
    ({"a": Do.VIEW_AS}, "See a finished game as one player did, or with everything open."),
    ({"w": Do.REVIEW, "t": Do.RETRY, "i": Do.HINT}, "Where was it lost? Try it again from here; a hint."),
    ({"f": Do.FORK, "r": Do.REPORT, ":": Do.GO_TO}, "Fork a new game from here; the report; go to a record."),
    *_BOARD,
    ({"escape": Do.LEAVE}, ""),
)
_FORM: KeyBinding = {**_MOVES, "space": _MOVES["right"], "tab": _MOVES["down"], "shift+tab": _MOVES["up"]}, ""
LOBBY_KEYS = Keymap(
    ({"enter": Do.CONFIRM, "r": Do.READY, "c": Do.COLOUR, "t": Do.CHAT}, ""),
    ({"m": Do.MAPS, "f": Do.MAP_FILE}, ""),
    ({"b": Do.ADD_BOT, "+": Do.ADD_SEAT, "x": Do.REMOVE, "s": Do.TEAM}, ""),
    ({"e": Do.EVEN_TEAMS, "g": Do.GIVE_HINTS}, ""),
    ({"h": Do.TAKE_HOST, "k": Do.CALL_OFF, "i": Do.INVITE, "n": Do.DISOWN}, ""),
    _FORM,
    _LEAVE,
    ({"escape": Do.LEAVE}, ""),
)
FINAL_KEYS = Keymap(({_FINAL_YES: Do.AGREE, "n": Do.REFUSE, "escape": Do.BACK}, ""))
HAND_KEYS = Keymap(
    ({"enter": Do.CONFIRM, "escape": Do.BACK, "c": Do.CARDS, "m": Do.MISSION}, ""),
    ({**_MOVES, **_NUMBERS, "space": Do.LEAST}, ""),
)
OVERVIEW_KEYS = Keymap(
    ({**_MOVES, **_PANS, **_NUMBERS, "tab": Do.NEXT, "shift+tab": Do.PREVIOUS, "enter": Do.CONFIRM}, ""),
    ({"escape": Do.BACK, "z": Do.BACK, "q": Do.BACK}, ""),
)
HISTORY_KEYS = Keymap(
    ({**_MOVES, "pageup": Pan(0, -1), "pagedown": Pan(0, 1), "home": Seek(0), "end": Seek(1)}, ""),
    ({"enter": Do.CONFIRM, "escape": Do.BACK, "q": Do.BACK, "n": Do.BACK}, ""),
)
DIALOG_KEYS = Keymap(
    ({"enter": Do.CONFIRM, "escape": Do.BACK, "y": Do.AGREE, "n": Do.REFUSE, **_NUMBERS}, ""),
    (
        {"a": Do.REMATCH, "r": Do.REPORT, "p": Do.REPLAY, "w": Do.REVIEW, "m": Do.MAPS, "f": Do.MAP_FILE},
        "",
    ),
    ({"m": Do.CHANGED_REMATCH}, ""),
    ({_FINAL_YES: Do.AGREE}, ""),
    ({"pageup": Pan(0, -1), "pagedown": Pan(0, 1)}, ""),
    _FORM,
    _LEAVE,
)
