"""Browsers beside real `warlog` processes."""

import asyncio
import re
import shlex

import pytest
from playwright.async_api import expect

from tests.client.scenes import LAND, scene
from tests.e2e.machines import Town
from tests.e2e.namespaces import Lan
from tests.web.conftest import FLAGS, IN_BROWSER, SCREENS
from tests.web.fingers import OFFLINE, button, play_turn, press, sees, sit_down, touch
from tests.web.tabs import web_server
from warlog.log.chain import read_chain
from warlog.rules import commands as c

pytestmark = IN_BROWSER
# Without a GPU, animating a large board at 60 frames a second takes a whole core.
TEN_FRAMES_A_SECOND = """
    window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 100);
    window.cancelAnimationFrame = (frame) => clearTimeout(frame);
"""


@pytest.fixture
def town(tmp_path):
    with Town(tmp_path) as town:
        yield town


async def says(process, pattern):
    return await asyncio.to_thread(process.says, pattern)


async def stored_game(home, plan):
    """Only a server's own process can make a game from a position."""
    async with web_server(home.data / "server") as server:
        return await server.make(plan)


async def sees_three_seated(page):
    await sees(page, "Bob")
    await page.locator(".seats li:not(.open)").nth(2).wait_for()
    assert await page.locator(".seats li:not(.open)").count() == 3


def garrisoned(*names, **settings):
    """Nobody can fall within a few rounds, whatever the dice do, and nor can Madagascar."""
    others = dict.fromkeys(LAND, 20) | {"MAD": 200}
    return scene({"NAF": 60, "EAF": 40, "CON": 40}, others, names=names, **settings)


async def test_a_whole_game_by_taps_through_a_killed_server_and_a_reload(town, open_page):
    home, port = town.machine("home"), town.port()
    game = await stored_game(home, garrisoned("Ann", "Bob", "Cy", None, max_rounds=2))
    server, url = home.serve(port), f"http://127.0.0.1:{port}/"
    ann, bob, television = [await open_page(screen, OFFLINE) for screen in ("phone", "laptop", "tv")]
    for large in (bob, television):
        await large.add_init_script(TEN_FRAMES_A_SECOND)
    await television.goto(f"{url}tv")
    await expect(television.get_by_role("img", name="QR code")).to_be_visible()
    await sit_down(ann, url, "Ann")
    await sit_down(bob, url, "Bob")
    cy = town.machine("cy").start("join", url, "--name", "Cy")

    await play_turn(ann)
    await play_turn(bob)
    await says(cy, "Your turn, Cy")
    cy.type("place Madagascar", "end turn")
    await press(ann, "^Put ")
    await touch(ann, button(ann, r", \d\d+ arm.*%"))  # too many to fall to one roll
    await sees(ann, "Roll once")
    server.kill()
    await sees(ann, "Reconnecting")
    home.serve(port)
    await expect(ann.get_by_text("Reconnecting")).to_be_hidden()
    for label in ("^Roll once", "^End attacks", "^End turn"):  # the target is still chosen
        await press(ann, label)
    await bob.reload()
    await play_turn(bob)
    await says(cy, r"(?s)Your turn, Cy.*Your turn, Cy")
    cy.type("place Madagascar", "end turn")

    fingerprint = (await says(cy, r"The audit passed\. Fingerprint: ([a-z ]+)\."))[1]
    for page in (ann, bob, television):
        await sees(page, fingerprint)
    commands = [
        each.record.command for each in read_chain(home.stored(game)).records if each.record.seat == 0
    ]
    assert [type(command) for command in commands[-4:]] == [c.Place, c.Attack, c.EndAttacks, c.EndTurn]
    await touch(bob, button(bob, "^Rematch"))
    await sees(bob, "kept for Ann")
    await touch(ann, button(ann, "^Join the rematch"))
    for page in (ann, bob):
        await sees_three_seated(page)
    with town.fast_forward(10):  # the television lingers on the result
        await sees_three_seated(television)


async def test_a_browser_hosts_and_a_code_moves_a_seat_to_a_terminal_and_back(town, open_page):
    port = town.port()
    town.machine("home").serve(port, "--password", "sesame")
    url, ann, bob = f"http://127.0.0.1:{port}/", await open_page("laptop"), await open_page("phone")
    await ann.goto(url)
    await ann.get_by_label("Password").fill("sesame")
    await ann.keyboard.press("Enter")
    await touch(ann, button(ann, "New game"))
    await ann.get_by_label("Your name").fill("Ann")
    await touch(ann, button(ann, "Open the lobby"))
    await touch(ann, button(ann, "Options"))
    await ann.get_by_label("Map", exact=True).select_option(index=1)
    await touch(ann, button(ann, "^Close"))
    await sit_down(bob, f"{url}#password=sesame", "Bob")
    await press(bob, "I am ready")
    assert "sesame" not in bob.url
    await expect(ann.get_by_text("✓ ready")).to_have_count(1)
    await touch(ann, button(ann, "^Start"))

    for name in ("^Menu", "^Game:", "^Move my seat"):
        await touch(bob, button(bob, name))
    code = re.search(r"--code (\S+)", await bob.get_by_text("--code").inner_text())[1]
    terminal = town.machine("bob").start("join", url, "--password", "sesame", "--code", code)
    await touch(bob, button(bob, "Play here"))
    await expect(button(bob, ", Bob, ")).to_be_attached()
    assert (await asyncio.to_thread(terminal.ends, 1)).err


async def test_a_phone_plays_at_a_plain_address_on_the_lan(town, playwright, chromium, tmp_path):
    """Browsers withhold much there that they give to localhost."""
    lan = Lan(town, ["wifi"])
    home, pocket = lan.machine("home", wifi="10.1.0.1"), lan.machine("pocket", wifi="10.1.0.2")
    async with web_server(home.data / "server") as server:
        await server.make(garrisoned("Ann", None, None, max_rounds=1))
        link = f"http://10.1.0.1:7475/#key={server.service.invitation()}"
    await says(home.start("serve"), "http://10.1.0.1:7475/")
    launcher = tmp_path / "chromium"
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join([*pocket.prefix, chromium])} "$@"\n', "utf-8")
    launcher.chmod(0o755)
    async with await playwright.chromium.launch(executable_path=launcher, args=FLAGS) as browser:
        phone, errors = await browser.new_page(**SCREENS["phone"]), []
        phone.on("pageerror", errors.append)
        await sit_down(phone, link, "Ann")
        assert not await phone.evaluate("isSecureContext")
        await play_turn(phone)
        await sees(phone, "The audit passed.")
    assert errors == []
