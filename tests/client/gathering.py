"""A real server whose door is shut to this machine too, and the devices of the people who come to it."""

import asyncio
from contextlib import asynccontextmanager

from attrs import evolve as replace

from tests.server.live import live_server
from warlog.client.net.link import Link
from warlog.client.net.people import claim_name
from warlog.protocol import messages as m
from warlog.protocol.group import Role
from warlog.protocol.limits import PROTOCOL_VERSION
from warlog.server.transport.allowed_hosts import AllowedHosts


@asynccontextmanager
async def gathering(folder, **options):
    """Whoever uses its address has the invitation."""
    async with live_server(folder, names=AllowedHosts(["proxy.test"]), **options) as live:
        live.address = replace(live.address, invitation=live.service.invitation())
        yield live


def device(live, role=Role.PERSON, **hello):
    key = f"the key of device number {next(live.device_numbers)}"  # the same two words in every run
    greeting = m.Hello(PROTOCOL_VERSION, key=key, role=role, **hello)
    return Link(live.address, greeting=lambda _: greeting)


def in_background(live, work):
    task = asyncio.ensure_future(work)

    async def stop():
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)

    live.stack.push_async_callback(stop)
    return task


async def knock(live, name, role=Role.PERSON):
    """Returns the two words, and a task that ends with the answer."""
    link = device(live, role, asking=name)
    task = in_background(live, live.enter(link))
    await link.until(lambda: link.session.waiting)
    return link.session.waiting.words, task


async def claim(live, name):
    """A new device says that it is theirs. Returns its link, and a task that ends with the answer."""
    link = await live.enter(device(live, invitation=live.address.invitation))
    return link, in_background(live, claim_name(link, name, lambda _: None))
