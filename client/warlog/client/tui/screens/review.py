"""Where each player won or lost it, and their mistakes to choose from."""

from rich.text import Text
from textual.app import ComposeResult

from warlog.client.presentation.core.actions import LEFT, RIGHT, Action, Arrow, Do, Nth, offer
from warlog.client.presentation.core.front_end import Choice
from warlog.client.presentation.text.story import Marked, Story
from warlog.client.tui.palette import KEY
from warlog.client.tui.screens.dialogs import BACK, SELECT, Choose
from warlog.client.tui.styled import button, dim, fit, side_by_side, strong, wrapped
from warlog.client.tui.view import TerminalView
from warlog.client.tui.widgets.lines import Lines

_FRAME_ROWS = 4


class ReviewDialog(Choose[Marked]):
    def __init__(self, view: TerminalView, story: Story, last_seen: Marked | None) -> None:
        self._view, self._story = view, story
        self._seat = story.first_reader() if last_seen is None else last_seen.seat
        choices = self._lessons()
        at = next((n for n, choice in enumerate(choices) if choice.value == last_seen), 0)
        super().__init__("Review", choices, wide=True, at=at)

    def _lessons(self) -> list[Choice[Marked]]:
        return [Choice(each, f"{each.title}. {each.text}") for each in self._story.lessons(self._seat)]

    def body(self) -> ComposeResult:
        yield from (Lines(id="story"), self.field)

    def redraw(self) -> None:
        width, seats = self.inner_width, range(len(self._story.end.seats))
        players = [button(self._player(seat), Nth(seat)) for seat in seats]
        half = -(-len(players) // 2)
        lines = side_by_side([(players[:half], width // 2), (players[half:], width // 2)], gap=0)
        lines += [Text(), *wrapped(Text(self._story.summary(self._seat)), width)]
        if self.choices:
            lines.append(Text())
        self.lines("story").show(lines)
        self.field.display = bool(self.choices)
        self.field.styles.max_height = max(1, self.app.size.height - _FRAME_ROWS - len(lines))
        choosing = (SELECT, offer("show it on the board", Do.CONFIRM)) if self.choices else ()
        self.show_controls(offer("player", LEFT, RIGHT), *choosing, BACK)

    def _player(self, seat: int) -> Text:
        is_shown, figures = seat == self._seat, self._story.figures(seat)
        name = fit(self._view.player(seat, 12), 12)
        return Text.assemble(
            strong("▸" if is_shown else " ", KEY), name, " ", figures if is_shown else dim(figures)
        )

    def perform(self, action: Action) -> None:
        match action:
            case Nth(seat):
                self._seat = seat
                self.offer(self._lessons())
                self.field.highlighted = 0 if self.choices else None
                self.redraw()
            case Arrow(step, 0):
                self.perform(Nth((self._seat + step) % len(self._story.end.seats)))
            case _:
                super().perform(action)
