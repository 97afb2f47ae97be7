"""Names the map formats that warlog does not read, so that a refusal can say what the file is."""

import re

from warlog.rules.errors import InputError
from warlog.rules.text import clean

_CONVERT = "Convert it to GeoJSON, with mapshaper or QGIS for example."
_FORMATS = "It reads GeoJSON, Domination, Conquest and its own TOML."
# Declarations and comments, up to the name of the first element.
_XML = rb"\W{0,9}(?:(?><!--.*?-->|<!DOCTYPE[^>\[]*+\[.*?\]>|<[?!][^>]*+>)\s*+)*+<"
_SIGNS = (
    (_XML + rb"svg\b", "an SVG drawing", _FORMATS),
    (_XML + rb"luxboard\b", "a Lux map", _FORMATS),
    (_XML + rb"game\b|[^\n<]{1,80}<\s+\(\d+,\d+\) ", "a TripleA map", _FORMATS),
    (_XML + rb"kml\b", "a KML file", _CONVERT),
    (rb"\x00\x00\x27\x0a", "a shapefile", _CONVERT),
    (_XML + rb"(?i:html)\b", "a web page", "Download the file itself: look for Raw, Download or Export."),
    (rb"SQLite format 3", "a GeoPackage or another database", _CONVERT),
    (rb"PK\x03\x04|\x1f\x8b", "a compressed archive", "Unpack it, and name the map in it."),
    (rb"(GIF8|\x89PNG|\xff\xd8\xff|BM....\x00{4})", "a picture", "Name the .map file that goes with it."),
)


def refuse_foreign_format(source: str, data: bytes) -> None:
    for sign, kind, advice in _SIGNS:
        if re.match(sign, data[:8_000], re.DOTALL):
            raise foreign_format(source, kind, advice)


def foreign_format(source: str, kind: str, advice: str = _CONVERT) -> InputError:
    return InputError(f"{clean(source)} is {kind}, which warlog does not read. {advice}")
