"""What `warlog map` prints and writes."""

import io
import sys
from pathlib import Path

from attrs import asdict
from rich.console import Console
from rich.table import Table
from rich.text import Text

from warlog.client.console.printing import print_json, text_console, warn, warn_of_map
from warlog.client.data.added_maps import add_map, remove_map
from warlog.client.tui.board.still import still
from warlog.maps import bundled_names, load_map
from warlog.maps.added import AddedMaps
from warlog.maps.build import LoadedMap
from warlog.maps.chokepoints import chokepoints, passes
from warlog.maps.draft import PropertyKeys
from warlog.maps.dropped import clean_path
from warlog.maps.players import players_text, suited_players
from warlog.maps.toml_writer import to_toml
from warlog.rules.board import Board
from warlog.rules.errors import InputError
from warlog.rules.text import count

_MAX_LISTED = 20


def print_maps(folder: Path, as_json: bool) -> None:
    added = AddedMaps(folder).contents()
    maps = {name: load_map(name) for name in bundled_names()} | added.maps
    for fault in added.faults:
        warn(f"Lobbies do not offer this map: {fault}")
    if as_json:
        print_json([_list_entry(name, loaded, name in added.maps) for name, loaded in maps.items()])
        return
    table = _table("Map", ">Territories", ">Continents", "Best for", "About")
    for name, loaded in maps.items():
        size, continents = loaded.counts.territories, loaded.counts.continents
        about = (
            f"{loaded.board.name} (added). {loaded.description}" if name in added.maps else loaded.description
        )
        table.add_row(name, str(size), str(continents), players_text(size), about)
    console = text_console()
    console.print(table, "\nPlay one with `warlog play --map NAME`. A GeoJSON, .map or .toml file works too.")
    console.print("`warlog map add FILE` puts a map into every lobby here.")


def _list_entry(name: str, loaded: LoadedMap, is_added: bool) -> dict[str, object]:
    suited = suited_players(loaded.counts.territories)
    more = {"title": loaded.board.name, "players": [suited[0], suited[-1]], "added": is_added}
    return {"name": name, **asdict(loaded.counts), **more}


def add_and_tell(folder: Path, file: str, keys: PropertyKeys, name: str | None, force: bool) -> None:
    path = clean_path(file)
    if path.casefold() in bundled_names():
        raise InputError(f"{path} is a bundled map, so every lobby offers it already. Name a file.")
    loaded = load_map(file, keys)
    addition = add_map(folder, name or Path(path).stem, loaded, force=force)
    title, size = addition.board.name, len(addition.board.territories)
    news = f"Added {title}" if addition.is_new else f"{title} was added before"
    print(f"{news}: {size:,} territories, best for {players_text(size)} players.")
    print(f"Every lobby here offers it, and so does --map {addition.name}.")
    _print_remarks(loaded)


def remove_and_tell(folder: Path, name: str) -> None:
    print(f"Removed {remove_map(folder, name)}.")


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
        print_json({**asdict(loaded.counts), "shapes": loaded.shape_count, "warnings": loaded.warnings})
        return
    board = loaded.board
    print(_summary(loaded))
    print(
        f"This {loaded.format} map can be played, with "
        f"{count(len(board.cards), 'card')} and {count(len(board.missions), 'mission')}. "
        f"It is best for {players_text(len(board.territories))} players."
    )
    _print_remarks(loaded)


def _print_remarks(loaded: LoadedMap) -> None:
    notes = (*loaded.notes, *_unused_shapes(loaded.board))
    for kind, sentences in (("Warning", loaded.warnings), ("Note", notes)):
        for sentence in sentences:
            print(f"{kind}: {sentence}")


def _unused_shapes(board: Board) -> list[str]:
    if not board.shapes:
        return []
    from warlog.client.drawing.shaped.lands import why_not_drawn  # it loads Shapely

    reason = why_not_drawn(board)
    return [f"The shapes are not used, so the land is grown instead: {reason}."] if reason else []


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
