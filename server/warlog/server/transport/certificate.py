"""The certificate that a server makes for itself. Terminals know the server by it, at any address."""

import ssl
from datetime import UTC, datetime
from pathlib import Path

import structlog
from attrs import frozen

from warlog.log.files import write_private
from warlog.protocol.certificates import SERVER_NAME, certificate_path, read_fingerprint

logger = structlog.get_logger()


@frozen
class Certificate:
    context: ssl.SSLContext
    fingerprint: str


def certificate_for(store: Path) -> Certificate:
    """The one beside the store. It is made if there is none, so hold the store's lock."""
    path = certificate_path(store)
    try:
        return _load(path)
    except FileNotFoundError:
        pass
    except (ssl.SSLError, ValueError):
        logger.warning("certificate damaged; terminals will take this for a new server", file=str(path))
    write_private(path, _new_pem())
    return _load(path)


def _load(path: Path) -> Certificate:
    fingerprint = read_fingerprint(path)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.num_tickets = 0  # no client resumes a session
    context.load_cert_chain(path, password="")  # never a prompt
    return Certificate(context, fingerprint)


def _new_pem() -> bytes:
    """The certificate and its key. It names no machine, and never expires."""
    # These take longer to import than the rest of a server's start.
    from cryptography import x509
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.hashes import SHA256
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, SERVER_NAME)])
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(datetime(2000, 1, 1, tzinfo=UTC))
        .not_valid_after(datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(SERVER_NAME)]), critical=False)
        .sign(key, SHA256())
    )
    return certificate.public_bytes(Encoding.PEM) + key.private_bytes(
        Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()
    )
