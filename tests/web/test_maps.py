"""Choosing a map on a phone."""

from playwright.async_api import expect

from tests.server.live import eventually
from tests.towns import add_town, add_valleys
from tests.web.conftest import IN_BROWSER
from tests.web.fingers import button, double_tap
from tests.web.group import group_server
from tests.web.looks import View, faults
from tests.web.test_lobby import hosted_on
from warlog.client.presentation.lobby.maps import bundled_maps

pytestmark = IN_BROWSER


async def test_a_map_that_is_added_meanwhile_is_chosen_by_its_picture(tmp_path, phone, monkeypatch):
    only_classic = bundled_maps()[:1]  # the others would take seconds to draw
    monkeypatch.setattr("warlog.client.presentation.lobby.maps.bundled_maps", lambda: only_classic)
    async with group_server(tmp_path, added_maps=tmp_path / "maps") as group:
        game = await hosted_on(phone, group, 3)
        await phone.set_viewport_size({"width": 390, "height": 844})
        bob = await group.seat(game, "Bob")
        town, valleys = add_town(tmp_path / "maps", tmp_path), add_valleys(tmp_path / "maps", tmp_path)

        await double_tap(phone, button(phone, "^Maps.*Classic 2 to 8 players"))
        await expect(phone.get_by_role("dialog")).to_contain_text(valleys.name)
        await expect(phone.get_by_role("button", pressed=True, name="Classic 2 to 8")).to_be_focused()
        choice = button(phone, "^Oakham 2 players 12 territories")
        place = await choice.bounding_box()
        await expect(phone.get_by_role("dialog").locator("svg")).to_have_count(3, timeout=60_000)
        assert await choice.bounding_box() == place
        assert await faults(phone, "lobby-maps", views=[View(390, 844, 100), View(320, 568, 200)]) == []
        await double_tap(phone, choice)

        await expect(button(phone, "^Maps.*Oakham").locator("path[fill]")).to_have_count(12)
        await eventually(
            lambda: bob.screen["chosenMap"]["label"] == "Oakham" and bob.screen["chosenMap"]["picture"]
        )
        assert (group.state(game).board, bob.screen["maps"]) == (town, [])
        await expect(phone.get_by_role("dialog")).to_have_count(0)
