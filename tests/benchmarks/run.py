"""Measures warlog against its targets: python tests/benchmarks/run.py [--json]

docs/performance.md explains each figure. A missed target is reported, and is no failure of the run.
"""

import argparse
import asyncio
import inspect
import json
import os
import platform
import sys
import tempfile
import time
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
if __name__ == "__main__":
    sys.path[0] = str(CHECKOUT)

# The limit, and on which side of it a figure should be.
TARGETS = {
    "throughput_vs_bare": (0.3, "or more"),
    "fanout_vs_bare": (1.5, "or less"),
    "fold_vs_eventsourcing": (2.5, "or more"),
    "odds_vs_simulation": (100, "or more"),
    "worst_stall_vs_idle": (10, "or less"),
    "open_replay_vs_fold": (1.5, "or less"),
}


def steps():
    """Imported late, so that the servers' processes, which import this file too, hold only the server."""
    from tests.benchmarks import browser, encryption, evening, live, odds, screen, stalls, stored

    return {
        "throughput": live.throughput,
        "latency": live.latency,
        "fanout": live.fanout,
        "stalls": stalls.measure,
        "screen": lambda _: {"screen": screen.measure()},
        "browser": browser.measure,
        "encryption": encryption.measure,
        "games": live.many_games,
        "spectators": live.many_spectators,
        "records": stored.long_logs,
        "review": lambda _: evening.reviews(),
        "store": stored.full_stores,
        "fold": stored.folding,
        "odds": lambda _: odds.against_simulation(),
        "audit": lambda _: stored.auditing(),
        "fog": lambda _: evening.fogged_moves(),
        "standings": evening.standings,
    }


def measure(chosen):
    import structlog

    from warlog.server.transport.open_files import allow_open_files

    allow_open_files(5_000)
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())  # standard output is for the figures
    began, figures = time.monotonic(), {"python": platform.python_version(), "cores": os.cpu_count()}
    for name, step in chosen.items():
        print(f"{time.monotonic() - began:4.0f} s  {name}", file=sys.stderr, flush=True)
        # Not in the system's temporary folder, which is often in memory, where a sync costs nothing.
        with tempfile.TemporaryDirectory(prefix=".benchmark-", dir=CHECKOUT) as folder:
            found = step(Path(folder))
            figures |= asyncio.run(found) if inspect.iscoroutine(found) else found
    return rounded(figures | {"seconds": time.monotonic() - began})


def rounded(value):
    if isinstance(value, dict):
        return {key: rounded(inner) for key, inner in value.items()}
    return round(value, 0 if value >= 100 else 3) if isinstance(value, float) else value


def lines(figures, indent=""):
    for key, value in figures.items():
        if isinstance(value, dict):
            yield f"{indent}{key}"
            yield from lines(value, indent + "  ")
            continue
        line = f"{indent + str(key):<40}{value if isinstance(value, str) else f'{value:,g}':>12}"
        if key in TARGETS:
            limit, side = TARGETS[key]
            is_met = value >= limit if side == "or more" else value <= limit
            line += f"   target {limit} {side}: {'met' if is_met else 'MISSED'}"
        yield line


def main():
    known = steps()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--only", nargs="+", choices=known, default=known, help="run just these steps")
    arguments = parser.parse_args()
    figures = measure({name: known[name] for name in arguments.only})
    print(json.dumps(figures, indent=2) if arguments.json else "\n".join(lines(figures)))


if __name__ == "__main__":
    main()
