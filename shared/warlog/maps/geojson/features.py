"""The regions in a GeoJSON file, each with its polygons and its properties."""

import json
from typing import Any

import numpy as np
import shapely
from attrs import frozen
from shapely import MultiPolygon
from shapely.errors import ShapelyError
from shapely.geometry import shape

from warlog.maps.draft import Draft
from warlog.maps.foreign import foreign_format
from warlog.maps.geometry.polygons import polygons_in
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
        with np.errstate(invalid="ignore"):
            land = MultiPolygon(polygons_in(shapely.force_2d(shape(feature["geometry"]))))
        if (abs(shapely.get_coordinates(land)) < _MAX_COORDINATE).all():
            return land
    except (
        ShapelyError,
        ArithmeticError,
        AttributeError,
        LookupError,
        TypeError,
        ValueError,
        RecursionError,
    ):
        pass
    raise draft.refusal(f"the coordinates of feature {number:,} are not rings of [longitude, latitude].")


def _properties(feature: dict[str, Any]) -> dict[str, str]:
    given = feature.get("properties")
    values = {"id": feature.get("id"), **(given if isinstance(given, dict) else {})}
    texts = {key: _text(value) for key, value in values.items()}
    return {key: text for key, text in texts.items() if text}


def _text(value: Any) -> str:
    if type(value) is float and value.is_integer():  # as a spreadsheet exports a ward's number
        value = int(value)
    return clean(str(value)[:200]) if type(value) in (str, int, float) else ""
