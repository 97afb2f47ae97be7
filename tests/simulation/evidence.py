"""All that the checker of an evening is given: frames and stored bytes, each with its time in seconds."""

from math import inf

from attrs import Factory, define


@define(eq=False)
class ServerRun:
    """From one start of the server to its crash."""

    password: str
    is_open: bool
    ended: float = inf


@define(eq=False)
class Connection:
    """As the server's socket had it."""

    run: ServerRun
    is_own_machine: bool
    heard: list[tuple[float, bytes]] = Factory(list)
    sent: list[tuple[float, bytes]] = Factory(list)
    closed: float = inf


@define
class Evidence:
    """A record is `stored` once it is on disk, and `settled` once the server must know that it is."""

    owner_key: str
    connections: list[Connection] = Factory(list)
    logs: dict[str, list[tuple[bytes, bytes]]] = Factory(dict)
    stored: dict[tuple[str, int], float] = Factory(dict)  # by log and record, here and below
    settled: dict[tuple[str, int], float] = Factory(dict)
