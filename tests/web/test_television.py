"""What can be read on a television from across the room."""

import pytest

from tests.web.conftest import IN_BROWSER
from tests.web.looks import PHONE, View, faults
from tests.web.stage import open_television, scene_of, televise
from warlog.client.drawing.outlines import outline
from warlog.maps import classic, load_map

pytestmark = IN_BROWSER

WIDEST = "W" * 20
VIEWS = (View(1280, 720), View(1920, 1080, forced_colours=True), PHONE)
# The size on screen of each text that is drawn on a canvas.
NOTE_SIZES = """() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
        (window.sizes ??= {})[text] = Number(this.font.match(/([\\d.]+)px/)[1]) * this.getTransform().a;
        fillText.call(this, text, x, y);
    };
}"""
PANELS_OVER_LAND = """() => {
    const coasts = [...document.querySelectorAll(".board-coasts path")];
    const toWorld = coasts[0].getScreenCTM().inverse();
    const panels = document.querySelectorAll(".tv > :not(.map, .tv-title, :empty)");
    return [...panels].filter((panel) => {
        const { left, right, top, bottom } = panel.getBoundingClientRect();
        for (let x = left; x < right; x += 15) for (let y = top; y < bottom; y += 15) {
            const point = new DOMPoint(x, y).matrixTransform(toWorld);
            if (coasts.some((coast) => coast.isPointInFill(point))) return true;
        }
    }).map((panel) => panel.className);
}"""


def crowded(screen):
    """Eight players with the widest names, and something in every panel."""
    who = {"text": WIDEST, "colour": 1}
    player = screen["players"][0] | {"name": WIDEST, "armies": "128", "cards": 4, "chance": "23%"}
    throw = {"name": WIDEST, "colour": 0, "faces": [["6", True]] * 3, "lost": 2}
    notes = [[], ["away"], [], ["out", "resigned"], *[[]] * 4]
    return screen | {
        "players": [player | {"moving": n == 0, "hints": n == 2, "notes": notes[n]} for n in range(8)],
        "clock": {"text": "23 h 59", "isShort": False},
        "dice": {"seq": 1, "caption": "Kamchatka: last of 12 rolls", "sides": [throw, throw]},
        "feed": {"a": {"kind": "talk", "words": [who, ": good luck"]}},
        "prompt": {"words": [who, " took Western United States from ", who, ", lost 2"]},
    }


async def test_every_name_reads_from_the_sofa_and_no_panel_hides_land(group, open_page):
    tab, page = await group.tab("/tv", "tv"), await open_page("tv", reduced_motion="reduce")
    await group.game(0, bots=8)
    screen, boards = crowded(await tab.shows(page="table")), (classic(), load_map("isles").board)
    await open_television(page, *boards)
    await page.evaluate(NOTE_SIZES)
    for place, board in enumerate(boards):
        scene = scene_of(board, armies=[88] * len(board.territories))
        shown = {key: scene[key] for key in ("owners", "armies", "holders")}
        moved = {"flash": [], "move": 0}
        await televise(page, "tvTablePage", screen | shown | {"picture": f"/{place}.json", "moved": moved})
        sizes = await page.evaluate("sizes")
        names = [(each["name"], each["short"]) for each in outline(board)["territories"]]
        assert [name for name, short in names if max(sizes.get(name, 0), sizes.get(short, 0)) < 22] == []
        assert sizes["88"] >= 30
        assert (await page.locator(".tv-move").text_content()).endswith("lost\N{NO-BREAK SPACE}2")
        assert await page.evaluate(PANELS_OVER_LAND) == []
        width = (await page.locator(".board-land").bounding_box())["width"]
        assert width == pytest.approx(1920 if board == classic() else 1630, abs=10)
        assert await faults(page, f"tv-{board.name}", views=VIEWS[:2]) == []


async def test_eight_long_names_fit_the_lobby_and_the_result(group, open_page):
    tab, page = await group.tab("/tv", "tv"), await open_page("tv", reduced_motion="reduce")
    game = await group.game()
    await group.seat(game, WIDEST)
    await open_television(page, classic())
    lobby = await tab.shows(page="lobby")
    full = {
        "seats": [lobby["seats"][0] | {"name": WIDEST}] * 8,
        "chosenMap": lobby["chosenMap"] | {"picture": "/0.json"},
    }
    await televise(page, "tvLobbyPage", lobby | full)
    assert (await page.locator(".thumbnail svg").bounding_box())["height"] > page.viewport_size["height"] / 3
    assert await faults(page, "tv-lobby", views=VIEWS) == []
    teamed = lobby["seats"][0] | {"name": "Great Aunt Philippa", "team": "Team A", "note": ["not ready"]}
    await televise(page, "tvLobbyPage", lobby | full | {"seats": [teamed] * 8})
    assert await page.locator(".seats .who").last.evaluate("it => it.scrollWidth <= it.clientWidth")
    assert await faults(page, "tv-teams", views=VIEWS[:1]) == []

    await group.seat(game, "M" * 20)
    await tab.shows(page="table")
    await group.resign(game, "M" * 20)
    results = await tab.has("results")
    ended = {"results": results | {"ranking": results["ranking"] * 4}, "picture": "/0.json"}
    await televise(page, "tvTablePage", crowded(tab.screen) | ended)
    assert await faults(page, "tv-result", views=VIEWS) == []
