"""How a server in this process is to listen."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class ServerOptions:
    bind: str | None = None
    "The address to listen on. By default, all of this machine's."
    port: int | None = None
    password: str = ""
    open: bool = False
    "Let anyone on the network in as a guest, for as long as it runs."
    no_web: bool = False
    "Serve no pages to browsers."
    allow_host: list[str] | None = None
    "A further name under which browsers may reach it; repeat it for more."
    tls_cert: Path | None = None
    "A certificate (PEM), for https:// and wss://."
    tls_key: Path | None = None
    "The certificate's private key (PEM)."
