"""Works a page as a person would: by what it shows."""

import re

from playwright.async_api import expect

expect.set_options(timeout=30_000)
OFFLINE = r"WebSocket|ERR_CONNECTION_REFUSED|ERR_INTERNET_DISCONNECTED"


def button(page, name):
    return page.get_by_role("button", name=re.compile(name)).first


def land(page, name):
    return button(page, f"^{name},")


async def touch(page, element):
    await (element.tap() if await page.evaluate("navigator.maxTouchPoints") else element.click())


async def press(page, name):
    """A button that has just taken another's place is deaf for a moment."""
    await expect(button(page, name)).to_be_visible()
    await page.wait_for_timeout(360)
    await touch(page, button(page, name))


async def sees(page, text):
    await expect(page.get_by_text(text).locator("visible=true").first).to_be_visible()


async def sit_down(page, url, name):
    await page.goto(url)
    await page.get_by_label("Your name").fill(name)
    await touch(page, button(page, "Sit down"))


async def play_turn(page):
    """Place everything, make the first attack on offer, and end the turn."""
    await expect(button(page, "^Put |^Trade for")).to_be_visible()
    if await button(page, "^Trade for").count():
        await press(page, "^Trade for")
    await press(page, "^Put ")
    await touch(page, button(page, r", \d+ arm.*%"))
    await press(page, "^Blitz")
    await expect(button(page, "^Blitz")).to_be_hidden()
    if await button(page, r"^Move \d+ in").count():
        await press(page, r"^Move \d+ in")
    await press(page, "^End attacks|^Go on to fortify")
    await press(page, "^End turn")
