"""Chooses the property that holds the regions' names, and finds one that the user names."""

import re
from collections.abc import Sequence
from statistics import fmean

from warlog.maps.draft import Draft, quoted, short_listing, suggest
from warlog.maps.geojson.features import Region

_NAME = "name|nom|nombre|nome|naam|navn|namn|nazwa|nazev|nimi"
_KEY_HINTS = (
    (re.compile(f"{_NAME}"), 3.0),
    (re.compile(f".*({_NAME}|nm|label|title)(.?en)?"), 2.0),
    (re.compile(f".*({_NAME}|district|ward|hood|borough|quart|barrio|bezirk).*"), 1.5),
)
_WORD = re.compile(r"[^\W\d_]{2}")
_MACHINE_MADE = re.compile(r"\d{4}-\d\d-\d\d|://|^<|^#|\d{4}|\d\.\d|^[A-Z]{1,3}$")
_LONGEST_USUAL = 40


def likeliest_name_key(regions: Sequence[Region]) -> str | None:
    """Names differ from region to region and are made of words. The key itself often says "name" too."""
    shares = {key: len(set(_values(regions, key))) / len(regions) for key in _keys(regions)}

    def hint(key: str) -> float:
        return next((worth for pattern, worth in _KEY_HINTS if pattern.fullmatch(key.casefold())), 0)

    def score(key: str) -> float:
        values = _values(regions, key)
        words = fmean(
            bool(_WORD.search(text)) and not _MACHINE_MADE.search(text) and len(text) <= _LONGEST_USUAL
            for text in values
        )
        return 4 * shares[key] + 4 * words + hint(key)

    def is_number(key: str) -> bool:
        return all(text.isalnum() and len(text) <= 10 for text in _values(regions, key))

    usable = (key for key, share in shares.items() if (share > 0.5 or hint(key)) and share * len(regions) > 1)
    return max((key for key in usable if score(key) > 5 or is_number(key)), key=score, default=None)


def find_key(draft: Draft, regions: Sequence[Region], wanted: str) -> str:
    keys = _keys(regions)
    matches = [key for key in keys if key.casefold() == wanted.casefold()]
    if matches:
        return wanted if wanted in matches else matches[0]
    others = f"They have {short_listing([*map(quoted, keys)], 12)}." if keys else "They have none at all."
    raise draft.refusal(f"no region has the property {quoted(wanted)}. {suggest(wanted, keys, others)}")


def _keys(regions: Sequence[Region]) -> list[str]:
    return list(dict.fromkeys(key for region in regions for key in region.properties))[:500]


def _values(regions: Sequence[Region], key: str) -> list[str]:
    return [region.properties[key] for region in regions if key in region.properties]
