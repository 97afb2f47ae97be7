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
    for move in (c.Place(position.territories_of(position.turn)[0], position.to_place), c.EndTurn()):
        await group.server.table(game).carry_out(Submission(move, state.seats[position.turn].player))


async def test_the_cover_closes_other_dialogs_and_the_second_player_picks_and_keeps_a_limit(group, phone):
    game = await group.server.make(scene(names=("Ann", "Cy", "Bob"), fog=Fog.FULL))
    await group.scan(phone, game, "Ann")
    await touch(phone, phone.get_by_role("link", name="Add a player"))
    await phone.get_by_label("Your name").fill("Bob")
    await taps(phone, "Sit down")
    await phone.locator(".lobby").wait_for()
    await group.seat(game, "Cy")
    await taps(phone, "I am ready")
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
