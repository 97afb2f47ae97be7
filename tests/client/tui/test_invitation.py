"""The QR code is read back from the cells of the screen."""

import time

import pytest
from attrs import evolve as replace

from tests.client.gathering import gathering, knock
from tests.client.scenes import BOARD
from tests.client.tui.driver import at_table, launcher_in
from tests.client.tui.test_group import screen_of
from warlog.client.presentation.lobby.invitation import Invitation, qr_code
from warlog.client.tui.palette import WHITE, Look
from warlog.protocol.plan import Plan
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import OPTIONS, BotLevel, Settings
from warlog.server.group.keys import Invitations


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


def link_of(person):
    """The front page leads to this game, so the link does not name it."""
    return f"{person.joined.browser_urls[0]}#key={person.joined.link.session.group.invitation}"


@pytest.mark.parametrize(
    ("size", "look", "password"),
    [((80, 24), Look(), "open sesame"), ((80, 24), Look(mono=True), ""), ((130, 40), Look(ascii=True), "")],
    ids=["password", "mono", "ascii"],
)
async def test_the_code_fits_beside_six_seats_and_every_option_can_be_reached(data, size, look, password):
    async with hosting(data, 6, 0, size, look, password) as ann:
        await ann.press("up")

        await ann.sees(ann.joined.browser_urls[0], "Ann joined", "LOBBY", list(OPTIONS.values())[-1].label)
        await ann.until(lambda: shows(ann, link_of(ann), look))
        assert ann.screen.count("open seat") == 5


def test_the_longest_link_of_a_home_network_fits_the_smallest_window():
    key = Invitations("secret", lambda: 0).current(0)
    assert Invitation("http://192.168.100.100:65535/", key, "abcdefgh").blocks(38, 19)


async def test_a_members_terminal_shows_it_too_and_a_guests_does_not(tmp_path, monkeypatch):
    monkeypatch.setattr("warlog.client.presentation.lobby.invitation.is_this_machine", lambda _: False)
    async with gathering(tmp_path, is_open=True) as live:
        game = await live.new_game(people=3)
        async with screen_of(live, game, "Bob") as bob:
            link = f"{live.address.browser_url}#key={live.address.invitation}"
            await bob.until(lambda: shows(bob, link, Look()))
        live.address = replace(live.address, invitation="")
        async with screen_of(live, game, "Gus") as gus:
            await gus.sees("LOBBY")
            await gus.press("i")
            await gus.sees("Only a member")
            assert "▀" not in gus.screen and "#key" not in gus.screen


async def test_the_code_follows_the_servers_key(data, monkeypatch):
    async with hosting(data, 2, 0) as ann:
        await ann.until(lambda: shows(ann, link_of(ann), Look()))
        old, now = link_of(ann), time.time_ns
        monkeypatch.setattr(time, "time_ns", lambda: now() + 13 * 3600 * 10**9)
        await ann.until(lambda: link_of(ann) != old and shows(ann, link_of(ann), Look()))


async def test_where_no_code_fits_the_address_is_still_shown(data):
    async with hosting(data, 6, 0, look=Look(ascii=True)) as ann:
        await ann.sees(f"In a browser, open {link_of(ann)}")


async def test_the_game_menu_shows_it_again(data):
    async with hosting(data, 1, 1) as ann:
        await ann.sees("? help")
        await ann.press("o")
        await ann.click_text("Show the QR code")

        await ann.until(lambda: shows(ann, link_of(ann), Look()))


async def test_a_question_leaves_the_code_whole_for_the_next_friend(tmp_path, monkeypatch):
    monkeypatch.setattr("warlog.client.presentation.lobby.invitation.is_this_machine", lambda _: False)
    async with gathering(tmp_path) as live, screen_of(live, await live.new_game(), "Ann") as ann:
        link = f"{live.address.browser_url}#key={live.address.invitation}"
        words, _ = await knock(live, "Someone Long Name")
        await ann.sees(words, "Ctrl+O")
        assert shows(ann, link, Look())
        await ann.press("i")
        await ann.sees("Invite a friend", words, "Ctrl+O")
        assert shows(ann, link, Look())
