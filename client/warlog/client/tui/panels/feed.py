"""What has happened and what was said."""

from collections.abc import Sequence
from functools import lru_cache

from rich.text import Text

from warlog.client.presentation.actions import Do
from warlog.client.presentation.narration import Kind, Line, has_day_and_night
from warlog.client.tui.palette import KEY
from warlog.client.tui.styled import DIM, TEXT, button, heading, wrapped
from warlog.client.tui.view import TerminalView

_COLOURS = {Kind.MOVE: DIM, Kind.TURN: DIM, Kind.NEWS: KEY, Kind.TALK: TEXT}


def styled(view: TerminalView, line: Line, *, brief: bool = False, lit: bool = False) -> Text:
    said = (line.text if brief else line.full_text, TEXT if lit else _COLOURS[line.kind])
    if line.seat is None:
        return Text.assemble(said)
    return Text.assemble(view.player(line.seat, 13), ": " if line.kind is Kind.TALK else " ", said)


def news(view: TerminalView) -> Text:
    return styled(view, line, brief=True) if (line := view.news) else Text()


def rows(view: TerminalView, lines: Sequence[Line], width: int) -> list[Text]:
    """A move gives up its dice rather than take a second row, unless they are Armello's."""
    found: list[Text] = []
    for line in lines:
        text = styled(view, line)
        if line.kind is Kind.MOVE and not (line.detail and has_day_and_night(view.state)):
            found.append(text if text.cell_len <= width else styled(view, line, brief=True))
        else:
            found += wrapped(text, width)
    return found


@lru_cache(maxsize=2)
def panel(view: TerminalView, width: int, height: int) -> list[Text]:
    shown = rows(view, view.feed.recent(view.state.seq, height - 1), width)[1 - height :]
    padding = [Text()] * (height - 1 - len(shown))
    return [button(line, Do.FEED) for line in (heading("FEED", width), *shown, *padding)]


@lru_cache(maxsize=2)
def latest_talk(view: TerminalView) -> Text:
    """Chat stays in view for a while, where there is no feed to scroll it away."""
    return button(styled(view, line), Do.CHAT) if (line := view.latest_talk) else Text()
