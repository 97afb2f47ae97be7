"""The QR code that leads a phone to the game."""

from rich.text import Text

from warlog.client.presentation.lobby.invitation import Invitation
from warlog.client.tui.palette import BLACK, WHITE, Look


def lines(invitation: Invitation, look: Look, width: int, height: int) -> list[Text]:
    """Empty if it does not fit."""
    return [_line(row) for row in invitation.blocks(width, height, only_ascii=look.ascii)]


def _line(row: str) -> Text:
    """A full block is a reversed space: some fonts leave gaps between blocks, and NO_COLOR keeps reverse."""
    ink = f"{WHITE} on {BLACK}"
    return Text.assemble(*((" ", f"{ink} reverse") if cell == "█" else (cell, ink) for cell in row))
