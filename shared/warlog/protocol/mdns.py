"""What announcing a server and searching for one have in common."""

import errno

SERVICE_TYPE = "_warlog._tcp.local."


def mdns_fault(error: Exception) -> str:
    """Windows denies access to a port that another program holds for itself."""
    if isinstance(error, OSError) and error.errno in (errno.EADDRINUSE, errno.EACCES):
        return "another program on this computer holds UDP port 5353"
    return f"mDNS does not start on this computer ({getattr(error, 'strerror', None) or error})"
