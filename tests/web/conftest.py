"""A real Chromium, and pages in it that fail their test on any error.

Playwright and Chromium start once, so a module that uses them marks its tests with `IN_BROWSER`.
"""

import os
import re
import shutil
import sys

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright

from tests.web.fingers import OFFLINE
from tests.web.group import group_server
from warlog.server.sessions.hub import Hub

IN_BROWSER = pytest.mark.asyncio(loop_scope="session")
SCREENS = {
    "phone": {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True},
    "sideways": {"viewport": {"width": 780, "height": 390}, "has_touch": True, "is_mobile": True},
    "laptop": {"viewport": {"width": 1440, "height": 810}},
    "tv": {"viewport": {"width": 1920, "height": 1080}},
}
# The first draws no browser around a page, which saves a quarter of the work.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_UNWANTED_FEATURES = [
    "MediaRouter",  # it would search the network for televisions
    # These start extra processes for each new window.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
]
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    f"--disable-features={','.join(_UNWANTED_FEATURES)}",
    "--disable-dev-shm-usage",
    "--disable-background-timer-throttling",
    "--disable-renderer-backgrounding",
]
# A page's nonce goes into the dice. So a device draws the same bytes in every run, and new ones on a reload.
# A socket's key, which has 32 bytes, stays random, so that reconnecting does not change the dice.
SEEDED_RANDOM = """crypto.getRandomValues = (bytes) => {
    if (bytes.length === 32) return Crypto.prototype.getRandomValues.call(crypto, bytes);
    let luck = Number(localStorage.luck ?? %d);
    bytes.forEach((_, index) => (bytes[index] = luck = (luck * 48271) %% 2147483647));
    localStorage.luck = luck;
    return bytes;
}"""
# A clear page is still laid out, animated and tapped. Painting it would be a quarter of the browser's work.
UNPAINTED = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("html { opacity: 0 }");
    document.adoptedStyleSheets = [sheet];
}"""


def find_chromium():
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


@pytest.fixture(scope="session")
def chromium():
    found = find_chromium()
    if sys.platform == "win32" or not found:
        pytest.skip("needs Chromium on the PATH, on Linux or macOS")
    return found


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def playwright(chromium):
    async with async_playwright() as started:
        yield started


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser(playwright, chromium):
    sandboxed = os.geteuid() != 0  # root cannot use the sandbox
    async with await playwright.chromium.launch(
        executable_path=chromium, args=FLAGS, chromium_sandbox=sandboxed
    ) as launched:
        yield launched


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    monkeypatch.setattr("warlog.client.web.visit.POLL_SECONDS", 0.1)
    monkeypatch.setattr("warlog.client.web.door.RETRY_SECONDS", 0.1)


@pytest.fixture
def stopped_servers(monkeypatch):
    stopped, shut_down = [], Hub.shut_down

    def recorded(hub):
        stopped.append(hub)
        shut_down(hub)

    monkeypatch.setattr(Hub, "shut_down", recorded)
    return stopped


@pytest_asyncio.fixture(loop_scope="session")
async def open_page(browser, stopped_servers):
    """`await open_page("phone")` is a new device. Errors that match `expected` are ignored.

    So are failed connections once a server has stopped, since a page can outlive the server of its test.
    The page is not painted, so take a picture of it with `looks.screenshot`.
    """
    contexts, errors = [], []

    async def opened(screen, expected=None, **options):
        def note(text):
            is_cut_off = stopped_servers and re.search(OFFLINE, text)
            if not is_cut_off and not (expected and re.search(expected, text)):
                errors.append(text)

        context = await browser.new_context(**SCREENS[screen] | options)
        contexts.append(context)
        await context.add_init_script(f"{SEEDED_RANDOM % len(contexts)}; {UNPAINTED}")
        context.set_default_timeout(30_000)
        # A breach of the Content-Security-Policy is an error in the console too.
        context.on("console", lambda message: message.type == "error" and note(message.text))
        context.on("weberror", lambda thrown: note(f"{thrown.error}\n{thrown.error.stack}"))
        return await context.new_page()

    yield opened
    for context in contexts:
        await context.close()
    assert errors == []


@pytest_asyncio.fixture(loop_scope="session")
async def phone(open_page):
    return await open_page("phone")


@pytest_asyncio.fixture(loop_scope="session")
async def laptop(open_page):
    return await open_page("laptop")


@pytest_asyncio.fixture(loop_scope="session")
async def group(tmp_path):
    async with group_server(tmp_path) as served:
        yield served
