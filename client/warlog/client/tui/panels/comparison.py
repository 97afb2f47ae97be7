"""The banner that gives a second try's lesson, and then says how it compared."""

from rich.text import Text

from warlog.client.presentation.core.actions import Control, Do, offer
from warlog.client.tui.keys import PLAY_KEYS
from warlog.client.tui.styled import joined, spread, strong, wrapped


def banner(text: str, width: int, *controls: Control) -> list[Text]:
    keys = joined(map(PLAY_KEYS.keys_of, [*controls, offer("close", Do.BACK)]))
    lines = wrapped(strong(text), width)
    if lines[-1].cell_len + keys.cell_len + 2 > width:
        lines.append(Text())
    return [*lines[:-1], spread(lines[-1], keys, width)]
