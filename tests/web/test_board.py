"""The board in a real browser: what it says, what a tap or a key picks, and where the camera goes."""

import math
import re
from itertools import combinations

import pytest
import pytest_asyncio
from attrs import evolve as replace
from playwright.async_api import expect

from tests.colours import too_alike
from tests.web.conftest import IN_BROWSER
from tests.web.stage import CODES, frames, mount, scene_of, show
from warlog.client.tui.palette import Look
from warlog.maps import classic

pytestmark = IN_BROWSER

PALETTE = """import("./board/palette.js").then(({ COLOURS, MARK_PATHS, sideFill }) =>
    [COLOURS, COLOURS.map((_, colour) => sideFill(colour, true)), MARK_PATHS])"""
WORLD = classic()
PHONE, LAPTOP = (390, 420), (1070, 760)
BRAZIL, PERU, EGYPT, JAPAN = (CODES[code] for code in ("BRA", "PER", "EGY", "JPN"))
ATTACK = {"source": BRAZIL, "targets": [{"territory": PERU, "tag": "72%"}], "legal": [PERU]}

# The pairs of territories of which one lies under the buttons, once armies are proposed for the first.
COVERED_AT_TURN_START = """async (scene) => {
    const { Camera } = await import("./board/camera.js");
    const { Follower } = await import("./board/follower.js");
    const { Metrics } = await import("./board/metrics.js");
    const { points, spacing } = new Metrics(picture);
    const buttons = document.querySelector(".board-controls").getBoundingClientRect();
    const pairs = points.flatMap((_, one) => points.map((_, other) => [one, other]));
    return pairs.filter((legal) => {
        const camera = new Camera(picture.size, spacing, () => {});
        camera.resize(360, 198, { left: buttons.width, bottom: 0 });
        camera.jump(camera.whole);
        const targets = [{ territory: legal[0], tag: "+5" }];
        new Follower(camera, points).show(scene, { ...scene, legal, targets });
        const places = legal.map((land) => camera.toScreen(points[land]));
        const isRoomForBoth = Math.abs(places[0][0] - places[1][0]) < 255;
        return isRoomForBoth && places.some(
            ([x, y]) => x > buttons.left && x < buttons.right && y > buttons.top && y < buttons.bottom,
        );
    });
}"""


def pin(page, territory):
    return page.get_by_role("button", name=re.compile(f"^{WORLD.territories[territory].name},"))


async def where(page, territory):
    box = await pin(page, territory).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


async def apart(page):
    """How far the map is zoomed in."""
    return math.dist(await where(page, BRAZIL), await where(page, PERU))


async def is_seen(page, territory):
    return all(0 < at < size for at, size in zip(await where(page, territory), PHONE, strict=True))


async def picks(page):
    return [tuple(pick) for pick in await page.evaluate("picks.splice(0)")]


async def touch(page, *moments):
    """Each moment lists the fingers that are down, or is a time to wait in milliseconds."""
    session, down = await page.context.new_cdp_session(page), False
    for moment in (*moments, []):
        if isinstance(moment, int):
            await page.clock.run_for(moment)
            continue
        kind = "touchEnd" if not moment else "touchMove" if down else "touchStart"
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(moment)]
        await session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        down = True


@pytest_asyncio.fixture(loop_scope="session")
async def stopped(phone):
    """A phone with the world on it, whose clock moves only when it is told to."""
    await phone.clock.install(time=0)
    await mount(phone, WORLD, PHONE)
    await phone.clock.pause_at(3600)
    return phone


async def later(page, milliseconds, **changes):
    if changes:
        await show(page, WORLD, **changes)
    await page.clock.run_for(milliseconds)


async def test_a_plan_from_two_stacks_is_numbered_and_all_in_view(stopped):
    await later(stopped, 2000, **ATTACK)
    china = CODES["CHI"]
    assert not await is_seen(stopped, china)
    await later(
        stopped, 2000, plan=[(BRAZIL, PERU), (EGYPT, EGYPT), (CODES["MON"], JAPAN), (CODES["MON"], china)]
    )
    for territory, told in {BRAZIL: "source", EGYPT: "source", PERU: "step 1", china: "step 3"}.items():
        await expect(pin(stopped, territory)).to_have_accessible_name(re.compile(f", {told}$"))
        assert await is_seen(stopped, territory)


async def test_each_territory_says_what_it_shows_and_names_stay_text(laptop):
    name = "<img src=x onerror=alert(1)>"
    board = replace(WORLD, territories=(replace(WORLD.territories[0], name=name), *WORLD.territories[1:]))
    await mount(laptop, board, LAPTOP, **ATTACK, target=PERU, capitals=[BRAZIL])
    labels = await laptop.locator("[role=button]").evaluate_all("all => all.map((pin) => pin.ariaLabel)")
    assert len(labels) == 42
    assert labels[0] == f"{name}, Ann, 1 army"
    assert labels[BRAZIL] == "Brazil, Ann, 6 armies, capital, source"
    assert labels[PERU] == "Peru, Ann, 11 armies, target, 72%, can be picked"
    assert await laptop.locator("img").count() == 0
    colours, dimmed, marks = await laptop.evaluate(PALETTE)
    assert colours == [Look().colour(colour) for colour in range(10)]
    assert too_alike(dimmed) == [] and len(set(marks)) == len(colours)
    await laptop.evaluate("board.destroy()")
    assert await laptop.locator("main *").count() == 0


async def test_every_territory_can_be_tapped_on_a_phones_whole_world(phone):
    await mount(phone, WORLD, PHONE, armies=[24] * 42)
    boxes = await phone.locator("[role=button]").evaluate_all(
        "all => all.map((p) => p.getBoundingClientRect())"
    )
    for box in boxes:
        await phone.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    assert await picks(phone) == [(territory, False) for territory in range(42)]

    x, y = await where(phone, CODES["MAD"])
    await phone.touchscreen.tap(x + 20, y + 8)  # a near miss
    await phone.touchscreen.tap(x + 20, y + 8)
    await phone.touchscreen.tap(200, 30)  # open sea
    assert await picks(phone) == [(CODES["MAD"], False)] * 2
    assert await phone.evaluate("visualViewport.scale") == 1


async def test_the_mouse_picks_drags_and_zooms(laptop):
    await mount(laptop, WORLD, LAPTOP, legal=[BRAZIL])
    x, y = await where(laptop, BRAZIL)
    await pin(laptop, BRAZIL).click()
    await laptop.mouse.click(x + 5, y + 35, button="right")  # on its land, not its badge
    assert await picks(laptop) == [(BRAZIL, False), (BRAZIL, True)]

    before = await apart(laptop)
    await laptop.mouse.move(x, y)
    await laptop.mouse.wheel(0, -400)
    await laptop.wait_for_function("() => document.querySelector('.board-land').getAttribute('width') > 2800")
    assert await apart(laptop) == pytest.approx(before * math.e, rel=0.05)
    assert await where(laptop, BRAZIL) == pytest.approx((x, y), abs=2)

    await laptop.mouse.down()
    await laptop.mouse.move(x - 90, y - 60, steps=3)
    await laptop.mouse.up()
    await frames(laptop)
    assert await where(laptop, BRAZIL) == pytest.approx((x - 90, y - 60), abs=2)
    await pin(laptop, JAPAN).click()  # which is scrolled to, as a screen reader would
    assert await picks(laptop) == [(JAPAN, False)]


async def test_the_keyboard_plays_from_one_tab_stop(open_page):
    page = await open_page("laptop", reduced_motion="reduce")
    await mount(page, WORLD, LAPTOP, legal=[BRAZIL, EGYPT, JAPAN])
    for key in ("Tab", "Enter", "n", "n", "Shift+Enter", "Shift+N", "ArrowLeft", "Space"):
        await page.keyboard.press(key)
    assert await picks(page) == [(BRAZIL, False), (JAPAN, True), (CODES["NAF"], False)]
    await expect(pin(page, CODES["NAF"])).to_have_accessible_description(
        re.compile("In Africa. Borders Brazil")
    )

    before = await apart(page)
    await page.keyboard.press("+")
    await frames(page)
    assert await apart(page) == pytest.approx(1.6 * before, rel=0.01)
    await page.keyboard.press("Tab")
    await expect(page.get_by_role("button", name="Whole world")).to_be_focused()
    await pin(page, PERU).dispatch_event("click")
    assert await picks(page) == [(PERU, False)]


async def test_a_tap_shows_at_once_and_a_long_press_is_secondary(stopped):
    await later(stopped, 1000, legal=list(range(42)))
    at, before = await where(stopped, BRAZIL), await drawn(stopped)
    await touch(stopped, [at])
    await later(stopped, 17)
    assert await drawn(stopped) != before
    await later(stopped, 2000)
    assert await drawn(stopped) == before
    await touch(stopped, [at], 600)
    assert await picks(stopped) == [(BRAZIL, False), (BRAZIL, True)]


async def test_a_phone_closes_in_on_the_source_but_not_between_two_taps(stopped):
    before, peru = await apart(stopped), await where(stopped, PERU)
    await touch(stopped, [await where(stopped, BRAZIL)])
    await later(stopped, 400, **ATTACK)
    assert await where(stopped, PERU) == peru
    await later(stopped, 1000)
    assert await apart(stopped) > 2.5 * before
    assert [await is_seen(stopped, territory) for territory in (BRAZIL, PERU, JAPAN)] == [True, True, False]

    await stopped.get_by_role("button", name="Whole world").dispatch_event("click")
    await later(stopped, 1000, **ATTACK, target=PERU)
    assert await apart(stopped) == pytest.approx(before, rel=0.01)


async def test_a_tap_already_on_its_way_hits_what_it_was_aimed_at(stopped):
    ontario = await where(stopped, CODES["ONT"])
    await touch(stopped, [await where(stopped, BRAZIL)])
    await later(stopped, 750, **ATTACK)
    assert math.dist(await where(stopped, CODES["ONT"]), ontario) > 50
    await touch(stopped, [ontario], 50)
    assert await picks(stopped) == [(BRAZIL, False), (CODES["ONT"], False)]

    # A panel opens, and the page puts the board somewhere else.
    await stopped.evaluate("""() => {
        const main = document.querySelector("main");
        main.style.height = "300px";
        document.body.append(main);
    }""")
    await later(stopped, 100, **ATTACK)
    assert await where(stopped, CODES["ONT"]) == pytest.approx(ontario, abs=1)


async def test_a_phone_follows_moves_and_turns_but_yields_to_a_pinch(stopped):
    await later(stopped, 1000, flash=[JAPAN], move=1)
    assert await is_seen(stopped, BRAZIL)
    await later(stopped, 1000, flash=[JAPAN], move=2, follow=True)
    assert await is_seen(stopped, JAPAN) and not await is_seen(stopped, BRAZIL)

    before = await apart(stopped)
    await touch(stopped, [(150, 200), (250, 200)], [(125, 200), (275, 200)], 200)
    await later(stopped, 3000, flash=[BRAZIL, PERU], move=3, follow=True)
    assert await apart(stopped) == pytest.approx(1.5 * before, rel=0.02)
    assert not await is_seen(stopped, BRAZIL)
    await later(stopped, 4000)
    assert await is_seen(stopped, BRAZIL)

    await later(stopped, 1000, legal=[EGYPT], move=3, follow=True)
    assert await is_seen(stopped, EGYPT) and not await is_seen(stopped, PERU)
    assert await picks(stopped) == []


def drawn(page):
    return page.evaluate("document.querySelector('canvas').toDataURL()")


async def test_a_turn_starts_with_all_the_lost_land_in_view_marked_and_named(stopped):
    await later(stopped, 1000, flash=[EGYPT], move=1, follow=True)
    assert not await is_seen(stopped, JAPAN)
    fogged = [None if territory == JAPAN else 0 for territory in range(42)]
    turn = {"legal": [EGYPT], "move": 1, "owners": fogged, "byContinent": True}
    await later(stopped, 1000, **turn, lost=[JAPAN, PERU])
    assert [await is_seen(stopped, territory) for territory in (JAPAN, PERU, EGYPT)] == [True] * 3
    await expect(pin(stopped, JAPAN)).to_have_accessible_name(re.compile(", lost since your last turn$"))
    marked = await drawn(stopped)
    await later(stopped, 1000, **turn)
    assert await drawn(stopped) != marked
    await expect(pin(stopped, JAPAN)).to_have_accessible_name(re.compile("armies$"))


async def test_lost_land_stays_in_view_when_the_board_opens_and_a_panel_takes_its_room(phone):
    lost = [CODES["SIB"], CODES["SIA"]]
    await phone.emulate_media(reduced_motion="reduce")
    await mount(phone, WORLD, PHONE, lost=lost, flash=[PERU], follow=True)
    assert not await is_seen(phone, PERU)
    await phone.evaluate("document.querySelector('main').style.height = '200px'")
    await frames(phone)
    await frames(phone)
    assert [0 < (await where(phone, territory))[1] < 200 for territory in lost] == [True, True]


async def test_a_turn_starts_with_no_own_land_under_the_buttons(phone):
    await phone.emulate_media(reduced_motion="reduce")
    await mount(phone, WORLD, (360, 198))
    assert await phone.evaluate(COVERED_AT_TURN_START, scene_of(WORLD)) == []


async def test_a_rerun_holds_the_whole_world_and_then_the_turn_is_shown(stopped):
    whole = await where(stopped, PERU)
    await later(stopped, 1000, legal=[EGYPT])
    for move, territory in enumerate((JAPAN, BRAZIL, EGYPT), 1):
        await later(stopped, 125, flash=[territory], move=move, follow=True, isRerun=True)
        assert await where(stopped, PERU) == pytest.approx(whole)
    await later(stopped, 1000, legal=[EGYPT], move=3)
    assert await is_seen(stopped, EGYPT) and not await is_seen(stopped, PERU)


async def test_a_rerun_on_a_board_too_small_to_read_jumps_to_each_move(stopped):
    await stopped.evaluate("document.querySelector('main').style.width = '200px'")
    await later(stopped, 1000)
    for move, territory in enumerate((JAPAN, BRAZIL), 1):
        await later(stopped, 20, flash=[territory], move=move, isRerun=True)
        at = await where(stopped, territory)
        await later(stopped, 500)
        assert await where(stopped, territory) == pytest.approx(at) and 0 < at[0] < 200
    assert not await is_seen(stopped, JAPAN)


async def test_located_land_is_shown_for_a_while_and_a_double_tap_does_not_pick(stopped):
    await stopped.evaluate(f"board.locate([{JAPAN}])")
    await touch(stopped, [await where(stopped, EGYPT)], 50)
    await later(stopped, 2000, flash=[PERU], move=1, follow=True)
    assert await is_seen(stopped, JAPAN) and not await is_seen(stopped, EGYPT)
    marked = await drawn(stopped)
    await touch(stopped, [(380, 10)], 50)
    await later(stopped, 50)
    assert await drawn(stopped) != marked
    assert await picks(stopped) == []

    await stopped.evaluate(f"board.locate([{EGYPT}])")
    await later(stopped, 1000, flash=[PERU], move=2, follow=True)
    assert await is_seen(stopped, EGYPT)
    await later(stopped, 5000)
    assert await is_seen(stopped, PERU) and not await is_seen(stopped, EGYPT)


async def test_free_land_has_a_pattern_of_its_own_and_a_low_board_keeps_its_buttons(phone):
    sides = [{"name": name, "colour": 7 + seat} for seat, name in enumerate(("Cyan", "Neutral", "nobody"))]
    await mount(phone, WORLD, (320, 130), sides=sides, owners=[0, 1, 2, None, *[2] * 38])
    lands = phone.locator(".board-territories path")
    fills = await lands.evaluate_all("all => all.slice(0, 4).map((land) => land.getAttribute('fill'))")
    assert [fill.startswith("url") for fill in fills] == [False, False, True, True] and len(set(fills)) == 4
    for name in ("Whole world", "Continent colours"):
        box = await phone.get_by_role("button", name=name).bounding_box()
        assert 0 <= box["y"] <= 130 - box["height"]


LAY_OUT = """async ([scene, scale]) => {
    const [{ Layout }, { Sprites }, { Metrics }] = await Promise.all(
        ["layout", "sprites", "metrics"].map((name) => import(`./board/${name}.js`)));
    const view = { picture, scene, metrics: new Metrics(picture), sprites: new Sprites("sans-serif", 1, 1) };
    const { badges, names, tags, captions, flags } = new Layout(view, scale);
    const boxes = (all) => [...all.values()].map(({ x, y, width, height }) => [x, y, width, height]);
    return [badges, names, tags, captions, flags].map(boxes);
}"""


async def test_names_give_way_and_badges_keep_their_size(laptop):
    await mount(laptop, WORLD, LAPTOP)
    named, widths, heights = [], [], []
    for scale in (0.12, 0.23, 0.33, 1.2):
        scene = scene_of(WORLD, **ATTACK, lost=[CODES["NEU"], CODES["SEU"], EGYPT])
        badges, names, tags, captions, flags = await laptop.evaluate(LAY_OUT, [scene, scale])
        for a, b in combinations(badges + names + captions + flags, 2):
            assert any(abs(a[axis] - b[axis]) >= (a[axis + 2] + b[axis + 2]) / 2 - 1 for axis in (0, 1))
        assert (len(tags), len(flags)) == (1, 3)
        named.append(len(names) + len(flags))
        widths.append(sum(name[2] for name in names))
        heights.append(badges[0][3])
    assert named[0] <= 5 and named[1:] == [42, 42, 42]
    assert widths[1] < widths[2] <= widths[3]  # with less room, more of them are short
    assert heights == [15, 24, 24, 24]
