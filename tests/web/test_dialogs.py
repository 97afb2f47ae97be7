"""Dialogs, and what lies above them."""

from playwright.async_api import expect

from tests.web.conftest import IN_BROWSER
from tests.web.fingers import back_closes, button, sees
from tests.web.group import taps
from tests.web.looks import View, faults
from tests.web.tabs import errand

pytestmark = IN_BROWSER

IS_ON_TOP = """element => {
    element.style.pointerEvents = "auto";
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


async def test_a_dialog_keeps_the_focus_and_gives_it_back(group, laptop):
    await laptop.goto(group.link())
    opener, dialog = button(laptop, "New game"), laptop.get_by_role("dialog", name="New game")
    await opener.press("Enter")
    for key, name in [("Tab", "Open the lobby"), ("Tab", "Close"), ("Shift+Tab", "Open the lobby")]:
        await laptop.keyboard.press(key)
        await expect(button(laptop, name)).to_be_focused()
    await laptop.keyboard.press("Escape")
    await expect(dialog).to_have_count(0)
    await expect(opener).to_be_focused()

    await opener.press("Enter")
    await dialog.locator("h2").click()
    assert await faults(laptop, views=[View(568, 230)]) == []
    await expect(dialog).to_have_count(1)
    await laptop.evaluate("""() => {
        const { get } = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp");
        Object.defineProperty(Event.prototype, "timeStamp", { get() { return get.call(this) + 1000; } });
    }""")
    await laptop.mouse.click(2, 2)
    await expect(dialog).to_have_count(0)


async def test_a_question_leaves_the_menu_free_and_lies_above_a_dialog_as_toasts_do(group, phone):
    game = await group.game()
    await group.seat(game, "Bob")
    await group.scan(phone, game, "Ann")
    await group.server.tab("/", **errand("sit", "Cy"))
    await sees(phone, "Cy asks to come in.")
    await taps(phone, "^Menu")
    await phone.get_by_role("dialog").wait_for()
    await phone.locator(".toast").evaluate("toast => toast.textContent = 'You ran out of time.'")

    assert await phone.locator(".toast").evaluate(IS_ON_TOP)
    assert await button(phone, "^Let in").evaluate(IS_ON_TOP)


async def test_back_closes_only_the_top_dialog_even_after_a_reload(group, phone):
    game = await group.game()
    await group.seat(game, "Bob")
    await group.scan(phone, game, "Ann")
    await taps(phone, "^Chat")
    await phone.reload()
    await button(phone, "^Menu").wait_for()
    entries, chat = await phone.evaluate("history.length"), button(phone, "^Chat")
    await taps(phone, "^Menu")
    table = await phone.locator(".table").element_handle()
    await chat.dispatch_event("click")

    await back_closes(phone, "Chat")
    await back_closes(phone, "Menu")

    assert await table.evaluate("table => table.isConnected")
    assert await phone.evaluate("history.length") == entries
    await phone.evaluate("history.back()")
    await phone.wait_for_url("about:blank")
