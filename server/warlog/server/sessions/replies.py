"""Makes sure that each request gets its one reply, now or later, whatever goes wrong."""

import sqlite3
from collections.abc import Callable
from typing import TypeVar

import structlog

from warlog.protocol import messages as m
from warlog.rules.errors import Refusal
from warlog.server.job import OnResult
from warlog.server.sessions.peer import Peer
from warlog.server.world import Done, Result, failed

T = TypeVar("T")

logger = structlog.get_logger()


def attempt(peer: Peer, request: m.Request, step: Callable[[], None]) -> None:
    try:
        step()
    except Refusal as refusal:
        peer.send(m.Refused(request.id, refusal.code, refusal.message))
    except sqlite3.Error as error:
        logger.error("store cannot be read", cause=str(error))
        peer.send(m.Refused(request.id, "storage_failed", f"The server cannot read its games ({error})."))
    except Exception:
        logger.exception("request failed", request=request.tag)
        peer.send(m.Refused(request.id, "server_fault", "The server hit a fault in that request."))


def later(
    peer: Peer, request: m.Request, start: Callable[[Done[T]], None], then: Callable[[T], None]
) -> None:
    """Start something slow, and go on with its result. The peer's next message waits for that."""

    def done(result: Result[T]) -> None:
        attempt(peer, request, lambda: then(result()))
        peer.resume()

    peer.suspend()
    try:
        start(done)
    except Exception as error:
        done(failed(error))


def answering(peer: Peer, request: m.Request, reply: Callable[[int], m.Reply]) -> OnResult:
    """Counts the request as waiting until the returned function is given its result."""
    peer.waiting_commands += 1

    def answer(result: int | Refusal) -> None:
        peer.waiting_commands -= 1
        peer.send(
            m.Refused(request.id, result.code, result.message)
            if isinstance(result, Refusal)
            else reply(result)
        )

    return answer
