"""The difference between two screens. `applyChanges`, in the page's `screen.js`, applies it."""

from collections.abc import Mapping
from typing import Any

from warlog.client.web.schema import Changes

# A move changes only an item or two of these.
_PATCHED_KEYS = {"owners", "armies", "players", "continents", "feed", "chat", "fetched", "graph"}


def changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> Changes:
    """A key or an item that is gone is sent as null."""
    whole, patches = {key: None for key in old if key not in new}, {}
    for key, value in new.items():
        if (before := old.get(key)) is value or before == value:
            continue
        if key in _PATCHED_KEYS and before and (isinstance(value, dict) or len(before) == len(value)):
            was, now = _items(before), _items(value)
            patches[key] = {item: now.get(item) for item in was | now if was.get(item) != now.get(item)}
        else:
            whole[key] = value
    found: Changes = {"set": whole} if whole else {}
    return found | {"patch": patches} if patches else found


def _items(value: Any) -> dict[Any, Any]:
    return value if isinstance(value, dict) else dict(enumerate(value))
