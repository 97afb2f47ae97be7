"""Who is playing and how they stand, in three sizes."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from warlog.client.presentation.core.actions import Do
from warlog.client.tui.palette import KEY
from warlog.client.tui.styled import (
    BAD,
    DIM,
    button,
    chip,
    dim,
    fit,
    heading,
    joined,
    spread,
    strong,
)
from warlog.client.tui.view import TerminalView
from warlog.rules.state import Stage, Total

LEGEND = "▸ to move   ? away   = a bot stands in   † corrupted   i has hints   A to D team   12+ at least 12"
_FEWEST_COLUMNS = 20
_ENTRY_COLUMNS, _STATUS_COLUMNS = 14, 8  # of a strip late in a game, and of what shares its line


class _Size(NamedTuple):
    """Of an entry in the strip. A width of 0 leaves only the mark."""

    others: int
    own: int
    gap: str = ""
    with_armies: bool = True


_SIZES = (
    *(_Size(width, width, " ") for width in (14, 9, 7)),
    *(_Size(width, 7) for width in (7, 5, 0)),
    _Size(0, 0),
    _Size(0, 7, with_armies=False),
    _Size(0, 0, with_armies=False),
)


def _named(view: TerminalView, seat: int, width: int) -> Text:
    state = view.state
    moving = state.stage is Stage.PLAYING and state.position.turn == seat
    signs = "=" if view.has_stand_in(seat) else "?" if view.is_away(seat) and state.is_active(seat) else ""
    signs += "†" if view.is_corrupted(seat) else ""
    team, hints = view.team(seat), "i" if state.seats[seat].hints and state.is_active(seat) else ""
    name = (
        view.player(seat, max(2, width - 1 - len(signs + team) - 2 * len(hints)))
        if width
        else view.mark(seat)
    )
    if not state.is_active(seat):
        name.stylize(f"not bold strike {DIM}", 1)
    arrow = strong("▸" if moving else " ", view.colour(seat))
    return Text.assemble(
        arrow, strong(team), name, strong(signs, BAD), " " if hints else "", chip(hints, KEY)
    )


def _entry(view: TerminalView, seat: int, size: _Size) -> Text:
    _, armies, earns, cards = view.totals(seat)
    pay = size.gap.join(filter(None, [str(armies) if size.with_armies else "", f"+{earns}" if earns else ""]))
    figures = f"{pay} {cards}c".lstrip() if cards else pay
    name = _named(view, seat, name_width := size.own if seat == view.me else size.others)
    name = name if size.gap or name.plain[0] != " " else name[1:]
    return name if armies == Total(0) else Text.assemble(name, dim(f" {figures}" if name_width else figures))


def strip_rows(view: TerminalView, width: int) -> int:
    """It goes by the seats and not by their figures, so that the board keeps its size all game."""
    return 1 if len(view.state.seats) * _ENTRY_COLUMNS + _STATUS_COLUMNS <= width else 2


def strips(view: TerminalView, widths: Sequence[int]) -> list[Text]:
    """Armies, income and cards, on a line for each width. Names give way first: the marks say who is who."""
    order = view.state.position.order
    each = -(-len(order) // len(widths))
    for size in _SIZES:
        entries = [_entry(view, seat, size) for seat in order]
        columns = [max(entry.cell_len for entry in entries[n::each]) for n in range(each)]
        if sum(columns) + each - 1 <= min(widths):
            entries = [fit(entry, columns[n % each]) for n, entry in enumerate(entries)]
        lines = [joined(entries[row * each : (row + 1) * each], " ") for row in range(len(widths))]
        if all(line.cell_len <= width for line, width in zip(lines, widths, strict=True)):
            break
    return [button(line, Do.PLAYERS) for line in lines]


@lru_cache(maxsize=2)
def table(view: TerminalView, width: int, *, titled: bool) -> list[Text]:
    roomy = width >= 34
    army_width = max(4, *(len(str(view.state.position.army_total(s))) for s in view.state.position.order))

    land_width = 3 if view.state.position.is_fogged else 2

    def columns(land: str, armies: str, earns: str, cards: object) -> str:
        if roomy:
            return f"{land:>4} {armies:>{army_width}} {earns:>4} {cards:>5}"
        return f"{land:>{land_width}} {armies:>{army_width - 1}} {earns:>2} {cards:>1}"

    captions = dim(columns("land", "army", "next", "cards") if roomy else "land army + c")
    lines = [spread(heading("PLAYERS", width - captions.cell_len - 1) if titled else Text(), captions, width)]
    for seat in view.state.position.order:
        land, armies, earns, cards = view.totals(seat)
        pay = "?" if earns is None else "" if not earns else f"+{earns}" if roomy else str(earns)
        figures = Text(columns(str(land), str(armies), pay, cards))
        if view.state.position.is_off_the_board(seat):
            figures = Text("resigned" if seat in view.state.position.passed_on else "out")
        lines.append(spread(_named(view, seat, width - figures.cell_len - 1), figures, width))
    return [button(line, Do.PLAYERS) for line in lines]


def table_fits(view: TerminalView, width: int, height: int) -> bool:
    return width >= _FEWEST_COLUMNS and height > len(view.state.seats)


@lru_cache(maxsize=2)
def continents(view: TerminalView, width: int) -> list[Text]:
    state, me = view.state, view.holder
    names = max(13, min(width - 30, max(cell_len(continent.name) for continent in state.board.continents)))
    whose = "" if me is None else "yours" if me == view.me else view.player_name(me, 5)
    lines = [dim(f"{'CONTINENT':<{names + 4}}{whose:>6} held by")]
    for index, continent in enumerate(state.board.continents):
        own = Text() if me is None else progress(view, index, me)
        own.align("right", 6)
        ruler = view.continent_holder(index)
        holder = Text() if ruler is None else view.player(ruler, width - names - 11)
        lines.append(
            Text.assemble(fit(Text(continent.name), names), f" {continent.bonus:+3}", own, " ", holder)
        )
    return lines


def progress(view: TerminalView, continent: int, seat: int) -> Text:
    """How much of a continent a seat has, lit when that is most of it."""
    own, size = view.progress(continent, seat)
    return Text.assemble((f"{own}/{size}", KEY if 2 * own > size else DIM))
