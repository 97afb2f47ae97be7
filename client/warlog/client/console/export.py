"""`warlog export`: a finished game as a replay file, a page or JSON Lines."""

import json
import os
from pathlib import Path

from warlog.client.console.printing import busy, print_json, warn
from warlog.client.joining.endpoint import Endpoint
from warlog.client.joining.finding import offers_at
from warlog.client.net.requests import download
from warlog.log.chain import Log
from warlog.log.files import write_whole
from warlog.log.private_talk import holds_private_talk, is_copy_without_talk
from warlog.log.replay_file import write_replay
from warlog.rules.errors import InputError, Refusal, WarlogError

JSON_ENDINGS = {".json", ".jsonl", ".ndjson"}
_PAGE_ENDINGS = {".html", ".htm"}
# Any other ending gets a replay file. These get a warning too, since they suggest another format.
_MISLEADING_ENDINGS = {".csv", ".tsv", ".txt", ".md", ".xml", ".yaml", ".yml", ".toml", ".xlsx", ".pdf"}
_MISLEADING_ENDINGS |= {".png", ".jpg", ".svg", ".gif", ".mp4", ".zip", ".gz"}
_PAGE_ADVICE = "For a page without that talk, give only -o FILE.html."


async def export_from(
    endpoint: Endpoint, wanted: str, output: Path | None, *, whispers: bool = False
) -> None:
    game = (await offers_at(endpoint, wanted, watching=True))[0].game
    async with endpoint.link() as link:
        try:
            log = await download(link, game.game, or_without_talk=not _keeps_talk(output, whispers))
        except Refusal as refusal:
            if refusal.code != "private_log":
                raise
            raise WarlogError(
                f"Game {game.game} has private talk, which goes only to those who were there. {_PAGE_ADVICE}"
            ) from None
    export_log(log, output, endpoint.home.cache, whispers=whispers)


def export_log(
    log: Log, output: Path | None, cache_folder: Path, *, live: bool = False, whispers: bool = False
) -> None:
    """The ending of `output` chooses the format. With no `output`, it prints JSON Lines."""
    if live:
        raise WarlogError("That game is not over, and its log holds secrets until it is.")
    if log.fault or not log.finished:
        raise WarlogError(f"That game is damaged at record {len(log.records)}. `warlog audit` says how.")
    if _keeps_talk(output, whispers) and is_copy_without_talk(log):
        raise WarlogError(
            f"That is a copy without the private talk, and not the game's true log. {_PAGE_ADVICE}"
        )
    if output is None:
        _warn_of_talk(log)  # first, since the reader may leave before the end
        for sealed in log.records:
            print_json(sealed.as_json())
        return
    try:
        _write(log, output, cache_folder, whispers)
    except OSError as error:
        raise WarlogError(f"{output} cannot be written: {error.strerror}. Choose another place.") from None
    if not _is_page(output):
        _warn_of_talk(log)


def _is_page(output: Path | None) -> bool:
    return output is not None and output.suffix.lower() in _PAGE_ENDINGS


def _keeps_talk(output: Path | None, whispers: bool) -> bool:
    return whispers or not _is_page(output)


def _warn_of_talk(log: Log) -> None:
    if holds_private_talk(log):
        risk = "anyone who gets it can read the whispers and team chat"
        warn(f"This log holds private talk: {risk}. {_PAGE_ADVICE}")


def _write(log: Log, output: Path, cache_folder: Path, whispers: bool) -> None:
    # The file is put in place by renaming, which must not replace a link or a device.
    if output.exists() and not output.is_file():
        raise InputError(f"{output} is a folder, pipe or device. Give -o a file, such as game.warlog.")
    path, ending = Path(os.path.realpath(output)), output.suffix.lower()
    if _is_page(output):
        from warlog.client.web.offline_page import offline_page
        from warlog.client.web.recording import Recording

        with busy("Making the page"):
            write_whole(path, [offline_page(Recording(log, cache_folder), whispers=whispers)])
    elif ending in JSON_ENDINGS:
        write_whole(path, (f"{json.dumps(sealed.as_json())}\n".encode() for sealed in log.records))
    else:
        if ending in _MISLEADING_ENDINGS:
            warn(f"warlog writes no {ending} files, so {output.name} will be a replay file. A page is .html.")
        write_replay(path, log.records)
