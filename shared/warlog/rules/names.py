"""When two names look the same. Stored games keep the names that they have, so only new ones come here."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import count

from warlog.rules.lobby import MAX_NAME, check_name

# These draw nothing, or only a blank.
_BLANK = re.compile(
    "[\u00ad\u034f\u115f\u1160\u17b4\u17b5\u180e\u2060-\u206f\u2800\u3164\uffa0\ufff0-\ufffb\U0001d173-\U0001d17a]"
)
# These draw nothing either, but they shape the letters and emoji around them, so a name keeps them.
_SHAPING = re.compile("[\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0000-\U000e0fff]")
# Cyrillic and Greek letters that pass for Latin ones, as capitals or as small letters.
_LOOKALIKES = str.maketrans("авекмнорстухіјѕαβεζηικμνορτυχ", "abekmhopctyxijsabezhikmnoptyx")


def visible_name(typed: str) -> str:
    """The name without what cannot be seen. It is refused if nothing is left."""
    check_name(typed)
    name = " ".join(_BLANK.sub("", typed).split())
    check_name(name if name_key(name) else "")
    return name


@lru_cache(maxsize=8_192)
def name_key(name: str) -> str:
    """The same for any two names that look alike."""
    bare = unicodedata.normalize("NFKC", _SHAPING.sub("", _BLANK.sub("", name)))
    return " ".join(bare.casefold().translate(_LOOKALIKES).split())


def free_name(name: str, is_taken: Callable[[str], object]) -> str:
    """The name itself, or else with the lowest number that makes it free."""
    option, numbers = name, count(2)
    while is_taken(option):
        ending = f" {next(numbers)}"
        option = name[: MAX_NAME - len(ending)].rstrip() + ending
    return option
