"""`warlog map`: list, show, check, convert, add and remove maps."""

from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from warlog.cli.options import AsJson, ContinentKey, DataFolder, NameKey
from warlog.client.console.maps import (
    add_and_tell,
    print_check,
    print_map,
    print_maps,
    remove_and_tell,
    write_toml,
)
from warlog.client.data.folder import Home
from warlog.maps.added import AddedMaps
from warlog.maps.build import LoadedMap
from warlog.maps.draft import PropertyKeys

app = App(name="map", help="List, show, check, convert, add and remove maps.")

_FILE = "GeoJSON, Domination, Conquest or TOML map file"
MapName = Annotated[str, Parameter(help=f"A name from `warlog map list`, or a {_FILE}.")]


@app.command(name="list", sort_key=0)
def list_maps(*, as_json: AsJson = False, data: DataFolder = None) -> None:
    """List the bundled and the added maps."""
    print_maps(Home(data).maps, as_json)


@app.command(sort_key=1)
def show(
    map: MapName, /, *, name_key: NameKey = None, continent_key: ContinentKey = None, data: DataFolder = None
) -> None:
    """Draw a map, with its chokepoints and what each continent is worth."""
    print_map(_load(map, name_key, continent_key, data))


@app.command(sort_key=2)
def check(
    map: MapName,
    /,
    *,
    name_key: NameKey = None,
    continent_key: ContinentKey = None,
    as_json: AsJson = False,
    data: DataFolder = None,
) -> None:
    """Check that a map can be played, and count what is in it."""
    print_check(_load(map, name_key, continent_key, data), as_json)


@app.command(sort_key=3)
def convert(
    map: MapName,
    /,
    output: Annotated[
        Path | None, Parameter(alias="-o", help="The file to write, if not standard output.")
    ] = None,
    *,
    name_key: NameKey = None,
    continent_key: ContinentKey = None,
    force: Annotated[bool, Parameter(help="Replace the file if it exists.")] = False,
    data: DataFolder = None,
) -> None:
    """Write a map in warlog's own TOML format, ready to edit."""
    write_toml(_load(map, name_key, continent_key, data), output, force)


@app.command(sort_key=4)
def add(
    file: Annotated[str, Parameter(help=f"A {_FILE}.")],
    /,
    *,
    name: Annotated[
        str | None, Parameter(help="What --map is to call it; its file's name by default.")
    ] = None,
    name_key: NameKey = None,
    continent_key: ContinentKey = None,
    force: Annotated[bool, Parameter(help="Replace an added map of that name.")] = False,
    data: DataFolder = None,
) -> None:
    """Copy a map and its shapes into the data folder, so that every lobby of its server offers it."""
    add_and_tell(Home(data).maps, file, PropertyKeys(name_key, continent_key), name, force)


@app.command(sort_key=5)
def remove(
    name: Annotated[str, Parameter(help="An added map's name or title, as in `warlog map list`.")],
    /,
    *,
    data: DataFolder = None,
) -> None:
    """Delete an added map. Games that were played on it keep it."""
    remove_and_tell(Home(data).maps, name)


def _load(map: str, name_key: str | None, continent_key: str | None, data: Path | None) -> LoadedMap:
    return AddedMaps(Home(data).maps).load(map, PropertyKeys(name_key, continent_key))
