"""The board or a television's page alone, under a strict Content-Security-Policy."""

import json
import re
from pathlib import Path

from warlog.client.drawing.outlines import outline
from warlog.maps import classic

STATIC = Path(__file__).parents[2] / "client" / "warlog" / "client" / "web" / "static"
CODES = {territory.code: index for index, territory in enumerate(classic().territories)}
POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data: 'self'; connect-src 'self'"
KINDS = {
    "": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
FILES = {
    "": """<!doctype html><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
        <link rel="stylesheet" href="board/board.css"><link rel="stylesheet" href="stage.css">
        <main></main>""",
    "stage.css": "body { margin: 0; background: #0b111b; font-family: Inter, system-ui, sans-serif }",
}
MOUNT = """async ([outline, scene, options, [width, height]]) => {
    const { Board } = await import("./board/board.js");
    const main = document.querySelector("main");
    Object.assign(main.style, { width: `${width}px`, height: `${height}px` });
    window.picks = [];
    const onPick = (...pick) => picks.push(pick);
    window.picture = JSON.parse(outline);
    window.board = new Board(main, picture, { ...options, onPick });
    board.show(JSON.parse(scene));
}"""
TELEVISE = """async ([maker, screen]) => {
    window.shown?.close?.();
    window.shown = (await import("./static/pages/tv.js"))[maker]();
    document.getElementById("page").replaceChildren(shown.root);
    shown.show(screen);
}"""


def scene_of(board, **changes):
    count = len(board.territories)
    return {
        "owners": [index // 3 % 3 for index in range(count)],
        "armies": [1 + index * 7 % 12 for index in range(count)],
        "sides": [{"name": name, "colour": colour} for colour, name in enumerate(("Ann", "Bob", "Cy"))],
        "legal": [],
        "source": None,
        "target": None,
        "targets": [],
        "path": [],
        "plan": [],
        "flash": [],
        "move": 0,
        "capitals": [],
        "holders": [None] * len(board.continents),
        "byContinent": False,
        "follow": False,
        "lost": [],
        "isRerun": False,
    } | changes


async def _open(page, files):
    async def serve(route):
        name = route.request.url.removeprefix("http://stage.test/").removeprefix("static/")
        body = files[name] if name in files else (STATIC / name).read_text(encoding="utf-8")
        headers = {"Content-Type": f"{KINDS[Path(name).suffix]}; charset=utf-8"}
        await route.fulfill(body=body, headers=headers | {"Content-Security-Policy": POLICY})

    await page.route("**/*", serve)
    await page.goto("http://stage.test/")


async def open_television(page, *boards):
    """The real page's styles, and no gateway. The boards' pictures are at `/0.json`, `/1.json` and so on."""
    index = re.sub("<script.*</script>", "", (STATIC / "index.html").read_text(encoding="utf-8"))
    pictures = {f"{place}.json": json.dumps(outline(board)) for place, board in enumerate(boards)}
    await _open(page, {"": index.replace("<html", '<html class="television"')} | pictures)


async def televise(page, maker, screen):
    """`maker` is a function in pages/tv.js."""
    await page.evaluate(TELEVISE, [maker, screen])
    if "picture" in screen:
        await page.locator(".board").wait_for()
    await frames(page)


async def mount(page, board, size, options=None, **changes):
    await _open(page, FILES)
    await page.evaluate(
        MOUNT, [json.dumps(outline(board)), json.dumps(scene_of(board, **changes)), options, size]
    )
    await frames(page)


async def show(page, board, **changes):
    await page.evaluate("scene => board.show(scene)", scene_of(board, **changes))


async def frames(page):
    await page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
