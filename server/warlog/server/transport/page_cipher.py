"""The server's half of the encryption of a page's socket. `static/encryption.js` is the page's, and says why.

The server sends its public key, and the page its own. Every later frame is sealed under its number, so one
that is replayed, reordered or altered does not open. Each direction has its own key,
so a frame that is sent back to its sender does not open either.
"""

from itertools import count

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

_LABEL = b"warlog page socket 1"
_KEY_BYTES = 32
_PIECE_BYTES = 2**15  # a phone opens this much between two frames of its screen


class KeyExchange:
    def __init__(self) -> None:
        self._secret = X25519PrivateKey.generate()
        self.public_key = self._secret.public_key().public_bytes_raw()

    def finish(self, page_key: bytes) -> "PageCipher":
        """Raises `ValueError` for a key of the wrong length or of low order."""
        shared = self._secret.exchange(X25519PublicKey.from_public_bytes(page_key))
        keys = HKDF(SHA256(), 2 * _KEY_BYTES, self.public_key + page_key, _LABEL).derive(shared)
        return PageCipher(send_key=keys[_KEY_BYTES:], receive_key=keys[:_KEY_BYTES])


class PageCipher:
    def __init__(self, *, send_key: bytes, receive_key: bytes) -> None:
        self._sending, self._sent = ChaCha20Poly1305(send_key), count()
        self._receiving, self._received = ChaCha20Poly1305(receive_key), count()

    def encrypt(self, message: str) -> list[bytes]:
        """Its frames. The last is shorter than a whole piece, and may be empty."""
        data = memoryview(message.encode())
        return [
            self._sending.encrypt(_nonce(next(self._sent)), data[start : start + _PIECE_BYTES], None)
            for start in range(0, len(data) + 1, _PIECE_BYTES)
        ]

    def decrypt(self, frame: bytes) -> str:
        """A page's messages fit in one frame. Raises `ValueError` unless it is the next, and is text."""
        try:
            return self._receiving.decrypt(_nonce(next(self._received)), frame, None).decode()
        except InvalidTag:
            raise ValueError("The frame does not open.") from None


def _nonce(number: int) -> bytes:
    return number.to_bytes(12, "little")
