"""Choosing a map in the terminal."""

import threading

from tests.client.tui.driver import at_table, launcher_in, running
from tests.towns import add_town, add_valleys
from warlog.client.tui.panels import thumbnail
from warlog.maps import classic
from warlog.protocol.plan import Plan
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import Settings


async def test_a_host_looks_through_the_maps_and_only_the_choice_is_logged(data, tmp_path):
    launcher, plan = launcher_in(data), Plan(classic(), Settings(), plan_seats(3, []), starts_when_full=False)
    async with at_table(launcher, launcher.start(plan, ["Ann"], hosted=True)) as ann:
        await ann.sees("OPTIONS")
        await ann.until(lambda: ann.state.seats[0].ready)
        board, seq = add_town(launcher.home.maps, tmp_path), ann.state.seq
        await ann.press("m")
        await ann.sees("Oakham", "42 territories, for 2 to 8 players.")
        await ann.press("left")
        await ann.sees("12 territories, for 2 players.", "▄" * 30)
        await ann.press("enter")
        await ann.sees("‹ Oakham")
        assert (ann.state.board, ann.state.seq) == (board, seq + 1)


async def test_the_new_game_form_offers_added_maps_while_a_picture_grows(data, tmp_path, monkeypatch):
    launcher, may_finish = launcher_in(data), threading.Event()
    board = add_valleys(launcher.home.maps, tmp_path)
    monkeypatch.setattr(thumbnail, "lines", lambda *_: may_finish.wait(60) and [])
    try:
        async with running(launcher, lambda app: app.flows.menu()) as ann:
            await ann.sees("Play against bots")
            await ann.press("p", "down", "down", "down", "right")
            await ann.sees(board.name, "Drawing...", "From Iceland")
            await ann.press("left", "left", "enter")
            await ann.sees(f"‹ {board.name}", "Under 4 territories each")
    finally:
        may_finish.set()
