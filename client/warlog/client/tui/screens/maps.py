"""Choosing a map: from a list with pictures, or from a file."""

import asyncio
from typing import Any

from rich.text import Text
from textual.app import App, ComposeResult
from textual.containers import Horizontal

from warlog.client.presentation.core.actions import Action, Adjust, Arrow, Do, offer
from warlog.client.presentation.core.front_end import Choice
from warlog.client.presentation.lobby.maps import MapCatalogue, map_facts
from warlog.client.tui.panels import thumbnail
from warlog.client.tui.screens.dialogs import BACK, SELECT, Ask, Choose, Notice
from warlog.client.tui.styled import dim, fit, spread, strong, wrapped
from warlog.client.tui.widgets.lines import Lines
from warlog.maps import load_map
from warlog.maps.players import players_text
from warlog.protocol.maps import ListedMap
from warlog.rules.board import Board

_LIST_WIDTH = 27
_PICTURE_WIDTH, _PICTURE_HEIGHT = 46, 14
_TEXT_ROWS = 4


async def ask_map(app: App[Any], action: Action, catalogue: MapCatalogue, in_force: Board) -> Board | None:
    """An arrow on a form's map only opens the list, since a lobby logs each map that it is given."""
    if action is not Do.MAP_FILE:
        step = action.step if isinstance(action, Adjust) else 0
        chosen = await app.push_screen_wait(MapChooser(catalogue, in_force, step))
        if isinstance(chosen, ListedMap):
            return await catalogue.board(chosen) if chosen.name else in_force
        if chosen is None:
            return None
    return await _ask_file(app)


async def _ask_file(app: App[Any]) -> Board | None:
    question = "The path of a GeoJSON file, a Domination or Conquest .map file, or a warlog .toml map:"
    if not (path := await app.push_screen_wait(Ask("Open a map", question, longest=1000))):
        return None
    loaded = await asyncio.to_thread(load_map, path)
    if warnings := loaded.cautions:
        await app.push_screen_wait(Notice(loaded.board.name, "\n".join(warnings[:5])))
    return loaded.board


class MapChooser(Choose[ListedMap | Do]):
    """It gives a map, or `Do.MAP_FILE`. The cursor starts `step` places from the map in force."""

    CONTROLS = (SELECT, offer("choose", Do.CONFIRM), offer("map file", Do.MAP_FILE), BACK)
    ALSO = (Arrow(-1, 0), Arrow(1, 0))

    def __init__(self, catalogue: MapCatalogue, in_force: Board, step: int) -> None:
        super().__init__("Choose a map", [], wide=True)
        self._catalogue, self._in_force, self._step = catalogue, in_force, step
        self._maps: list[ListedMap] = []
        self._pictures: dict[bytes, list[Text]] = {}  # by digest
        self._is_drawing = False

    def body(self) -> ComposeResult:
        self.field.styles.width = _LIST_WIDTH
        yield Horizontal(self.field, Lines(id="preview", margin=1), id="maps")

    def on_mount(self) -> None:
        self._list_maps()  # at once, since an Enter that was typed ahead may come next
        self.run_worker(self._find_added_maps())

    async def _find_added_maps(self) -> None:
        await self._catalogue.refresh()
        self.call_later(self._list_maps)

    def _list_maps(self) -> None:
        """The cursor stays on its map."""
        in_force, offered = self._catalogue.listed(self._in_force), self._catalogue.maps
        was, step = (self._highlighted, 0) if self._maps else (in_force, self._step)
        self._maps = offered if in_force in offered else [*offered, in_force]
        self.offer([Choice(each, each.title) for each in self._maps])
        at = next((n for n, each in enumerate(self._maps) if each.digest == was.digest), 0)
        self.field.highlighted = (at + step) % len(self._maps)
        self.redraw()

    @property
    def _highlighted(self) -> ListedMap:
        return self._maps[self.field.highlighted or 0]

    def _row(self, choice: Choice[ListedMap | Do]) -> Text:
        listed = choice.value
        assert isinstance(listed, ListedMap)
        players = players_text(listed.territories).replace(" to ", "-")
        return spread(Text(f" {listed.title}"), dim(f" {players} "), _LIST_WIDTH - 1)

    def redraw(self) -> None:
        if not (self._maps and self.is_open):
            return
        listed = self._highlighted
        if listed.digest not in self._pictures and not self._is_drawing:
            self._is_drawing = True
            self.run_worker(self._draw(listed))
        picture = self._pictures.get(listed.digest) or _in_place_of_picture("Drawing...")
        text = [fit(strong(listed.title), _PICTURE_WIDTH), Text(map_facts(listed))]
        text += wrapped(dim(listed.description), _PICTURE_WIDTH, 2)
        self.lines("preview").show([*picture, *text, *[Text()] * (_TEXT_ROWS - len(text))])
        self.field.styles.max_height = _PICTURE_HEIGHT + _TEXT_ROWS
        self.call_after_refresh(self.field.scroll_to_highlight)

    on_option_list_option_highlighted = redraw

    async def _draw(self, listed: ListedMap) -> None:
        """One picture at a time and off the screen's thread, however fast the cursor moves."""
        try:
            board = await self._catalogue.board(listed) if listed.name else self._in_force
            self._pictures[listed.digest] = await asyncio.to_thread(
                thumbnail.lines, board, self.look, _PICTURE_WIDTH, _PICTURE_HEIGHT
            )
        except Exception:  # a map that cannot be drawn must not end the program
            self._pictures[listed.digest] = _in_place_of_picture("There is no picture.")
        self._is_drawing = False
        self.redraw()

    def perform(self, action: Action) -> None:
        if action is Do.MAP_FILE:
            self.leave(action)
        super().perform(Arrow(0, action.dx + action.dy) if isinstance(action, Arrow) else action)


def _in_place_of_picture(text: str) -> list[Text]:
    return [
        dim(text.center(_PICTURE_WIDTH) if row == _PICTURE_HEIGHT // 2 else "")
        for row in range(_PICTURE_HEIGHT)
    ]
