"""Names the map formats that warlog does not read, so that a refusal can say what the file is."""

import re

from warlog.rules.errors import InputError
from warlog.rules.text import clean

_CONVERT = "Convert it to GeoJSON, with mapshaper or QGIS for example."
_FORMATS = "It reads GeoJSON, Domination, Conquest and its own TOML."
_SIGNS = (
    (rb"<svg[\s>]|<!DOCTYPE svg", "an SVG drawing", _FORMATS),
    (rb"<luxboard", "a Lux map", _FORMATS),
    (rb"<triplea[\s>]|<!DOCTYPE game|<game>|\A[^\n<]{1,80}<\s+\(\d+,\d+\) ", "a TripleA map", _FORMATS),
    (rb"<kml[\s>]", "a KML file", _CONVERT),
    (rb"\A\x00\x00\x27\x0a", "a shapefile", _CONVERT),
    (rb"\ASQLite format 3", "a GeoPackage or another database", _CONVERT),
    (rb"\APK\x03\x04", "a zip archive", "Unpack it, and name the map in it."),
    (rb"\A(GIF8|\x89PNG|\xff\xd8\xff|BM....\x00{4})", "a picture", "Name the .map file that goes with it."),
)


def refuse_foreign_format(source: str, data: bytes) -> None:
    start = data[:4_000]
    if re.match(rb"\W{0,3}\s*[\[{;#]", start) and not start.lstrip().startswith(b"<"):
        return  # one of ours, whatever its names and comments mention
    for sign, kind, advice in _SIGNS:
        if re.search(sign, start, re.DOTALL):
            raise foreign_format(source, kind, advice)


def foreign_format(source: str, kind: str, advice: str = _CONVERT) -> InputError:
    return InputError(f"{clean(source)} is {kind}, which warlog does not read. {advice}")
