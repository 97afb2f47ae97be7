"""The whole of a large map on one screen, from which to go anywhere on it."""

from collections.abc import Callable

from rich.text import Text
from textual import events
from textual.app import ComposeResult

from warlog.client.drawing.picture import Picture
from warlog.client.presentation.core.actions import ARROWS, DIGITS, Action, Arrow, Digit, Do, Pan, offer
from warlog.client.presentation.core.wording import Land, Prompt, Who, quiet
from warlog.client.tui.board.miniature import Miniature
from warlog.client.tui.board.paint import Window
from warlog.client.tui.keys import OVERVIEW_KEYS
from warlog.client.tui.palette import KEY, SEA
from warlog.client.tui.panels.header import header_with_players
from warlog.client.tui.panels.prompt import prompt_line
from warlog.client.tui.screens.base import Page
from warlog.client.tui.styled import button, dim, joined, strong
from warlog.client.tui.view import TerminalView
from warlog.client.tui.widgets.lines import Lines

_ROWS_BELOW = 3
_LONG_STEP = 5  # territories
_REFRESH_SECONDS = 0.25
_CONTROLS = (
    offer("move", *ARROWS),
    offer("far", *(Pan(arrow.dx, arrow.dy) for arrow in ARROWS)),
    offer("largest armies", Do.NEXT, *DIGITS[1:]),
    offer("back", Do.BACK),
)


class Overview(Page[int | None]):
    """Gives the territory to go to. The game goes on meanwhile."""

    KEYS = OVERVIEW_KEYS

    def __init__(self, view: Callable[[], TerminalView], picture: Picture, window: Window) -> None:
        super().__init__()
        self._view, self._picture, self._window = view, picture, window
        self.cursor = min(range(len(picture.centres)), key=self._off_centre)
        self.miniature = Miniature(picture, 1, 1)
        self.corner = 0, 0  # of the miniature, on the screen
        self._complaint = ""
        self._drawn: object = None

    def _off_centre(self, territory: int) -> float:
        (column, row), (columns, rows) = self._picture.centres[territory], self._window
        return abs(column - columns[len(columns) // 2]) + 2 * abs(row - rows[len(rows) // 2])

    def parts(self) -> ComposeResult:
        yield from (Lines(id="top", margin=1), world := Lines(id="world"), Lines(id="prompt"))
        yield Lines(id="foot", margin=1)
        if not self.look.mono:
            world.styles.background = SEA

    def on_mount(self) -> None:
        self.set_interval(_REFRESH_SECONDS, self.redraw)

    def redraw(self) -> None:
        view, (width, height) = self._view(), self.app.size
        moment = view.state.seq, view.seconds_left, self.cursor, self._complaint, width, height
        if self.is_too_small or moment == self._drawn:
            return
        top = header_with_players(view, width - 2)
        self._drawn, room = moment, height - len(top) - _ROWS_BELOW
        self.miniature = small = Miniature(self._picture, width, room)
        left, above = (width - small.width) // 2, (room - small.height) // 2
        self.corner = left, above + len(top)
        land = [Text(" " * left) + line for line in small.lines(view, self.cursor, self._window)]
        self.lines("top").show(top)
        self.lines("world").show([*[Text()] * above, *land, *[Text()] * (room - above - small.height)])
        self.lines("prompt").show([prompt_line(view, self._prompt(view), self.keys, width)])
        keys = strong(self._complaint, KEY) if self._complaint else self.keys.bar(_CONTROLS, width - 2)
        self.lines("foot").show([self._largest(view, width - 2), keys])

    def _prompt(self, view: TerminalView) -> Prompt:
        board, owner = view.state.board, view.state.position.owners[self.cursor]
        whose = quiet("in the fog") if owner is None else Who(owner, 12)
        where = Do.CONFIRM, " goes to ", Land(self.cursor, with_armies=True), " ", whose
        continent = board.continents[board.territories[self.cursor].continent].name
        return Prompt("OVERVIEW", ((*where, f", in {continent}. Or click."), (*where, ". Or click."), where))

    def _largest(self, view: TerminalView, width: int) -> Text:
        position, entries = view.state.position, [dim("Largest")]
        for number, t in enumerate(view.strongest(9), 1):
            army = strong(f"{position.armies[t]} ", view.colour(position.owners[t]))
            entry = Text.assemble(
                strong(f"{number} ", KEY), view.mark(position.owners[t]), army, view.name(t, 10)
            )
            entries.append(button(entry, Digit(number)))
        while joined(entries).cell_len > width:
            entries.pop()
        return joined(entries)

    def complain(self, text: str = "") -> None:
        self._complaint = text
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        if len(self.lines("top").lines) <= event.screen_y < self.app.size.height - _ROWS_BELOW:
            cell = event.screen_x - self.corner[0], event.screen_y - self.corner[1]
            figure = self.miniature.figures(self._view(), self.cursor).get(cell)
            self.leave(figure[1] if figure else self.miniature.nearest(*cell))

    def _step(self, dx: int, dy: int) -> int:
        """At the edge of the map the cursor stays, so that it never jumps far sideways."""
        there = self._picture.towards(self.cursor, dx, dy)
        (x, y), (to_x, to_y) = self._picture.centres[self.cursor], self._picture.centres[there]
        across, down = abs(to_x - x), 2 * abs(to_y - y)
        return there if (across >= down if dx else down >= across) else self.cursor

    def perform(self, action: Action) -> None:
        largest = self._view().strongest(len(self._picture.centres))
        match action:
            case Arrow(dx, dy) | Pan(dx, dy):
                for _ in range(1 if isinstance(action, Arrow) else _LONG_STEP):
                    self.cursor = self._step(dx, dy)
            case Do.NEXT | Do.PREVIOUS if largest:
                here = largest.index(self.cursor) if self.cursor in largest[:20] else -1
                self.cursor = largest[max(0, here + (1 if action is Do.NEXT else -1)) % len(largest)]
            case Digit(number) if 0 < number <= len(largest):
                self.leave(largest[number - 1])
            case Do.CONFIRM | Do.BACK:
                self.leave(self.cursor if action is Do.CONFIRM else None)
        self.redraw()
