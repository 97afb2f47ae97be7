"""A page's one socket: from screen to screen, through a reload, and when it cannot be had."""

import asyncio
import json

from playwright.async_api import expect

from tests.client.scenes import scene
from tests.server.live import eventually
from tests.web.conftest import IN_BROWSER
from tests.web.fingers import OFFLINE, back_closes, button, land, press, sees, sit_down, touch
from tests.web.group import agrees, taps
from tests.web.tabs import device_of, errand, web_server
from warlog.client.web.gateway import OPENING_BURST

pytestmark = IN_BROWSER


def sockets_of(page):
    opened = []
    page.on("websocket", lambda socket: opened.append(socket))
    return opened


async def follows(page, name):
    await touch(page, page.get_by_role("link", name=name))


async def test_one_socket_lasts_from_the_door_to_the_list_after_the_rematch(group, phone):
    game, sockets = await group.game(3), sockets_of(phone)
    bob = await group.seat(game, "Bob")
    await phone.goto(group.url)
    await phone.get_by_label("Your name").fill("Ann")
    await taps(phone, "Ask to join")
    await agrees(bob, "Ann asks")
    await phone.locator(".lobby").wait_for()
    await group.seat(game, "Cy")
    await phone.locator(".table").wait_for()
    await group.resign(game, "Bob", "Cy")
    await follows(phone, "Review")
    await back_closes(phone, "Review")
    await phone.go_back()
    await phone.get_by_role("dialog", name="Game over").wait_for()
    await phone.go_forward()
    await bob.send(["Do", "REMATCH"])
    await follows(phone, "Join the rematch")
    await phone.locator(".lobby").wait_for()
    assert await phone.get_by_role("dialog").count() == 0
    await phone.goto(f"{phone.url}#add")
    await follows(phone, "All games")
    await follows(phone, "Standings")
    await phone.get_by_role("link", name="All games").wait_for()

    assert len(sockets) == 1 and phone.url == f"{group.url}standings"


async def test_a_new_opening_ends_the_last_screen_and_numbers_its_own(tmp_path):
    async with web_server(tmp_path) as server:
        game = await server.make(scene())
        ann = await server.tab(f"/play/{game}", **errand("sit", "Ann"))
        await ann.shows(page="table")
        await ann.reopens("/", stay=True, **device_of("Ann"))
        await ann.shows(page="home", seated=None, armies=None)
        await ann.does(["Do", "CONFIRM"])

        assert [news["answers"] for news in map(json.loads, ann.heard) if "answers" in news] == [1, 2]
        assert ann.done == 1 and not server.table(game).audience.seated


async def test_a_flood_of_openings_is_hung_up_on(tmp_path, monkeypatch):
    monkeypatch.setattr("warlog.client.web.gateway.OPENINGS_PER_SECOND", 1e-9)
    async with web_server(tmp_path) as server:
        tab = await server.tab("/")
        for _ in range(OPENING_BURST):
            await tab.reopens("/", **device_of("Ann"))
        await eventually(tab.reading.done)


async def test_a_screen_that_was_left_is_not_shown_late(group, phone):
    held, is_holding = [], False

    def relay(page):
        server = page.connect_to_server()
        server.on_message(lambda frame: held.append((page, frame)) if is_holding else page.send(frame))

    await phone.route_web_socket("**/web", relay)
    game = await group.game()
    bob = await group.seat(game, "Bob")
    await group.scan(phone, game, "Ann")
    await phone.locator(".table").wait_for()
    is_holding = True
    await group.resign(game, "Bob")
    await bob.has("results")
    await eventually(lambda: held)
    await phone.evaluate("""() => {
        new MutationObserver(() => { window.sawDialog ||= Boolean(document.querySelector(".dialog")); })
            .observe(document.body, { childList: true });
        document.body.appendChild(Object.assign(document.createElement("a"), { href: "/#all" })).click();
    }""")
    while held:
        page, frame = held.pop(0)
        page.send(frame)
    is_holding = False

    await sees(phone, "Finished games")
    assert not await phone.evaluate("window.sawDialog")


async def test_a_reload_brings_back_the_target_and_repeats_no_tap(tmp_path, phone):
    async with web_server(tmp_path) as server:
        game = await server.make(scene())
        await sit_down(phone, server.url, "Ann")
        await press(phone, "^Put ")
        await sees(phone, "End attacks")
        await touch(phone, land(phone, "Brazil"))
        await button(phone, "^Blitz").wait_for()
        moved_at = server.table(game).state.moved_at
        await phone.reload()

        await button(phone, "^Blitz").wait_for()
        assert server.table(game).state.moved_at == moved_at


async def test_no_socket_is_tried_until_http_answers_and_a_spectator_is_promised_no_seat(group, open_page):
    phone, game = await open_page("phone", OFFLINE), await group.game()
    for name in ("Ann", "Bob"):
        await group.seat(game, name)
    await phone.goto(group.link(f"watch/{game}"))
    await phone.locator(".table").wait_for()
    sockets, probes = sockets_of(phone), asyncio.Queue()
    await phone.route("**/icon.svg", lambda route: probes.put_nowait(route))
    await phone.evaluate("dispatchEvent(new Event('offline'))")
    async with asyncio.timeout(30):
        for _ in range(2):
            await (await probes.get()).abort()
        third = await probes.get()
    await expect(phone.locator(".offline")).to_have_text("Reconnecting…")
    assert sockets == []

    await third.continue_()
    await expect(phone.locator(".offline")).to_be_hidden()


async def test_a_first_connection_that_fails_gets_advice_for_its_cause(group, open_page):
    phone = await open_page("phone", OFFLINE)
    await phone.route_web_socket("**/web", lambda socket: socket.close())
    await phone.goto(group.url)
    await sees(phone, "Turn off any VPN")
    await phone.route("**/icon.svg", lambda route: route.abort())
    await sees(phone, "The server does not answer.")
