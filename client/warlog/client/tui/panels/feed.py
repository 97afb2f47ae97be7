"""What has happened and what was said."""

from collections.abc import Sequence
from functools import lru_cache

from rich.text import Text

from warlog.client.presentation.core.actions import Do
from warlog.client.presentation.text.narration import Kind, Line, has_day_and_night
from warlog.client.tui.palette import KEY
from warlog.client.tui.styled import BAD, DIM, PRIVATE, TEXT, button, first_fitting, heading, strong, wrapped
from warlog.client.tui.view import TerminalView

ABOUT_YOU = "!"
_FRESH_LINES = 40
_COLOURS = {Kind.MOVE: DIM, Kind.TURN: DIM, Kind.NEWS: KEY, Kind.TALK: TEXT}


def styled(view: TerminalView, line: Line, form: str = "", *, lit: bool = False, marked: bool = True) -> Text:
    """A line about the viewer is bold, and has a mark where it stands among others."""
    colour = PRIVATE if line.to else TEXT if lit or line.is_mine else _COLOURS[line.kind]
    said = strong(form or line.full_text, colour) if line.is_mine else (form or line.full_text, colour)
    mark = strong(f"{ABOUT_YOU} " if line.is_mine and marked else "", BAD)
    if line.seat is None:
        return Text.assemble(mark, said)
    return Text.assemble(mark, view.player(line.seat, 13), (line.joint, PRIVATE if line.to else ""), said)


def one_row(view: TerminalView, line: Line, width: int, *, lit: bool = False, with_dice: bool = True) -> Text:
    """The fullest form that fits, or else the shortest."""
    forms = line.full_text if with_dice else line.text, line.text, line.short or line.text
    return first_fitting(width, (styled(view, line, form, lit=lit) for form in forms))


def news(view: TerminalView, width: int) -> Text:
    return one_row(view, line, width, with_dice=False) if (line := view.news) else Text()


def _entry(view: TerminalView, line: Line, width: int) -> list[Text]:
    """A move's dice are left out if they need a second row, except for Armello's."""
    if line.detail and has_day_and_night(view.state):
        return wrapped(styled(view, line), width)
    return wrapped(one_row(view, line, width), width)


def rows(view: TerminalView, lines: Sequence[Line], width: int) -> list[Text]:
    return [row for line in lines for row in _entry(view, line, width)]


def _latest(view: TerminalView, lines: Sequence[Line], width: int, height: int) -> list[Text]:
    """As many of the last as fit whole."""
    shown: list[Text] = []
    for line in reversed(lines):
        if len(entry := _entry(view, line, width)) + len(shown) > height:
            entry = wrapped(one_row(view, line, width), width, None if shown else height)
        if len(entry) + len(shown) > height:
            break
        shown[:0] = entry
    return shown


@lru_cache(maxsize=2)
def panel(view: TerminalView, width: int, height: int) -> list[Text]:
    """The feed, and under it the chat, which no move scrolls away."""
    said = talk(view, width, (height - 1) // 2)
    chat = [button(heading("CHAT", width), Do.CHAT), *said] if said else []
    room = height - len(chat)
    title = [heading("FEED", width)] if room > 2 else []
    happened = [line for line in view.feed.recent(view.state.seq, 4 * height) if line.kind is not Kind.TALK]
    shown = [*title, *_latest(view, happened, width, room - len(title)), *[Text()] * room][:room]
    return [*(button(line, Do.FEED) for line in shown), *chat]


def talk(view: TerminalView, width: int, height: int) -> list[Text]:
    return [button(row, Do.CHAT) for row in _latest(view, view.talk(height), width, height)]


def fresh_talk(view: TerminalView, width: int) -> Text:
    """The latest chat line, if it is recent enough to take the place of the news."""
    is_fresh = any(line.kind is Kind.TALK for line in view.feed.recent(view.state.seq, _FRESH_LINES))
    return next(iter(talk(view, width, 1)), Text()) if is_fresh else Text()
