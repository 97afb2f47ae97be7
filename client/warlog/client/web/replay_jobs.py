"""What worker processes do for a replay. Each job brings its log, so any worker can take it."""

from base64 import b64encode
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import field, frozen

from warlog.client.joining.forking import retry_plan
from warlog.client.web.intents import Fetch
from warlog.client.web.schema import PrivateTalk
from warlog.log.chain import read_chain
from warlog.log.private_talk import holds_private_talk, is_copy_without_talk
from warlog.log.replay_file import replay_bytes
from warlog.protocol.plan import Plan
from warlog.rules.board import Board
from warlog.workers.child import report_progress

if TYPE_CHECKING:  # only workers load the slow modules
    from warlog.client.web.recording import Recording


@frozen
class StoredLog:
    """Equal if the last hashes are, so a whole log never equals its copy without the private talk."""

    game: str
    last_hash: bytes
    records: list[tuple[bytes, bytes]] = field(eq=False, repr=False)
    size: int = field(eq=False)  # in bytes


@frozen
class Opening:
    """What a page needs first."""

    outline: str
    board: Board
    viewers: int
    is_reviewed: bool
    private_talk: PrivateTalk


def opening(log: StoredLog, cache: Path | None) -> Opening:
    recording = _recording(log, cache)
    talk: PrivateTalk = "shown" if holds_private_talk(recording.log) else "none"
    if is_copy_without_talk(recording.log):
        talk = "withheld"
    return Opening(recording.outline, recording.board, len(recording.viewers), recording.is_reviewed(), talk)


def part(log: StoredLog, cache: Path | None, fetch: Fetch) -> str:
    recording = _recording(log, cache)
    match fetch.what:
        case "frames":
            return recording.frames(fetch.number)
        case "hint":
            return recording.hint(fetch.number)
        case "review":
            first = fetch.number - 1 if 0 < fetch.number <= len(recording.report.players) else None
            return recording.review(first, lambda *so_far: report_progress(so_far))
        case "html":
            from warlog.client.web.offline_page import offline_page

            return b64encode(offline_page(recording, whispers=bool(fetch.number))).decode()
    return b64encode(b"".join(replay_bytes(recording.log.records))).decode()


def second_try(log: StoredLog, cache: Path | None, seq: int) -> Plan:
    return retry_plan(_recording(log, cache).log, seq)[0]


@lru_cache(maxsize=2)
def _recording(log: StoredLog, cache: Path | None) -> "Recording":
    from warlog.client.web.recording import Recording

    return Recording(read_chain(log.records), cache)
