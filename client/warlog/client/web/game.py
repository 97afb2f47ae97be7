"""A game that the gateway follows for a browser, through the hub and its protocol like any other client."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Self

from warlog.client.joining.followed import AuditedCopy, FollowedGame
from warlog.client.net.tasks import cancel
from warlog.client.presentation.core.actions import Action, Reply
from warlog.client.presentation.core.front_end import Exit
from warlog.client.presentation.turn.live import LivePresenter
from warlog.client.presentation.turn.player import Player
from warlog.client.presentation.turn.resuming import has_said, unmade
from warlog.client.presentation.turn.spectator import Spectator
from warlog.client.web.front_end import BrowserFrontEnd
from warlog.client.web.intents import Answer, Fetch, PageAction, Resume, Say, read_intent
from warlog.client.web.pictured_lobby import PicturedLobby
from warlog.client.web.pictures import Pictures, picture_path
from warlog.log.audit import audit
from warlog.log.chain import Log
from warlog.rules.errors import Refusal
from warlog.rules.state import Stage

# One thread, since every browser audits its game at the same moment.
_worker = ThreadPoolExecutor(1, "warlog-web")


class BrowserGame(FollowedGame):
    """Use it with `async with`, inside its links."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        cancel(self.verdict)

    def audit_note(self, verdict: AuditedCopy) -> str:
        return "The host's computer ran it."

    async def _judge(self, log: Log) -> AuditedCopy:
        return AuditedCopy(log, await asyncio.wrap_future(_worker.submit(audit, log)), None)


async def present(
    front: BrowserFrontEnd,
    followed: FollowedGame,
    pictures: Pictures,
    resume: Resume | None = None,
    first: Sequence[PageAction] = (),
) -> Exit:
    """Show the lobby if it is still open, and then the board."""
    if followed.link.state.stage is Stage.LOBBY:
        if result := await front.present(PicturedLobby(front, followed, pictures), first):
            return result
        first = ()
    if not followed.link.state.turns:
        return Refusal("called_off", "The game was called off.")
    await followed.started()
    picture = await pictures.of(followed.link.state.board, followed.game)
    front.show(picture=picture_path(picture))
    live = LivePresenter(front, followed)
    if resume and resume.picks is None and isinstance(live.role, Spectator):
        live.role.look_back_to(resume.at)
    if live.player:
        first = _still_to_do(live.player, resume) if resume else ()
    return await front.present(live, first)


def _still_to_do(player: Player, resume: Resume) -> list[Action | Say]:
    """The resent intents that did not reach the log before the connection was lost."""
    intents = list(map(read_intent, resume.intents))
    actions = [intent for intent in intents if not isinstance(intent, Say | Answer | Fetch | Reply)]
    unsent = [
        each for each in intents if isinstance(each, Say) and not has_said(player, each.text, resume.at)
    ]
    return [*(unmade(player, resume.at, resume.picks, actions) if resume.picks else ()), *unsent]
