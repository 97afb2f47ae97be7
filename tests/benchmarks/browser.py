"""What a phone fetches, and how soon it answers a tap with its CPU slowed four times."""

from base64 import b64decode
from statistics import median

from attrs import evolve as replace
from playwright.async_api import async_playwright

from tests.client.drawing.boards import lattice
from tests.client.scenes import scene
from tests.server.live import eventually
from tests.web.conftest import FLAGS, SCREENS, find_chromium
from tests.web.fingers import button, land, press, sees, sit_down
from tests.web.tabs import web_server
from warlog.maps import classic
from warlog.protocol.plan import Plan
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import BotLevel, Settings, Setup
from warlog.rules.update import updated

TAPS, MOVES = 7, 40
# From the finger's lifting: the frames and the time until the next is drawn, and until the odds are.
WATCH = """() => {
    window.taps = [];
    const skipped = Math.round((new Event("now").timeStamp - performance.now()) / 1000) * 1000; // by `press`
    addEventListener("pointerup", (event) => {
        const [tap, timeStamp] = [{}, event.timeStamp - skipped];
        taps.push(tap);
        requestAnimationFrame((frame) => setTimeout(() => {
            tap.frames = Math.max(1, Math.ceil((frame - timeStamp) / (1000 / 60)));
            tap.drawn = performance.now() - timeStamp;
        }));
        new MutationObserver((_, observer) => {
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => { tap.odds = performance.now() - timeStamp; }));
        }).observe(document.querySelector(".task"), { childList: true, subtree: true });
    }, true);
}"""


async def _phone(browser):
    """With a list of the sizes of all that it has been sent."""
    page, sizes = await browser.new_page(**SCREENS["phone"]), []
    session = await page.context.new_cdp_session(page)
    await session.send("Network.enable")
    session.on("Network.loadingFinished", lambda done: sizes.append(done["encodedDataLength"]))
    session.on(
        "Network.webSocketFrameReceived",
        lambda frame: sizes.append(len(b64decode(frame["response"]["payloadData"]))),
    )
    return page, session, sizes


def _facing_two(board, source):
    """Ann has one territory, and is about to attack from it. It gives the plan, and two targets."""
    plan, size = scene(), len(board.territories)
    owners, armies = [1 + territory % 2 for territory in range(size)], [10] * size
    owners[source], armies[source] = 0, 30
    position = updated(plan.position, owners=tuple(owners), armies=tuple(armies), raised=sum(armies) + 3)
    return replace(plan, board=board, position=position), [
        board.territories[t].name for t in board.neighbours[source][:2]
    ]


async def _first_visit_and_taps(server, browser, board):
    page, session, sizes = await _phone(browser)
    plan, targets = _facing_two(board, len(board.territories) // 2)
    await server.make(plan)
    await sit_down(page, server.url, "Ann")
    await sees(page, "3 armies to place")
    first_visit = sum(sizes)
    await press(page, "^Put 3")
    await sees(page, "tap a target")
    await session.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    await page.evaluate(WATCH)
    for number in range(TAPS):
        await page.wait_for_timeout(700)
        await land(page, targets[number % 2]).tap()
    await page.wait_for_timeout(700)
    taps = await page.evaluate("taps")
    await page.close()
    return {
        "first_visit_kb": first_visit / 1000,
        "selection_frames": median(tap["frames"] for tap in taps),
        "selection_drawn_ms": median(tap["drawn"] for tap in taps),
        "odds_drawn_ms": median(tap["odds"] for tap in taps),
    }


async def _moves(server, browser, board):
    page, _, sizes = await _phone(browser)
    settings = Settings(setup=Setup.AUTO, bot_delay_ms=100)
    plan = Plan(board, settings, plan_seats(0, [BotLevel.NORMAL] * 4), seed=1)
    game = (await server.service.make_game(plan, "the token of another host")).game
    await page.goto(f"{server.url}watch/{game}")
    await button(page, r", \d+ arm").wait_for(state="attached")
    sizes.clear()
    first = server.table(game).state.seq
    await eventually(lambda: server.table(game).state.seq >= first + MOVES)
    await page.close()
    return {"bytes_a_move": sum(sizes) / MOVES}


async def measure(folder):
    if not (chromium := find_chromium()):
        return {"browser": "not measured: it needs Chromium on the PATH"}
    flags = [flag for flag in FLAGS if "remote-debugging" not in flag]
    figures = {}
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=flags)
        for board in (classic(), lattice(21, 20)):
            size = len(board.territories)
            (folder / str(size)).mkdir()
            async with web_server(folder / str(size)) as server:
                figures[size] = await _first_visit_and_taps(server, browser, board) | await _moves(
                    server, browser, board
                )
    return {"browser": figures}
