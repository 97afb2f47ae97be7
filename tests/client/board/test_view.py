import asyncio

import pytest
from attrs import evolve as replace
from rich.text import Text
from textual import events
from textual.app import App

from tests.client.drawing.boards import lattice
from tests.client.tui.driver import offset_of
from warlog.client.presentation.core.actions import Pick
from warlog.client.presentation.core.scene import Scene
from warlog.client.tui.board.view import BoardView
from warlog.client.tui.palette import Look
from warlog.maps import classic

CLASSIC = Scene(classic(), (0,) * 42, (3,) * 42)
LARGE = Scene(lattice(10, 7), (1,) * 70, (2,) * 70)


class Table(App):
    def __init__(self, scene):
        super().__init__()
        self.view, self.first, self.clicks, self.laid_out = BoardView(Look()), scene, [], asyncio.Event()

    def compose(self):
        yield self.view

    def on_mount(self):
        self.view.show(self.first)

    def on_lines_pressed(self, message):
        self.clicks.append(message.action)

    def on_board_view_laid_out(self):
        self.laid_out.set()

    async def ready(self):
        await asyncio.wait_for(self.laid_out.wait(), 60)
        self.laid_out.clear()
        return self.view

    def lines(self):
        """Through Textual's own cache, so that a row that was not refreshed shows up as stale."""
        return [strip.text for strip in self.view.render_lines(self.view.size.region)]


async def test_the_board_is_centred_and_reports_clicks_on_land():
    app = Table(CLASSIC)
    async with app.run_test(size=(100, 24)) as pilot:
        view = await app.ready()
        assert app.lines()[3].startswith(" " * 10 + "◂═ ALA")
        assert {len(line) for line in app.lines()} == {100}
        await pilot.click(view, offset_of(view, 7))
        await pilot.click(view, offset_of(view, 41), button=3)
        await pilot.click(view, (0, 0))
        await pilot.click(view, (12, 20))
        assert app.clicks == [Pick(7, False), Pick(41, True)]


async def test_a_larger_window_gets_a_larger_grid():
    app = Table(CLASSIC)
    async with app.run_test(size=(80, 20)) as pilot:
        view = await app.ready()
        assert (view.labels[0].text, view.inset_size) == ("ALA", (14, 5))
        await pilot.resize_terminal(180, 40)
        await app.ready()
        assert (view.labels[0].text, view.inset_size) == ("Alaska", (31, 14))


async def test_new_scenes_reach_the_screen_and_the_inset_stays_at_sea():
    app = Table(CLASSIC)
    async with app.run_test(size=(80, 20)):
        view = await app.ready()
        plain = app.lines()
        view.show(replace(CLASSIC, armies=(77,) + (3,) * 41), (Text("first"), Text("東京" * 20)))
        assert "▲77" in app.lines()[2]
        assert app.lines()[18] == " first" + plain[18][6:]
        assert app.lines()[19] == " " + "東京" * 3 + "東" + plain[19][15:]
        view.show(CLASSIC)
        assert app.lines() == plain


@pytest.mark.parametrize("change", [{"cursor": 0}, {"source": 0}, {"chosen": 0}, {"flash": (1, 0)}])
async def test_a_large_map_follows_the_action_and_otherwise_stays_put(change):
    app = Table(LARGE)
    async with app.run_test(size=(60, 16)):
        view = await app.ready()
        assert offset_of(view, 0) is None and view.inset_size == (0, 0)
        view.show(replace(LARGE, **change))
        assert offset_of(view, 0) is not None
        view.pan(500, 500)
        view.show(replace(LARGE, armies=(5,) * 70, **change))
        assert offset_of(view, 0) is None and offset_of(view, 69) is not None


async def test_the_mouse_pans_and_the_edges_say_where_there_is_more():
    app = Table(LARGE)
    async with app.run_test(size=(60, 16)) as pilot:
        view = await app.ready()
        view.pan(-500, -500)
        assert "▾ more" in app.lines()[-1] and "more" not in app.lines()[0]
        start = offset_of(view, 11)

        await pilot.mouse_down(view, start)
        await pilot.hover(view, start - (4, 1))
        await pilot.mouse_up(view, start - (4, 1))
        view.post_message(events.Click(view, *(start - (4, 1)), 0, 0, 1, False, False, False))
        await pilot.pause()
        assert offset_of(view, 11) == start - (4, 1)
        assert app.clicks == []

        view.post_message(events.MouseScrollUp(view, 5, 5, 0, 0, 0, False, False, False))
        await pilot.pause()
        assert offset_of(view, 11) == start - (4, 0)

        await pilot.click(view, (0, 8))
        assert offset_of(view, 11) == start
        await pilot.click(view, start)
        assert app.clicks == [Pick(11, False)]


async def test_a_new_board_replaces_one_that_is_still_growing():
    app = Table(LARGE)
    async with app.run_test(size=(80, 20)) as pilot:
        app.view.show(CLASSIC)
        await app.workers.wait_for_complete()
        await pilot.pause()
        assert app.view.labels[0].text == "ALA"
        assert "ALA" in app.lines()[1]
