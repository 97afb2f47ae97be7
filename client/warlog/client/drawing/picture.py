"""Where everything on a board is drawn. A picture knows nothing of colours or of any one game.

A terminal cell is two pixels, one above the other, and never holds two territories.
"""

from functools import cached_property

from attrs import frozen

WATER = -1

Cell = tuple[int, int]  # column and row, from the top left


@frozen
class Label:
    """A box of whole land cells, two rows high: the name goes above the armies."""

    column: int
    row: int
    width: int
    text: str


@frozen
class Lane:
    """A border across water. If it is one-way, it runs from `start` to `end`."""

    start: int
    end: int
    cells: tuple[Cell, ...]  # the first and last are land in the two territories; the rest are sea
    one_way: bool = False


@frozen
class Portal:
    """One end of a border that no lane could follow. The other end has the same letter."""

    territory: int
    other: int
    cell: Cell
    text: str  # "↔B", or "B→" where a one-way border leaves and "→B" where it arrives


@frozen
class Caption:
    continent: int
    cell: Cell
    text: str


@frozen
class Inset:
    """A rectangle of open sea where a front end may show text."""

    cell: Cell = (0, 0)
    width: int = 0
    height: int = 0


@frozen
class Picture:
    pixels: tuple[tuple[int, ...], ...]  # rows of territories or WATER
    labels: tuple[Label, ...]  # by territory
    lanes: tuple[Lane, ...]
    captions: tuple[Caption, ...]
    portals: tuple[Portal, ...] = ()
    inset: Inset = Inset()

    @property
    def width(self) -> int:
        return len(self.pixels[0])

    @property
    def height(self) -> int:
        return len(self.pixels) // 2

    @cached_property
    def centres(self) -> tuple[Cell, ...]:
        return tuple((label.column + label.width // 2, label.row) for label in self.labels)

    def territory_at(self, column: int, row: int) -> int | None:
        if not (0 <= column < self.width and 0 <= row < self.height):
            return None
        found = max(self.pixels[2 * row][column], self.pixels[2 * row + 1][column])
        return None if found == WATER else found

    def towards(self, territory: int, dx: int, dy: int) -> int:
        """The territory that an arrow key leads to; the same one if nothing lies that way.

        It is the nearest by city-block distance within 45 degrees of the arrow. Such a step always
        gets strictly nearer to anything else in that quarter, so every territory can be reached.
        """
        column, row = self.centres[territory]
        found = []
        for other, (other_column, other_row) in enumerate(self.centres):
            # A cell is about twice as tall as wide. The odd factor keeps everything off the diagonals.
            x, y = other_column - column, (other_row - row) * 2.0001
            ahead, aside = x * dx + y * dy, abs(x * dy - y * dx)
            if ahead > 0:
                found.append((aside > ahead, ahead + aside, other))
        return min(found)[2] if found else territory
