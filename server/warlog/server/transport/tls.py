"""The certificate given to --tls-cert, with which the pages are on https://."""

import ssl
from pathlib import Path
from typing import NoReturn

from warlog.rules.errors import InputError


def tls_context(cert: Path | None, key: Path | None) -> ssl.SSLContext | None:
    if cert is None and key is None:
        return None
    if cert is None or key is None:
        raise InputError("--tls-cert and --tls-key go together. Give both, even if they are one file.")
    for flag, path in (("--tls-cert", cert), ("--tls-key", key)):
        try:
            path.open("rb").close()
        except OSError as error:
            raise InputError(f"Cannot read {path}, given to {flag}: {error.strerror}.") from error

    def refuse_to_prompt() -> NoReturn:
        raise InputError(f"The key in {key} has a passphrase. `openssl pkey` writes a copy without one.")

    # OpenSSL's own errors do not say which of the two files is at fault.
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cert)
    except ssl.SSLError as error:
        raise InputError(f"{cert}, given to --tls-cert, holds no certificate in PEM form.") from error
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(cert, key, refuse_to_prompt)
    except ssl.SSLError as error:
        if error.reason in ("KEY_VALUES_MISMATCH", "KEY_TYPE_MISMATCH", "NO_CERTIFICATE_ASSIGNED"):
            raise InputError(f"The key in {key} does not belong to the certificate in {cert}.") from error
        if error.reason and "TOO_" in error.reason:
            raise InputError(f"The certificate in {cert} is too weak to use ({error.reason}).") from error
        raise InputError(f"{key}, given to --tls-key, holds no private key in PEM form.") from error
    return context
