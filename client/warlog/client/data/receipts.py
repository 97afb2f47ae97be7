"""Writes down what a client is shown as it comes, so that the proof survives a crash or another day."""

import secrets

from warlog.client.data.folder import Home
from warlog.client.net.session import Session
from warlog.log.receipt_file import Heading, entry_bytes, read_receipts
from warlog.log.receipts import Receipts


class ReceiptBook:
    def __init__(self, home: Home, game: str, session: Session, commitment: bytes, nonce: bytes) -> None:
        self._home, self._session = home, session
        self._heading = Heading(commitment, session.player, nonce, (), len(session.records))
        self._path = home.receipts / f"{game}.{secrets.token_hex(4)}.receipts"
        self._written = 0
        self._broken = False

    def receipts(self) -> Receipts:
        return self._heading.receipts(self._session.records)

    def update(self) -> None:
        """If the file cannot be written, the game matters more: this run still has its receipts in memory."""
        fresh = self._session.records[self._written :]
        if fresh and not self._broken:
            heading = b"" if self._written else entry_bytes(self._heading)
            self._broken = not self._home.append(self._path, heading + b"".join(map(entry_bytes, fresh)))
            self._written += len(fresh)


def stored_receipts(home: Home, game: str) -> list[Receipts]:
    found = []
    for path in sorted(home.receipts.glob(f"{game}.*.receipts")):
        try:
            found.append(read_receipts(path.read_bytes()))
        except OSError:
            found.append(Receipts(None, None, b"", (), damaged=True))
    return [receipts for receipts in found if receipts.commitment is not None or receipts.damaged]
