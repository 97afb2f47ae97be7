"""The banner that says how a second try compared."""

from rich.text import Text

from warlog.client.presentation.core.actions import Do, offer
from warlog.client.tui.keys import PLAY_KEYS
from warlog.client.tui.styled import joined, spread, strong, wrapped


def banner(text: str, width: int, way_back: str) -> list[Text]:
    back = [offer(way_back, Do.LEAVE)] if way_back else []
    keys = joined(map(PLAY_KEYS.keys_of, [*back, offer("close", Do.BACK)]))
    lines = wrapped(strong(text), width)
    if lines[-1].cell_len + keys.cell_len + 2 > width:
        lines.append(Text())
    return [*lines[:-1], spread(lines[-1], keys, width)]
