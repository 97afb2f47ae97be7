"""Finds what is cut off, covered or out of reach on a page, from a small phone to a television.

With `WARLOG_PICTURES=folder`, each named screen is also saved there at each size.
"""

import os
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import pytest

AXE = Path(__file__).parents[2] / ".ci/js/node_modules/axe-core/axe.min.js"
NEEDS_AXE = pytest.mark.skipif(not AXE.exists(), reason="needs axe-core, which .ci/web installs")
_MEASURES = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


class View(NamedTuple):
    width: int
    height: int
    text_percent: int = 100
    forced_colours: bool = False

    def __str__(self):
        large = f"-text-{self.text_percent}" if self.text_percent != 100 else ""
        return f"{self.width}x{self.height}{large}{'-forced-colours' if self.forced_colours else ''}"


PHONE, LAPTOP = View(390, 664), View(1440, 810)
VIEWS = (
    View(568, 230),
    View(320, 568),
    PHONE,
    PHONE._replace(forced_colours=True),
    PHONE._replace(text_percent=200),
    View(780, 390),
    View(1024, 768),
    LAPTOP,
    LAPTOP._replace(forced_colours=True),
    LAPTOP._replace(text_percent=200),
    View(1920, 1080),
)


async def faults(page, name=None, *, within=None, views=VIEWS):
    """A sentence for each fault, with the views that have it. The page is left at the size that it had.

    Only the top dialog is measured if one is open, or else only what matches the selector `within`.
    axe-core runs too, where it is installed.
    """
    found, original = defaultdict(list), View(**page.viewport_size)
    measures = await page.evaluate_handle(_MEASURES)
    for view in views:
        for fault in await _faults_in(view, page, measures, within):
            found[fault].append(str(view))
        if name and (folder := os.environ.get("WARLOG_PICTURES")):
            await page.screenshot(path=Path(folder, f"{name}-{view}.png"))
    await _show(original, page, measures)
    prefix = f"{name}: " if name else ""
    return [f"{prefix}{fault} ({', '.join(dict.fromkeys(where))})" for fault, where in found.items()]


async def _faults_in(view, page, measures, within):
    async def measure(what):
        return await measures.evaluate(f"(measures, within) => measures.{what}(within)", within)

    if view.forced_colours:
        await _show(view._replace(forced_colours=False), page, measures)
        usual = await measure("signs")
        await _show(view, page, measures)
        kept = await measure("signs")
        return [f"{sign} is lost" for sign in usual if sign not in kept] + await measure("layoutFaults")
    await _show(view, page, measures)
    found = await measure("layoutFaults")
    if view in (PHONE, LAPTOP) and AXE.exists():
        if not await page.evaluate("'axe' in window"):
            # The page's policy forbids a script tag.
            await page.evaluate(f"() => {{ {AXE.read_text(encoding='utf-8')} }}")
        found += await measure("axeFaults")
    return found


async def _show(view, page, measures):
    size = {"width": view.width, "height": view.height}
    if page.viewport_size != size:
        await page.set_viewport_size(size)
    await page.emulate_media(forced_colors="active" if view.forced_colours else "none")
    await measures.evaluate("(measures, percent) => measures.settle(percent)", view.text_percent)
