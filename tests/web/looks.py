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
    Where axe-core is installed it runs too: on a phone, and on a laptop unless only some views are wanted.
    """
    found, folder = defaultdict(list), name and os.environ.get("WARLOG_PICTURES")
    gauge = _Gauge(page, await page.evaluate_handle(_MEASURES), within)
    original = gauge.view
    for_axe = [PHONE] if PHONE in views and views != VIEWS else [PHONE, LAPTOP]
    for view in views:
        for fault in dict.fromkeys(await gauge.faults_in(view, with_axe=view in for_axe and AXE.exists())):
            found[fault].append(str(view))
        if folder:
            await screenshot(page, path=Path(folder, f"{name}-{view}.png"), animations="disabled")
    await gauge.show(original)
    prefix = f"{name}: " if name else ""
    return [f"{prefix}{fault} ({', '.join(where)})" for fault, where in found.items()]


async def screenshot(page, **options):
    """`open_page` leaves a page unpainted."""
    await page.evaluate("document.documentElement.style.opacity = '1'")
    picture = await page.screenshot(**options)
    await page.evaluate("document.documentElement.style.opacity = ''")
    return picture


class _Gauge:
    def __init__(self, page, measures, within):
        self.page, self.measures, self.within = page, measures, within
        self.view = View(**page.viewport_size)

    async def call(self, measure, argument=None):
        return await self.measures.evaluate(f"(all, argument) => all.{measure}(argument)", argument)

    async def show(self, view):
        if view == self.view:
            return
        if (view.width, view.height) != (self.view.width, self.view.height):
            await self.page.set_viewport_size({"width": view.width, "height": view.height})
        if view.forced_colours != self.view.forced_colours:
            await self.page.emulate_media(forced_colors="active" if view.forced_colours else "none")
        await self.call("settle", view.text_percent)
        self.view = view

    async def faults_in(self, view, with_axe):
        lost = await self._lost_signs(view) if view.forced_colours else []
        await self.show(view)
        found = lost + await self.call("layoutFaults", self.within)
        return found + await self._axe_faults() if with_axe else found

    async def _lost_signs(self, view):
        await self.show(view._replace(forced_colours=False))
        usual = await self.call("signs", self.within)
        await self.show(view)
        kept = await self.call("signs", self.within)
        return [f"{sign} is lost" for sign in usual if sign not in kept]

    async def _axe_faults(self):
        if not await self.page.evaluate("'axe' in window"):
            # The page's policy forbids a script tag.
            await self.page.evaluate(f"() => {{ {AXE.read_text(encoding='utf-8')} }}")
        return await self.call("axeFaults")
