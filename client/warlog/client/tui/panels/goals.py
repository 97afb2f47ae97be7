"""What there is to play for: the mission, the capitals and the continents nearest to hand."""

from functools import lru_cache
from operator import truediv

from rich.text import Text

from warlog.client.tui.panels import cards, players
from warlog.client.tui.styled import dim, fit, heading, joined, side_by_side, spread, wrapped
from warlog.client.tui.view import TerminalView


def _capitals(view: TerminalView) -> Text:
    position = view.state.position
    held = (Text.assemble(view.mark(position.owners[t]), view.name(t, 9)) for t in view.capitals)
    return joined([dim("Capitals"), *held], " ") if position.capitals_revealed else Text()


def _continent(view: TerminalView, index: int, seat: int, width: int) -> Text:
    continent = view.state.board.continents[index]
    if (ruler := view.continent_holder(index)) is not None:
        standing = Text.assemble(view.mark(ruler), ("held", view.colour(ruler)))
    else:
        standing = players.progress(view, index, seat)
    standing.align("right", max(6, standing.cell_len + 1))
    return spread(Text(continent.name), Text.assemble(f" {continent.bonus:+}", standing), width)


@lru_cache(maxsize=2)
def panel(view: TerminalView, width: int, height: int) -> list[Text]:
    seat = view.state.position.turn if view.holder is None else view.holder
    aims = [row for aim in (cards.mission(view), _capitals(view)) if aim for row in wrapped(aim, width)]
    rows, each = height - 1 - len(aims), (width - 3) // 2
    nearest = sorted(range(len(view.state.board.continents)), key=lambda n: -truediv(*view.progress(n, seat)))
    entries = [_continent(view, index, seat, each) for index in sorted(nearest[: 2 * max(0, rows)])]
    half = -(-len(entries) // 2)
    whose = Text() if seat == view.me else view.player(seat, 14)
    lines = [
        heading("GOALS", width, whose),
        *aims,
        *side_by_side([(entries[:half], each), (entries[half:], each)], 3),
    ]
    return [fit(line, width) for line in lines]
