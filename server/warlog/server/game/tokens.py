"""What proves a right to a seat: a token, of which only the hash is kept."""

import hashlib
from collections.abc import Collection

from warlog.protocol import limits
from warlog.rules.errors import Refusal

NO_TOKEN = b""  # in place of one that is void

_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that look alike


def readable(entropy: bytes) -> str:
    """One character for each byte. The first is a letter, so the whole never passes for a number."""
    return _LETTERS[entropy[0] % 23] + "".join(_LETTERS[byte % len(_LETTERS)] for byte in entropy[1:])


def token_hash(token: str) -> bytes:
    if len(token) < limits.MIN_TOKEN_LENGTH:
        raise Refusal("bad_token", f"A token is at least {limits.MIN_TOKEN_LENGTH} characters long.")
    return hashlib.sha256(token.encode()).digest()


def device_token(token: bytes, device: bytes | None) -> bytes:
    """What is stored for a token that works only on that device, and only while it is the seat's person's."""
    return hashlib.sha256(token + (device or b"")).digest()


class Tokens:
    """The hash of each player's token in one game."""

    def __init__(self, by_player: dict[int, bytes], old: Collection[bytes] = ()) -> None:
        """The `old` ones are from before the store had a group."""
        self._by_player, self._old = by_player, old

    def old_token_of(self, player: int | None) -> bytes | None:
        token = None if player is None else self._by_player.get(player)
        return token if token in self._old else None

    def has_new_token(self, player: int) -> bool:
        return self._by_player.get(player, NO_TOKEN) not in (NO_TOKEN, *self._old)

    def player_with(self, token: bytes) -> int | None:
        return next((player for player, known in self._by_player.items() if known == token), None)

    def give(self, player: int, token: bytes) -> None:
        self._by_player[player] = token
