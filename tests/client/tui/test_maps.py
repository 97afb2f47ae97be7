"""Choosing a map in the terminal."""

import threading

from tests.client.scenes import scene
from tests.client.tui.driver import at_table, launcher_in, playing, running
from tests.maps.towns import add_town, add_valleys
from warlog.client.tui.panels import thumbnail
from warlog.client.tui.screens import maps
from warlog.client.tui.screens.dialogs import Fill
from warlog.maps import classic, load_map
from warlog.protocol.plan import Plan
from warlog.rules.commands import Abandon
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import Settings


async def test_a_host_looks_through_the_maps_and_only_the_choice_is_logged(data, tmp_path):
    launcher, plan = launcher_in(data), Plan(classic(), Settings(), plan_seats(3, []))
    async with at_table(launcher, launcher.start(plan, ["Ann"], hosted=True)) as ann:
        await ann.sees("OPTIONS")
        board = add_town(launcher.home.maps, tmp_path)
        await ann.press("m")
        await ann.until(lambda: ann.state.seats[0].ready and not ann.state.starts_when_full)
        seq = ann.state.seq
        await ann.sees("Oakham", "42 territories, best for 2 to 8 players.")
        await ann.press("left")
        await ann.sees("12 territories, best for 2 players.", "▄" * 30)
        await ann.press("enter")
        await ann.sees("‹ Oakham")
        assert (ann.state.board, ann.state.seq) == (board, seq + 1)


async def test_a_host_opens_a_rematch_that_waits_for_its_map(data):
    async with playing(data, scene(names=("Ann", None))) as ann:
        await ann.sees("PLACE")
        await ann.joined.link.submit(Abandon())
        await ann.sees("m new map")
        await ann.press("m")
        await ann.sees("Enter starts the game with these 2 players.", "Enter start  ")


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


async def test_what_is_slow_does_nothing_once_its_screen_has_closed(data, monkeypatch):
    may_finish = threading.Event()
    monkeypatch.setattr(thumbnail, "lines", lambda *_: 1 / 0)
    monkeypatch.setattr(maps, "load_map", lambda _: may_finish.wait(60) and load_map("isles"))
    try:
        async with running(launcher_in(data), lambda app: app.flows.menu()) as ann:
            await ann.sees("Play against bots")
            await ann.press("p", "m")
            await ann.sees("There is no picture.")
            chooser = ann.app.screen
            await ann.press("f")
            await ann.until(lambda: not chooser.children)
            chooser.redraw()

            await ann.press("x", "enter")
            await ann.until(lambda: isinstance(ann.app.screen, Fill))
            form = ann.app.screen
            (loading,) = (worker for worker in ann.app.workers if worker.node is form)
            form.leave(None)
            assert loading.is_cancelled
    finally:
        may_finish.set()
