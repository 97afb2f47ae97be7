"""Whoever hangs up is freed at once, by reference counting. A full collection may be hours away."""

import asyncio
import gc
from collections import Counter
from contextlib import contextmanager

import pytest

from tests.client.scenes import LAND, scene
from tests.review.games import blundered
from tests.server.live import eventually
from tests.web.tabs import errand, web_server
from tests.web.test_afterwards import stored
from warlog.server.transport.allowed_hosts import AllowedHosts

# The path, what the page sends first, and a key of the screen that shows that it has arrived.
VISITS = {
    "a player": ("/play/{playing}", errand("sit", "Ann"), "owners"),
    "a player in a lobby": ("/play/{lobby}", errand("sit", "Ann"), "seats"),
    "a newcomer": ("/play/{lobby}", {}, "page"),
    "a spectator": ("/watch/{playing}", {}, "owners"),
    "a television": ("/tv", {}, "page"),
    "the list of games": ("/", {"stay": True}, "games"),
    "a replay": ("/watch/{finished}", {}, "outline"),
    "a wrong password": ("/", {"password": "wrong"}, "notice"),
    "a stranger who asks": ("/", errand("sit", "Eve"), "door"),
    "an unknown game": ("/watch/nosuch", {}, "notice"),
}


@contextmanager
def left_to_the_garbage_collector():
    """Afterwards, it counts warlog's objects that only a collection would have freed."""
    left = Counter()
    gc.collect()
    gc.disable()
    try:
        yield left
        gc.set_debug(gc.DEBUG_SAVEALL)
        gc.collect()
        left.update(type(each).__name__ for each in gc.garbage if "warlog." in repr(type(each)))
        del left["_Socket"]  # Python 3.11's transport refers to itself, and keeps its closed socket
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
        gc.enable()


@pytest.mark.parametrize("is_abrupt", [True, False], ids=["cut off", "closed"])
@pytest.mark.parametrize("visit", VISITS)
async def test_a_browser_that_leaves_is_freed_at_once(tmp_path, visit, is_abrupt):
    path, opening, key = VISITS[visit]
    finished = stored(tmp_path, blundered("Zoe"))
    names = AllowedHosts(["proxy.example"] if "stranger" in visit else [])  # then this machine is not trusted
    async with web_server(tmp_path, "sesame" if "password" in visit else "", names=names) as server:
        playing = await server.make(scene())
        lobby = await server.make(scene(names=("Ann", "Bob")), "the token of another host")
        path = path.format(playing=playing, lobby=lobby, finished=finished)
        if "playing" in VISITS[visit][0]:
            first = await server.tab(f"/play/{playing}", **errand("sit", "Ann"))
            await first.has("owners")
            first.socket.transport.abort()

        async def come_and_go():
            tab = await server.tab(path, **opening)
            await tab.has(key)
            if key == "owners":
                await tab.send(["Pick", LAND["NAF"], False, False])
                await eventually(lambda: tab.done)
            if is_abrupt:
                tab.socket.transport.abort()
            else:
                await tab.socket.close()
            await eventually(lambda: not server.service.hub.peers and not visits_in_progress())

        await come_and_go()  # the first builds what is kept for all
        with left_to_the_garbage_collector() as left:
            await come_and_go()

        assert left == {}


def visits_in_progress():
    return [task for task in asyncio.all_tasks() if task.get_coro().__qualname__ == "Port._visit"]
