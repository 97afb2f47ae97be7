"""Where the server's own log goes: never onto a player's screen."""

import logging
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

import structlog


def log_to(path: Path) -> None:
    with suppress(OSError):  # a game can do without this log
        path.parent.mkdir(parents=True, exist_ok=True)
    handler = RotatingFileHandler(path, "a", 2**21, 2, "utf-8", delay=True)
    logging.raiseExceptions = False  # a full disk must not fill the screen with complaints
    logging.basicConfig(handlers=[handler], level=logging.INFO, format="%(message)s", force=True)
    for library in ("websockets", "zeroconf"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,  # without local variables, which hold secrets
            structlog.processors.KeyValueRenderer(key_order=["timestamp", "level", "event"]),
        ],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
