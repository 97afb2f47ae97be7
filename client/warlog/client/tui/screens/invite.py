"""The QR code again, for someone who comes once the game is on."""

from textual.app import ComposeResult

from warlog.client.presentation.lobby.invitation import Invitation
from warlog.client.tui.palette import KEY
from warlog.client.tui.panels import qr
from warlog.client.tui.screens.dialogs import Notice
from warlog.client.tui.styled import dim, strong
from warlog.client.tui.widgets.lines import Lines

_ROWS_ROUND_IT = 5  # the frame, the address and the keys


class InviteDialog(Notice):
    WIDTH = 80

    def __init__(self, invitation: Invitation) -> None:
        super().__init__("Join or watch in a browser")
        self._invitation = invitation

    def body(self) -> ComposeResult:
        yield Lines(id="invitation")

    def redraw(self) -> None:
        code = qr.lines(self._invitation, self.look, self.inner_width, self.app.size.height - _ROWS_ROUND_IT)
        lines = [*(code or [dim("A larger window shows a QR code.")]), strong(self._invitation.root, KEY)]
        for line in lines:
            line.pad_left((self.inner_width - line.cell_len) // 2)
        self.lines("invitation").show(lines)
