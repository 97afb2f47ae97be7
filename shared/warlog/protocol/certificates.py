"""A server's self-made certificate: how a client asks for it, where it is kept, and its fingerprint."""

import hashlib
import re
import ssl
from contextlib import suppress
from pathlib import Path

# The TLS server name (SNI) that warlog's clients give. No machine has it, so no browser asks for it.
SERVER_NAME = "warlog.invalid"

_CERTIFICATE = re.compile(f"{ssl.PEM_HEADER}.*?{ssl.PEM_FOOTER}", re.DOTALL)


def fingerprint_of(der: bytes) -> str:
    return hashlib.sha256(der).hexdigest()


def stored_fingerprint(store: Path) -> str:
    """Empty if no server of that store has made a certificate, or this user may not read it."""
    with suppress(OSError, ValueError):
        return read_fingerprint(certificate_path(store))
    return ""


def certificate_path(store: Path) -> Path:
    return store.with_suffix(".pem")


def read_fingerprint(path: Path) -> str:
    found = _CERTIFICATE.search(path.read_text(encoding="ascii"))
    return fingerprint_of(ssl.PEM_cert_to_DER_cert(found[0] if found else ""))
