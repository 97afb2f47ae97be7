"""A game that is being followed to its end, by the people at one screen or by a spectator."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from attrs import frozen

from warlog.client.data.folder import SeatChoices
from warlog.client.net.address import Address
from warlog.client.net.link import Link
from warlog.client.net.requests import download
from warlog.log.audit import Audit
from warlog.log.chain import Log
from warlog.rules.commands import Abandon, Leave, SetReady
from warlog.rules.errors import WarlogError
from warlog.rules.state import Stage

COPY_SECONDS = 20.0  # how long a server may be silent while its log is downloaded


@frozen
class OwnServer:
    """The server runs in this process, so it stops when the player leaves."""

    addresses: Callable[[], list[Address]]  # at which others join; empty for a private game
    serves_pages: bool = False
    search_trouble: Callable[[], str] = str  # why a bare `warlog join` cannot find it; empty if it can


@frozen
class AuditedCopy:
    """The revealed log of a finished game, its audit, and where the copy was saved."""

    log: Log
    audit: Audit
    saved: Path | None


class FollowedGame:
    def __init__(self, links: list[Link], name: str, own_server: OwnServer | None = None) -> None:
        self._links, self.game = links, links[0].state.game
        self.name = name  # what a spectator chats as
        self.own_server = own_server
        self.choices = SeatChoices(self.game, links[0].seat)
        self.is_disowned = False  # the user has said that the one seat here is not theirs
        self.verdict: asyncio.Task[AuditedCopy | WarlogError] = asyncio.create_task(self._conclude())

    @property
    def links(self) -> list[Link]:
        """One for each person at this screen, or one spectator's. A failed one goes, except the last."""
        self._links = [link for link in self._links if not link.failure] or self._links[-1:]
        return self._links

    @property
    def link(self) -> Link:
        return self.links[0]

    def keep_choices(self, choices: SeatChoices) -> None:
        self.choices = choices

    async def _judge(self, log: Log) -> AuditedCopy:
        raise NotImplementedError

    def audit_note(self, verdict: AuditedCopy) -> str:
        return "A copy is in your replays." if verdict.saved else "No copy could be saved."

    async def started(self) -> None:
        await asyncio.gather(*(link.until(partial(_has_started, link)) for link in self.links))

    @property
    def addresses(self) -> list[Address]:
        return self.own_server.addresses() if self.own_server else []

    @property
    def browser_urls(self) -> list[str]:
        """Where other people's browsers find our own server, the likeliest first."""
        own = self.own_server
        return [address.browser_url for address in own.addresses()] if own and own.serves_pages else []

    @property
    def search_trouble(self) -> str:
        return self.own_server.search_trouble() if self.own_server else ""

    @property
    def others_depend_on_us(self) -> bool:
        return bool(self.addresses) and not self.link.is_over

    @property
    def resume_command(self) -> str:
        """Empty if the game could not be saved on this computer."""
        return "warlog resume"

    @property
    def is_hosted_rematch(self) -> bool:
        """If so, its lobby is kept when our server stops, since it holds the others' seats."""
        return False

    def link_of(self, seat: int | None) -> Link | None:
        return next((link for link in self.links if seat is not None and link.seat == seat), None)

    async def mark_host_ready(self) -> None:
        """The host starts the game, so the lobby should not show them as not ready."""
        link, state = self.link, self.link.state
        starts_it = link.is_host and state.stage is Stage.LOBBY and not state.starts_when_full
        if starts_it and link.seat is not None and not state.seats[link.seat].ready:
            with suppress(WarlogError):
                await link.submit(SetReady(True))

    async def give_up_seat(self) -> None:
        """Leaves the lobby. If the server does not answer soon, the seat is kept."""
        if self.link.seat is not None:
            with suppress(WarlogError, TimeoutError):
                await asyncio.wait_for(self.link.submit(Leave()), 2)

    async def abandon_if_in_lobby(self) -> None:
        """For a host who is leaving: a game that never started has nothing to resume."""
        if self.link.state.stage is Stage.LOBBY:
            with suppress(WarlogError, TimeoutError):
                await asyncio.wait_for(self.link.submit(Abandon()), 2)

    async def _conclude(self) -> AuditedCopy | WarlogError:
        """When the game ends, fetch the revealed log and audit it."""
        link = self.link
        try:
            await link.until(lambda: link.is_over)
            log = await self._download(link)
        except TimeoutError:
            return WarlogError(
                "There is no audit: the server left before its log was copied. Join again later."
            )
        except WarlogError as error:
            if self.link is not link:  # another seat at this screen goes on
                return await self._conclude()
            return WarlogError(f"There is no audit. {error}") if link.is_over else error
        return await self._judge(log)

    async def _download(self, link: Link) -> Log:
        """The timeout restarts with each message, so a long log arrives and a lost server is given up."""

        def restart_timeout() -> None:
            if link.session.is_current and not timeout.expired():
                timeout.reschedule(asyncio.get_running_loop().time() + COPY_SECONDS)

        async with asyncio.timeout(COPY_SECONDS) as timeout:
            link.listeners.append(restart_timeout)
            try:
                return await download(link, self.game)
            finally:
                link.listeners.remove(restart_timeout)


def _has_started(link: Link) -> bool:
    return link.state.turns > 0
