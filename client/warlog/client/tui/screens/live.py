"""The screen of a game in progress, for a player or a spectator."""

from functools import partial
from typing import ClassVar

from attrs import evolve as replace
from textual.app import ComposeResult
from textual.geometry import Region

from warlog.client.joining.game import JoinedGame
from warlog.client.presentation.core.actions import Action, Arrow, Do, Pan, Pick, offer
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.lobby.invitation import missing_text
from warlog.client.presentation.replay.playback import Playback
from warlog.client.presentation.text.typed_answers import is_answer
from warlog.client.presentation.text.typed_pages import Topic, topic_of
from warlog.client.presentation.turn.live import LivePresenter
from warlog.client.presentation.turn.player import Player
from warlog.client.presentation.turn.spectator import Spectator
from warlog.client.tui.keys import NO_LETTER_AGREES, PLAY_KEYS, SPECTATOR_KEYS, Keymap
from warlog.client.tui.panels import comparison, odds, recap
from warlog.client.tui.panels.arrange import ExtraPanel
from warlog.client.tui.screens import pages
from warlog.client.tui.screens.history import FeedPlace
from warlog.client.tui.screens.invite import InviteDialog, WaitingForPlayers
from warlog.client.tui.screens.replay import ReplayScreen
from warlog.client.tui.screens.table import OpenReplay, TableScreen, timeline_panel
from warlog.client.tui.typist import LONG_WAIT, SHORT_WAIT
from warlog.client.tui.view import TerminalView
from warlog.client.tui.widgets.lines import Lines

# These turn to the board, so the recap makes way. They still do what they always do.
_PAST_THE_RECAP = (Do.BACK, Do.SKIP, Do.NEXT, Do.PREVIOUS, Do.FIND)


class LiveScreen(TableScreen[LivePresenter]):
    BANNER_ROW = 1  # under the clock
    WAITS: ClassVar = {
        Do.END: SHORT_WAIT,
        Do.HINT: SHORT_WAIT,
        Do.RERUN: SHORT_WAIT,
        Do.REWIND: LONG_WAIT,
        Do.REFUSE: LONG_WAIT,
        Do.AUTO: LONG_WAIT,
    }

    def __init__(self, joined: JoinedGame, open_replay: OpenReplay) -> None:
        super().__init__(open_replay)
        self.presenter = LivePresenter(self, joined, self.board.towards, back_undoes_limit=True)
        self._recap_box: tuple[object, recap.RecapBox | None] = None, None  # with what it depends on

    def on_mount(self) -> None:
        joined = self.presenter.joined
        self._questions = self.ask_questions(joined)
        marked, parent = self._replay and self._replay.marked, joined.link.state.parent
        if marked and parent and parent.seq == marked.retry_seq:
            self.presenter.comparison.lesson = f"From the review: {marked.text}"
        if missing_text(joined):
            self.app.push_screen(WaitingForPlayers(joined))

    @property
    def player(self) -> Player | None:
        return role if isinstance(role := self.presenter.role, Player) else None

    @property
    def keys(self) -> Keymap:
        return PLAY_KEYS if self.player else SPECTATOR_KEYS

    @property
    def is_busy(self) -> bool:
        return super().is_busy and not self.presenter.is_campaigning

    def parts(self) -> ComposeResult:
        yield from (Lines(id="recap"), Lines(id="comparison", margin=1))
        yield from super().parts()

    def in_colour(self, view: GameView) -> TerminalView:
        return replace(super().in_colour(view), lost=self.presenter.recap.lost)

    def redraw(self) -> None:
        """Under fog, the next player's view is not drawn before its cover."""
        if not (self.presenter.must_be_covered and self.presenter.link.state.settings.has_fog):
            super().redraw()

    def draw_over_board(self, view: TerminalView) -> None:
        compared, width = self.presenter.comparison, self.app.size.width - 2
        controls = [offer(way_back, Do.LEAVE)] if (way_back := self.way_back()) else []
        if compared.is_first_turn:
            controls = [offer("shows it again", Do.MENU)]
        self.lines("comparison").show(
            comparison.banner(compared.text, width, *controls) if compared.is_due else []
        )
        self.lines("comparison").styles.offset = (0, self.header_rows)
        lines, box = self.lines("recap"), self._place_recap(view)
        lines.show(box.lines if box else [])
        if box:
            lines.styles.width = box.region.width
            lines.styles.offset = box.region.offset + self.board.region.offset

    @property
    def _replay(self) -> Playback | None:
        """The one that this game was started from."""
        screens = reversed(self.app.screen_stack)
        return next((screen.playback for screen in screens if isinstance(screen, ReplayScreen)), None)

    def way_back(self) -> str:
        if (replay := self._replay) is None:
            return ""
        return "back to the review" if replay.marked else "back to the replay"

    def _place_recap(self, view: TerminalView) -> recap.RecapBox | None:
        recapping, presenter = self.presenter.recap, self.presenter
        is_in_the_way = recapping.is_rerunning or presenter.is_looking_back or self.located
        if is_in_the_way or not recapping.is_due or not (told := recapping.current()):
            return None
        if not (regions := self.board.label_regions()):
            return None
        cursor, owners = self.player.picked.cursor if self.player else None, view.state.position.owners
        covered = len(self.lines("comparison").lines)
        if self._recap_box[0] != (key := (told, regions, cursor, self.board.size, covered)):
            costs = [recap.OWN if owner == presenter.link.seat else recap.OTHER for owner in owners]
            for territory in () if cursor is None else (cursor,):
                costs[territory] = recap.CURSOR
            for territory in told.lost:
                costs[territory] = recap.LOST
            banner = Region(0, 0, self.board.size.width, covered), recap.BANNER
            labels = [*zip(regions, costs, strict=True), *([banner] if covered else [])]
            self._recap_box = key, recap.recap_box(view, told, self.board.size, labels)
        return self._recap_box[1]

    async def _open_recap(self) -> None:
        self.presenter.recap.open()
        view, told = self.view(), self.presenter.recap.current()
        if told and ((box := self._place_recap(view)) is None or box.is_cut):
            self.app.push_screen(pages.whole_recap(view, told))
        self.redraw_soon()

    def extra(self, view: TerminalView) -> ExtraPanel | None:
        if self.presenter.recap.is_rerunning:
            return None
        if isinstance(role := self.presenter.role, Spectator):
            return timeline_panel(view, role.playback)
        if (seen := role.attack_odds()) is None:
            return None
        return ExtraPanel(
            partial(odds.panel, view, seen), partial(odds.line, view, seen), rows_wanted=len(seen.rows) + 1
        )

    def locate(self, view: TerminalView, place: FeedPlace | None) -> None:
        if place:
            self.presenter.guard.note_surprise()  # a doubled Enter must not go on to make a move
        super().locate(view, place)

    def invitation(self) -> list[str]:
        return self.presenter.menu.invitation()

    def wait_for_word(self, key: str) -> float:
        """While moves are being made for the player, a key must stop them at once."""
        if self.presenter.recap.is_rerunning:
            return 0
        if self.player and (self.player.is_campaigning or self.player.is_auto_placing):
            return 0
        return super().wait_for_word(key)

    def unknown(self, key: str) -> str:
        means_yes = key == "y" and self.player and self.player.applies(Do.AGREE)
        return NO_LETTER_AGREES if means_yes else super().unknown(key)

    def _stops_what_runs(self) -> bool:
        """Whether the key or click was for a rerun or a campaign, and so does nothing else."""
        if self.presenter.recap.skip(self.pressed_at):
            self.presenter.guard.note_surprise()  # nor does its double
            self.redraw_soon()
            return True
        return self.presenter.stop_campaign()

    def press(self, key: str) -> bool:
        return not self._stops_what_runs() and super().press(key)

    def on_click(self) -> None:
        """Only a click on the sea, or on plain text, gets this far."""
        if self.presenter.recap.is_rerunning:
            self._stops_what_runs()

    def perform(self, action: Action) -> None:
        if self._stops_what_runs():
            return
        if action is Do.BACK and self.presenter.comparison.is_due:
            self.presenter.comparison.is_put_away = True
            self.redraw_soon()
            return
        if action in _PAST_THE_RECAP or isinstance(action, Arrow | Pan | Pick):
            self.presenter.recap.put_away()
            self.redraw_soon()
        if action is Do.INVITE:
            self.app.push_screen(InviteDialog(self.presenter.joined))
        elif action is Do.RECAP:
            self.presenter.work.in_order(self._open_recap)
        else:
            super().perform(action)

    def interrupt(self) -> None:
        if not self.presenter.stop_campaign():
            super().interrupt()

    def enter(self, purpose: Action, text: str, begun: float) -> None:
        self.presenter.guard.note_confirmed(self.pressed_at)
        topic = topic_of(text) if purpose is Do.COMMAND else None
        if purpose is Do.COMMAND and is_answer(text):
            self.presenter.work.at_once(partial(self._questions.obey, text, begun))
        elif topic is Topic.CONTINENTS:
            self.app.push_screen(pages.continents(self.view()))
        elif topic is Topic.RULES:
            self.app.push_screen(pages.help_pages(self.keys, self.view().state.settings, "Rules"))
        elif topic:
            self.perform(Do.RECAP if topic is Topic.RECAP else Do.FEED)
        else:
            super().enter(purpose, text, begun)
