"""Where a server keeps its owner's key. A client that can read it there is the owner."""

from pathlib import Path


def owner_key_path(store: Path) -> Path:
    return store.with_suffix(".owner")
