"""Limits on the number of connections, on guessing, and on what one address may ask for."""

from collections import Counter
from typing import Generic, TypeVar

from warlog.protocol import limits
from warlog.protocol.rate_limit import RateLimit

FREE_GUESSES = 3
LONGEST_WAIT = 4.0
FORGIVEN_AFTER = 300.0

_OWN_MACHINE = ("127.0.0.1", "::1")

T = TypeVar("T")


class ConnectionLimits(Generic[T]):
    """Counts who is connected. It allows `margin` more than the limits."""

    def __init__(self, margin: int = 0) -> None:
        self.members: dict[T, str] = {}  # with their addresses
        self._margin = margin
        self._from: Counter[str] = Counter()

    def admit(self, member: T, address: str) -> str | None:
        """Returns the limit that keeps it out, if one does."""
        is_full = self._from[address] >= limits.MAX_CONNECTIONS_PER_ADDRESS + self._margin
        if is_full and address not in _OWN_MACHINE:
            return f"{limits.MAX_CONNECTIONS_PER_ADDRESS:,} connections from one address"
        if len(self.members) >= limits.MAX_CONNECTIONS + self._margin:
            return f"{limits.MAX_CONNECTIONS:,} connections"
        self.members[member] = address
        self._from[address] += 1
        return None

    def discard(self, member: T) -> None:
        if (address := self.members.pop(member, None)) is not None:
            self._from[address] -= 1
            if not self._from[address]:
                del self._from[address]


class PasswordAttempts:
    """Spaces out the password tries of an address that keeps failing, over all its connections."""

    def __init__(self) -> None:
        self._failures: dict[str, tuple[int, float]] = {}

    def may_try(self, address: str, now: float) -> bool:
        failures, last = self._failures.get(address, (0, 0.0))
        return failures < FREE_GUESSES or now >= last + min(LONGEST_WAIT, failures / FREE_GUESSES)

    def failed(self, address: str, now: float) -> None:
        self._failures = {key: seen for key, seen in self._failures.items() if now - seen[1] < FORGIVEN_AFTER}
        self._failures[address] = (self._failures.get(address, (0, 0.0))[0] + 1, now)


class Allowances:
    """A rate limit for each address."""

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second, self._burst = per_second, burst
        self._spent: dict[str, tuple[RateLimit, float]] = {}  # with the time of its last use, oldest first

    def spend(self, address: str, now: float) -> bool:
        limit, _ = self._spent.pop(address, (RateLimit(self._per_second, self._burst), now))
        self._spent[address] = limit, now
        while now - self._spent[oldest := next(iter(self._spent))][1] > self._burst / self._per_second:
            del self._spent[oldest]  # it is full again
        return limit.spend(1, now)
