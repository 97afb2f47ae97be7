"""What is typed on the way in arrives as it was typed, or is given back."""

from playwright.async_api import expect

from tests.web.conftest import IN_BROWSER
from tests.web.fingers import sees
from tests.web.group import taps
from tests.web.tabs import web_server

pytestmark = IN_BROWSER


async def test_a_password_keeps_its_spaces_and_each_wrong_try_is_answered(tmp_path, phone):
    async with web_server(tmp_path, " two  spaces ") as server:
        await phone.goto(server.url)
        for typed, answer in [
            ("two spaces", "That password is wrong."),
            ("two  spaces", "Try 2: That password is wrong."),
            (" two  spaces ", "No game is going on here."),
        ]:
            await phone.get_by_label("Password").fill(typed)
            await phone.keyboard.press("Enter")
            await sees(phone, answer)


async def test_a_refused_code_or_name_is_given_back(group, phone):
    for address in (group.url, group.link()):  # at the door, and inside
        await phone.goto(address)
        await sees(phone, "No game is going on here." if "#" in address else "Scan the QR code")
        await taps(phone, "I have a seat code")
        await phone.get_by_label("The code").fill("ABCD-EFGX")
        await phone.keyboard.press("Enter")
        await phone.get_by_role("dialog").get_by_role("alert").wait_for()
        await expect(phone.get_by_label("The code")).to_have_value("ABCD-EFGX")
        await phone.keyboard.press("Escape")

    await taps(phone, "New game")
    await phone.get_by_label("Your name").fill("\u202e")
    await phone.keyboard.press("Enter")
    await phone.locator(".toast.bad").wait_for()
    await taps(phone, "New game")
    await expect(phone.get_by_label("Your name")).to_have_value("\u202e")
