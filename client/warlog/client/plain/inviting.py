"""How others get in, as lines of text."""

import sys

from rich.console import Console

from warlog.client.joining.game import JoinedGame
from warlog.client.net.address import isolation
from warlog.client.plain.streams import is_terminal, say
from warlog.client.presentation.lobby.invitation import (
    HOW_TO_RETURN,
    Invitation,
    invitation_to,
    missing_text,
    no_invitation_text,
)
from warlog.rules.state import Stage


class Inviter:
    """Says how to join, and keeps that true: the key is renewed, and the missing come back."""

    def __init__(self, joined: JoinedGame) -> None:
        self._joined = joined
        self._key = self._missing = ""

    def greet(self) -> None:
        joined = self._joined
        if addresses := joined.addresses:
            say(f"Others join with: {' or '.join(f'warlog join {address}' for address in addresses)}")
        if warning := isolation(addresses) or joined.search_trouble:
            say(warning)
        if joined.browser_urls:
            say(f"In a browser: {' or '.join(joined.browser_urls)}")
            self._show_unasked()
        if joined.link.state.turns and (missing := missing_text(joined)):
            self._missing = missing
            say(f"{missing} {HOW_TO_RETURN}")

    def tell_changes(self) -> None:
        link, invitation = self._joined.link, invitation_to(self._joined)
        if link.state.stage is Stage.LOBBY and invitation and self._key not in ("", invitation.key):
            self._show_unasked()
        if self._missing and link.session.status and self._missing != (missing := missing_text(self._joined)):
            self._missing = missing
            if not link.is_over:
                say(missing or "Nobody is missing now.")

    def _show_unasked(self) -> None:
        """On a terminal only, since the key belongs in no log."""
        if is_terminal(sys.stdout) and (invitation := invitation_to(self._joined)):
            self._key = invitation.key
            show_invitation(self._joined)


def show_invitation(joined: JoinedGame) -> None:
    if invitation := invitation_to(joined):
        say(f"This link lets a friend in: {invitation.link}")
        print_qr(invitation)
    else:
        say(no_invitation_text(joined))


def print_qr(invitation: Invitation) -> None:
    """On a terminal only: it holds the key, which belongs in no log."""
    console = Console()
    if is_terminal(console.file) and console.encoding.startswith("utf"):
        for row in invitation.blocks(*console.size):
            console.print(row, style="bright_white on #000000")
