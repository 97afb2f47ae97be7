"""Says why a server cannot be reached, and what to try."""

import errno
import socket
import ssl
import sys

from websockets.exceptions import ConnectionClosed, InvalidHandshake

from warlog.client.net.address import Address
from warlog.client.net.session import Interrupted
from warlog.client.net.tls import OtherServer, is_unknown_name


def why_unreachable(address: Address, error: Exception) -> str:
    if isinstance(error, Interrupted):
        return f"{address}: {error}"
    if isinstance(error, socket.gaierror):
        return f"No machine is called {address.host}. Check the address on the host's screen."
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"The certificate of {address} is not trusted: {error.verify_message.rstrip('.')}. "
            "Use the name that it was made for. If the host made it, set SSL_CERT_FILE to a copy of it."
        )
    if isinstance(error, OtherServer):
        return f"Another server answers at {address} now."
    if is_unknown_name(error) and address.tls:
        return f"{address} has no certificate for that name. Leave out wss:// or https://."
    if isinstance(error, InvalidHandshake | ConnectionClosed | ConnectionResetError | ssl.SSLError):
        return (
            f"Something answers at {address}, but not as a warlog server of this release. "
            "If it is warlog 1.1 or older, its host must upgrade. "
            "Otherwise check the port, or write wss:// for a server behind a proxy."
        )
    if sys.platform == "darwin" and getattr(error, "errno", None) == errno.EHOSTUNREACH:
        return (
            f"This Mac cannot reach {address}. Check the address, and that your terminal is allowed "
            "under System Settings > Privacy & Security > Local Network."
        )
    return f"No server answers at {address}. Check the address, and that the host's firewall allows it."
