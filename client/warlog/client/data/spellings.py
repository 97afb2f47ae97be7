"""The names that were merged in the standings: for a spelling in lower case, the name that it counts as."""

import msgspec

from warlog.client.data.folder import Home
from warlog.log.files import write_private
from warlog.maps.decoding import decode
from warlog.rules.errors import InputError
from warlog.rules.lobby import MAX_NAME
from warlog.rules.text import clean


def read_spellings(home: Home) -> dict[str, str]:
    """The file may have been edited by hand, so its names are held to the rules for a typed one."""
    try:
        text = decode(home.spellings.read_bytes(), str(home.spellings)).text
        written = msgspec.json.decode(text, type=dict[str, str])
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, msgspec.DecodeError) as error:
        raise InputError(f"{home.spellings} cannot be read: {error}. Mend it, or delete it.") from None
    cleaned = {spelling.casefold(): clean(name)[:MAX_NAME].rstrip() for spelling, name in written.items()}
    return {spelling: name for spelling, name in cleaned.items() if name}


def merge_spelling(home: Home, spelling: str, name: str) -> None:
    """Merging a spelling with itself undoes an earlier merge."""
    merged = read_spellings(home)
    merged.pop(spelling.casefold(), None)
    if spelling != name:
        name = merged.get(name.casefold(), name)
        merged = {old: name if new.casefold() == spelling.casefold() else new for old, new in merged.items()}
        merged[spelling.casefold()] = name
    write_private(home.spellings, msgspec.json.format(msgspec.json.encode(merged)))
