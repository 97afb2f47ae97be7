"""Turns a draft into a board that can be played, whichever format it came from."""

import math
from collections import Counter
from itertools import product

from attrs import evolve as replace, frozen

from warlog.maps.deck import in_order, make_deck
from warlog.maps.draft import Draft, quoted, short_listing
from warlog.maps.graphs import connected_parts
from warlog.maps.missions import make_missions, playable_missions
from warlog.maps.naming import distinct_names, label, make_codes
from warlog.maps.repair import borders_to_open
from warlog.maps.shapes import pack_shapes, shapes_of
from warlog.rules.board import (
    MAX_BORDERS,
    MAX_COORDINATE,
    MAX_SHAPE_BYTES,
    MIN_TERRITORIES,
    Board,
    Continent,
    Territory,
)
from warlog.rules.goals import with_missions_against_all
from warlog.rules.text import clean, count

_MAX_WARNINGS = 10
_MIN_CARDS = 5  # any five hold a set


@frozen
class Counts:
    """The numbers in the file, before any repair."""

    territories: int
    continents: int
    borders: int
    one_way: int


@frozen
class LoadedMap:
    board: Board
    format: str
    description: str
    counts: Counts
    warnings: tuple[str, ...]  # where the game differs from what the file says
    notes: tuple[str, ...]  # quirks that do no harm
    doubts: tuple[str, ...] = ()  # the notes that can spoil every name: that the encoding is a guess

    @property
    def shape_count(self) -> int:
        """How many territories have a shape of their own."""
        return sum(map(bool, shapes_of(self.board)))

    @property
    def cautions(self) -> tuple[str, ...]:
        """What to tell whoever shows, converts or plays it."""
        return *self.doubts, *self.warnings


def build(draft: Draft, default_name: str) -> LoadedMap:
    names = distinct_names([territory.name for territory in draft.territories])
    _note_quirks(draft, names)
    links = [territory.neighbours - {index} for index, territory in enumerate(draft.territories)]
    counts = _count(draft, links)
    _refuse_islands(draft, links)
    _repair_one_way_borders(draft, links, names)
    used = sorted({territory.continent for territory in draft.territories})
    renumbered = {old: new for new, old in enumerate(used)}
    continent_names = distinct_names([draft.continents[old].name for old in used])
    continent_of = [renumbered[territory.continent] for territory in draft.territories]
    codes = make_codes(names, [continent_names[home] for home in continent_of], _given_codes(draft, names))
    neighbours = [tuple(sorted(targets)) for targets in links]
    board = Board(
        label(draft.name) or label(default_name) or "Unnamed",
        tuple(map(Continent, continent_names, (draft.continents[old].bonus for old in used))),
        tuple(map(Territory, names, codes, continent_of, neighbours, _positions(draft))),
        cards=(),
        missions=(),
        drawing=label(draft.drawing),
        shapes=_packed_shapes(draft),
    )
    board = _with_cards_and_missions(draft, board, renumbered)
    description = clean(draft.description)
    return LoadedMap(board, draft.format, description, counts, _capped(draft.warnings), _capped(draft.notes))


def _capped(sentences: list[str]) -> tuple[str, ...]:
    extra = len(sentences) - _MAX_WARNINGS
    return (*sentences[:_MAX_WARNINGS], f"And {extra:,} more.") if extra > 1 else tuple(sentences)


def _note_quirks(draft: Draft, names: list[str]) -> None:
    entries = list(zip(names, draft.territories, strict=True))
    used = {territory.continent for territory in draft.territories}
    quirks = {
        "Renamed to tell them apart": [name for name, t in entries if name != label(t.name)],
        "Listed as their own neighbours": [name for i, (name, t) in enumerate(entries) if i in t.neighbours],
        "Without coordinates": [name for name, t in entries if t.position is None],
        "Left out as empty": [label(c.name) for i, c in enumerate(draft.continents) if i not in used],
    }
    if any(territory.shape for territory in draft.territories):
        quirks["Without a shape"] = [name for name, t in entries if not t.shape]
    for quirk, found in quirks.items():
        draft.note(quirk, found)


def _count(draft: Draft, links: list[set[int]]) -> Counts:
    if len(links) < MIN_TERRITORIES:
        found = count(len(links), "territory", "territories")
        raise draft.error(
            draft.territories_line, f"too few territories: the map has {found}. It needs {MIN_TERRITORIES}."
        )
    one_way = sum(source not in links[target] for source, targets in enumerate(links) for target in targets)
    borders = (sum(map(len, links)) + one_way) // 2
    if borders > MAX_BORDERS:
        raise draft.error(draft.territories_line, f"too many borders. The limit is {MAX_BORDERS:,}.")
    return Counts(len(links), len(draft.continents), borders, one_way)


def _refuse_islands(draft: Draft, links: list[set[int]]) -> None:
    parts = connected_parts(len(links), ((a, b) for a, targets in enumerate(links) for b in targets))
    if len(parts) == 1:
        return
    mainland, island = sorted(parts, key=lambda part: -len(part))[:2]
    lands = draft.territories
    keys = [label(land.name.replace("_", " ")).casefold() for land in lands]
    name_counts = Counter(keys)

    def is_shared(territory: int) -> bool:
        return name_counts[keys[territory]] > 1

    def mention(territory: int) -> str:
        land = lands[territory]
        return f"{quoted(land.name)} on line {land.line}" if is_shared(territory) else quoted(land.name)

    def rank(crossing: tuple[int, int]) -> tuple[int, float]:
        """Suggest a border between territories with unique names, and then the shortest."""
        here, there = (lands[end].position for end in crossing)
        return sum(map(is_shared, crossing)), math.dist(here, there) if here and there else math.inf

    here, there = min(product(island, mainland), key=rank)
    advice = f"Add a border, say from {mention(here)} to {mention(there)}."
    if draft.format == "Conquest" and is_shared(there):  # this format writes a border as a name
        advice = f"Give {mention(there)} a name of its own, and add a border to it from {mention(here)}."
    names, verb = short_listing([quoted(lands[t].name) for t in island]), "form" if island[1:] else "is"
    raise draft.error(lands[island[0]].line, f"{names} {verb} an island, not connected to the rest. {advice}")


def _repair_one_way_borders(draft: Draft, links: list[set[int]], names: list[str]) -> None:
    opened = borders_to_open(links)
    for source, target in opened:
        links[target].add(source)
    if opened:
        pairs = short_listing([f"{names[source]} – {names[target]}" for source, target in opened])
        made = f"{count(len(opened), 'border')} {'were' if opened[1:] else 'was'} made two-way"
        draft.warnings.insert(0, f"One-way borders cut off part of the map, so {made}: {pairs}.")


def _given_codes(draft: Draft, names: list[str]) -> list[str]:
    territory_by_key = {name.casefold(): index for index, name in enumerate(names)}
    for index, territory in enumerate(draft.territories):
        if (
            territory.code
            and (other := territory_by_key.setdefault(territory.code.casefold(), index)) != index
        ):
            cause = f"the code {quoted(territory.code)} already stands for {quoted(names[other])}."
            raise draft.error(territory.line, f"{cause} Choose another.")
    return [territory.code for territory in draft.territories]


def _positions(draft: Draft) -> list[tuple[int, int] | None]:
    """The coordinates, shifted and scaled if necessary into the range that a board allows."""
    points = [territory.position for territory in draft.territories]
    if points.count((0, 0)) > 1:  # what editors write for a territory that was never placed
        points = [None if point == (0, 0) else point for point in points]
    if len(set(points) - {None}) < 2:
        return [None] * len(points)
    left, top = (min(0, *(point[axis] for point in points if point)) for axis in (0, 1))
    extent = max(max(point[0] - left, point[1] - top) for point in points if point)
    shrink = max(1, -(-extent // MAX_COORDINATE))
    return [((p[0] - left) // shrink, (p[1] - top) // shrink) if p else None for p in points]


def _packed_shapes(draft: Draft) -> bytes:
    shapes = [territory.shape for territory in draft.territories]
    if len(packed := pack_shapes(shapes)) <= MAX_SHAPE_BYTES:
        return packed
    from warlog.maps.geometry.tidying import within_limit

    draft.notes.append(f"The shapes were simplified to fit in {MAX_SHAPE_BYTES // 1_000} kB.")
    return pack_shapes(within_limit(shapes))


def _with_cards_and_missions(draft: Draft, board: Board, continents: dict[int, int]) -> Board:
    cards = in_order(draft.cards)
    if len(cards) < _MIN_CARDS:
        if cards:
            draft.warnings.append(f"A deck needs {_MIN_CARDS} cards, so one was made from the map instead.")
        cards = make_deck(len(board.territories))
    missions = playable_missions(board, draft.missions, continents, draft.warnings)
    if draft.missions and not missions:
        draft.warnings.append("No mission suits a game of three, so missions were made from the map instead.")
    return with_missions_against_all(replace(board, cards=cards, missions=missions or make_missions(board)))
