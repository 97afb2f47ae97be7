"""How a data folder's server listens, so that other commands on this computer can find it."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from attrs import frozen
from filelock import FileLock, Timeout

from warlog.client.data.folder import Home
from warlog.client.net.address import Address
from warlog.log.codec import DecodeError, pack
from warlog.log.decoder import TOLERANT
from warlog.log.files import write_private
from warlog.server.service import Service
from warlog.server.transport.addresses import reachable_addresses

_LOCK_SECONDS = 2.0  # a command that looks for the server holds the lock for a moment


@frozen
class Listening:
    bound: str
    own_address: Address  # for this computer, with the certificate's fingerprint
    names: tuple[str, ...]  # those that come before its IP addresses
    has_tls: bool  # from --tls-cert
    has_pages: bool

    def addresses(self) -> list[Address]:
        """How other machines reach it just now. This one may have changed its network since the start."""
        hosts = [*self.names, *(reachable_addresses(self.bound) or [self.own_address.host])]
        return [Address(host, self.own_address.port, tls=self.has_tls) for host in hosts]


@contextmanager
def published(
    home: Home, service: Service, addresses: Sequence[Address], *, has_pages: bool
) -> Iterator[None]:
    """The file counts only while its lock is held, since a crash leaves it and a folder may be copied."""
    own = Address(service.own_host, service.port, fingerprint=service.fingerprint)
    named = tuple(address.host for address in addresses if address.host not in service.hosts())
    listening = Listening(service.bound, own, named, addresses[0].tls, has_pages)
    with ExitStack() as stack:
        with suppress(OSError):  # the games matter more
            write_private(_file(home), pack(listening))
            stack.enter_context(_lock(home).acquire(_LOCK_SECONDS))
            stack.callback(_file(home).unlink, missing_ok=True)
        yield


def find_server(home: Home) -> Listening | None:
    """None unless a server runs on this data folder."""
    if not _file(home).exists():
        return None
    try:
        with _lock(home).acquire(0):
            return None
    except Timeout:
        with suppress(OSError, DecodeError):
            found: Listening = TOLERANT.decode(_file(home).read_bytes(), Listening)
            return found
    except OSError:  # no server can run in a folder that cannot be written
        pass
    return None


def _file(home: Home) -> Path:
    return home.server_store.with_suffix(".listening")


def _lock(home: Home) -> FileLock:
    return FileLock(f"{_file(home)}.lock", mode=0o600, thread_local=False)
