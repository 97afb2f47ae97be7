import json
import math
import subprocess
import sys
from itertools import combinations

import pytest
import shapely

from tests.maps.samples import COMMUNITY, DOMINATION, load
from tests.maps.towns import (
    borders,
    collection,
    feature,
    load_geojson,
    save_geojson,
    square,
    town,
    winding_town,
)
from warlog.client.drawing.shaped.lands import why_not_drawn
from warlog.maps import classic, files, load_map
from warlog.maps.draft import PropertyKeys
from warlog.maps.geojson.continents import bonuses
from warlog.maps.geometry.polygons import land_of
from warlog.maps.shapes import shapes_of
from warlog.maps.toml_writer import to_toml
from warlog.rules.board import board_fault, reachable
from warlog.rules.errors import InputError

GRID = {"A1-B1", "B1-C1", "A2-B2", "B2-C2", "A3-B3", "B3-C3"} | {
    f"{column}{row}-{column}{row + 1}" for column in "ABC" for row in (1, 2)
}
# The territories and borders of each.
REAL = {
    "africa": (56, 114), "asia": (46, 85), "athens": (34, 72), "bogota": (19, 40), "milan": (88, 208),
    "caribbean-islands": (26, 25), "paris": (20, 45), "taiwan": (22, 36), "united-states": (49, 107),
}  # fmt: skip


def lands(board):
    return {t.name: land_of(shape) for t, shape in zip(board.territories, shapes_of(board), strict=True)}


def moved(features, place):
    for each in features:
        parts = each["geometry"]["coordinates"]
        each["geometry"]["coordinates"] = [[[place(*point) for point in ring]] for [ring] in parts]
    return features


def assert_well_made(board):
    assert board_fault(board) is None
    for members in board.members:
        assert reachable(board.neighbours, members[0], members.__contains__) == set(members)
        assert 4 <= len(members) <= 9
    for territory, land in zip(board.territories, lands(board).values(), strict=True):
        assert land.intersects(shapely.Point(territory.position))
    assert 0.5 <= sum(continent.bonus for continent in board.continents) / len(board.territories) < 0.65


@pytest.mark.parametrize("inset", [0, 0.0004, -0.002, 0.005], ids=["exact", "sliver", "overlap", "street"])
def test_a_shared_edge_is_a_border_and_a_corner_is_not(tmp_path, inset):
    loaded = load_geojson(tmp_path, town(inset=inset))
    assert borders(loaded.board) == GRID
    assert (loaded.shape_count, loaded.warnings, loaded.board.name) == (9, (), "Town")


def test_corners_that_overlap_by_a_sliver_are_no_border(tmp_path):
    assert (
        borders(load_geojson(tmp_path, moved(town(), lambda x, y: [x, y + 0.0007 * (x % 2)])).board) == GRID
    )
    staggered = [feature("A1", [[0, 0], [1, 0], [1, 1.002], [0, 1.002]]), *town()[1:]]
    assert borders(load_geojson(tmp_path, staggered).board) == GRID


PLACES = {
    "on the equator": lambda x, y: [x / 100, y / 100],
    "far north": lambda x, y: [20 + x / 50, 60 + y / 100],
    "far south, with heights": lambda x, y: [-70 + x / 50, -60 + y / 100, 12.5],
    "across the date line": lambda x, y: [(179.985 + x / 100 + 180) % 360 - 180, y / 100],
    "in a national grid": lambda x, y: [530_000 + 900 * x, 180_000 + 900 * y],
}


@pytest.mark.parametrize("where", PLACES)
def test_a_square_town_stays_square_with_north_at_the_top(tmp_path, where):
    board = load_geojson(tmp_path, moved(town(), PLACES[where])).board
    at = {territory.name: territory.position for territory in board.territories}
    assert borders(board) == GRID
    assert at["C1"][0] - at["A1"][0] == pytest.approx(at["A1"][1] - at["A3"][1], rel=0.01)
    assert at["C1"][0] - at["A1"][0] == pytest.approx(4_000 * 2 / 3, rel=0.01)


def test_the_whole_world_is_laid_out_flat(tmp_path):
    board = load_geojson(tmp_path, moved(town(6, 2), lambda x, y: [60 * x - 180, 50 * y - 50])).board
    across = [territory.position[0] for territory in board.territories[:6]]
    assert across == pytest.approx([8 + 4_000 * (n + 0.5) / 6 for n in range(6)], abs=2)


def test_islands_get_the_fewest_and_shortest_lanes(tmp_path):
    islands = [feature("Near", square(3.3, 0.2, 0.5)), feature("Far", square(4.2, 0.2, 0.5))]
    loaded = load_geojson(tmp_path, [*town(), *islands, feature("North", square(1.2, 3.4, 0.5))])
    assert borders(loaded.board) - GRID == {"C1-Near", "Far-Near", "B3-North"}
    assert any(note.startswith("Joined by sea: ") for note in loaded.notes)


def test_a_ring_of_islands_is_closed(tmp_path):
    places = [(3 * math.cos(n * math.tau / 12), 3 * math.sin(n * math.tau / 12)) for n in range(12)]
    board = load_geojson(
        tmp_path, [feature(f"Isle {n}", square(*at, 0.6)) for n, at in enumerate(places)]
    ).board
    assert [set(own) for own in board.neighbours] == [{(n - 1) % 12, (n + 1) % 12} for n in range(12)]


def test_a_far_country_is_shown_by_its_part_on_the_mainland(tmp_path):
    loaded = load_geojson(tmp_path, [*town(), feature("France", square(40, 40, 2), square(3, 0))])
    assert lands(loaded.board)["France"].touches(lands(loaded.board)["C1"])
    assert "Shown without their far-off parts: France." in loaded.notes


def test_what_lies_overseas_does_not_shrink_the_mainland(tmp_path):
    with_colony = feature("A1", square(0, 0), square(-40, -20, 0.3))
    loaded = load_geojson(tmp_path, [with_colony, *town()[1:], feature("Outpost", square(45, 1))])
    shown = lands(loaded.board)
    assert shown["B2"].area > shapely.union_all(list(shown.values())).envelope.area / 15
    assert 0 < shown["Outpost"].distance(shown["C2"]) < 300
    assert {"Moved nearer to the rest: Outpost.", "Shown without their far-off parts: A1."} < set(
        loaded.notes
    )


@pytest.mark.parametrize("size", [0.2, 0.00001])
def test_an_enclave_keeps_its_ground_however_small(tmp_path, size):
    board = load_geojson(tmp_path, [*town(), feature("Abbey", square(1.4, 1.4, size))]).board
    assert borders(board) - GRID == {"Abbey-B2"}
    assert lands(board)["Abbey"].area > 0 == lands(board)["Abbey"].intersection(lands(board)["B2"]).area


def test_the_outline_of_the_whole_town_and_a_repeat_are_left_out(tmp_path):
    loaded = load_geojson(tmp_path, [feature("Town", square(0, 0, 3)), *town(), town()[4]])
    assert borders(loaded.board) == GRID
    assert loaded.warnings == ("Left out, since other regions cover them: Town and B2.",)


def test_an_island_joins_the_region_of_its_name_but_namesakes_on_land_stay_apart(tmp_path):
    features = [*town(), feature("C1", square(3.2, 0.2, 0.2)), feature("A1", square(-1, 2))]
    loaded = load_geojson(tmp_path, features)
    shown = lands(loaded.board)
    assert "Given the islands of the same name: C1." in loaded.notes
    assert (len(shown), len(shown["C1"].geoms), len(shown["A1 (2)"].geoms)) == (10, 2, 1)


def test_an_archipelago_keeps_its_largest_islands_and_can_be_drawn(tmp_path):
    islets = [square(3.05 + n % 8 / 25, n // 8 / 17, 0.02 + n / 80_000) for n in range(400)]
    board = load_geojson(tmp_path, [*town(), feature("Skerries", *islets)]).board
    assert (len(shapes_of(board)[9]), why_not_drawn(board)) == (150, None)


def test_odd_geometries_are_mended_or_left_out(tmp_path):
    features = town()
    features[0] = feature(
        "A1", [[0, 0], [1, 0], [1, 1], [0, 1], [0, 0.1], [-0.1, 0.2], [-0.1, 0.1], [0, 0.2]]
    )
    point = {"type": "Point", "coordinates": [9, 9]}
    features[1]["geometry"] = {"type": "GeometryCollection", "geometries": [point, features[1]["geometry"]]}
    features[2]["geometry"] = {
        "type": "Polygon",
        "coordinates": [square(2, 0)[::-1], [[2.5, 0.5]] * 2, [[2.4, 0.5]] * 4],
    }
    features[4] = feature("B2", [[1.5, 1.5]] * 4, square(1, 1), [])
    features[3] = feature("A2", [[0, 1, 5, None], [1, 1], [1, 2, 5], [0, 2, 5, 0]])
    loaded = load_geojson(
        tmp_path, [*features, {"geometry": None}, {"geometry": point}, feature("Empty"), None]
    )
    assert borders(loaded.board) == GRID
    assert "Left out for having no polygon: 4 features." in loaded.notes


WORDS = ["Alder", "Birch", "Crag", "Dale", "Elm", "Fen", "Gorse", "Heath", "Ivy"]
DECOYS = {
    "OBJECTID": lambda n: n,
    "code": lambda n: f"E0500{n}",
    "created_at": lambda n: f"2013-02-2{n}T07:07:16Z",
    "link": lambda n: f"https://example.org/wiki/{WORDS[n]}",
    "city_name": lambda n: "Valleys",
    "area": lambda n: n * 1.37,
    "tags": lambda n: {"n": n},
}


def named(properties):
    return [each | {"properties": properties(n)} for n, each in enumerate(town())]


@pytest.mark.parametrize("key", ["name", "NAME_EN", "nom", "WD23NM", "l_aroff", "Stadtteil", "名称"])
def test_the_likeliest_property_gives_the_names(tmp_path, key):
    features = named(lambda n: {name: value(n) for name, value in DECOYS.items()} | {key: WORDS[n]})
    assert [territory.name for territory in load_geojson(tmp_path, features).board.territories] == WORDS


@pytest.mark.parametrize(
    ("properties", "first"),
    [
        (lambda n: {"name_greek": f"Αθηναίων {n}", "name": WORDS[n]}, "Alder"),
        (lambda n: {"councillor": f"Ann {WORDS[n]}", "ward_name": WORDS[n]}, "Alder"),
        (lambda n: {"area": n * 1.37 + 0.1, "ward": n + 7.0}, "7"),
        (lambda n: {"area": n * 1.37 + 0.1}, "Region 1"),
        (lambda n: None, "Region 1"),
        (lambda n: {"name": f"\x1b[31m\ud800<b>{WORDS[n]}\n"}, "<b>Alder"),
    ],
)
def test_names_among_rivals_and_for_want_of_any(tmp_path, properties, first):
    board = load_geojson(tmp_path, named(properties)).board
    assert (board.territories[0].name, board_fault(board)) == (first, None)


def test_the_user_chooses_the_properties(tmp_path):
    features = named(lambda n: {"name": WORDS[n], "Code": f"W{n}", "side": ["Left", "Right", None][n % 3]})
    loaded = load_geojson(tmp_path, features, name="code", continent="side")
    assert loaded.board.territories[0].name == "W0"
    assert [continent.name for continent in loaded.board.continents] == ["Left", "Right", "Other"]
    assert loaded.board.members == ((0, 3, 6), (1, 4, 7), (2, 5, 8))
    assert loaded.warnings == ('Put in "Other", since they lack that property: W2, W5 and W8.',)
    with pytest.raises(InputError, match=r'no region has the property "sid"\. Did you mean "side"'):
        load_geojson(tmp_path, features, continent="sid")
    with pytest.raises(InputError, match='They have "name", "Code" and "side"'):
        load_geojson(tmp_path, features, name="borough")
    with pytest.raises(InputError, match="are for GeoJSON, which classic is not"):
        load_map("classic", PropertyKeys("name"))


@pytest.mark.parametrize("size", [(4, 2), (9, 1), (5, 4), (8, 6), (15, 10)])
def test_continents_are_connected_and_of_a_good_size(tmp_path, size):
    assert_well_made(load_geojson(tmp_path, winding_town(*size, points=4)).board)


def test_a_continent_lies_where_its_name_says(tmp_path):
    board = load_geojson(tmp_path, town(9, 2)).board
    homes = [board.continents[territory.continent].name for territory in board.territories]
    assert homes[0:9:4] == ["West", "Centre", "East"]


def test_the_classic_board_would_get_its_own_bonuses_but_for_africa():
    board = classic()
    assert [continent.bonus for continent in board.continents] == [5, 2, 5, 3, 7, 2]
    assert bonuses(board.members, board.neighbours) == [5, 2, 5, 4, 7, 2]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_save_it_reads_the_same(tmp_path, encoding):
    features = named(lambda n: {"name": f"Côte d'{WORDS[n]} à Châtelet"})
    text = json.dumps({"features": features}, ensure_ascii=False, indent=1).replace("\n", "\r\n")
    assert load(tmp_path, text.encode(encoding), "town.txt").board == load_geojson(tmp_path, features).board


REFUSED = {
    "points or lines, but no polygons": collection(
        [{"geometry": {"type": "Point", "coordinates": [1, 2]}}] * 9
    ),
    "it has no features": collection([]),
    "it has 1 region, and a map needs 6": json.dumps(town()[0]),
    "it has 1,001 regions. The limit is 1,000": collection(winding_town(77, 13, points=1)),
    "coordinates of feature 10 are not": collection([*town(), feature("X", square(math.nan, 0))]),
    "coordinates of feature 1 are not": collection([feature("X", [["a", "b"]] * 4), *town()]),
    "line 1: this is not valid JSON: it ends too early": collection(town())[:-40],
    "line 1: this is not valid JSON: expecting value": "// wards\n" + collection(town()),
    "nested too deeply": '{"a":' * 100_000,
    'not GeoJSON: it has no list of "features"': '{"name": "x"}',
    "is TopoJSON, which warlog does not read": '{"type": "Topology", "objects": {}}',
    "is a sequence of JSON objects": "\n".join(map(json.dumps, town())),
    "is Esri JSON": '{"geometryType": "esriGeometryPolygon", "features": []}',
    "is an SVG drawing": '<?xml version="1.0"?>\n<!-- a > b -->\n<svg xmlns="http://www.w3.org/2000/svg"/>',
    "is a Lux map": "\ufeff<luxboard>\n<version>1.0</version>",
    "is a TripleA map": '<?xml version="1.0"?>\n<!DOCTYPE game SYSTEM "game.dtd">\n<game><info name="x"/>',
    "is a TripleA map, which": "Alaska  <  (10,20) (30,20) (30,40) >\n",
    "is a KML file": '<?xml version="1.0"?><kml xmlns="x">',
    "is a shapefile": b"\0\0\x27\x0a" + bytes(100),
    "is a web page": "\n<!DOCTYPE html>\n<html lang=en>",
    "is a compressed archive": b"PK\3\4" + bytes(100),
    "is a picture": b"GIF89a" + bytes(100),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_the_cause(tmp_path, cause):
    with pytest.raises(InputError) as refusal:
        load(tmp_path, REFUSED[cause], "town.geojson")
    assert cause in str(refusal.value)


def test_a_map_may_mention_another_format(tmp_path):
    assert load(tmp_path, "Drawn from an <svg> file\n" + DOMINATION).counts.territories == 6


def test_geojson_may_be_larger_than_other_maps_up_to_its_own_limit(tmp_path):
    path = tmp_path / "town.geojson"
    path.write_text(collection(town()) + " " * files.MAX_BYTES)
    assert load_map(str(path)).counts.territories == 9
    with path.open("ab") as file:
        file.truncate(50_000_001)
    with pytest.raises(InputError, match=r"too large\. The limit for GeoJSON is 50 MB"):
        load_map(str(path))


def test_another_process_makes_the_same_map_and_reads_its_toml_without_shapely(tmp_path):
    path = save_geojson(tmp_path, winding_town(5, 4, points=10))
    (tmp_path / "town.toml").write_text(to_toml(load_map(path).board), "utf-8")
    script = (
        "import sys; from warlog.maps import load_map; board = load_map('town.toml').board;"
        "print({'shapely', 'PIL'} & set(sys.modules), board == load_map('town.geojson').board)"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert (run.stdout, run.stderr) == ("set() True\n", "")


@pytest.mark.skipif(not COMMUNITY.exists(), reason="the sample maps are absent")
@pytest.mark.parametrize("name", REAL)
def test_a_real_place_makes_a_good_map(name):
    loaded = load_map(str(COMMUNITY / "geojson" / f"{name}.geojson"))
    board = loaded.board
    assert (loaded.counts.territories, loaded.counts.borders) == REAL[name]
    assert (loaded.shape_count, loaded.warnings) == (len(board.territories), ())
    assert len(board.shapes) < 150_000
    assert_well_made(board)
    if name == "united-states":
        four_corners = {
            "-".join(pair) for pair in combinations(["Arizona", "Colorado", "New Mexico", "Utah"], 2)
        }
        assert four_corners - borders(board) == {"Arizona-Colorado", "New Mexico-Utah"}
