"""The owner's key, and the invitations that are signed with it."""

import hmac
import secrets
from base64 import urlsafe_b64encode
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from warlog.log.files import write_private
from warlog.protocol import limits
from warlog.protocol.owner import owner_key_path

RENEW_SECONDS = 600

_KEY_BYTES = 24
_TIME_DIGITS = 8  # hexadecimal seconds, which last until 2106
_SIGNATURE_BYTES = 12


def owner_key(store: Path) -> str:
    """The key beside a store, or "" if there is none that this user may read."""
    with suppress(OSError, UnicodeError):
        if len(key := owner_key_path(store).read_text(encoding="ascii")) == 2 * _KEY_BYTES and key.isalnum():
            return key
    return ""


def ensure_owner_key(store: Path) -> str:
    """For the server that has locked the store. On a full disk the key lasts only for this run."""
    if not (key := owner_key(store)):
        key = secrets.token_hex(_KEY_BYTES)
        with suppress(OSError):
            write_private(owner_key_path(store), key.encode())
    return key


class Invitations:
    """Each is its time of issue and a signature, so none is stored, and a restart voids none.

    `number` counts the replacements in the group's log, and a new number voids all earlier invitations.
    """

    def __init__(self, secret: str, unix_ms: Callable[[], int]) -> None:
        self._secret, self._unix_ms = secret.encode(), unix_ms
        self._issued = 0

    def current(self, number: int) -> str:
        if not 0 <= (now := self._unix_ms() // 1000) - self._issued < RENEW_SECONDS:
            self._issued = now
        return self._signed(number, self._issued)

    def is_good(self, invitation: str, number: int) -> bool:
        try:
            issued = int(invitation[:_TIME_DIGITS], 16)
        except ValueError:
            return False
        is_fresh = abs(self._unix_ms() // 1000 - issued) <= limits.INVITATION_HOURS * 3600
        return is_fresh and hmac.compare_digest(invitation.encode(), self._signed(number, issued).encode())

    def _signed(self, number: int, issued: int) -> str:
        signature = hmac.digest(self._secret, f"invitation {number} {issued}".encode(), "sha256")
        return f"{issued:0{_TIME_DIGITS}x}{urlsafe_b64encode(signature[:_SIGNATURE_BYTES]).decode()}"
