"""The QR code, for someone who comes once the game is on."""

from rich.text import Text
from textual.app import ComposeResult

from warlog.client.joining.followed import FollowedGame
from warlog.client.presentation.core.actions import Do, offer
from warlog.client.presentation.lobby.invitation import (
    HOW_TO_RETURN,
    invitation_to,
    missing_text,
    no_invitation_text,
)
from warlog.client.tui.palette import KEY
from warlog.client.tui.panels import qr
from warlog.client.tui.screens.dialogs import Notice
from warlog.client.tui.styled import dim, side_by_side, strong, wrapped
from warlog.client.tui.widgets.lines import Lines

_HOW_TO_JOIN = "Scan the code with a phone, or open the link. warlog join takes the link too."
_ROWS_ROUND_IT = 5  # the frame, the link and the keys
_LEAST_TEXT_WIDTH = 20
_REDRAW_SECONDS = 0.25


class InviteDialog(Notice):
    TITLE_TEXT = "Invite a friend"
    WIDTH = 80
    BANNER_ROW = None  # clear of the code, which the next friend may be scanning

    def __init__(self, joined: FollowedGame) -> None:
        super().__init__(self.TITLE_TEXT)
        self._joined = joined

    def body(self) -> ComposeResult:
        yield Lines(id="invitation")

    def on_mount(self) -> None:
        self.set_interval(_REDRAW_SECONDS, self.redraw)

    def redraw(self) -> None:
        width, invitation = self.inner_width, invitation_to(self._joined)
        missing, code, link = missing_text(self._joined), [], []
        if invitation:
            code = qr.lines(invitation, self.look, width, self.app.size.height - _ROWS_ROUND_IT)
            link = wrapped(strong(invitation.link, KEY), width)
            told = [Text(HOW_TO_RETURN if missing else _HOW_TO_JOIN)]
            if not code:
                told.append(dim("A larger window shows the QR code."))
        else:
            told = [Text(no_invitation_text(self._joined))]
        if missing:
            told.insert(0, strong(missing))
        text, code_width = Text("\n\n").join(told), code[0].cell_len if code else 0
        if code and (room := width - code_width - 2) >= _LEAST_TEXT_WIDTH:
            lines = side_by_side([(code, code_width), ([Text(), *wrapped(text, room)], room)])
        else:
            lines = [*code, *wrapped(text, width)]
        self.lines("invitation").show([*lines, *link])


class WaitingForPlayers(InviteDialog):
    """It opens when a hosted game is resumed, and goes when all are back or at any key."""

    TITLE_TEXT = "Waiting for the others"
    CONTROLS = (offer("or any key shows the board", Do.CONFIRM),)

    def redraw(self) -> None:
        if missing_text(self._joined):
            super().redraw()
        elif self.is_active:
            self.leave(None)

    def press(self, key: str) -> bool:
        self.leave(None)
        return True
