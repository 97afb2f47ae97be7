"""The QR code is read back from the cells of the screen."""

import pytest

from tests.client.scenes import BOARD
from tests.client.tui.driver import at_table, launcher_in
from warlog.client.presentation.lobby.invitation import qr_code
from warlog.client.tui.palette import WHITE, Look
from warlog.protocol.plan import Plan
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import OPTIONS, BotLevel, Settings


def lit(person, look):
    """The screen in squares, with 1 for white."""
    rows = []
    for strip in person.strips:
        cells = [(glyph, segment.style) for segment in strip for glyph in segment.text]
        for half in ["▀"] if look.ascii else ["▀", "▄"]:
            inked = (
                (glyph == half) != bool(style.reverse) and style.color.name == WHITE for glyph, style in cells
            )
            rows.append("".join("01"[each] for each in inked))
    return rows


def shows(person, link, look):
    side = 2 * len(margin := [False] * 2) + len(qr_code(link))
    code = (
        [[False] * side] * 2 + [margin + list(row) + margin for row in qr_code(link)] + [[False] * side] * 2
    )
    wanted = ["".join("10"[dark] * (1 + look.ascii) for dark in row) for row in code]
    rows = lit(person, look)
    places = ((x, y) for y in range(len(rows)) for x in range(len(rows[0])))
    return any([row[x : x + len(wanted[0])] for row in rows[y : y + side]] == wanted for x, y in places)


def hosting(data, people, bots, size=(80, 24), look=None, password=""):
    launcher = launcher_in(data)
    plan = Plan(BOARD, Settings(), plan_seats(people, [BotLevel.EASY] * bots), seed=1)
    return at_table(launcher, launcher.start(plan, ["Ann"], hosted=True, password=password), size, look)


@pytest.mark.parametrize(
    ("size", "look", "password", "fragment"),
    [
        ((80, 24), Look(), "open sesame", "#password=open%20sesame"),
        ((80, 24), Look(mono=True), "x" * 60, ""),
        ((130, 40), Look(ascii=True), "", ""),
    ],
    ids=["password", "long password", "ascii"],
)
async def test_the_code_fits_beside_six_seats_and_every_option_can_be_reached(
    data, size, look, password, fragment
):
    async with hosting(data, 6, 0, size, look, password) as ann:
        root = ann.joined.browser_urls[0]
        await ann.press("up")

        await ann.sees(root, "Ann joined", "LOBBY", list(OPTIONS.values())[-1].label)
        await ann.until(lambda: shows(ann, f"{root}play/{ann.state.game}{fragment}", look))
        assert ann.screen.count("open seat") == 5


async def test_where_no_code_fits_the_address_is_still_shown(data):
    async with hosting(data, 6, 0, look=Look(ascii=True)) as ann:
        await ann.sees(f"In a browser, open {ann.joined.browser_urls[0]}")


async def test_the_game_menu_shows_it_again(data):
    async with hosting(data, 1, 1) as ann:
        await ann.sees("? help")
        await ann.press("o")
        await ann.click_text("Show the QR code")

        await ann.until(lambda: shows(ann, f"{ann.joined.browser_urls[0]}play/{ann.state.game}", Look()))
