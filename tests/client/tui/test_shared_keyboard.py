"""Whom the cover names, and who reads private talk, when people share a keyboard."""

from attrs import evolve as replace

from tests.client.scenes import scene
from tests.client.tui.driver import playing
from warlog.rules import commands as c
from warlog.rules.settings import Fog
from warlog.rules.update import updated


async def pass_turn(table, seat):
    """What the clock would do."""
    link = table.joined.link_of(seat)
    await link.until(lambda: link.state.to_move() == seat)
    position = link.state.position
    await link.submit(c.Place(position.territories_of(seat)[0], position.to_place))
    await link.submit(c.EndTurn())


async def test_the_cover_names_the_next_person_as_turns_end_under_it_even_in_a_pause(data):
    async with playing(data, scene(names=("Ann", "Bob", None), bot_delay_ms=60_000)) as table:
        await table.sees("Pass the keyboard to ▲Ann")
        cover = table.app.screen
        await pass_turn(table, 0)
        await table.joined.link.submit(c.Pause(True))
        await table.sees("Pass the keyboard to ●Bob")
        await table.joined.link.submit(c.Pause(False))
        await pass_turn(table, 1)
        await table.sees("Pass the keyboard to ▲Ann")
        assert table.app.screen is cover, "the board never showed in between"
        await table.press("enter")
        await table.sees("WAIT")


async def test_under_fog_the_first_person_to_move_is_called_before_any_board_shows(data):
    plan = scene(names=(None, "Ann", "Bob"), fog=Fog.FULL, bot_delay_ms=60_000)
    async with playing(data, replace(plan, position=updated(plan.position, order=(0, 2, 1)))) as table:
        await table.sees("Pass the keyboard to ■Bob")
        assert not table.app.screen_stack[-2].lines("top").lines
        await table.press("enter")
        await table.sees("WAIT")


async def test_a_whisper_shows_only_in_the_turns_of_those_it_is_between(data):
    async with playing(data, scene(names=("Ann", "Cy", "Bob"))) as table:
        await table.sees("Pass the keyboard")
        await table.press("enter")
        await table.sees("PLACE")
        await table.press("t", "tab")
        await table.sees("to all (shared screen: use /w NAME)")
        await table.goes_on(*"/w Bob psst", "enter")
        await table.press("t")
        await table.sees("Bob: psst")
        await table.press("escape")
        for seat, name in enumerate(("●Cy", "■Bob")):
            await pass_turn(table, seat)
            await table.sees(f"Pass the keyboard to {name}")
            await table.press("enter")
            await table.sees("PLACE")
            await table.press("t")
            await table.sees("Esc closes")
            assert ("psst" in table.screen) == (name == "■Bob")
            await table.press("escape")
