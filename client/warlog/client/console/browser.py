"""`--web`: the seats go to a browser, and this process serves the game and keeps its records."""

import asyncio
import os
import subprocess
import sys
import threading
from typing import NoReturn
from urllib.parse import quote, urlencode

from attrs import evolve as replace

from warlog.client.data.folder import Ticket
from warlog.client.joining.game import JoinedGame, Seated, attend, verdict_text
from warlog.client.net.requests import list_games
from warlog.client.plain.inviting import Inviter
from warlog.client.plain.streams import say
from warlog.client.presentation.text.narration import outcome_text
from warlog.protocol.group import Role
from warlog.rules.errors import InputError
from warlog.rules.state import Stage


async def hand_to_browser(seated: JoinedGame) -> NoReturn:
    """Runs until it is cancelled. A browser that opens a seat replaces this process in it."""
    endpoint = seated.endpoint
    if endpoint.own_server is None:
        raise InputError(
            f"--web opens games that this computer serves, and this one is at {endpoint.address}. "
            "To move your seat to a browser, open the invitation there and give your name."
        )
    tickets, link = list(seated.tickets.values()), _own_link(seated)
    game = (await list_games(seated.link, seated.game))[0]
    # As a program, so that nobody counts as connected while the browser is closed.
    async with attend(endpoint, game, role=Role.PROGRAM) as joined:
        say(f"Game {joined.game}.")
        Inviter(seated).greet()
        say(f"Your browser opens this link, which is for you alone:\n{link}")
        say("Keep this window open while you play. Ctrl-C stops the server.")
        _open(link)
        rematch = await _follow(joined, tickets)
    while True:
        async with rematch as joined:
            # The page takes the same seats to the rematch, with a nonce of its own.
            commitment = joined.link.state.commitment
            tickets = [replace(each, game=joined.game, commitment=commitment, nonce=b"") for each in tickets]
            for ticket in tickets:
                endpoint.home.keep(ticket)
            say(f"The rematch is game {joined.game}.")
            rematch = await _follow(joined, tickets)


def _own_link(seated: JoinedGame) -> str:
    """It makes the browser this same device while the server runs. A browser never sends what follows #."""
    endpoint, tickets = seated.endpoint, seated.tickets.values()
    secrets = [
        ("owner", endpoint.owner_key),
        *(("seat", ticket.token) for ticket in tickets),
        ("host", seated.host_key.token if seated.host_key else ""),
        ("password", endpoint.address.password),
    ]
    fragment = urlencode([(key, value) for key, value in secrets if value], quote_via=quote)
    # A certificate from --tls-cert is for the server's public name, and not for 127.0.0.1.
    address = seated.addresses[0] if endpoint.address.tls else endpoint.address
    return f"{address.browser_url}{'play' if tickets else 'watch'}/{seated.game}#{fragment}"


def _open(link: str) -> None:
    """In a process of its own, so that the browser neither blocks the game nor ends at Ctrl-C."""
    # Without TERM, Python picks no text browser.
    without_terminal = {name: value for name, value in os.environ.items() if name != "TERM"}
    threading.Thread(
        target=lambda: subprocess.run(
            [sys.executable, "-I", "-m", "webbrowser", "-t", link],
            env=without_terminal,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ),
        daemon=True,
    ).start()


async def _follow(joined: JoinedGame, tickets: list[Ticket]) -> Seated:
    """Follows the game to its end, waits until someone asks for a rematch, and returns that."""
    link, home = joined.link, joined.endpoint.home
    try:
        await link.until(lambda: link.is_over)
    except asyncio.CancelledError:
        if link.state.stage is Stage.LOBBY and not joined.is_hosted_rematch:
            await joined.abandon_if_in_lobby()
        else:
            say(f"The game is saved. `warlog resume {joined.game} --web` goes on with it.")
        raise
    verdict = await asyncio.shield(joined.verdict)
    say(f"{outcome_text(link.state, None)} {verdict_text(verdict)}")
    for ticket in tickets:
        home.discard(ticket)
    await link.until(lambda: link.session.status and link.session.status.rematch)
    return await joined.rematch()
