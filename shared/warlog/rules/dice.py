"""Where chance comes from: draws that anyone can recompute once the game's secret is revealed."""

import hashlib
import hmac
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import count
from typing import Protocol, TypeVar

from warlog.rules.state import State

SECRET_BYTES = 32
MAX_NONCE_BYTES = 64
MAX_SEED = 2**63 - 1

T = TypeVar("T")


class Purpose(StrEnum):
    """Each has a counter of its own, so one kind of draw never shifts another."""

    ORDER = "order"
    DEAL = "deal"
    SCATTER = "scatter"
    MISSION = "mission"
    ROLL = "roll"
    CARD = "card"


class Dice(Protocol):
    def draw(self, purpose: Purpose, counter: int, sides: int) -> int:
        """A number from 0 to `sides` - 1, always the same for the same arguments."""

    def reveal(self) -> bytes:
        """What an auditor needs in order to repeat every draw."""


def commit(secret: bytes) -> bytes:
    return hashlib.sha256(b"warlog commitment" + secret).digest()


def secret_from_seed(seed: int) -> bytes:
    return hashlib.sha256(b"warlog seeded secret" + str(seed).encode()).digest()


def mac(key: bytes, message: bytes) -> bytes:
    return hmac.digest(key, message, "sha256")


class CommittedDice:
    def __init__(self, secret: bytes, nonces: Iterable[bytes]) -> None:
        mixed = b"".join(bytes([len(nonce)]) + nonce for nonce in nonces if nonce)
        self._secret, self._key = secret, hashlib.sha256(b"warlog dice" + secret + mixed).digest()

    def draw(self, purpose: Purpose, counter: int, sides: int) -> int:
        message = purpose.encode() + b"\0" + counter.to_bytes(8)
        unbiased, attempt = 2**64 - 2**64 % sides, 0
        while (number := int.from_bytes(mac(self._key, message + attempt.to_bytes(4))[:8])) >= unbiased:
            attempt += 1
        return number % sides

    def reveal(self) -> bytes:
        return self._secret


def dice_for(state: State, secret: bytes) -> CommittedDice:
    return CommittedDice(secret, (seat.nonce for seat in state.seats))


def shuffled(
    items: Iterable[T],
    dice: Dice,
    purpose: Purpose,
    counter: Iterator[int] | None = None,
    most: int | None = None,
) -> list[T]:
    """Draw the items, or `most` of them, one by one from those that remain. `counter` starts at 0 if None."""
    remaining, counter = list(items), counter or count()
    return [remaining.pop(dice.draw(purpose, next(counter), len(remaining))) for _ in remaining[:most]]
