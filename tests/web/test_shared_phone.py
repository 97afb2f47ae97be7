"""Two people pass one phone round, under fog."""

from playwright.async_api import expect

from tests.client.scenes import scene
from tests.web.conftest import IN_BROWSER
from tests.web.fingers import button, press, sees, touch
from tests.web.group import taps
from warlog.rules import commands as c
from warlog.rules.settings import Fog
from warlog.server.game.submission import Submission

pytestmark = IN_BROWSER


async def pass_turn(group, game):
    state = group.state(game)
    position = state.position
    placing = (
        [c.Place(position.territories_of(position.turn)[0], position.to_place)] if position.to_place else []
    )
    for move in (*placing, c.EndTurn()):
        await group.server.table(game).carry_out(Submission(move, state.seats[position.turn].player))


async def shared_game(group, phone):
    """Ann and Bob share the phone, and Ann has it."""
    game = await group.server.make(scene(names=("Ann", "Cy", "Bob"), fog=Fog.FULL))
    await group.scan(phone, game, "Ann")
    await touch(phone, phone.get_by_role("link", name="Add a player"))
    await phone.get_by_label("Your name").fill("Bob")
    await taps(phone, "Sit down")
    await phone.locator(".lobby").wait_for()
    await group.seat(game, "Cy")
    await taps(phone, "I am ready")
    return game


async def test_the_cover_closes_other_dialogs_and_the_second_player_picks_and_keeps_a_limit(group, phone):
    game = await shared_game(group, phone)
    await pass_turn(group, game)
    await sees(phone, "Cy")
    await press(phone, "^Find")
    await pass_turn(group, game)

    await sees(phone, "Pass this to Bob")
    await expect(phone.get_by_role("dialog")).to_have_count(1)
    await taps(phone, "I am ready")
    await press(phone, "^Put ")
    await touch(phone, button(phone, r", \d+ arm.*%"))
    await press(phone, "^Limit")
    await phone.get_by_label("How many", exact=True).fill("2")
    await sees(phone, "Stop after losing 2 armies")

    await phone.reload()
    await taps(phone, "I am ready")
    await sees(phone, "Stop after losing 2 armies")

    await pass_turn(group, game)
    await sees(phone, "Pass this to Ann")
    await pass_turn(group, game)  # as the clock would, behind the cover
    await sees(phone, "Pass this to Bob")


async def test_each_reads_and_writes_private_talk_only_in_their_own_turn(group, phone):
    game = await shared_game(group, phone)
    message, chat = phone.get_by_label("Message", exact=True), phone.get_by_role("log", name="Chat lines")
    await press(phone, "^Chat")
    await message.fill("/w Cy a pact?")
    await message.press("Enter")
    await expect(chat).to_have_text("Ann to Cy: a pact?")
    await message.fill("against Bob")

    await pass_turn(group, game)
    await expect(message).to_have_value("")
    await message.fill("/w Cy late")
    await message.press("Enter")
    await sees(phone, "talk in private during your own turn")
    cy = group.state(game).seats[1].player
    await group.server.table(game).carry_out(Submission(c.Whisper(2, "Ann plots"), cy))
    await pass_turn(group, game)
    await taps(phone, "I am ready")

    await press(phone, "^Chat 1 unread, 1 private$")
    await expect(chat).to_have_text("Cy to Bob: Ann plots")
    await expect(message).to_have_value("")
