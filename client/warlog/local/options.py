"""How a server in this process is to listen."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ServerOptions:
    bind: str | None = None
    "The address to listen on. By default, all of this machine's."
    port: int | None = None
    password: str = ""
    no_web: bool = False
    "Serve no pages to browsers."
    allow_host: list[str] | None = None
    "A further name under which browsers may reach it; repeat it for more."
