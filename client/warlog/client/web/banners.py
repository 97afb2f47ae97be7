"""What a browser is shown on top of any page: questions, the way to the next game, and the invitation."""

import asyncio
from contextlib import suppress
from functools import partial

from warlog.client.net.address import is_this_machine, isolation, parse_address
from warlog.client.presentation.core.actions import Reply
from warlog.client.presentation.core.front_end import Exit
from warlog.client.presentation.core.questions import Questions
from warlog.client.presentation.core.results import LEFT_OUT
from warlog.client.presentation.core.wording import Emphasis
from warlog.client.presentation.lobby.invitation import invitation_for, qr_code
from warlog.client.web import schema
from warlog.client.web.front_end import BrowserFrontEnd
from warlog.client.web.text import button
from warlog.client.web.visit import Visit, first_of
from warlog.rules.errors import InputError, Refusal
from warlog.rules.state import Stage


class _QuestionBanner(BrowserFrontEnd):
    """The front end of a tab's questions. They stay its own while it shares the spectators' screen."""

    def __init__(self, visit: Visit) -> None:
        super().__init__()
        self._visit = visit
        self.questions = Questions(self, lambda: visit.followed.link if visit.followed else visit.link)

    def redraw_soon(self) -> None:
        shown: schema.Question | None = None
        if asked := self.questions.current:
            shown = {
                "key": asked.key,
                "title": asked.title,
                "text": asked.text,
                "words": asked.words,
                "more": asked.more_text,
                "yes": button(asked.yes),
                "no": button(asked.no),
                "isOffer": asked.is_offer,
            }
        self._visit.tab.add(question=shown)

    def toast(self, text: str, emphasis: Emphasis = Emphasis.STRONG) -> None:
        self._visit.front.toast(text, emphasis)

    def leave(self, result: Exit) -> None:
        self._visit.front.leave(result)


async def keep_banners(visit: Visit) -> None:
    """Raises when the visit's link fails, as it does if the device is removed."""
    if visit.device.is_television:
        return await _follow_group(visit)
    banner = _QuestionBanner(visit)
    questions, replies = banner.questions, asyncio.Queue[Reply](1)

    def take(reply: Reply) -> None:
        with suppress(asyncio.QueueFull):
            replies.put_nowait(reply)

    async def answer() -> None:
        while True:
            await questions.answer(await replies.get())

    visit.tab.on_reply = take
    try:
        return await first_of(_follow_group(visit), _reopen_for_whispers(visit), questions.follow(), answer())
    finally:
        del banner.questions  # they refer to each other


async def _reopen_for_whispers(visit: Visit) -> None:
    """A device that was vouched for may read the earlier whispers, and only a new connection is sent them."""
    while True:
        before = {seat.person: seat.talk_from for seat in visit.seats_in(visit.game_in_path)}
        await visit.link.until(partial(visit.has_news, visit.group))
        seats = visit.seats_in(visit.game_in_path)
        if visit in visit.common.seated and any(
            seat.talk_from < before.get(seat.person, 0) for seat in seats
        ):
            visit.redirect(visit.opening.path)


async def _follow_group(visit: Visit) -> None:
    offered: str | None = None
    while True:
        known = visit.group
        held = (seat.game for seat in known.seats if seat.is_held and seat.game != visit.game_in_path)
        rematch: schema.NextGame | None = None
        if not visit.device.is_television and (game := next(held, None)):
            offered, rematch = game, {"game": game, "label": "Join the rematch"}
        elif offered and await _is_left_out(visit, offered):
            rematch = {"game": offered, "label": f"{LEFT_OUT} Tap to watch, or to ask for a seat."}
        visit.tab.add(rematch=rematch, playsAs=visit.seated_names())
        visit.tab.add(invitation=await _invitation(visit))
        await visit.link.until(partial(visit.has_news, known))


async def _is_left_out(visit: Visit, game: str) -> bool:
    with suppress(Refusal):
        return not visit.seats_in(game) and (await visit.summary(game)).stage is Stage.PLAYING
    return False


async def offer_next_game(visit: Visit) -> None:
    """For someone who is reading about a finished game, with no seat held for them."""
    while True:
        offer: schema.NextGame | None = None
        with suppress(Refusal):
            if (game := visit.group.tonight) and (await visit.summary(game)).stage is Stage.LOBBY:
                offer = {"game": game, "label": "Join the next game"}
        visit.tab.add(nextGame=offer)
        await visit.wait_for_news()


async def _invitation(visit: Visit) -> schema.Invitation | None:
    """It has the address that this browser used, unless only this machine can use that."""
    addresses = visit.common.addresses()
    with suppress(InputError):
        addresses = [parse_address(visit.opening.origin), *addresses]
    address = min(addresses, key=is_this_machine, default=None)
    game = visit.game_in_path if visit.seats_in(visit.game_in_path) else ""  # never a second try
    if address is None or (invitation := invitation_for(address.browser_url, visit.group, game)) is None:
        return None
    return {
        "address": address.browser_url.removeprefix("http://").rstrip("/"),
        "link": invitation.link,
        "qr": await visit.common.qr_codes.get(
            invitation.link, partial(asyncio.to_thread, _qr_rows, invitation.link)
        ),
        "warning": isolation([address]),
    }


def _qr_rows(link: str) -> list[str]:
    return ["".join("01"[dark] for dark in row) for row in qr_code(link)]
