"""The commands for whoever can read a server's data folder: invite, group and remove."""

from typing import Annotated

from cyclopts import Parameter

from warlog.cli.options import AsJson, DataFolder
from warlog.cli.running import run_to_end
from warlog.client.console.asking import LineDialogue
from warlog.client.console.group import print_group, print_invitation
from warlog.client.data.folder import Home
from warlog.local.owner import current_invitation, group_listing, remove_game, remove_member
from warlog.rules.errors import InputError
from warlog.rules.text import clean


def invite(*, as_json: AsJson = False, data: DataFolder = None) -> int:
    """Show the QR code and the link that let friends in. Run it on the server's computer, while that runs."""

    async def show() -> None:
        server, key = await current_invitation(Home(data))
        print_invitation(server.addresses(), key, has_pages=server.has_pages, as_json=as_json)

    return run_to_end(show())


def group(
    *,
    as_json: AsJson = False,
    remove: Annotated[
        str | None,
        Parameter(help="Put out the person of this name with their devices, or the device with this id."),
    ] = None,
    data: DataFolder = None,
) -> int:
    """List the people of the group that is hosted here, and their devices."""
    home, name = Home(data), clean(remove or "")
    if remove is not None and not name:
        raise InputError("--remove takes a name. `warlog group` lists them.")

    async def run() -> None:
        if name:
            await remove_member(home, name)
        if name and not as_json:
            print(f"{name} is out of the group. The invitation has been replaced, so earlier links are void.")
        else:
            print_group(await group_listing(home), as_json)

    return run_to_end(run())


def remove(
    game: Annotated[str, Parameter(help="The id of a game that is stored here, or its start.")],
    /,
    *,
    restore: Annotated[bool, Parameter(help="List and count it again. It stays ended.")] = False,
    data: DataFolder = None,
) -> int:
    """End a game if it is unfinished, and take it out of the lists and the standings. Its log is kept."""

    async def run() -> None:
        found = await remove_game(Home(data), game, LineDialogue(), restore=restore)
        if restore:
            print(f"Game {found} is back in the lists.")
        else:
            print(f"Game {found} is removed. Its log is kept, and --restore lists it again.")

    return run_to_end(run())
