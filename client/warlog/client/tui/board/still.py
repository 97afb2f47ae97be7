"""A whole map as text to print."""

from rich.console import Console
from rich.text import Text

from warlog.client.drawing import draw
from warlog.client.presentation.core.scene import empty_world
from warlog.client.tui.board.paint import Painter, Window
from warlog.client.tui.palette import Look, detect_look
from warlog.rules.board import Board

_BARE = Look(mono=True, ascii=True, block_borders=True)


def still(board: Board, width: int, height: int | None = None, look: Look | None = None) -> Text:
    """The whole map, coloured by continent. One that is too wide comes in panels, west to east.

    Without a look, it is painted for standard output.
    """
    console = Console()
    # A file or pipe gets no styles at all, so there the land has to be made of characters.
    bare = look is None and console.color_system is None
    picture = draw(board, width, height)
    painter = Painter(board, picture, _BARE if bare else look or detect_look(console), ":" if bare else "")
    panels = -(-picture.width // max(width, 1))
    lines = []
    for panel in range(panels):
        # Panels are all full width, so neighbouring ones overlap.
        left = panel * (picture.width - width) // max(panels - 1, 1)
        if panels > 1:
            lines.append(Text(f"Part {panel + 1} of {panels}, from west to east"[:width]))
        window = Window(range(left, min(left + max(width, 1), picture.width)), range(picture.height))
        painter.show(empty_world(board), window)
        for row in window.rows:
            lines.append(Text.assemble(*((text, style or "") for text, style, _ in painter.row(row))))
    return Text("\n", no_wrap=True, overflow="crop").join(lines)
