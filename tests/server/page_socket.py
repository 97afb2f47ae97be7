"""The page's half of its socket's encryption, in Python. It shares no code with the server's."""

from itertools import count

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from websockets.exceptions import ConnectionClosedOK

PIECE_BYTES = 2**15
# With any of these, the shared secret is zero whatever the other key is.
LOW_ORDER_KEYS = [
    *(number.to_bytes(32, "little") for number in (0, 1, 2**255 - 20, 2**255 - 19, 2**255 - 18)),
    bytes.fromhex("e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800"),
    bytes.fromhex("5f9c95bca3508c24b1d0b1559c83ef5b04445cc4581c8e86d8224eddd09f1157"),
]


class PageKeys:
    def __init__(self, server_key):
        secret = X25519PrivateKey.generate()
        self.public_key = secret.public_key().public_bytes_raw()
        shared = secret.exchange(X25519PublicKey.from_public_bytes(server_key))
        keys = HKDF(SHA256(), 64, server_key + self.public_key, b"warlog page socket 1").derive(shared)
        self._up, self._down = ChaCha20Poly1305(keys[:32]), ChaCha20Poly1305(keys[32:])
        self._sent, self._received = count(), count()

    def seal(self, message):
        data = message.encode() if isinstance(message, str) else message
        return self._up.encrypt(next(self._sent).to_bytes(12, "little"), data, None)

    def unseal(self, frame):
        return self._down.decrypt(next(self._received).to_bytes(12, "little"), frame, None)


class PageSocket:
    """It sends and receives text. In all else it is its `bare` WebSocket."""

    def __init__(self, bare, keys):
        self.bare, self.keys, self._pieces = bare, keys, []

    @classmethod
    async def over(cls, bare):
        keys = PageKeys(await bare.recv())
        await bare.send(keys.public_key)
        return cls(bare, keys)

    def __getattr__(self, name):
        return getattr(self.bare, name)

    async def send(self, message):
        await self.bare.send(self.keys.seal(message))

    async def recv(self):
        while not self._pieces or len(self._pieces[-1]) == PIECE_BYTES:
            self._pieces.append(self.keys.unseal(await self.bare.recv()))
        message, self._pieces = b"".join(self._pieces), []
        return message.decode()

    async def __aiter__(self):
        try:
            while True:
                yield await self.recv()
        except ConnectionClosedOK:
            return
