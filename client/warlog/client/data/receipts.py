"""Writes down what a client is shown as it comes, so that the proof survives a crash or another day."""

import secrets
from contextlib import suppress

import msgpack
from attrs import evolve as replace

from warlog.client.data.folder import Home, open_private
from warlog.client.net.session import Session
from warlog.log.codec import pack
from warlog.log.decoder import TOLERANT
from warlog.log.receipts import Receipts
from warlog.log.record import RedactedRecord


class ReceiptBook:
    """The file is a `Receipts` without records, and then each `RedactedRecord`, all in msgpack."""

    def __init__(self, home: Home, game: str, session: Session, commitment: bytes, nonce: bytes) -> None:
        self._session = session
        self._heading = Receipts(commitment, session.player, nonce, ())
        self._path = home.receipts / f"{game}.{secrets.token_hex(4)}.receipts"
        self._written = 0
        self._broken = False

    def receipts(self) -> Receipts:
        return replace(self._heading, shown=tuple(self._session.records))

    def update(self) -> None:
        fresh = self._session.records[self._written :]
        if not fresh or self._broken:
            return
        try:
            with open(self._path, "ab", opener=open_private) as file:
                file.write(b"".join(map(pack, fresh if self._written else [self._heading, *fresh])))
            self._written += len(fresh)
        except OSError:
            self._broken = True  # the game matters more, and this run still has its receipts in memory


def stored_receipts(home: Home, game: str) -> list[Receipts]:
    found = []
    for path in sorted(home.receipts.glob(f"{game}.*.receipts")):
        heading: Receipts | None = None
        shown: list[RedactedRecord] = []
        # A crash may have cut the last entry short; those before it still count.
        with suppress(OSError, TypeError, ValueError, msgpack.UnpackException), path.open("rb") as file:
            for entry in map(pack, msgpack.Unpacker(file)):
                if heading is None:
                    heading = TOLERANT.decode(entry, Receipts)
                else:
                    shown.append(TOLERANT.decode(entry, RedactedRecord))
        if heading:
            found.append(replace(heading, shown=tuple(shown)))
    return found
