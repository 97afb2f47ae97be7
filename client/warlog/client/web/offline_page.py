"""The replay viewer and one game in a single file, which works offline."""

import hashlib
import json
import posixpath
import re
from base64 import b64encode
from html import escape

from warlog.client.drawing.outlines import outline
from warlog.client.web.recording import Recording, packed
from warlog.client.web.schema import OfflineGame
from warlog.client.web.site import STATIC
from warlog.projections.report.moments import highlights

_STYLES = ("style.css", "overlays.css", "table.css", "panels.css", "board/board.css", "replay/replay.css")
_IMPORT = re.compile(r'^(import [^;]*? from )"(\.[^"]+)";', re.MULTILINE)


def offline_page(recording: Recording, *, whispers: bool = False) -> bytes:
    """It holds the game's private talk only with `whispers`.

    Users' text is in base64, except in the summary for previews without scripts, where it is escaped.
    """
    recording = recording if whispers else recording.without_talk()
    report = recording.report
    frames = {viewer: recording.frames(viewer) for viewer in range(len(recording.viewers))}
    picture = packed(outline(recording.board))
    game = json.dumps(
        OfflineGame(picture=picture, outline=recording.outline, frames=frames, review=recording.review())
    )
    style = "".join((STATIC / name).read_text("utf-8") for name in _STYLES)
    modules = json.dumps({"imports": _modules("replay/offline.js", {})})
    start = 'import "replay/offline.js";'
    policy = (
        f"default-src 'none'; script-src data: {_hash(modules)} {_hash(start)}; style-src {_hash(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    title = escape(f"{', '.join(player.name for player in report.players)} on {report.map}")
    moments = "".join(
        f"<li>Round {each.round}: {escape(each.text)}</li>" for each in highlights(report.moments)
    )
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
<meta name="color-scheme" content="dark">
<title>{title} · warlog</title>
<link rel="icon" href="{_data_url("image/svg+xml", (STATIC / "icon.svg").read_text("utf-8"))}">
<style>{style}</style>
<div id="page"><div class="sheet">
<h1 class="brand">WARLOG</h1><p>{title}</p><p class="note">{escape(report.result)}</p>
<ul class="stack">{moments}</ul><p class="quiet">Open this file in a browser to replay the game.</p>
</div></div>
<script type="application/json" id="game">{game}</script>
<script type="importmap">{modules}</script>
<script type="module">{start}</script>
</html>
""".encode()


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """A module and its imports as data URLs. Those have no folder, so relative imports become full names."""

    def with_full_name(match: re.Match[str]) -> str:
        imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), match[2]))
        _modules(imported, found)
        return f'{match[1]}"{imported}";'

    if name not in found:
        found[name] = ""
        found[name] = _data_url(
            "text/javascript", _IMPORT.sub(with_full_name, (STATIC / name).read_text("utf-8"))
        )
    return found


def _data_url(kind: str, text: str) -> str:
    return f"data:{kind};base64,{b64encode(text.encode()).decode()}"


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
