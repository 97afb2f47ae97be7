"""The checker of looks finds each kind of planted fault, and passes what is sound."""

import pytest_asyncio

from tests.web.conftest import IN_BROWSER, UNPAINTED
from tests.web.looks import NEEDS_AXE, PHONE, View, faults

pytestmark = IN_BROWSER

SMALL = View(320, 568)
PAGE = """<!doctype html><html lang="en"><title>Planted</title>
<style>
  html { background: #fff } body { margin: 0 } button { width: 80px; height: 44px; flex: none }
  div { position: relative } .over { position: absolute; top: 0; left: 60px; width: 50px; height: 44px }
  .short { width: 60px; overflow: hidden; white-space: nowrap }
</style><main><h1>Planted</h1>%s</main>"""
PLANTED = {
    '"Edge" is cut off by the window': '<button style="position: fixed; right: -20px; top: 0">Edge</button>',
    '"Half" is cut off by div.short': '<div class="short"><button>Half</button></div>',
    '"Below" is out of reach in the window': '<button style="position: fixed; top: 900px">Below</button>',
    '"Deep" is out of reach in div': """
        <div style="height: 50px; overflow: hidden"><button style="margin-top: 90px">Deep</button></div>""",
    '"Before" is out of reach in div': """
        <div style="overflow: auto"><button style="position: relative; top: -90px">Before</button></div>""",
    '"Slit" is cut off by div': '<div style="height: 9px; overflow: auto"><button>Slit</button></div>',
    '"Blocked" is covered by div.over': '<div><button>Blocked</button><div class="over"></div></div>',
    '"Veiled" is covered by div.over': """<div><button>Veiled</button>
        <div class="over" style="pointer-events: none; background: red"></div></div>""",
    '"x" is smaller than 24 px': '<button style="width: 20px">x</button>',
    '"Uncontainable" in button overflows button': '<button style="width: 50px">Uncontainable</button>',
    '"Round 12 of 30" in p.short is clipped': '<p class="short">Round 12 of 30</p>',
    '"Annabel" in p.short.who is squeezed': '<p class="short who" style="width: 9px">Annabel</p>',
    '"WWWWWW" in div lies under button': """
        <div style="height: 44px">WWWWWW<button class="over">a</button></div>""",
    '"Review" in p is broken inside a word': '<p style="width: 30px; word-break: break-word">Review</p>',
    "the window scrolls sideways": '<p style="width: 400px">Wide</p>',
}
SOUND = """
    <p class="short who" style="width: 4em">A name that may be shortened</p>
    <div style="height: 60px; overflow: auto"><button style="margin-top: 99px; height: 99px">Up</button></div>
    <div><button>Clear</button><div class="over" style="pointer-events: none"></div></div>
    <div class="short"><button style="position: fixed; right: 0; top: 0">Free</button></div>
    <label style="display: block; height: 44px"><input type="checkbox">Tick</label>
    <button hidden style="width: 1px">Hidden</button>
    <button style="margin-top: 2000px">Last</button>"""


@pytest_asyncio.fixture(loop_scope="session")
async def page(browser):
    async with await browser.new_page(viewport={"width": 1440, "height": 810}) as blank:
        yield blank


async def test_each_planted_fault_is_found(page):
    await page.set_content(PAGE % "".join(PLANTED.values()))
    found = "\n".join(await faults(page, views=[SMALL]))
    assert [fault for fault in PLANTED if fault not in found] == []


async def test_a_sound_page_passes_and_is_left_as_it_was(page):
    await page.set_content(PAGE % SOUND)
    assert await faults(page) == []
    assert await page.evaluate("[innerWidth, scrollY, document.documentElement.style.cssText]") == [
        1440,
        0,
        "",
    ]


async def test_only_the_top_dialog_is_measured(page):
    small = '<div class="%s"><button style="width: 20px">%s</button></div>'
    await page.set_content(PAGE % (small % ("", "a") + small % ("dialog", "b") + small % ("dialog", "c")))
    assert await faults(page, views=[SMALL]) == ['button "c" is smaller than 24 px (320x568)']


async def test_large_text_and_forced_colours_have_faults_of_their_own(page):
    await page.set_content(
        PAGE
        % """<style>.lit { box-shadow: 0 0 0 2px red } .main { border: 4px solid }</style>
        <p class="short">Round</p> <button class="lit">Chosen</button> <button class="main">Kept</button>
        <div class="bar" style="height: 9px; background: red"></div>"""
    )
    views = [SMALL, SMALL._replace(text_percent=200), SMALL._replace(forced_colours=True)]
    assert await faults(page, views=views) == [
        'the text "Round" in p.short is clipped by p.short (320x568-text-200)',
        'the state of button.lit "Chosen" is lost (320x568-forced-colours)',
        'the shape of div.bar "" is lost (320x568-forced-colours)',
    ]


@NEEDS_AXE
async def test_axe_runs_with_its_rules_of_best_practice(page):
    await page.set_content(PAGE % '<button></button><h4 style="color: #ccc">Deep and faint</h4>')
    await page.evaluate(f"() => {UNPAINTED}")
    found = await faults(page, views=[PHONE])
    assert [fault.split(":")[0] for fault in found] == [
        "axe button-name",
        "axe color-contrast",
        "axe heading-order",
    ]
