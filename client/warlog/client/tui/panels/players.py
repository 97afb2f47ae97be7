"""Who is playing and how they stand, in three sizes."""

from functools import lru_cache

from rich.cells import cell_len
from rich.text import Text

from warlog.client.presentation.narration import has_day_and_night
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
from warlog.rules.goals import income
from warlog.rules.state import Stage

LEGEND = "▸ to move   ? away   = a bot stands in   † corrupted"
_FEWEST_COLUMNS = 20


def _named(sight: TerminalView, seat: int, width: int) -> Text:
    state = sight.state
    moving = state.stage is Stage.PLAYING and state.position.turn == seat
    stand_in = state.seats[seat].bot is not None and state.seats[seat].player is not None
    signs = "=" if stand_in else "?" if sight.is_away(seat) and state.is_active(seat) else ""
    signs += "†" * (has_day_and_night(state) and state.position.is_corrupted(seat))
    name = sight.player(seat, width - 1 - len(signs))
    if not state.is_active(seat):
        name.stylize(f"not bold strike {DIM}", 1)
    return Text.assemble(strong("▸" if moving else " ", sight.colour(seat)), name, strong(signs, BAD))


def _figures(sight: TerminalView, seat: int) -> tuple[int, int, int, int]:
    state, position = sight.state, sight.state.position
    earns = income(state.board, position.owners, seat) if state.is_active(seat) else 0
    return position.owners.count(seat), position.armies_of(seat), earns, len(position.hands[seat])


def strip(sight: TerminalView, width: int) -> Text:
    """Armies, income and cards on one line, with less and less detail until everyone fits."""

    def entry(seat: int, name_width: int, detail: int) -> Text:
        _, armies, earns, cards = _figures(sight, seat)
        figures = [f" {armies}", f" +{earns}" * bool(earns), f" {cards}c" * bool(cards)]
        return Text.assemble(
            _named(sight, seat, name_width), dim("".join(figures[:detail]) if armies else "")
        )

    sizes = ((14, 3), (9, 3), (9, 2), (9, 1), (7, 1), (5, 1))
    order = sight.state.position.order
    return button(
        first_fitting(width, *(joined((entry(s, *size) for s in order), " ") for size in sizes)), "v"
    )


@lru_cache(maxsize=2)
def table(sight: TerminalView, width: int, *, titled: bool) -> list[Text]:
    roomy = width >= 34
    army_width = max(4, *(len(str(sight.state.position.armies_of(s))) for s in sight.state.position.order))

    def columns(land: object, armies: object, earns: object, cards: object) -> str:
        if roomy:
            return f"{land:>4} {armies:>{army_width}} {earns:>4} {cards:>5}"
        return f"{land:>2} {armies:>{army_width - 1}} {earns:>2} {cards:>1}"

    captions = dim(columns("land", "army", "next", "cards") if roomy else "land army + c")
    lines = [spread(heading("PLAYERS", width - captions.cell_len - 1) if titled else Text(), captions, width)]
    for seat in sight.state.position.order:
        land, armies, earns, cards = _figures(sight, seat)
        figures = Text(
            columns(land, armies, f"{'+' * roomy}{earns}" if earns else "", cards) if land else "out"
        )
        lines.append(spread(_named(sight, seat, width - figures.cell_len - 1), figures, width))
    return [button(line, "v") for line in lines]


def table_fits(sight: TerminalView, width: int, height: int) -> bool:
    return width >= _FEWEST_COLUMNS and height > len(sight.state.seats)


@lru_cache(maxsize=2)
def continents(sight: TerminalView, width: int) -> list[Text]:
    state, me = sight.state, sight.holder
    names = max(13, min(width - 30, max(cell_len(continent.name) for continent in state.board.continents)))
    whose = "" if me is None else "yours" if me == sight.me else sight.player_name(me, 5)
    lines = [dim(f"{'CONTINENT':<{names + 4}}{whose:>6} held by")]
    for index, continent in enumerate(state.board.continents):
        own = Text() if me is None else progress(sight, index, me)
        own.align("right", 6)
        ruler = sight.ruler(index)
        holder = Text() if ruler is None else sight.player(ruler, width - names - 11)
        lines.append(
            Text.assemble(fit(Text(continent.name), names), f" {continent.bonus:+3}", own, " ", holder)
        )
    return lines


def progress(sight: TerminalView, continent: int, seat: int) -> Text:
    """How much of a continent a seat has, lit when that is most of it."""
    members = sight.state.board.members[continent]
    own = sum(sight.state.position.owners[t] == seat for t in members)
    return Text.assemble((f"{own}/{len(members)}", KEY if 2 * own > len(members) else DIM))
