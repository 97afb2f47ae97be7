"""What `warlog map` prints and writes."""

import io
import sys
from pathlib import Path

from attrs import asdict
from rich.console import Console
from rich.table import Table
from rich.text import Text

from warlog.client.console.printing import print_json, text_console, warn_of_map
from warlog.client.tui.board.still import still
from warlog.maps import bundled_names, load_map
from warlog.maps.build import LoadedMap
from warlog.maps.survey import chokepoints, passes
from warlog.maps.toml_writer import to_toml
from warlog.rules.board import Board
from warlog.rules.errors import InputError
from warlog.rules.text import count

_MAX_LISTED = 20


def print_bundled_maps(as_json: bool) -> None:
    maps = {name: load_map(name) for name in bundled_names()}
    if as_json:
        print_json([{"name": name, **asdict(loaded.counts)} for name, loaded in maps.items()])
        return
    table = _table("Map", ">Territories", ">Continents", "About")
    for name, loaded in maps.items():
        table.add_row(name, str(loaded.counts.territories), str(loaded.counts.continents), loaded.description)
    text_console().print(table, "\nPlay one with `warlog play --map NAME`. A .map or .toml file works too.")


def print_map(loaded: LoadedMap) -> None:
    board, console = loaded.board, text_console()
    console.print(still(board, console.width), no_wrap=True, overflow="crop")
    console.print(Text(_summary(loaded), "bold"))
    if loaded.description:
        console.print(loaded.description)
    console.print("", _continents(board), "Borders are the territories that can be attacked from outside.")
    _section(console, "Chokepoints", _chokepoints(board) or ["None."])
    _section(console, "One-way borders", _one_way_borders(board))
    warn_of_map(loaded)


def print_check(loaded: LoadedMap, as_json: bool) -> None:
    if as_json:
        print_json({**asdict(loaded.counts), "shapes": loaded.shapes, "warnings": loaded.warnings})
        return
    board = loaded.board
    print(_summary(loaded))
    print(
        f"This {loaded.format} map can be played, with "
        f"{count(len(board.cards), 'card')} and {count(len(board.missions), 'mission')}."
    )
    for kind, sentences in (("Warning", loaded.warnings), ("Note", loaded.notes)):
        for sentence in sentences:
            print(f"{kind}: {sentence}")


def write_toml(loaded: LoadedMap, output: Path | None, force: bool) -> None:
    text = to_toml(loaded.board, loaded.description)
    warn_of_map(loaded)
    if output is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # TOML is UTF-8, whatever a redirection defaults to
        sys.stdout.write(text)
        return
    try:
        with output.open("w" if force else "x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(f"{output} exists. Choose another name, or add --force to replace it.") from None
    except OSError as error:
        raise InputError(f"{output} cannot be written: {error.strerror}. Choose another place.") from None
    print(f"Wrote {output}.")


def _table(*headings: str) -> Table:
    """A heading that begins with ">" is aligned to the right."""
    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(
            heading.lstrip(">"), justify="right" if heading[0] == ">" else "left", overflow="fold"
        )
    return table


def _summary(loaded: LoadedMap) -> str:
    counts = loaded.counts
    one_way = f" ({counts.one_way:,} one-way)" if counts.one_way else ""
    return (
        f"{loaded.board.name}: {counts.territories:,} territories, "
        f"{count(counts.continents, 'continent')}, {counts.borders:,} borders{one_way}"
    )


def _continents(board: Board) -> Table:
    table = _table("Continent", ">Size", ">Bonus", ">Borders", ">Per border", "Defend at")
    for index, continent in enumerate(board.continents):
        guarded = [board.territories[territory].code for territory in board.gates[index]]
        ratio = f"{continent.bonus / len(guarded):.2f}" if guarded else "-"
        figures = (len(board.members[index]), continent.bonus, len(guarded))
        table.add_row(continent.name, *(str(figure) for figure in figures), ratio, " ".join(guarded))
    return table


def _chokepoints(board: Board) -> list[str]:
    names = [territory.name for territory in board.territories]
    homes = [board.continents[territory.continent].name for territory in board.territories]
    return [
        *(
            f"{names[gate.territory]} cuts off {count(gate.behind, 'territory', 'territories')}"
            for gate in chokepoints(board)
        ),
        *(f"{names[a]} – {names[b]} alone joins {homes[a]} and {homes[b]}" for a, b in passes(board)),
    ]


def _one_way_borders(board: Board) -> list[str]:
    return [
        f"{territory.name} → {board.territories[target].name}"
        for source, territory in enumerate(board.territories)
        for target in territory.neighbours
        if source not in board.neighbours[target]
    ]


def _section(console: Console, heading: str, lines: list[str]) -> None:
    if lines:
        console.print(Text(f"\n{heading}", "bold"))
    for line in lines[:_MAX_LISTED]:
        console.print(f"  {line}")
    if len(lines) > _MAX_LISTED:
        console.print(f"  and {len(lines) - _MAX_LISTED:,} more")
