"""What to tell whoever shows, converts or plays a map file."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the command line starts without the map readers
    from warlog.maps.build import LoadedMap


def cautions(loaded: "LoadedMap") -> tuple[str, ...]:
    """Its warnings, after the one note that can spoil every name: that the encoding is a guess."""
    return *(note for note in loaded.notes if note.endswith("save it as UTF-8.")), *loaded.warnings
