"""Getting a browser let in. Until then its page is told nothing of the games or the people."""

import asyncio
from contextlib import AsyncExitStack
from functools import partial

from warlog.client.net.link import Link
from warlog.client.presentation.core.wording import Emphasis
from warlog.client.web.device import Device
from warlog.client.web.front_end import BrowserFrontEnd
from warlog.client.web.tab import Tab
from warlog.rules.errors import Refusal
from warlog.rules.text import clean

RETRY_SECONDS = 3.0
TELEVISION_NAME = "Television"

_HOW_TO_GET_IN = "Scan the QR code on a friend's screen, or ask here to be let in."
_STALE_INVITATION = "That invitation has expired, or is not for this group."
_NOBODY_TO_ASK = (
    "Nobody is connected who could let you in. Get the invitation from the host: the QR code, or its link. "
    "This page goes on by itself when somebody connects."
)
_NOBODY_FOR_TELEVISION = (
    "Nobody is connected who could let this television in. Open the invitation on a phone, "
    "and the question comes up there."
)


async def enter(tab: Tab, device: Device, stack: AsyncExitStack) -> Link:
    """Returns an open link once the browser is in. It keeps trying, since another tab may get it in."""
    front, errand = tab.front, device.opening.errand
    name, code = (clean(errand.name), clean(errand.code)) if errand else ("", "")
    answer = ""  # it stays on show while the page keeps trying
    if device.is_television:
        name = TELEVISION_NAME
    while True:
        try:
            link = device.link_at_door(name, code)
            link.listeners.append(show_words := partial(_show_words, front, link, device))
            try:
                await stack.enter_async_context(link)
            finally:
                link.listeners.remove(show_words)
        except Refusal as refusal:
            refusal.__traceback__ = None  # its frames hold the link, which holds it
            match refusal.code:
                case "not_let_in":
                    text, name = answer or _how_to_get_in(device), ""
                case "bad_code" | "too_many_tries" if code:
                    front.toast(str(refusal), Emphasis.BAD)
                    code = ""
                    continue
                case "nobody_to_ask":
                    text = _NOBODY_FOR_TELEVISION if device.is_television else _NOBODY_TO_ASK
                case "too_many_requests":
                    text = f"{refusal} This page asks again by itself."
                case "no_answer" if device.is_television:
                    continue
                case "no_answer" | "request_refused" | "bad_name":
                    text = answer = str(refusal)
                    name = ""
                case _:
                    raise
            front.show(page="door", door={"text": text, "mayAsk": not name})
            if not name:
                tab.add(errandDone=True)
            await asyncio.sleep(RETRY_SECONDS)
        else:
            front.clear_page()
            return link


def _how_to_get_in(device: Device) -> str:
    return f"{_STALE_INVITATION} {_HOW_TO_GET_IN}" if device.opening.invitation else _HOW_TO_GET_IN


def _show_words(front: BrowserFrontEnd, link: Link, device: Device) -> None:
    if waiting := link.session.waiting:
        whom = "this television" if device.is_television else "you"
        text = f"Everyone at {waiting.machine} sees these two words. Any one of them can let {whom} in."
        front.show(page="waiting", waiting={"words": waiting.words, "text": text})
