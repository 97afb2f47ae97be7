"""Requests by which a device says whose it is. The link must have the role of a person."""

from collections.abc import Callable
from functools import partial

from warlog.client.net.link import Link
from warlog.protocol import messages as m
from warlog.protocol.group import Person


async def introduce(link: Link, name: str, *, numbered: bool = False) -> Person:
    """It is refused with `name_taken` if the name is that of a member whose device this is not."""
    reply = await link.ask(partial(m.Introduce, name=name, numbered=numbered), m.Introduced)
    return Person(reply.person, reply.name)


async def claim_name(link: Link, name: str, on_asked: Callable[[m.Asked], object]) -> Person:
    """Says "I am Ann", and waits for someone to agree. To give up, cancel this and close the link."""
    while True:
        reply: m.Introduced | m.Asked = await link.ask(
            partial(m.ClaimName, name=name), m.Introduced | m.Asked
        )
        if isinstance(reply, m.Introduced):
            return Person(reply.person, reply.name)
        on_asked(reply)
        await link.until(partial(_is_settled, link, reply.words))


def _is_settled(link: Link, words: str) -> bool:
    """A new connection has no claim waiting either, so it makes the claim again."""
    return link.session.group is not None and link.session.group.own_request != words
