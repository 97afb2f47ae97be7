"""Tokens, one-time codes, and the brakes on those who ask too much or guess."""

import hashlib
from collections import Counter
from collections.abc import Callable
from typing import Generic, TypeVar

from warlog.protocol import limits
from warlog.rules.errors import Refusal

CODE_SECONDS = 600
FREE_GUESSES = 3
LONGEST_WAIT = 4.0
FORGIVEN_AFTER = 300.0

_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that look alike
_OWN_MACHINE = ("127.0.0.1", "::1")

T = TypeVar("T")


def readable(entropy: bytes) -> str:
    """One character for each byte. The first is a letter, so the whole never passes for a number."""
    return _LETTERS[entropy[0] % 23] + "".join(_LETTERS[byte % len(_LETTERS)] for byte in entropy[1:])


def token_hash(token: str) -> bytes:
    if len(token) < limits.MIN_TOKEN_LENGTH:
        raise Refusal("bad_token", f"A token is at least {limits.MIN_TOKEN_LENGTH} characters long.")
    return hashlib.sha256(token.encode()).digest()


class Allowance:
    """A token bucket."""

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second, self._burst = per_second, burst
        self._left = burst
        self._counted_at = float("-inf")

    def spend(self, amount: float, now: float) -> bool:
        self._left = min(self._burst, self._left + (now - self._counted_at) * self._per_second)
        self._counted_at = now
        if amount > self._left:
            return False
        self._left -= amount
        return True


class Crowd(Generic[T]):
    """Those who are connected, within the limits and a `margin` above them."""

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


class Guesses:
    """Spaces out the password tries of an address that keeps failing, over all its connections."""

    def __init__(self) -> None:
        self._failures: dict[str, tuple[int, float]] = {}

    def may_try(self, address: str, now: float) -> bool:
        failures, last = self._failures.get(address, (0, 0.0))
        return failures < FREE_GUESSES or now >= last + min(LONGEST_WAIT, failures / FREE_GUESSES)

    def failed(self, address: str, now: float) -> None:
        self._failures = {key: seen for key, seen in self._failures.items() if now - seen[1] < FORGIVEN_AFTER}
        self._failures[address] = (self._failures.get(address, (0, 0.0))[0] + 1, now)


class SeatCodes:
    """Codes that move a seat to another machine. They live in memory, so a restart voids them."""

    def __init__(self, entropy: Callable[[int], bytes]) -> None:
        self._entropy = entropy
        self._issued: dict[tuple[str, int], tuple[str, float]] = {}
        self._redeemed_by: dict[str, bytes] = {}

    def issue(self, game: str, player: int, now: float) -> str:
        """A seat's new code replaces its old one."""
        code = readable(self._entropy(8))
        self._issued[game, player] = (code, now + CODE_SECONDS)
        return f"{code[:4]}-{code[4:]}".upper()

    def redeem(self, typed: str, token: bytes, now: float) -> tuple[str, int]:
        """The game and player. Only the token that first used a code may present it again."""
        wanted = typed.lower().replace("-", "").replace(" ", "")
        for seat, (code, expires) in self._issued.items():
            if code == wanted and now < expires and self._redeemed_by.setdefault(code, token) == token:
                return seat
        raise Refusal("bad_code", "That code is wrong, used or expired. Ask the host for a new one.")
