"""The geometry of a board on a terminal: land, labels, lanes and portals, without colours."""

from warlog.client.drawing.classic import classic_pictures
from warlog.client.drawing.picture import Picture
from warlog.rules.board import Board


def fixed_picture(board: Board, width: int, height: int | None) -> Picture | None:
    """The largest ready-made picture that fits, or else the smallest, if the board has any."""
    pictures = classic_pictures(board)
    for picture in pictures:
        if picture.width <= width and (height is None or picture.height <= height):
            return picture
    return pictures[-1] if pictures else None


def draw(board: Board, width: int, height: int | None = None) -> Picture:
    """A picture for a window of this size, or a larger one if the map needs it. May take seconds."""
    if picture := fixed_picture(board, width, height):
        return picture
    # Growing needs numpy, which a game on the classic board need not wait for.
    from warlog.client.drawing.sizing import grown_picture

    return grown_picture(board, max(width, 1), height)
