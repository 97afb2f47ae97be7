"""How the game ended, what the audit found, and what can come next."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult

from warlog.client.presentation.core.actions import LEAVE, Action, Do, offer
from warlog.client.presentation.core.results import Results, fate
from warlog.client.tui.palette import KEY
from warlog.client.tui.panels.prompt import sentence
from warlog.client.tui.screens.dialogs import Dialog
from warlog.client.tui.styled import chip, dim, fit, side_by_side, strong, wrapped
from warlog.client.tui.typist import SHORT_WAIT
from warlog.client.tui.view import TerminalView
from warlog.client.tui.widgets.lines import Lines

_OTHER_ROWS = 16


class VictoryDialog(Dialog[Action]):
    COMES_UNASKED = True
    WAITS: ClassVar = dict.fromkeys((Do.REMATCH, Do.CHANGED_REMATCH, Do.LEAVE), SHORT_WAIT)
    WIDTH = 80

    def __init__(self, view: TerminalView, results: Results, way_back: str = "") -> None:
        super().__init__("Game over")
        self._view, self._results, self._way_back = view, results, way_back

    def body(self) -> ComposeResult:
        yield Lines(id="result")

    def on_mount(self) -> None:
        self.set_interval(0.2, self.redraw)

    def redraw(self) -> None:
        view, results, width = self._view, self._results, self.inner_width
        winner, colour, banner = results.outcome.winner, KEY, Text(results.title)
        if winner is not None:
            mark = view.mark(winner).plain
            colour, banner = view.colour(winner), Text(f"{mark}  {results.title}  {mark}")
        banner.align("center", width)
        lines = [chip(" " * width, colour), chip(banner.plain, colour), chip(" " * width, colour)]
        compared = wrapped(strong(results.comparison, KEY), width) if results.comparison else []
        lines += [*wrapped(sentence(view, results.summary()), width), *compared, Text()]
        lines += [*self._standings(len(compared)), Text()]
        lines += [row for proof in results.proof() for row in wrapped(sentence(view, proof), width)]
        if leaving := results.leaving_note():
            lines.append(dim(leaving))
        self.lines("result").show(lines)
        controls = results.controls()
        if self._way_back:
            controls = [offer(self._way_back, Do.LEAVE), *(each for each in controls if each != LEAVE)]
        self.show_controls(*controls)

    def _standings(self, rows_taken: int) -> list[Text]:
        """A long mission takes a second line, while the window has any to spare."""
        spare = self.app.size.height - _OTHER_ROWS - rows_taken - len(self._results.ranking)
        lines: list[Text] = []
        for place, seat in self._results.ranking:
            name = Text.assemble(dim(f"{place}. "), fit(self._view.player(seat, 14), 14))
            room = self.inner_width - name.cell_len - 1
            told = wrapped(sentence(self._view, fate(self._view, seat)), room, 2 if spare > 0 else 1)
            spare -= len(told) - 1
            lines += side_by_side([([name], name.cell_len), (told, room)], gap=1)
        return lines

    def interrupt(self) -> None:
        self.leave(Do.LEAVE)

    def perform(self, action: Action) -> None:
        if any(action in control.actions for control in self._results.controls()):
            self.leave(None if action is Do.BACK else action)
