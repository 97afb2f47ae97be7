"""What differs between two screens. `changed`, in the page's `screen.js`, puts it back."""

from typing import Any

from warlog.client.web.words import Json

# Of these, a move changes only an item or two.
_BY_ITEM = {"owners", "armies", "players", "feed", "chat", "fetched", "graph"}


def changes(old: Json, new: Json) -> Json:
    """`set` has whole keys, and `patch` single items of them. Null takes either away."""
    whole, patches = {key: None for key in old if key not in new}, {}
    for key, value in new.items():
        if (before := old.get(key)) is value or before == value:
            continue
        if key in _BY_ITEM and before and (isinstance(value, dict) or len(before) == len(value)):
            was, now = _items(before), _items(value)
            patches[key] = {item: now.get(item) for item in was | now if was.get(item) != now.get(item)}
        else:
            whole[key] = value
    return {name: part for name, part in (("set", whole), ("patch", patches)) if part}


def _items(value: Any) -> dict[Any, Any]:
    return value if isinstance(value, dict) else dict(enumerate(value))
