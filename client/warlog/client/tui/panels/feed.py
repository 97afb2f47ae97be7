"""What has happened and what was said."""

from collections.abc import Sequence
from functools import lru_cache

from rich.text import Text

from warlog.client.presentation.narration import Kind, Line, has_day_and_night
from warlog.client.tui.palette import KEY
from warlog.client.tui.styled import DIM, TEXT, button, heading, wrapped
from warlog.client.tui.view import TerminalView

_COLOURS = {Kind.MOVE: DIM, Kind.TURN: DIM, Kind.NEWS: KEY, Kind.TALK: TEXT}


def styled(sight: TerminalView, line: Line, *, brief: bool = False, lit: bool = False) -> Text:
    said = (line.text if brief else line.full_text, TEXT if lit else _COLOURS[line.kind])
    if line.seat is None:
        return Text.assemble(said)
    return Text.assemble(sight.player(line.seat, 13), ": " if line.kind is Kind.TALK else " ", said)


def latest_move(sight: TerminalView, *, brief: bool = True) -> Text:
    line = sight.story.latest_move(sight.state.seq)
    return styled(sight, line, brief=brief, lit=True) if line else Text()


def news(sight: TerminalView) -> Text:
    """The last line, or the one before it if the prompt is telling that already."""
    story, seq = sight.story, sight.state.seq
    told = None if sight.state.position.turn == sight.me else story.latest_move(seq)
    lines = [line for line in story.feed(seq, 2) if line is not told]
    return styled(sight, lines[-1], brief=True) if lines and not sight.state.outcome else Text()


def rows(sight: TerminalView, lines: Sequence[Line], width: int) -> list[Text]:
    """A move gives up its dice rather than take a second row, unless they are Armello's."""
    found: list[Text] = []
    for line in lines:
        text = styled(sight, line)
        if line.kind is Kind.MOVE and not (line.detail and has_day_and_night(sight.state)):
            found.append(text if text.cell_len <= width else styled(sight, line, brief=True))
        else:
            found += wrapped(text, width)
    return found


@lru_cache(maxsize=2)
def panel(sight: TerminalView, width: int, height: int) -> list[Text]:
    shown = rows(sight, sight.story.feed(sight.state.seq, height - 1), width)[1 - height :]
    padding = [Text()] * (height - 1 - len(shown))
    return [button(line, "n") for line in (heading("FEED", width), *shown, *padding)]


@lru_cache(maxsize=2)
def latest_talk(sight: TerminalView) -> Text:
    """Chat stays in view for a while, where there is no feed to scroll it away."""
    story = sight.story
    lines = story.feed(sight.state.seq, 40, after=story.timeline.first_move)
    recent = [line for line in lines if line.kind is Kind.TALK]
    return button(styled(sight, recent[-1]), "t") if recent else Text()
