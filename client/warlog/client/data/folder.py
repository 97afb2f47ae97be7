"""The data folder: where everything lives, and the small private files of this user."""

import getpass
import hashlib
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from attrs import field, frozen
from filelock import FileLock, Timeout
from platformdirs import user_data_path

from warlog.client.net.address import Address
from warlog.log.codec import DecodeError, pack
from warlog.log.decoder import TOLERANT
from warlog.log.files import write_whole
from warlog.rules.errors import InputError
from warlog.rules.lobby import MAX_NAME
from warlog.rules.text import clean

T = TypeVar("T")


@frozen
class Ticket:
    """A claim to a seat. It is saved before it is sent, so no crash can lose the seat."""

    game: str
    token: str = field(repr=False)
    name: str
    nonce: bytes
    commitment: bytes  # as the server showed it before it saw the nonce
    address: Address
    for_bot: bool = False
    at_own_server: bool = False  # taken in the process that serves the game
    server_name: str = ""  # to know the server again if it moves


@frozen
class HostKey:
    """The host's token, and how the game was served, so that it resumes the same way."""

    game: str
    token: str = field(repr=False)
    bind: str | None = None
    port: int | None = None
    password: str = field(default="", repr=False)
    no_web: bool = False
    allowed_hosts: tuple[str, ...] = ()


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Home:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or user_data_path("warlog", appauthor=False)
        with suppress(RuntimeError):  # no such user: then it is only a name
            self.folder = self.folder.expanduser()
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"{self.folder} is not a folder. Choose another with --data.")
        self.server_store = self.folder / "server" / "games.sqlite3"
        self.server_log = self.folder / "logs" / "server.log"
        self.replays = self.folder / "replays"
        self.receipts = self.folder / "receipts"
        self.cache = self.folder / "cache"
        self._tickets = self.folder / "tickets"

    def new_local_store(self) -> Path:
        """Each `play` has a store of its own, so any number can run beside a server."""
        return self.folder / "local" / f"{secrets.token_hex(6)}.sqlite3"

    def local_stores(self) -> list[Path]:
        return sorted(self.folder.glob("local/*.sqlite3"))

    def replay_of(self, game: str) -> Path:
        return self.replays / f"{game}.warlog"

    @property
    def name(self) -> str:
        with suppress(OSError, UnicodeError):
            if remembered := clean((self.folder / "name.txt").read_text(encoding="utf-8"))[:MAX_NAME].strip():
                return remembered
        with suppress(OSError, KeyError, ImportError):
            return clean(getpass.getuser()).capitalize()[:MAX_NAME].strip() or "Player"
        return "Player"

    @property
    def knows_name(self) -> bool:
        return (self.folder / "name.txt").exists()

    def remember_name(self, name: str) -> None:
        write_private(self.folder / "name.txt", name.encode())

    def tickets(self, game: str = "*") -> list[Ticket]:
        found = (read_private(path, Ticket) for path in self._tickets.glob(f"{game}.*.seat"))
        return sorted(filter(None, found), key=lambda ticket: ticket.name)

    def with_known_password(self, address: Address) -> Address:
        """Someone who has a seat on a server is not asked for its password again."""
        known = (ticket.address for ticket in self.tickets() if ticket.address.url == address.url)
        return address if address.password else next((each for each in known if each.password), address)

    def host_key(self, game: str) -> HostKey | None:
        return read_private(self._tickets / f"{game}.host", HostKey)

    def keep(self, item: Ticket | HostKey) -> None:
        write_private(self._path(item), pack(item))

    def discard(self, item: Ticket | HostKey) -> None:
        with suppress(OSError):
            self._path(item).unlink()

    def seats_elsewhere(self, game: str = "*") -> list[Ticket]:
        """People's seats at servers that this machine cannot start."""
        return [ticket for ticket in self.tickets(game) if not ticket.for_bot and not ticket.at_own_server]

    def forget_seats(self, game: str) -> None:
        for ticket in self.seats_elsewhere(game):
            self.discard(ticket)

    @contextmanager
    def using(self, ticket: Ticket) -> Iterator[bool]:
        """Marks the ticket as in use. Gives False if another process on this machine has it."""
        self._tickets.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = FileLock(self._path(ticket).with_suffix(".lock"), mode=0o600, thread_local=False)
        with suppress(Timeout):
            lock.acquire(timeout=0)
        try:
            yield lock.is_locked
        finally:
            was_ours = lock.is_locked
            lock.release()
            if was_ours and not self._path(ticket).exists():
                with suppress(OSError):
                    Path(lock.lock_file).unlink()

    def _path(self, item: Ticket | HostKey) -> Path:
        if isinstance(item, HostKey):
            return self._tickets / f"{item.game}.host"
        return self._tickets / f"{item.game}.{hashlib.sha256(item.token.encode()).hexdigest()[:12]}.seat"


def open_private(path: str, flags: int) -> int:
    """An `opener` for files that only this user may read."""
    Path(path).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    return os.open(path, flags, 0o600)


def write_private(path: Path, data: bytes) -> None:
    write_whole(path, [data], open_private)


def read_private(path: Path, kind: type[T]) -> T | None:
    try:
        return TOLERANT.decode(path.read_bytes(), kind)
    except (OSError, DecodeError):
        return None
