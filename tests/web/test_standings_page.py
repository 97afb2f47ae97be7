"""The standings, and shared places, as a browser shows them."""

from playwright.async_api import expect

from tests.projections.test_standings import drawn, unseeded
from tests.web.conftest import IN_BROWSER
from tests.web.fingers import sees
from tests.web.group import taps
from tests.web.looks import View, faults
from tests.web.tabs import web_server
from tests.web.test_afterwards import stored
from warlog.client.data.folder import Home
from warlog.local.launcher import LocalLauncher

pytestmark = IN_BROWSER

NAMES = ("W" * 20, "Maximiliane Müller", "Cy", "Di")
SMALL_PHONE = View(360, 740)


async def test_a_small_phone_shows_whole_names_and_what_each_column_means(data, phone):
    stored(data / "server", drawn(1, NAMES).records)
    stored(data / "server", unseeded(2, NAMES[:3], 1))
    await phone.set_viewport_size({"width": SMALL_PHONE.width, "height": SMALL_PHONE.height})
    async with web_server(data / "server", get_standings=LocalLauncher(Home(data)).standings) as server:
        await phone.goto(f"{server.url}standings")
        await sees(phone, "drew")

        headings = await phone.locator(".ratings li").first.locator("dt").all_inner_texts()
        assert await phone.locator(".meanings dt").all_inner_texts() == headings
        is_whole = "all => all.every(it => it.scrollWidth <= it.clientWidth)"
        assert await phone.locator(".who").evaluate_all(is_whole)
        smallest = "all => Math.min(...all.map(it => parseFloat(getComputedStyle(it).fontSize)))"
        assert await phone.locator("dt").evaluate_all(smallest) >= 13
        assert await faults(phone, "standings-drawn", views=[SMALL_PHONE]) == []


async def test_level_players_share_a_place_in_the_report(tmp_path, phone):
    game = stored(tmp_path, drawn(1, NAMES).records)
    async with web_server(tmp_path) as server:
        await phone.goto(f"{server.url}watch/{game}")
        await taps(phone, "^Report")

        await expect(phone.locator(".places li > :first-child")).to_have_text(["1.", "1.", "3.", "3."])
        await expect(phone.locator(".places li").first).to_contain_text("11 territories, 36 armies")
        assert await faults(phone, "report-drawn", views=[SMALL_PHONE]) == []
