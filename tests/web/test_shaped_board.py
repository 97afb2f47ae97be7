"""A board with shapes of its own, on a phone."""

from io import BytesIO
from itertools import combinations

import shapely
from PIL import Image

from tests.client.drawing.boards import box, squares
from tests.web.conftest import IN_BROWSER
from tests.web.looks import screenshot
from tests.web.stage import mount, scene_of
from tests.web.test_board import LAY_OUT, PHONE, picks
from warlog.client.drawing.outlines import outline
from warlog.maps import load_map

pytestmark = IN_BROWSER

# Three specks lie side by side in the middle square, and a wall stands between that and the next.
SPECKS = (9, 10, 11)
TOWN = squares(
    size=1000,
    without=[(4, 5)],
    more=[(9, 10), (10, 11), *((4, speck) for speck in SPECKS)],
    shapes={speck: [box(1200 + 10 * speck, 1300, 10, 10)] for speck in SPECKS},
)
MIDDLE_OF_WALL = """(wall) => {
    const { x, y } = wall.getPointAtLength(wall.getTotalLength() / 2).matrixTransform(wall.getScreenCTM());
    return { x: x - 4, y: y - 4, width: 8, height: 8 };
}"""


async def test_specks_can_be_tapped_and_a_barrier_is_drawn(phone):
    await mount(phone, TOWN, PHONE)
    for speck in SPECKS:
        pin = await phone.get_by_role("button", name=f"Land {speck},").bounding_box()
        await phone.touchscreen.tap(pin["x"] + pin["width"] / 2, pin["y"] + pin["height"] / 2)
    assert await picks(phone) == [(speck, False) for speck in SPECKS]

    around_wall = await phone.locator(".board-barriers path").evaluate(MIDDLE_OF_WALL)
    picture = Image.open(BytesIO(await screenshot(phone, clip=around_wall))).convert("RGB")
    assert (0xE5, 0x32, 0x3E) in [colour for _, colour in picture.getcolors()]

    # At the least zoom that shows numbers, long ones have to stand off.
    for scale in (0.11, 0.24):
        badges, *_ = await phone.evaluate(LAY_OUT, [scene_of(TOWN, armies=[8888] * 12), scale])
        assert badges[0][3] >= 15
        for a, b in combinations(badges, 2):
            assert any(abs(a[axis] - b[axis]) >= (a[axis + 2] + b[axis + 2]) / 2 - 4 for axis in (0, 1))


async def test_every_land_is_named_and_no_word_hides_a_lane(phone):
    europe = load_map("europe").board
    await mount(phone, europe, PHONE)
    picture = outline(europe)
    scale = 1000 / picture["size"][1]
    _, names, _, captions, _ = await phone.evaluate(LAY_OUT, [scene_of(europe), scale])
    assert (len(names), len(captions)) == (len(europe.territories), len(europe.continents))
    lanes = shapely.MultiLineString([run for lane in picture["lanes"] for run in lane["runs"]])
    for x, y, width, height in ([each / scale for each in words] for words in names + captions):
        assert not lanes.intersects(shapely.box(x - width / 2, y - height / 2, x + width / 2, y + height / 2))


async def test_a_portal_bows_round_the_badge_between_its_ends(phone):
    board = squares(5, 3, more=[(6, 8)])
    await mount(phone, board, PHONE)
    path = await phone.locator(".board-portals path").get_attribute("d")
    arc = shapely.LineString([tuple(map(float, point.split(","))) for point in path[1:].split()])
    start, between = (shapely.Point(land["label"]) for land in outline(board)["territories"][6:8])
    assert arc.distance(start) == 0
    assert arc.distance(between) > 0.35 * start.distance(between)
