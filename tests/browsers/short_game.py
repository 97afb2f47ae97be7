"""One game by taps, to its result and its replay. `.ci/browsers` runs it: FOLDER [firefox] [webkit]"""

import asyncio
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.browsers.drivers import BROWSERS, until
from tests.client.scenes import LAND, scene
from tests.web.tabs import web_server

PAUSE_SECONDS = 0.6  # the page drops a quicker tap as half of a double tap, and the map may still be moving
WATCH = """
    window.seen = { errors: [], sockets: 0 };
    addEventListener("error", (event) => seen.errors.push(event.message));
    addEventListener("unhandledrejection", (event) => seen.errors.push(String(event.reason)));
    window.WebSocket = class extends WebSocket {
        constructor(url) { super(url); seen.sockets++; }
    };
"""
MIDDLE_OF = """
    const wanted = new RegExp(arguments[0]);
    const top = [...document.querySelectorAll(".dialog")].pop() ?? document;
    const control = [...top.querySelectorAll("button:enabled, a, label, [role=button]")].find(
        (it) => wanted.test(it.getAttribute("aria-label") ?? it.textContent) && it.getClientRects().length,
    );
    if (!control) return null;
    const { x, y, width, height } = control.getBoundingClientRect();
    return [Math.round(x + width / 2), Math.round(y + height / 2)];
"""


def play(browser, url, save_picture):
    def tap(name):
        until(f"a control named {name}", lambda: browser.run(MIDDLE_OF, name))
        time.sleep(PAUSE_SECONDS)
        browser.tap(*until(f"a control named {name}", lambda: browser.run(MIDDLE_OF, name)))

    def sees(text):
        until(repr(text), lambda: text in browser.run("return document.body.innerText"))

    def no_longer_sees(text):
        until(f"{text!r} to go", lambda: text not in browser.run("return document.body.innerText"))

    browser.open(url)
    sees("Sit down")
    browser.run(WATCH)
    tap("^Your name")
    browser.type("Ann")
    tap("^Sit down")
    sees("3 armies to place")
    tap("^North Africa,")
    sees("2 armies to place")
    tap("^Put 2")
    sees("End attacks")
    tap("^Brazil,")
    sees("Blitz")
    save_picture("attack")
    tap("^Blitz")
    sees("The audit passed.")
    save_picture("result")
    tap("^Replay")
    tap("^Review")
    sees("Turning point")
    save_picture("review")
    tap("^Close")
    tap("^Report")
    sees("Fingerprint")
    tap("^Close")
    no_longer_sees("Fingerprint")
    save_picture("replay")
    seen = browser.run("return JSON.stringify(window.seen)")
    assert seen == '{"errors":[],"sockets":0}', f"There were errors, or further sockets: {seen}"


def play_in(name, url, folder):
    with BROWSERS[name]() as browser:

        def save_picture(step):
            (folder / f"{name}-{step}.png").write_bytes(browser.picture())

        try:
            play(browser, url, save_picture)
        except Exception:
            save_picture("failure")
            print(
                browser.run("return document.body.innerText + JSON.stringify(window.seen)"), file=sys.stderr
            )
            raise
        print(f"{name} {browser.version}: played to the result, and opened the replay.")


async def main(folder, *names):
    all_but_brazil = {code: 1 for code in LAND if code != "BRA"} | {"NAF": 40}
    for name in names or BROWSERS:
        with TemporaryDirectory() as data:
            async with web_server(Path(data)) as server:
                await server.make(scene(all_but_brazil, names=("Ann", None)))
                await asyncio.to_thread(play_in, name, server.url, Path(folder))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
