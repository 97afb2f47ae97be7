"""The regions in a GeoJSON file, each with its polygons and its properties."""

import json
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray
from shapely import MultiPolygon, Polygon

from warlog.maps.draft import Draft
from warlog.maps.foreign import foreign_format
from warlog.rules.text import clean, count

_MAX_FEATURES = 20_000  # many more than territories, since each island may be a feature of its own
_MAX_COORDINATE = 1e12


@frozen
class Region:
    land: MultiPolygon
    properties: dict[str, str]  # those that hold some text or a number


def read_regions(draft: Draft, text: str) -> list[Region]:
    features = _features(draft, _parse(draft, text))
    with_area = [(number, feature) for number, feature in enumerate(features, 1) if _has_area(feature)]
    if len(with_area) > _MAX_FEATURES:
        raise draft.too_many_regions(len(with_area))
    regions = [Region(_land(draft, number, feature), _properties(feature)) for number, feature in with_area]
    regions = [region for region in regions if region.land.convex_hull.area > 0]
    if not regions:
        found = "points or lines, but no polygons" if features else "no features"
        raise draft.refusal(f"it has {found}. A map needs the outlines of regions, such as districts.")
    if skipped := len(features) - len(regions):
        draft.notes.append(f"Left out for having no polygon: {count(skipped, 'feature')}.")
    return regions


def _parse(draft: Draft, text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and text[error.pos] == "{":
            raise foreign_format(draft.source, "a sequence of JSON objects") from None
        is_cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = "it ends too early" if is_cut else f"{error.msg.lower()} at column {error.colno:,}"
        raise draft.error(error.lineno, f"this is not valid JSON: {cause}.") from None
    except (RecursionError, ValueError):
        raise draft.refusal("this is not GeoJSON: it is nested too deeply, or has a huge number.") from None


def _features(draft: Draft, document: Any) -> list[Any]:
    match document:
        case {"type": "Topology"}:
            raise foreign_format(draft.source, "TopoJSON")
        case {"geometryType": str(), "features": list()}:
            raise foreign_format(draft.source, "Esri JSON")
        case {"features": list(features)} | list(features):
            return features
        case {"type": "GeometryCollection", "geometries": list(geometries)}:
            return [{"geometry": geometry} for geometry in geometries]
        case {"type": "Feature"}:
            return [document]
        case {"coordinates": list()}:
            return [{"geometry": document}]
    raise draft.refusal('this is JSON, but not GeoJSON: it has no list of "features".')


def _has_area(feature: Any) -> bool:
    match feature:
        case {"geometry": {"type": "Polygon" | "MultiPolygon" | "GeometryCollection"}}:
            return True
    return False


def _land(draft: Draft, number: int, feature: dict[str, Any]) -> MultiPolygon:
    try:
        return MultiPolygon(_polygons(feature["geometry"]))
    except (ArithmeticError, LookupError, TypeError, ValueError):
        cause = f"the coordinates of feature {number:,} are not rings of [longitude, latitude]."
        raise draft.refusal(cause) from None


def _polygons(geometry: Any) -> list[Polygon]:
    """Shapely's own reader refuses what exports may hold: a fourth coordinate, or a collapsed ring."""
    match geometry:
        case {"type": "GeometryCollection", "geometries": parts}:
            return [polygon for part in parts for polygon in _polygons(part)]
        case {"type": "MultiPolygon", "coordinates": parts}:
            return [polygon for rings in parts for polygon in _polygon(*map(_ring, rings))]
        case {"type": "Polygon", "coordinates": rings}:
            return _polygon(*map(_ring, rings))
    return []


def _polygon(*rings: NDArray[np.float64]) -> list[Polygon]:
    """Empty if its outer ring has collapsed."""
    if not rings or _has_collapsed(rings[0]):
        return []
    return [Polygon(rings[0], [hole for hole in rings[1:] if not _has_collapsed(hole)])]


def _has_collapsed(ring: NDArray[np.float64]) -> bool:
    return len(ring) < 3 or not np.ptp(ring, axis=0).all()


def _ring(positions: Any) -> NDArray[np.float64]:
    points = np.array([position[:2] for position in positions], float).reshape(len(positions), 2)
    if not (abs(points) < _MAX_COORDINATE).all():
        raise ValueError
    return points


def _properties(feature: dict[str, Any]) -> dict[str, str]:
    given = feature.get("properties")
    values = {"id": feature.get("id"), **(given if isinstance(given, dict) else {})}
    texts = {key: _text(value) for key, value in values.items()}
    return {key: text for key, text in texts.items() if text}


def _text(value: Any) -> str:
    if type(value) is float and value.is_integer():  # as a spreadsheet exports a ward's number
        value = int(value)
    return clean(str(value)[:200]) if type(value) in (str, int, float) else ""
