"""Choosing a map on a phone."""

from playwright.async_api import expect

from tests.maps.towns import add_town, add_valleys
from tests.server.live import eventually
from tests.web.conftest import IN_BROWSER
from tests.web.fingers import button, double_tap, sees
from tests.web.group import group_server, taps
from tests.web.looks import View, faults
from tests.web.test_lobby import hosted_on
from warlog.client.presentation.lobby.maps import bundled_maps
from warlog.client.web.pictures import Pictures
from warlog.rules.state import Stage

pytestmark = IN_BROWSER


async def test_a_map_that_is_added_meanwhile_is_chosen_by_its_picture(tmp_path, phone, monkeypatch):
    only_classic = bundled_maps()[:1]  # the others would take seconds to draw
    monkeypatch.setattr("warlog.client.presentation.lobby.maps.bundled_maps", lambda: only_classic)
    async with group_server(tmp_path, added_maps=tmp_path / "maps") as group:
        game = await hosted_on(phone, group, 3)
        await phone.set_viewport_size({"width": 390, "height": 844})
        bob = await group.seat(game, "Bob")
        town, valleys = add_town(tmp_path / "maps", tmp_path), add_valleys(tmp_path / "maps", tmp_path)

        await double_tap(phone, button(phone, "^Maps.*Classic best for 2 to 8"))
        await expect(phone.get_by_role("dialog")).to_contain_text(valleys.name)
        await expect(
            phone.get_by_role("button", pressed=True, name="Classic best for 2 to 8")
        ).to_be_focused()
        choice = button(phone, "^Oakham best for 2 12 territories")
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


async def test_a_host_who_is_last_to_the_rematch_can_still_choose_its_map(group, phone, monkeypatch):
    monkeypatch.setattr(Pictures, "preview", lambda *_, **__: 1 / 0)
    game = await hosted_on(phone, group, 2)
    bob = await group.seat(game, "Bob")
    await bob.presses("I am ready")
    await taps(phone, "^Start")
    await eventually(lambda: group.state(game).stage is Stage.PLAYING)
    await group.resign(game, "Bob")
    await bob.has("results")
    await bob.send(["Do", "REMATCH"])
    await eventually(lambda: (again := group.server.table(game).rematch) and group.names(again) == ["Bob"])
    await button(phone, "^Join the rematch").wait_for()
    assert await faults(phone, "result-of-host", views=[View(390, 664, 100), View(320, 568, 200)]) == []
    await double_tap(phone, button(phone, "^New map"))

    await sees(phone, "You can start the game with these 2 players.")
    await taps(phone, "^Maps")
    note = "it => getComputedStyle(it, '::before').content"
    assert await phone.locator(".map-choices .failed").last.evaluate(note) == '"No picture"'


async def test_a_lobby_no_longer_starts_by_itself_once_its_host_is_choosing(group, monkeypatch):
    monkeypatch.setattr(Pictures, "preview", lambda *_, **__: 1 / 0)  # drawing would take seconds
    for intent in (["Do", "MAPS"], ["WaitForStart"], ["SetOption", "preset", "quick"]):
        game = await group.game(2)
        ann = await group.seat(game, "Ann", is_host=True)
        await ann.send(intent)
        await eventually(lambda game=game: not group.state(game).starts_when_full)
