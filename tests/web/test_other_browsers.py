"""Browsers that are older, or stricter, than the one in the tests."""

import gzip
import json
from base64 import b64encode
from random import Random

import pytest
from playwright.async_api import expect

from tests.client.scenes import scene
from tests.review.games import blundered
from tests.web.conftest import IN_BROWSER
from tests.web.fingers import OFFLINE, button, sees, sit_down
from tests.web.group import taps
from tests.web.tabs import web_server
from tests.web.test_afterwards import stored

pytestmark = IN_BROWSER

TOO_OLD = "too old for warlog, which needs iOS 15, Chrome 86, Firefox 90"
AT_THE_FLOOR = """
    for (const name of ["DecompressionStream", "structuredClone", "HTMLDialogElement"]) delete window[name];
    for (const name of ["at", "findLast", "toSorted"]) delete Array.prototype[name];
"""


@pytest.mark.parametrize(
    ("script", "sentence"), [("class A { ### }", TOO_OLD), (None, "did not load completely")]
)
async def test_scripts_that_cannot_start_leave_a_sentence(group, open_page, script, sentence):
    phone = await open_page("phone", f"{OFFLINE}|token")
    await phone.route(
        "**/main.bundle.js",
        lambda route: route.fulfill(body=script, content_type="text/javascript") if script else route.abort(),
    )
    await phone.goto(group.url)
    await sees(phone, sentence)


async def test_a_replay_and_its_saved_page_work_at_the_floor_and_say_so_below_it(tmp_path, open_page):
    phone, game = await open_page("phone", "replaceChildren"), stored(tmp_path, blundered("Ann"))
    await phone.add_init_script(AT_THE_FLOOR)
    await phone.add_init_script("Object.defineProperty(window, 'isSecureContext', { value: false })")
    async with web_server(tmp_path) as server:
        await phone.goto(f"{server.url}watch/{game}")
        await taps(phone, "^Share")
        await sees(phone, "Choose Keep.")
        async with phone.expect_download() as download:
            await taps(phone, "one page")
        await (await download.value).save_as(saved := tmp_path / "game.html")
        await phone.goto(saved.as_uri())
        await button(phone, "^Review").wait_for()

        await phone.add_init_script("delete Element.prototype.replaceChildren")
        for address in (saved.as_uri(), server.url):
            await phone.goto(address)
            await sees(phone, TOO_OLD)


async def test_every_kind_of_gzip_block_is_unpacked(group, phone):
    noise = Random(1).randbytes(70_000).hex()
    texts = ["", "é" * 9, "a" * 70_000, noise + noise[-30_000:], " ".join(map(str, range(20_000)))]
    packed = [gzip.compress(json.dumps(text).encode(), level, mtime=0) for text in texts for level in (0, 9)]
    await phone.goto(group.url)

    unpacked = await phone.evaluate(
        "async all => Promise.all(all.map((await import('/static/replay/recording.js')).unpack))",
        [b64encode(each).decode() for each in packed],
    )
    assert unpacked == [text for text in texts for _ in range(2)]


async def test_blocked_storage_is_warned_of_and_a_tap_on_the_map_allows_sound(tmp_path, phone):
    await phone.add_init_script("""
        Storage.prototype.setItem = () => { throw new DOMException("Denied", "SecurityError"); };
        AudioContext.prototype.resume = () => { window.isSoundAllowed = true; };
    """)
    async with web_server(tmp_path) as server:
        await server.make(scene())
        await phone.goto(server.url)
        await sees(phone, "a reload will forget your seat")
        await sit_down(phone, server.url, "Ann")
        await expect(phone.locator(".toast")).to_contain_text("a reload will forget your seat")

        await phone.evaluate("""() => {
            window.isSoundAllowed = false;
            document.querySelector(".map").dispatchEvent(new PointerEvent("pointerup", { bubbles: true }));
        }""")
        assert await phone.evaluate("window.isSoundAllowed")
