"""Who is playing and how they stand, in three sizes."""

from functools import lru_cache

from rich.cells import cell_len
from rich.text import Text

from warlog.client.presentation.core.actions import Do
from warlog.client.tui.palette import KEY
from warlog.client.tui.styled import (
    BAD,
    DIM,
    button,
    dim,
    first_fitting,
    fit,
    heading,
    joined,
    spread,
    strong,
)
from warlog.client.tui.view import TerminalView
from warlog.rules.state import Stage, Total

LEGEND = "▸ to move   ? away   = a bot stands in   † corrupted   A, B, C team   12+ at least 12"
_FEWEST_COLUMNS = 20


def _named(view: TerminalView, seat: int, width: int) -> Text:
    state = view.state
    moving = state.stage is Stage.PLAYING and state.position.turn == seat
    signs = "=" if view.has_stand_in(seat) else "?" if view.is_away(seat) and state.is_active(seat) else ""
    signs += "†" if view.is_corrupted(seat) else ""
    team = view.team(seat)
    name = view.player(seat, max(2, width - 1 - len(signs + team))) if width else view.mark(seat)
    if not state.is_active(seat):
        name.stylize(f"not bold strike {DIM}", 1)
    return Text.assemble(
        strong("▸" if moving else " ", view.colour(seat)), strong(team), name, strong(signs, BAD)
    )


def strip(view: TerminalView, width: int) -> Text:
    """Armies, income and cards on one line. Names give way first, since the marks say who is who."""

    def entry(seat: int, others: int, own: int, gap: str, with_armies: bool = True) -> Text:
        _, armies, earns, cards = view.totals(seat)
        pay = gap.join(filter(None, [str(armies) if with_armies else "", f"+{earns}" if earns else ""]))
        figures = f"{pay} {cards}c".lstrip() if cards else pay
        name = _named(view, seat, name_width := own if seat == view.me else others)
        name = name if gap or name.plain[0] != " " else name[1:]
        return (
            name if armies == Total(0) else Text.assemble(name, dim(f" {figures}" if name_width else figures))
        )

    roomy = (14, 14, " "), (9, 9, " "), (7, 7, " ")
    sizes = *roomy, (7, 7, ""), (5, 5, ""), (0, 7, ""), (0, 7, "", False), (0, 0, "", False)
    order = view.state.position.order
    return button(
        first_fitting(width, (joined((entry(s, *size) for s in order), " ") for size in sizes)), Do.PLAYERS
    )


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
        is_out = view.state.position.eliminated_by[seat] is not None
        figures = Text("out" if is_out else columns(str(land), str(armies), pay, cards))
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
