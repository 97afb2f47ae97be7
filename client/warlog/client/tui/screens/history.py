"""The whole feed. Only the lines in view are put into words, so a long game opens as fast as a short one."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult

from warlog.client.presentation.core.actions import DOWN, UP, Action, Arrow, Do, Nth, Pan, Seek, offer
from warlog.client.presentation.text.narration import Line
from warlog.client.tui.keys import HISTORY_KEYS
from warlog.client.tui.palette import KEY
from warlog.client.tui.panels import feed
from warlog.client.tui.screens.dialogs import BACK, Dialog
from warlog.client.tui.styled import RAISED, button, fit, strong, wrapped
from warlog.client.tui.view import TerminalView
from warlog.client.tui.widgets.lines import Lines

_FRAME_ROWS = 4  # with the keys
_WHEEL_LINES = 3


class FeedPlace(NamedTuple):
    seq: int
    line: int  # of that record's


class HistoryDialog(Dialog[FeedPlace]):
    """It closes with the line that is to be shown on the map."""

    KEYS = HISTORY_KEYS
    CONTROLS = (
        offer("", UP, DOWN, Pan(0, -1), Pan(0, 1), Seek(0), Seek(1)),
        offer("show on the map", Do.CONFIRM),
        BACK,
    )
    WIDTH = 100

    def __init__(self, view: TerminalView, at: FeedPlace | None = None) -> None:
        super().__init__("Feed")
        self._view, self._end = view, FeedPlace(view.state.seq + 1, 0)
        last = next(self._before(self._end), self._end)
        self._chosen = at if at and at < self._end else last
        self._shown: list[FeedPlace] = []

    def body(self) -> ComposeResult:
        yield Lines(id="history")

    def _line(self, place: FeedPlace) -> Line:
        return self._view.feed.lines(place.seq)[place.line]

    def _places_in(self, seq: int) -> list[FeedPlace]:
        return [FeedPlace(seq, n) for n in range(len(self._view.feed.lines(seq)))]

    def _before(self, place: FeedPlace) -> Iterator[FeedPlace]:
        """The nearest first."""
        for seq in range(min(place.seq, self._end.seq - 1), -1, -1):
            yield from (each for each in reversed(self._places_in(seq)) if each < place)

    def _from(self, place: FeedPlace) -> Iterator[FeedPlace]:
        for seq in range(place.seq, self._end.seq):
            yield from (each for each in self._places_in(seq) if each >= place)

    # Drawing

    @property
    def _height(self) -> int:
        return max(1, self.app.size.height - _FRAME_ROWS)

    def _rows(self, place: FeedPlace) -> list[Text]:
        return wrapped(feed.styled(self._view, self._line(place)), self.inner_width - 2, self._height)

    def _fitting(self, places: Iterator[FeedPlace]) -> list[FeedPlace]:
        found, room = [], self._height
        for place in places:
            if (room := room - len(self._rows(place))) < 0:
                break
            found.append(place)
        return found

    def redraw(self) -> None:
        chosen = self._chosen
        shown = self._fitting(self._from(min([chosen, *self._shown[:1]])))
        last = max([chosen, *shown[-1:]])
        # Filled from the bottom up, so that the end of the game is a full page.
        if chosen not in shown or not next(islice(self._from(last), 1, None), None):
            shown = self._fitting(chain(islice(self._from(last), 1), self._before(last)))[::-1]
        self._shown, rows = shown, []
        for index, place in enumerate(shown):
            for n, row in enumerate(self._rows(place)):
                pointer = strong("▸ " if place == chosen and not n else "  ", KEY)
                line = fit(Text.assemble(pointer, row), self.inner_width)
                if place == chosen and not self.look.mono:
                    line.stylize(f"on {RAISED}")
                rows.append(button(line, Nth(index)))
        is_whole = not shown or not (next(self._before(shown[0]), None) or self._is_more_below())
        self.lines("history").show(rows if is_whole else [*rows, *[Text()] * (self._height - len(rows))])
        round_ = self._view.feed.timeline.state_at(min(chosen.seq, self._end.seq - 1)).position.round
        self.get_widget_by_id("box").border_title = strong(f"Feed, round {round_}" if round_ else "Feed")

    def _is_more_below(self) -> bool:
        return next(islice(self._from(self._shown[-1]), 1, None), None) is not None

    # Input

    def _move(self, lines: int) -> None:
        ahead = self._before(self._chosen) if lines < 0 else islice(self._from(self._chosen), 1, None)
        self._chosen = [self._chosen, *islice(ahead, abs(lines))][-1]
        self.redraw()

    def perform(self, action: Action) -> None:
        match action:
            case Arrow(_, down):
                self._move(down)
            case Pan(_, down):
                self._move(down * max(1, len(self._shown) - 1))
            case Seek(share):
                ends = self._before(self._end) if share else self._from(FeedPlace(0, 0))
                self._chosen = next(ends, self._chosen)
                self.redraw()
            case Nth(index) if index < len(self._shown):
                self._chosen = self._shown[index]
                self.redraw()
                self.perform(Do.CONFIRM)
            case Do.CONFIRM if self._shown and self._line(self._chosen).places:
                self.leave(self._chosen)
            case Do.CONFIRM:
                self.complain("That line has no place on the map.")
        super().perform(action)

    def on_mouse_scroll_up(self) -> None:
        self._move(-_WHEEL_LINES)

    def on_mouse_scroll_down(self) -> None:
        self._move(_WHEEL_LINES)
