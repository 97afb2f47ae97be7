"""The chat in a browser keeps what was typed, and for whom."""

from playwright.async_api import expect

from tests.server.live import eventually
from tests.web.conftest import IN_BROWSER
from tests.web.fingers import OFFLINE, button, sees, touch
from tests.web.looks import View, faults

pytestmark = IN_BROWSER
LOSE_WHAT_IS_SENT = "() => { WebSocket.prototype.send = () => {}; }"


async def say(page, text):
    await page.get_by_label("Message", exact=True).fill(text)
    await touch(page, button(page, "^Send"))


async def test_the_audience_the_draft_and_what_is_unread_outlast_a_reload(group, phone):
    game, field = await group.game(3), phone.get_by_label("Message", exact=True)
    bob, cy = await group.seat(game, "Bob"), await group.seat(game, "W" * 20)
    await group.scan(phone, game, "Ann")
    await touch(phone, button(phone, "^Chat"))
    await touch(phone, button(phone, "^To WWW"))
    await say(phone, "w Bob stuck in Europe")
    await eventually(lambda: "w Bob stuck in Europe" in str(cy.screen["chat"]))
    await field.fill("and then")
    await phone.goto("about:blank")
    await bob.does(["Say", "/w Ann a pact?", ""], ["Say", "good luck", ""])
    await eventually(lambda: "good luck" in str(bob.screen["chat"]))
    assert "Europe" not in str(bob.screen["chat"])

    await phone.goto(f"{group.url}play/{game}")
    await touch(phone, button(phone, "^Chat 2 unread, 1 private, some text is not sent"))
    await expect(field).to_have_value("and then")
    await expect(button(phone, "^To WWW")).to_have_attribute("aria-pressed", "true")
    assert await faults(phone, "chat", views=[View(568, 230), View(320, 568, 200)]) == []

    await say(phone, "/tell Bob no")
    await expect(field).to_have_value("/tell Bob no")
    await phone.evaluate(LOSE_WHAT_IS_SENT)
    await say(phone, "a secret")
    await touch(phone, button(phone, "^To all"))
    await phone.reload()
    await touch(phone, button(phone, "^Chat some text is not sent"))
    await expect(field).to_have_value("")
    await touch(phone, button(phone, "^Not sent to W+: a secret"))
    await expect(field).to_have_value("a secret")
    await expect(button(phone, "^To WWW")).to_have_attribute("aria-pressed", "true")


async def test_a_spectator_s_line_in_a_lobby_is_sent_or_given_back(group, open_page):
    game, sam = await group.game(3), await open_page("phone", OFFLINE)
    await sam.goto(group.link(f"watch/{game}"))
    await say(sam, "hello")
    await sees(sam, "(watching): hello")
    await sam.evaluate(LOSE_WHAT_IS_SENT)
    await say(sam, "anyone there?")

    await expect(sam.get_by_label("Message", exact=True)).to_have_value("anyone there?")
    await expect(sam.locator(".returned")).to_have_text("That was not sent.")
