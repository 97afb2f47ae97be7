"""How others get in, as lines of text."""

from rich.console import Console

from warlog.client.joining.game import JoinedGame
from warlog.client.net.address import isolation
from warlog.client.plain.streams import is_terminal
from warlog.client.presentation.lobby.invitation import Invitation, invitation_to


def invite(joined: JoinedGame) -> None:
    if addresses := joined.addresses:
        print(f"Others join with: {' or '.join(f'warlog join {address}' for address in addresses)}")
    if warning := isolation(addresses) or joined.search_trouble:
        print(warning)
    if invitation := invitation_to(joined.browser_urls, joined.link):
        print(f"In a browser: {' or '.join(joined.browser_urls)}")
        print_qr(invitation)
    print(end="", flush=True)


def print_qr(invitation: Invitation) -> None:
    """On a terminal only: it may hold the password, which belongs in no log."""
    console = Console()
    if is_terminal(console.file) and console.encoding.startswith("utf"):
        for row in invitation.blocks(*console.size):
            console.print(row, style="bright_white on #000000")
