"""The names that were merged in the standings: for a spelling in lower case, the name that it counts as."""

import msgspec

from warlog.client.data.folder import Home
from warlog.log.files import write_private
from warlog.rules.errors import InputError


def read_spellings(home: Home) -> dict[str, str]:
    try:
        return msgspec.json.decode(home.spellings.read_bytes(), type=dict[str, str])
    except FileNotFoundError:
        return {}
    except msgspec.DecodeError as error:
        raise InputError(f"{home.spellings} cannot be read: {error}. Mend it, or delete it.") from None


def merge_spelling(home: Home, spelling: str, name: str) -> None:
    """Merging a spelling with itself undoes an earlier merge."""
    merged = read_spellings(home)
    merged.pop(spelling.casefold(), None)
    if spelling != name:
        name = merged.get(name.casefold(), name)
        merged = {old: name if new.casefold() == spelling.casefold() else new for old, new in merged.items()}
        merged[spelling.casefold()] = name
    write_private(home.spellings, msgspec.json.format(msgspec.json.encode(merged)))
