"""What `warlog invite` and `warlog group` print."""

import sys
from collections.abc import Sequence
from datetime import datetime

from warlog.client.console.printing import print_json, screen
from warlog.client.net.address import Address, isolation
from warlog.client.presentation.lobby.invitation import Invitation
from warlog.log.codec import plain
from warlog.protocol.group import GroupListing, ListedDevice, WayIn
from warlog.protocol.limits import INVITATION_HOURS
from warlog.rules.text import clean

_WAYS_IN = {
    WayIn.INVITATION: "by invitation",
    WayIn.ASKING: "by asking",
    WayIn.PASSWORD: "by password",
    WayIn.SEAT_CODE: "by seat code",
    WayIn.TICKET: "by an old seat",
    WayIn.OWN_MACHINE: "on this computer",
    WayIn.OPEN: "as a guest",
}


def print_invitation(addresses: Sequence[Address], key: str, *, has_pages: bool, as_json: bool) -> None:
    invitation, *others = (Invitation(address.browser_url, key) for address in addresses)
    if as_json:
        print_json({"link": invitation.link})
        return
    console, look = screen()
    if not has_pages:
        print("This server has no pages for browsers. Friends give the link to `warlog join`.")
    elif console.encoding.startswith("utf"):
        for row in invitation.blocks(console.width, sys.maxsize, only_ascii=look.ascii):
            console.print(row, style="bright_white on #000000")
    print(invitation.link)
    for other in others:
        print(f"Or, at another address: {other.link}")
    print(isolation(addresses) or f"Whoever opens it in the next {INVITATION_HOURS} hours joins the group.")


def print_group(group: GroupListing, as_json: bool) -> None:
    if as_json:
        print_json(plain(group._asdict()))
        return
    sections = [(person.name, person.devices) for person in group.people]
    if group.other_devices:
        sections.append(("Devices without a person:", group.other_devices))
    if not sections:
        print("The group has nobody yet. People join it by sitting down at a game that is hosted here.")
    for title, devices in sections:
        print(clean(title))
        for line in [*map(_device_line, devices)] or ["no device"]:
            print(f"  {line}")


def _device_line(device: ListedDevice) -> str:
    came = f"{datetime.fromtimestamp(device.since / 1000):%Y-%m-%d %H:%M} {_WAYS_IN[device.way_in]}"
    return (
        f"{device.id}  {clean(device.label):<16}  came {came}{', connected' if device.is_connected else ''}"
    )
