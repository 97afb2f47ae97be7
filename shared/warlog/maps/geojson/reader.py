"""From GeoJSON to a draft: regions are named, laid flat, fitted together, joined and grouped."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import MultiPolygon
from shapely.errors import GEOSException
from shapely.geometry.base import BaseGeometry

from warlog.maps.draft import Draft, DraftTerritory, PropertyKeys, quoted
from warlog.maps.geojson import continents
from warlog.maps.geojson.borders import facing_borders, land_borders, sea_lanes
from warlog.maps.geojson.features import Region, read_regions
from warlog.maps.geojson.flattening import flattened
from warlog.maps.geojson.outliers import gathered
from warlog.maps.geojson.properties import find_key, likeliest_name_key
from warlog.maps.geometry.polygons import (
    Lands,
    as_lands,
    as_multipolygon,
    label_point,
    land_of,
    largest_polygon,
    width_of,
)
from warlog.maps.geometry.tidying import fitted, simplified
from warlog.maps.graphs import links_of
from warlog.rules.board import MAX_TERRITORIES, MIN_TERRITORIES
from warlog.rules.text import count

# In a board's units:
_WIDTH, _MAX_WIDTH = 4_000, 40_000  # a map is wider than the first only to make room for small regions
_SMALL_REGION = 100  # three regions in four are at least this far across
_SLIVER = 2
_STREET = 16
_CORNER = 7  # a shared edge that is shorter is no border

_COVERED = 0.15  # a region is left out if smaller ones leave it less than this share of its ground


def read_geojson(path: Path, text: str, keys: PropertyKeys) -> Draft:
    draft = Draft(str(path), "GeoJSON", name=_title(path.stem))
    try:
        _add_regions(draft, read_regions(draft, text), keys)
    except GEOSException:
        raise draft.refusal(
            "its polygons are beyond repair. Clean them, with mapshaper or QGIS for example."
        ) from None
    return draft


def _add_regions(draft: Draft, regions: list[Region], keys: PropertyKeys) -> None:
    continent_key = keys.continent and find_key(draft, regions, keys.continent)
    names = _names(draft, regions, keys.name)
    if len(set(names)) > MAX_TERRITORIES:
        raise draft.too_many_regions(len(regions))
    lands = _with_islands_joined(flattened(as_lands(region.land for region in regions)), names)
    kept = np.flatnonzero(~shapely.is_empty(lands))
    islands = dict.fromkeys(name for name, land in zip(names, lands, strict=True) if land.is_empty)
    draft.note("Given the islands of the same name", list(islands))
    _check_count(draft, len(kept))
    lands, moved, cropped = gathered(lands[kept])
    draft.note("Moved nearer to the rest", [names[kept[index]] for index in moved])
    draft.note("Shown without their far-off parts", [names[kept[index]] for index in cropped])
    lands, is_covered = _fitted(_scaled(lands))
    draft.warn("Left out, since other regions cover them", [names[index] for index in kept[is_covered]])
    kept = kept[~is_covered]
    _check_count(draft, len(kept))
    _add_territories(draft, lands, [names[index] for index in kept])
    homes = [regions[index].properties.get(continent_key, "") for index in kept] if continent_key else None
    _add_continents(draft, shapely.area(lands).tolist(), homes)


def _title(stem: str) -> str:
    words = stem.replace("_", " ").replace("-", " ")
    return words.title() if words.islower() else words


def _check_count(draft: Draft, regions: int) -> None:
    if regions > MAX_TERRITORIES:
        raise draft.too_many_regions(regions)
    if regions < MIN_TERRITORIES:
        raise draft.refusal(f"it has {count(regions, 'region')}, and a map needs {MIN_TERRITORIES}.")


def _names(draft: Draft, regions: list[Region], wanted: str | None) -> list[str]:
    key = find_key(draft, regions, wanted) if wanted else likeliest_name_key(regions)
    if key is None:
        draft.notes.append("No property looks like a name, so the regions are numbered.")
    elif not wanted:
        draft.notes.append(f"The names are those of the property {quoted(key)}. --name-key chooses another.")
    given = [region.properties.get(key or "") for region in regions]
    names = [name or f"Region {number}" for number, name in enumerate(given, 1)]
    draft.note("Without a name", [name for name, own in zip(names, given, strict=True) if key and not own])
    return names


def _with_islands_joined(lands: Lands, names: list[str]) -> Lands:
    """Many files list a region's islands one by one, under its name. Their own places are left empty."""
    namesakes: dict[str, list[int]] = defaultdict(list)
    for index in np.argsort(-shapely.area(lands), kind="stable").tolist():
        namesakes[names[index]].append(index)
    tree, joined = shapely.STRtree(lands), lands.copy()
    sliver = float(np.sqrt(np.median(shapely.area(lands)))) / _SMALL_REGION
    for largest, *others in namesakes.values():
        if islands := [index for index in others if tree.query(lands[index], "dwithin", sliver).size == 1]:
            joined[islands] = MultiPolygon()
            joined[largest] = shapely.multipolygons(shapely.get_parts(lands[[largest, *islands]]))
    return joined


def _scaled(lands: Lands) -> Lands:
    """In a board's units, valid, and without detail that is too fine to show."""
    small, width = float(np.sqrt(np.quantile(shapely.area(lands), 0.25))), width_of(lands)
    scale = max(_WIDTH / width, _SMALL_REGION / max(small, _SMALL_REGION * width / _MAX_WIDTH))
    corner = shapely.total_bounds(lands)[:2]
    lands = shapely.transform(lands, lambda points: (points - corner) * scale + 4 * _SLIVER)
    rough = shapely.make_valid(shapely.simplify(lands, _SLIVER / 8), method="structure")
    return as_lands(map(_thick_enough, rough))


def _thick_enough(land: BaseGeometry) -> MultiPolygon:
    """Fitting would take a tiny region for a sliver, so that is made larger first."""
    main = largest_polygon(land)
    is_thin = main.area < _SLIVER * main.length and main.buffer(-2 * _SLIVER).is_empty
    return as_multipolygon(land.buffer(2 * _SLIVER) if is_thin or main.is_empty else land)


def _fitted(lands: Lands) -> tuple[Lands, NDArray[np.bool_]]:
    """Without any that others cover, such as the outline of the whole town. The mask says which."""
    cleaned = fitted(lands, _SLIVER)
    is_covered = shapely.area(cleaned) <= _COVERED * shapely.area(lands)
    return fitted(lands[~is_covered], _SLIVER) if is_covered.any() else cleaned, is_covered


def _add_territories(draft: Draft, lands: Lands, names: list[str]) -> None:
    shapes = simplified(lands, _SLIVER)
    borders = land_borders(lands, _CORNER)
    drawn = as_lands(map(land_of, shapes))
    borders += facing_borders(drawn, borders, _STREET)
    lanes = sea_lanes(drawn, borders, _SMALL_REGION)
    draft.note("Joined by sea", [f"{names[a]} – {names[b]}" for a, b in lanes])
    for name, shape, land, links in zip(
        names, shapes, drawn, links_of(len(lands), borders + lanes), strict=True
    ):
        draft.add_territory(DraftTerritory(name, 0, label_point(land), 1, neighbours=set(links), shape=shape))


def _add_continents(draft: Draft, areas: list[float], homes: list[str] | None) -> None:
    territories = draft.territories
    links = [sorted(territory.neighbours) for territory in territories]
    if homes is None:
        groups = continents.group(links)
        places = [territory.position or (0, 0) for territory in territories]
        largest = [territories[max(group, key=areas.__getitem__)].name for group in groups]
        names = continents.names(groups, places, largest)
    else:
        members: dict[str, list[int]] = defaultdict(list)
        for index, home in enumerate(homes):
            members[home or "Other"].append(index)
        names, groups = list(members), list(members.values())
        unplaced = [territory.name for territory, home in zip(territories, homes, strict=True) if not home]
        draft.warn('Put in "Other", since they lack that property', unplaced)
    for name, group, bonus in zip(names, groups, continents.bonuses(groups, links), strict=True):
        for index in group:
            territories[index].continent = len(draft.continents)
        draft.add_continent(name, bonus, 1)
