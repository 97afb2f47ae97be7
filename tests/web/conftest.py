"""A real Chromium, started once, and pages in it that fail their test on any error."""

import os
import re
import shutil
import subprocess
import sys
import threading

import pytest
from playwright.async_api import async_playwright

SCREENS = {
    "phone": {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True},
    "sideways": {"viewport": {"width": 780, "height": 390}, "has_touch": True, "is_mobile": True},
    "laptop": {"viewport": {"width": 1440, "height": 810}},
    "tv": {"viewport": {"width": 1920, "height": 1080}},
}
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-features=MediaRouter",  # which would search the network for televisions
    "--disable-dev-shm-usage",
    "--disable-background-timer-throttling",
    "--disable-renderer-backgrounding",
    "--remote-debugging-port=0",
]
# A page's nonce goes into the dice. So a device draws the same bytes in every run, and new ones on a reload.
SAME_LUCK = """crypto.getRandomValues = (bytes) => {
    let luck = Number(localStorage.luck ?? %d);
    bytes.forEach((_, index) => (bytes[index] = luck = (luck * 48271) %% 2147483647));
    localStorage.luck = luck;
    return bytes;
}"""


@pytest.fixture(scope="session")
def chromium_command():
    """How to start a Chromium, given a profile of its own with --user-data-dir."""
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if sys.platform == "win32" or not found:
        pytest.skip("needs Chromium on the PATH, on Linux or macOS")
    return [found, *FLAGS, *(["--no-sandbox"] if os.geteuid() == 0 else [])]


@pytest.fixture(scope="session")
def chromium_address(chromium_command, tmp_path_factory):
    """A process of its own, because each test has its own event loop."""
    command = [*chromium_command, f"--user-data-dir={tmp_path_factory.mktemp('chromium')}", "about:blank"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        said = []
        for line in process.stderr:
            said.append(line)
            if line.startswith("DevTools listening on"):
                break
        else:
            pytest.fail(f"Chromium did not start: {''.join(said)}")
        threading.Thread(target=process.stderr.read, daemon=True).start()  # or a full pipe would stall it
        yield said[-1].split()[-1]
        process.terminate()


@pytest.fixture
async def browser(chromium_address):
    async with async_playwright() as playwright:
        connected = await playwright.chromium.connect_over_cdp(chromium_address)
        yield connected
        await connected.close()


@pytest.fixture
async def open_page(browser):
    """`await open_page("phone")` is a new device. Errors that match `expected` are let pass."""
    contexts, errors = [], []

    async def opened(screen, expected=None, **options):
        def note(text):
            if not (expected and re.search(expected, text)):
                errors.append(text)

        context = await browser.new_context(**SCREENS[screen] | options)
        contexts.append(context)
        await context.add_init_script(SAME_LUCK % len(contexts))
        context.set_default_timeout(20_000)
        # A breach of the Content-Security-Policy is an error in the console too.
        context.on("console", lambda message: message.type == "error" and note(message.text))
        context.on("weberror", lambda thrown: note(f"{thrown.error}\n{thrown.error.stack}"))
        return await context.new_page()

    yield opened
    for context in contexts:
        await context.close()
    assert errors == []


@pytest.fixture
async def phone(open_page):
    return await open_page("phone")


@pytest.fixture
async def laptop(open_page):
    return await open_page("laptop")
