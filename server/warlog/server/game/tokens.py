"""What proves a right to a seat: tokens, and the one-time codes that move a seat."""

import hashlib
from collections.abc import Callable

from warlog.protocol import limits
from warlog.rules.errors import Refusal

CODE_SECONDS = 600

_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that look alike


def readable(entropy: bytes) -> str:
    """One character for each byte. The first is a letter, so the whole never passes for a number."""
    return _LETTERS[entropy[0] % 23] + "".join(_LETTERS[byte % len(_LETTERS)] for byte in entropy[1:])


def token_hash(token: str) -> bytes:
    if len(token) < limits.MIN_TOKEN_LENGTH:
        raise Refusal("bad_token", f"A token is at least {limits.MIN_TOKEN_LENGTH} characters long.")
    return hashlib.sha256(token.encode()).digest()


class Tokens:
    """The hash of each player's token in one game."""

    def __init__(self, by_player: dict[int, bytes]) -> None:
        self._by_player = by_player

    def player_with(self, token: bytes) -> int | None:
        return next((player for player, known in self._by_player.items() if known == token), None)

    def give(self, player: int, token: bytes) -> None:
        self._by_player[player] = token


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
        """The game and player. Only the token that spent a code may present it again."""
        for seat, (code, expires) in self._issued.items():
            if code == _normalised(typed) and now < expires and self._redeemed_by.get(code, token) == token:
                self._redeemed_by[code] = token
                return seat
        raise Refusal("bad_code", "That code is wrong, used or expired. Ask the host for a new one.")


def _normalised(typed: str) -> str:
    return typed.lower().replace("-", "").replace(" ", "")
