"""The data folder: where everything lives, and the small private files of this user."""

import getpass
import hashlib
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import TypeVar

from attrs import evolve as replace, field, frozen
from filelock import FileLock, Timeout
from platformdirs import user_data_path

from warlog.client.net.address import Address
from warlog.log.codec import DecodeError, pack
from warlog.log.decoder import TOLERANT
from warlog.log.files import open_private, write_private
from warlog.rules.errors import InputError
from warlog.rules.lobby import MAX_NAME
from warlog.rules.text import clean

T = TypeVar("T")

_SECRET_BYTES = 32
_LOCK_SECONDS = 5.0
_STORE_BYTES = 2**19  # room for a new store, and the first rounds of its game


@frozen
class Ticket:
    """A claim to a seat. It is saved before it is sent, so no crash can lose the seat."""

    game: str
    token: str = field(repr=False)  # empty for a person's seat
    name: str
    nonce: bytes  # empty unless this machine sent it
    commitment: bytes  # as the server showed it before it saw the nonce
    address: Address  # its `identity` names the server; empty in a ticket saved by 1.1 or older
    for_bot: bool = False
    at_own_server: bool = False  # taken in the process that serves the game
    person: int | None = None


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
    identity: str = ""  # of its server; empty in a key saved by 1.1 or older
    tls_cert: str = ""
    tls_key: str = ""
    is_rematch: bool = False


@frozen
class CodeToken:
    """The token sent with a seat's code. It is saved first, since a retry must use the same token."""

    code: str = field(repr=False)
    token: str = field(repr=False)


@frozen
class SeatChoices:
    """What was chosen at a screen, and still holds after leaving the game and resuming it."""

    game: str
    seat: int | None  # the first at that screen
    audience_label: str = "all"
    audience_key: str = ""
    limit: int | None = None  # of losses
    limit_at: int = 0  # the record at which it was chosen


Key = Ticket | HostKey | CodeToken | SeatChoices


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Home:
    """The data folder. If it is full or read-only, what cannot be written stays in memory for this run."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or user_data_path("warlog", appauthor=False)
        with suppress(RuntimeError):  # an unknown ~user is then an ordinary folder name
            self.folder = self.folder.expanduser()
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"{self.folder} is not a folder. Choose another with --data.")
        self.server_store = self.folder / "server" / "games.sqlite3"
        self.server_log = self.folder / "logs" / "server.log"
        self.replays = self.folder / "replays"
        self.receipts = self.folder / "receipts"
        self.maps = self.folder / "maps"
        self.cache = self.folder / "cache"
        self.spellings = self.folder / "spellings.json"  # names that were merged in the standings
        self.trouble: str | None = None  # the reason for the first failed write
        self.spare: Home | None = None  # where this run's games are, if there is no room for them here
        self.is_spare = False
        self._tickets = self.folder / "tickets"
        self._name = self.folder / "name.txt"
        self._secret = self.folder / "device.key"
        self._unsaved: dict[Path, bytes] = {}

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
            if remembered := clean(self._read(self._name).decode())[:MAX_NAME].strip():
                return remembered
        with suppress(OSError, KeyError, ImportError):
            return clean(getpass.getuser()).capitalize()[:MAX_NAME].strip() or "Player"
        return "Player"

    @property
    def knows_name(self) -> bool:
        return self._name in self._unsaved or self._name.exists()

    def remember_name(self, name: str) -> None:
        self._write(self._name, name.encode())

    def forget_name(self) -> None:
        self._unsaved.pop(self._name, None)
        with suppress(OSError):
            self._name.unlink()

    def tickets(self, game: str = "*") -> list[Ticket]:
        pattern = f"{game}.*.seat"
        paths = {*self._tickets.glob(pattern), *(path for path in self._unsaved if path.match(pattern))}
        found = (self._load(path, Ticket) for path in sorted(paths))
        return sorted(filter(None, found), key=lambda ticket: ticket.name)

    def host_key(self, game: str) -> HostKey | None:
        return self._load(self._path(HostKey(game, "")), HostKey)

    def host_keys(self) -> list[HostKey]:
        return list(
            filter(None, (self._load(path, HostKey) for path in sorted(self._tickets.glob("*.host"))))
        )

    def seat_choices(self, game: str, seat: int | None) -> SeatChoices:
        untouched = SeatChoices(game, seat)
        return self._load(self._path(untouched), SeatChoices) or untouched

    def device_secret(self) -> bytes:
        """This device's key for each server is derived from it. It is made at its first use."""
        if secret := self._saved_secret():
            return secret
        with self._alone():
            if not (secret := self._saved_secret()):
                self._write(self._secret, secret := secrets.token_bytes(_SECRET_BYTES))
        return secret

    def _saved_secret(self) -> bytes:
        with suppress(OSError):
            if len(secret := self._read(self._secret)) == _SECRET_BYTES:
                return secret
        return b""

    def token_for(self, code: str) -> CodeToken:
        """The token that was sent with this code before, or else a new one."""
        new = CodeToken(code.lower().replace("-", "").replace(" ", ""), new_token())
        return self._load(self._path(new), CodeToken) or new

    def keep(self, item: Key) -> bool:
        """Saves it, and says whether it reached the disk."""
        return self._write(self._path(item), pack(item))

    def keep_first_nonce(self, ticket: Ticket) -> Ticket:
        """Saves it, unless that seat's ticket has a nonce already. So two windows send the same one."""
        with self._alone():
            if (earlier := self._load(self._path(ticket), Ticket)) and earlier.nonce:
                ticket = replace(ticket, nonce=earlier.nonce, commitment=earlier.commitment)
            self.keep(ticket)
        return ticket

    def has_saved(self, item: Key) -> bool:
        """Whether it is on the disk, from this run or an earlier one."""
        return self._path(item).exists()

    def discard(self, item: Key) -> None:
        self._unsaved.pop(self._path(item), None)
        with suppress(OSError):
            self._path(item).unlink()

    def append(self, path: Path, data: bytes) -> bool:
        with self._noting_failure(), open(path, "ab", opener=open_private) as file:
            file.write(data)
            file.flush()
            return True
        return False

    def has_room_for(self, store: Path) -> bool:
        """Whether a game's store could be started there."""
        trial = store.with_name(f".trial-{secrets.token_hex(4)}")
        with self._noting_failure():
            write_private(trial, bytes(_STORE_BYTES))
            trial.unlink()
            return True
        return False

    def make_spare(self) -> "Home | None":
        """A data folder in the system's temporary one, which outlasts this run. None if that fails too."""
        with suppress(OSError):
            spare = Home(Path(mkdtemp(prefix="warlog-")))
            spare.is_spare, spare.trouble, spare.maps = True, self.trouble, self.maps
            if self.knows_name:
                spare.remember_name(self.name)
            self.spare = spare
        return self.spare

    def seats_elsewhere(self, game: str = "*") -> list[Ticket]:
        """People's seats at servers that this machine cannot start."""
        return [ticket for ticket in self.tickets(game) if not ticket.for_bot and not ticket.at_own_server]

    def forget_seats(self, game: str) -> None:
        for ticket in self.seats_elsewhere(game):
            self.discard(ticket)

    @contextmanager
    def using(self, ticket: Ticket) -> Iterator[bool | None]:
        """Locks the ticket. Yields True, or False if another process has it, or None if locking fails."""
        lock = FileLock(self._path(ticket).with_suffix(".lock"), mode=0o600, thread_local=False)
        is_ours = None
        with self._noting_failure():
            self._tickets.mkdir(mode=0o700, parents=True, exist_ok=True)
            with suppress(Timeout):
                lock.acquire(timeout=0)
            is_ours = lock.is_locked
        try:
            yield is_ours
        finally:
            lock.release()
            if is_ours and not self._path(ticket).exists():
                with suppress(OSError):
                    Path(lock.lock_file).unlink()

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Keeps other processes out, if the folder can be locked."""
        with ExitStack() as stack:
            with self._noting_failure():
                self._tickets.mkdir(mode=0o700, parents=True, exist_ok=True)
                stack.enter_context(FileLock(self._tickets / "writing.lock", _LOCK_SECONDS, mode=0o600))
            yield

    def _path(self, item: Key) -> Path:
        if isinstance(item, HostKey):
            return self._tickets / f"{item.game}.host"
        if isinstance(item, SeatChoices):
            return self._tickets / f"{item.game}.{item.seat}.choices"
        if isinstance(item, CodeToken):
            return self._tickets / f"{_short_hash(item.code)}.code"
        holder = item.token or f"{item.address.identity} {item.person}"
        return self._tickets / f"{item.game}.{_short_hash(holder)}.seat"

    def _write(self, path: Path, data: bytes) -> bool:
        self._unsaved[path] = data
        with self._noting_failure():
            write_private(path, data)
            del self._unsaved[path]
        return path not in self._unsaved

    def _read(self, path: Path) -> bytes:
        return self._unsaved.get(path) or path.read_bytes()

    def _load(self, path: Path, kind: type[T]) -> T | None:
        try:
            return TOLERANT.decode(self._read(path), kind)
        except (OSError, DecodeError):
            return None

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.trouble = self.trouble or f"{self.folder} cannot be written: {error.strerror}."


def _short_hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:12]
