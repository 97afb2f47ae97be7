"""Operates a page as a person would, by what it shows."""

import asyncio
import re
import time

from playwright.async_api import expect

expect.set_options(timeout=30_000)
DOUBLE_TAP_MS = 350  # DOUBLED_KEY_MS in panels/controls.js
OFFLINE = r"^WebSocket connection to |^Failed to load resource: net::ERR_"
_A_SECOND_LATER = """() => {
    const { get } = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp");
    Object.defineProperty(Event.prototype, "timeStamp", { get() { return get.call(this) + 1000; } });
    return navigator.maxTouchPoints;
}"""


def button(page, name):
    return page.get_by_role("button", name=re.compile(name)).first


def land(page, name):
    return button(page, f"^{name},")


async def touch(page, element):
    """As if a second had passed since the last touch, so that this is not half of a double tap."""
    await element.wait_for()  # first, because a dialog takes no tap in its first moment
    await skip_time(page, DOUBLE_TAP_MS)
    await (element.tap() if await page.evaluate(_A_SECOND_LATER) else element.click())


async def double_tap(page, element, gap=0.2):
    """Both land on the same spot. They bear their own times, so a busy machine cannot part them."""
    await element.tap(trial=True)
    await page.evaluate(_A_SECOND_LATER)
    box, session = await element.bounding_box(), await page.context.new_cdp_session(page)
    spot, start = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}, time.time()
    for at in (start, start + gap):
        await asyncio.sleep(at - time.time())
        for kind, points in (("touchStart", [spot]), ("touchEnd", [])):
            await session.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": at}
            )


async def skip_time(page, milliseconds):
    """Moves the page's `Date.now` forward. Its timers and animations are not affected."""
    await page.evaluate("ms => { const { now } = Date; Date.now = () => now() + ms; }", milliseconds)


async def ready(page, name):
    """The button, once it is there and a press on it no longer counts as half of a double tap."""
    await button(page, name).wait_for()
    await skip_time(page, DOUBLE_TAP_MS)
    return button(page, name)


async def press(page, name):
    await touch(page, button(page, name))


async def sees(page, text):
    await page.get_by_text(text).locator("visible=true").first.wait_for()


async def sit_down(page, url, name):
    await page.goto(url)
    await page.get_by_label("Your name").fill(name)
    await touch(page, button(page, "Sit down"))


async def play_turn(page):
    """Place everything, make the first attack on offer, and end the turn."""
    await button(page, "^Put |^Trade for").wait_for()
    if await button(page, "^Trade for").count():
        await press(page, "^Trade for")
    await press(page, "^Put ")
    await touch(page, button(page, r", \d+ arm.*%"))
    await press(page, "^Blitz")
    await button(page, "^Blitz").wait_for(state="hidden")
    if await button(page, r"^Move \d+ in").count():
        await press(page, r"^Move \d+ in")
    await press(page, "^End attacks|^Go on to fortify")
    await press(page, "^End turn")


async def back_closes(page, title):
    """The browser's Back closes that dialog, and the page stays."""
    dialog, address = page.get_by_role("dialog", name=title, exact=True), page.url
    await dialog.wait_for()
    await page.evaluate("history.back()")
    await dialog.wait_for(state="detached")
    await page.wait_for_function("() => !history.state.isStop")
    assert page.url == address
