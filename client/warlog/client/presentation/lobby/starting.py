"""Keeping a lobby from starting by itself while its host arranges it."""

from contextlib import suppress

from warlog.client.net.link import Link
from warlog.rules.commands import WaitForStart
from warlog.rules.errors import Refusal
from warlog.rules.state import Stage


async def wait_for_start(link: Link) -> None:
    """It does nothing for someone who cannot change the map or the options."""
    state = link.state
    if link.is_host and state.stage is Stage.LOBBY and state.starts_when_full and not state.parent:
        with suppress(Refusal):  # another of the host's screens, or the last player, was quicker
            await link.submit(WaitForStart())
