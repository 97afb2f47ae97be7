"""Finds the picture that a Domination or Conquest map names, and says why if it is not used."""

from collections.abc import Sequence
from pathlib import Path

from warlog.maps.draft import Draft, quoted
from warlog.maps.files import find_within, require_ordinary_file
from warlog.rules.errors import InputError


def add_shapes(draft: Draft, folder: Path, name: str, ids: Sequence[int] | None = None) -> None:
    """`ids` are those of a Domination map's countries. A map can be played without its picture."""
    if not name:
        draft.notes.append("The map names no picture, so its land is drawn from its coordinates.")
        return
    try:
        if (path := find_within(folder, name)) is None:
            draft.notes.append(f"The picture {quoted(name)} is not used: it is not beside the map.")
            return
        require_ordinary_file(path, "it")
        from warlog.maps.geometry.pictures import read_conquest_picture, read_domination_picture

        if ids is None:
            read_conquest_picture(draft, path)
        else:
            read_domination_picture(draft, path, ids)
    except InputError as error:
        draft.warnings.append(f"The picture {quoted(name)} is not used: {error}")
