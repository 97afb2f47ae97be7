"""Before the game: seats, options and chat."""

from functools import partial

from attrs import evolve as replace
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from warlog.client.joining.game import JoinedGame
from warlog.client.net.address import isolation
from warlog.client.presentation.core.actions import LEAVE, Action, Adjust, Do, Unseat, offer
from warlog.client.presentation.lobby.buttons import teams_by_seat
from warlog.client.presentation.lobby.headcount import map_warning
from warlog.client.presentation.lobby.invitation import invitation_to
from warlog.client.presentation.lobby.lobby import Lobby
from warlog.client.presentation.lobby.starting import wait_for_start
from warlog.client.tui.keys import LOBBY_KEYS, PLAY_KEYS
from warlog.client.tui.palette import KEY
from warlog.client.tui.panels import feed, qr
from warlog.client.tui.panels.prompt import sentence
from warlog.client.tui.screens.invite import InviteDialog
from warlog.client.tui.screens.maps import ask_map
from warlog.client.tui.screens.pages import help_pages
from warlog.client.tui.screens.presented import PresentedScreen
from warlog.client.tui.styled import button, dim, heading, spread, strong, wrapped
from warlog.client.tui.view import TerminalView
from warlog.client.tui.widgets.form import Form
from warlog.client.tui.widgets.lines import Lines
from warlog.rules.state import Stage
from warlog.rules.text import listing

_ADDRESS_SECONDS = 2.0  # the host may join the Wi-Fi only once the lobby is open
_COLUMN = 38
_FEWEST_CHAT_ROWS = 2


class LobbyScreen(PresentedScreen[Lobby]):
    KEYS = LOBBY_KEYS
    ALWAYS = (LEAVE, offer("help", Do.HELP))

    def __init__(self, joined: JoinedGame) -> None:
        super().__init__()
        self.presenter = Lobby(self, joined)
        self._form = Form(self.presenter.options.fields)
        self._form.can_focus = False

    def parts(self) -> ComposeResult:
        with Horizontal(id="lobby"):
            with Vertical():
                yield Lines(id="top", margin=1)
                with Horizontal(id="room"):
                    yield from (Lines(id="seats", margin=1), Vertical(Lines(id="options"), self._form))
                yield Lines(id="talk", margin=1)
            yield Lines(id="qr")
        yield from (Lines(id="prompt"), *self.bottom_line())

    def on_mount(self) -> None:
        self.set_interval(_ADDRESS_SECONDS, self.redraw)
        self.ask_questions(self.presenter.joined)

    def redraw(self) -> None:
        lobby, view, (width, height) = self.presenter, self.view(), self.app.size
        if self.is_too_small or view.state.stage is not Stage.LOBBY:
            return
        code = self._qr_code(width - _COLUMN - 4, height - 2)
        width -= code[-1].cell_len + 1 if code else 0
        is_narrow = width < 2 * _COLUMN + 2  # so the options go under the seats
        title = spread(
            Text.assemble(strong("WARLOG"), dim("   Lobby   "), strong(view.label, KEY)),
            dim(f"game {view.state.game}"),
            width - 2,
        )
        warning = wrapped(strong(text, KEY), width - 2) if (text := map_warning(view.state)) else [Text()]
        top = [title, *self._invitation(width - 2, has_code=bool(code)), *warning]
        seats = [
            heading("TEAMS AND SEATS" if view.state.settings.teams else "SEATS", _COLUMN),
            *(self._seat(view, index) for index in range(len(view.state.seats))),
        ]
        if lobby.tonight:
            seats += wrapped(strong(lobby.tonight, KEY), _COLUMN, 2)
        if watching := view.status and view.status.spectators:
            seats.append(dim(f"  {watching} watching"))
        values, options = lobby.options.values(view.state), [heading("OPTIONS", _COLUMN)]
        meaning = self._form.show(values, is_fixed=not lobby.may_configure)
        left = height - len(top) - 5 - (len(seats) if is_narrow else 0)  # for the options and the chat
        option_rows = max(1, min(len(values), left - _FEWEST_CHAT_ROWS))
        room = max(1, left - max(option_rows, 0 if is_narrow else len(seats) - 1))
        explained = wrapped(meaning, width - 2, min(2, room)) or [Text()]
        room -= len(explained) - 1
        said = feed.rows(view, view.feed.recent(view.state.seq, room), width - 2)[-room:]
        talk = [*explained, heading("CHAT", width - 2), *said, *[Text()] * (room - len(said))]
        if self.message and self.message.cell_len > self.app.size.width - 2:  # too long for its own line
            whole = wrapped(self.message, width - 2, len(talk))
            talk[-len(whole) :] = whole
        self.set_class(is_narrow, "-narrow")
        self._form.styles.max_height = option_rows
        self.lines("qr").styles.width = self.app.size.width - width
        panels = {"top": top, "seats": seats, "options": options, "talk": talk, "qr": code}
        for name, lines in panels.items():
            self.lines(name).show(lines)
        prompt = lobby.prompt(view)
        inviting = [offer("link", Do.INVITE)] if invitation_to(lobby.joined) else []
        self.show_prompt(view, replace(prompt, controls=(*prompt.controls, *inviting)))

    on_option_list_option_highlighted = redraw

    def _qr_code(self, width: int, height: int) -> list[Text]:
        """Under three rows, which have its address and room for a question. Empty if it does not fit."""
        invitation = invitation_to(self.presenter.joined)
        if not invitation or not (code := qr.lines(invitation, self.look, width, height - 3)):
            return []
        return [Text(), Text("  Phones scan this, or open"), strong(f"  {invitation.root}", KEY), *code]

    def _invitation(self, width: int, *, has_code: bool) -> list[Text]:
        if not (addresses := self.presenter.joined.addresses):
            return []
        typed_out = listing([str(address) for address in addresses[:3]], "or")
        text = Text.assemble("Friends run ", strong("warlog join", KEY), ". If it finds nothing, they type ")
        if warning := isolation(addresses):
            text = Text.assemble(warning, "\nHere, run ", strong("warlog join ", KEY))
        elif trouble := self.presenter.joined.search_trouble:
            text = Text.assemble(trouble, "\nFriends run ", strong("warlog join ", KEY))
        password = self.presenter.link.address.password
        protected = Text.assemble(". The password is ", strong(password, KEY)) if password else Text()
        lines = wrapped(Text.assemble(text, strong(typed_out, KEY), protected), width, 5)
        if (invitation := invitation_to(self.presenter.joined)) and not has_code:
            lines += wrapped(Text.assemble("In a browser, open ", strong(invitation.link, KEY)), width)
        return lines

    def _seat(self, view: TerminalView, index: int) -> Text:
        lobby, seat = self.presenter, view.state.seats[index]
        if seat.is_open:
            name = view.mark(index) + dim(
                f"{seat.name} (open)" if seat.name and view.state.parent else "open seat"
            )
        elif index == lobby.link.seat:
            name = button(view.player(index, 18) + dim(" (you)"), Do.COLOUR)
        else:
            name = view.player(index, 18)
        remove = button(strong(" ×", KEY), Unseat(seat.colour)) if lobby.may_unseat(index) else Text("  ")
        if team := teams_by_seat(view.state).get(index):
            name = Text.assemble(strong(f"{team[-1]} "), name)
        return spread(name, sentence(view, (lobby.seat_note(index),)) + remove, _COLUMN)

    def perform(self, action: Action) -> None:
        if action is Do.HELP:
            self.app.push_screen(help_pages(PLAY_KEYS, self.view().state.settings, "Rules"))
        elif action is Do.INVITE:
            self.app.push_screen(InviteDialog(self.presenter.joined))
        elif passed_on := self._form.take(action):
            self._arrange(passed_on)

    def _arrange(self, action: Action) -> None:
        lobby = self.presenter
        match action:
            case Adjust("map") | Do.MAPS | Do.MAP_FILE if lobby.may_configure:
                lobby.work.in_order(partial(self._change_map, action))
            case Adjust(option, step):
                super().perform(lobby.options.stepped(option, step, lobby.link.state))
            case _:
                super().perform(action)

    async def _change_map(self, action: Action) -> None:
        lobby = self.presenter
        await wait_for_start(lobby.link)
        if board := await ask_map(self.app, action, lobby.maps, lobby.link.state.board):
            await lobby.use_map(board)
