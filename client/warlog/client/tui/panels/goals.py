"""What there is to play for: the mission, the capitals and the continents nearest to hand."""

from functools import lru_cache

from rich.text import Text

from warlog.client.tui.panels import cards, players
from warlog.client.tui.styled import dim, fit, heading, joined, side_by_side, spread, wrapped
from warlog.client.tui.view import TerminalView


def _capitals(sight: TerminalView) -> Text:
    position = sight.state.position
    capitals = [capital for capital in position.capitals if capital is not None]
    held = (Text.assemble(sight.mark(position.owners[t]), sight.name(t, 9)) for t in capitals)
    return joined([dim("Capitals"), *held], " ") if position.capitals_revealed else Text()


def _continent(sight: TerminalView, index: int, seat: int, width: int) -> Text:
    continent = sight.state.board.continents[index]
    if (ruler := sight.ruler(index)) is not None:
        standing = Text.assemble(sight.mark(ruler), ("held", sight.colour(ruler)))
    else:
        standing = players.progress(sight, index, seat)
    standing.align("right", 6)
    return spread(Text(continent.name), Text.assemble(f" {continent.bonus:+}", standing), width)


@lru_cache(maxsize=2)
def panel(sight: TerminalView, width: int, height: int) -> list[Text]:
    board, owners = sight.state.board, sight.state.position.owners
    seat = sight.state.position.turn if sight.holder is None else sight.holder
    aims = [row for aim in (cards.mission(sight), _capitals(sight)) if aim for row in wrapped(aim, width)]
    rows, each = height - 1 - len(aims), (width - 3) // 2
    nearest = sorted(
        range(len(board.continents)),
        key=lambda index: -sum(owners[t] == seat for t in board.members[index]) / len(board.members[index]),
    )
    entries = [_continent(sight, index, seat, each) for index in sorted(nearest[: 2 * max(0, rows)])]
    half = -(-len(entries) // 2)
    whose = Text() if seat == sight.me else sight.player(seat, 14)
    lines = [
        heading("GOALS", width, whose),
        *aims,
        *side_by_side([(entries[:half], each), (entries[half:], each)], 3),
    ]
    return [fit(line, width) for line in lines]
