"""Each player's game in a few words, with their turning point and lessons to choose from."""

from rich.text import Text
from textual.app import ComposeResult

from warlog.client.presentation.core.actions import LEFT, RIGHT, Action, Arrow, Do, Nth, offer
from warlog.client.presentation.core.front_end import Choice
from warlog.client.presentation.replay.reviewing import marks_of, progress_text
from warlog.client.presentation.text.story import LEGEND, Marked, Story
from warlog.client.tui.palette import KEY
from warlog.client.tui.screens.dialogs import BACK, SELECT, Choose
from warlog.client.tui.styled import button, dim, fit, side_by_side, strong, wrapped
from warlog.client.tui.view import TerminalView
from warlog.client.tui.widgets.lines import Lines

# Every player's page has these rows, so that nothing moves when another is shown or becomes ready.
_SUMMARY_ROWS, _MARK_ROWS, _TEXT_ROWS = 3, 4, 3


class ReviewDialog(Choose[Marked]):
    def __init__(self, view: TerminalView, story: Story, last_seen: Marked | None) -> None:
        self._view, self._story, self._percent = view, story, round(100 * story.review.done)
        self._seat = story.first_reader() if last_seen is None else last_seen.seat
        choices = self._marks()
        at = next((n for n, choice in enumerate(choices) if choice.value == last_seen), 0)
        super().__init__("Review", choices, wide=True, at=at)

    def show_progress(self, story: Story, percent: int) -> None:
        self._story, self._percent = story, percent
        if not self.choices:
            self.choices = self._marks()
        if self.is_mounted:
            if not self.field.option_count:
                self.offer(self.choices)
            self.redraw()

    def _marks(self) -> list[Choice[Marked]]:
        return [Choice(each, each.title) for each in marks_of(self._story, self._seat)]

    def body(self) -> ComposeResult:
        self.field.styles.height = _MARK_ROWS
        yield from (Lines(id="story"), self.field, Lines(id="marked"))

    def redraw(self) -> None:
        width, seats = self.inner_width, range(len(self._story.end.seats))
        players = [button(self._player(seat), Nth(seat)) for seat in seats]
        half = -(-len(players) // 2)
        lines = side_by_side([(players[:half], width // 2), (players[half:], width // 2)], gap=0)
        self.lines("story").show([*lines, Text(), *self._rows(self._summary(), _SUMMARY_ROWS)])
        at = self.field.highlighted
        told = Text("" if at is None else self.choices[at].value.text)
        self.lines("marked").show([Text(), *self._rows(told, _TEXT_ROWS), *wrapped(dim(LEGEND), width)])
        choosing = (SELECT, offer("show it on the board", Do.CONFIRM)) if self.choices else ()
        self.show_controls(offer("player", LEFT, RIGHT), *choosing, BACK)

    on_option_list_option_highlighted = redraw

    def _rows(self, text: Text, least: int) -> list[Text]:
        """With a blank line below, unless the text needs that too."""
        rows = wrapped(text, self.inner_width)
        return [*rows, *[Text()] * (least + 1 - len(rows))]

    def _summary(self) -> Text:
        if self._story.is_ready(self._seat):
            return Text(self._story.summary(self._seat))
        return dim(progress_text(self._percent))

    def _player(self, seat: int) -> Text:
        is_shown = seat == self._seat
        figures = self._story.figures(seat) if self._story.is_ready(seat) else "not ready yet"
        name = fit(self._view.player(seat, 12), 12)
        return Text.assemble(
            strong("▸" if is_shown else " ", KEY), name, " ", figures if is_shown else dim(figures)
        )

    def perform(self, action: Action) -> None:
        match action:
            case Nth(seat):
                self._seat = seat
                self.offer(self._marks())
                self.field.highlighted = 0 if self.choices else None
                self.redraw()
            case Arrow(step, 0):
                self.perform(Nth((self._seat + step) % len(self._story.end.seats)))
            case _:
                super().perform(action)
