"""The replay viewer and one game in a single file, which works offline."""

import hashlib
import json
from base64 import b64encode
from html import escape

from warlog.client.drawing.outlines import outline
from warlog.client.web.bundle import bundle
from warlog.client.web.recording import Recording, packed
from warlog.client.web.schema import OfflineGame
from warlog.client.web.site import STATIC
from warlog.projections.report.moments import highlights

_STYLES = (
    "style.css",
    "overlays.css",
    "table.css",
    "status.css",
    "panels.css",
    "lines.css",
    "board/board.css",
    "replay/replay.css",
)


def offline_page(recording: Recording, *, whispers: bool = False) -> bytes:
    """It holds the game's private talk only with `whispers`.

    Users' text is in base64, except in the summary for previews without scripts, where it is escaped.
    """
    recording = recording if whispers else recording.without_talk()
    report = recording.report
    frames = {viewer: recording.frames(viewer) for viewer in range(len(recording.viewers))}
    picture = packed(outline(recording.board))
    game = json.dumps(
        OfflineGame(
            title=packed(f"A game of warlog on {report.map}"),
            picture=picture,
            outline=recording.outline,
            frames=frames,
            review=recording.review(),
        )
    )
    style = "".join((STATIC / name).read_text("utf-8") for name in _STYLES)
    floor, viewer = (STATIC / "floor.js").read_text("utf-8"), bundle(STATIC, "replay/offline.js")
    policy = (
        f"default-src 'none'; script-src {_hash(floor)} {_hash(viewer)}; style-src {_hash(style)}; "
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
<div id="page"><main class="sheet">
<h1 class="brand">WARLOG</h1><p>{title}</p><p class="note">{escape(report.result)}</p>
<ul class="stack">{moments}</ul>
<p class="quiet" id="status">Open this file in a browser to replay the game.</p>
</main></div>
<script type="application/json" id="game">{game}</script>
<script>{floor}</script>
<script type="module">{viewer}</script>
</html>
""".encode()


def _data_url(kind: str, text: str) -> str:
    return f"data:{kind};base64,{b64encode(text.encode()).decode()}"


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
