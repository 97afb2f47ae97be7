"""`warlog map`: list, show, check and convert maps."""

from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from warlog.cli.options import AsJson, DataFolder
from warlog.client.console.maps import print_bundled_maps, print_check, print_map, write_toml
from warlog.maps import load_map

app = App(name="map", help="List, show, check and convert maps.")

MapName = Annotated[str, Parameter(help="A bundled map, or a Domination, Conquest or TOML map file.")]


@app.command(name="list", sort_key=0)
def list_maps(*, as_json: AsJson = False, data: DataFolder = None) -> None:
    """List the bundled maps."""
    print_bundled_maps(as_json)


@app.command(sort_key=1)
def show(map: MapName, /, *, data: DataFolder = None) -> None:
    """Draw a map, with its chokepoints and what each continent is worth."""
    print_map(load_map(map))


@app.command(sort_key=2)
def check(map: MapName, /, *, as_json: AsJson = False, data: DataFolder = None) -> None:
    """Check that a map can be played, and count what is in it."""
    print_check(load_map(map), as_json)


@app.command(sort_key=3)
def convert(
    map: MapName,
    /,
    output: Annotated[
        Path | None, Parameter(alias="-o", help="The file to write, if not standard output.")
    ] = None,
    *,
    force: Annotated[bool, Parameter(help="Replace the file if it exists.")] = False,
    data: DataFolder = None,
) -> None:
    """Write a map in warlog's own TOML format, ready to edit."""
    write_toml(load_map(map), output, force)
