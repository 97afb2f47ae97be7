"""Pages to read over the board: help, the players, the continents, a long recap and the report."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from warlog.client.presentation.core.recap import TITLE, Recap
from warlog.client.presentation.text import typed, typed_answers, typed_pages
from warlog.client.presentation.text.continents import continent_standings
from warlog.client.presentation.text.describe import cards_text, players_text
from warlog.client.presentation.text.odds_thread import in_odds_thread
from warlog.client.presentation.text.rules_help import rules_of
from warlog.client.presentation.text.story import Story
from warlog.client.tui.keys import ANSWER_KEYS, Keymap, key_name
from warlog.client.tui.palette import KEY, Look
from warlog.client.tui.panels.players import LEGEND
from warlog.client.tui.panels.recap import text_rows
from warlog.client.tui.screens.dialogs import Reader
from warlog.client.tui.styled import clip, dim, strong
from warlog.client.tui.view import TerminalView
from warlog.log.timeline import History
from warlog.rules.settings import Settings, options_text

_SIGNS = "× land that you have just lost   ! a line about you"
_ANSWERING = (
    " ".join(map(key_name, ANSWER_KEYS)),
    "Yes or no to a question at the top, such as who may come in.",
)


def _two_columns(rows: Sequence[tuple[str, str]], width: int) -> Table:
    table = Table.grid(Column(no_wrap=True), Column(ratio=1), padding=(0, 2))
    table.width = width
    for left, right in rows:
        table.add_row(strong(left, KEY), Text(right))
    return table


def help_pages(keys: Keymap, settings: Settings, tab: str) -> Reader:
    pages = {
        "Keys": [*keys.help(), _ANSWERING, ("Signs", f"{LEGEND}   {_SIGNS}")],
        "Rules": rules_of(settings),
        "Typed commands": [*typed.USAGE.items(), *typed_pages.USAGE.items(), *typed_answers.USAGE.items()],
    }
    first = dict(sorted(pages.items(), key=lambda page: page[0] != tab))
    return Reader("Help", {name: partial(_two_columns, rows) for name, rows in first.items()}, width=100)


def whole_recap(view: TerminalView, recap: Recap) -> Reader:
    return Reader(TITLE, {"": lambda width: Group(*text_rows(view, recap, width))})


def _continents(view: TerminalView, width: int) -> Table:
    standings = continent_standings(view.state, view.reader)
    return _two_columns([(f"{clip(each.name, 24)} {each.bonus:+}", each.text) for each in standings], width)


def continents(view: TerminalView) -> Reader:
    return Reader("Continents", {"": partial(_continents, view)})


def players(view: TerminalView, invitation: Sequence[str]) -> Reader:
    state, status = view.state, view.status
    open_seats = state.position.order if view.feed.everything_open else ()
    hands = [Text.assemble(view.player(seat), " ", cards_text(state, seat)) for seat in open_seats]
    facts = Text(players_text(state, view.me, status))
    watching = f" {status.spectators} watching." if status else ""
    about = dim(f"Game {state.game} on {state.board.name}: {options_text(state.settings)}.{watching}")
    below = Text(), about, *(strong(line, KEY) for line in invitation)
    return Reader(
        "Players", {"": lambda width: Group(facts, *hands, Text(), _continents(view, width), *below)}
    )


async def report(whole: History, story: Story | None, look: Look) -> Reader:
    def build() -> Callable[[int], RenderableType]:
        from warlog.client.tui.figures.report import render_report
        from warlog.projections.report import build_report

        return partial(render_report, build_report(list(whole.records)), look=look, story=story)

    return Reader("Report", {"": await in_odds_thread(build)}, width=140)
