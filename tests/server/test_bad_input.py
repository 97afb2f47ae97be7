"""Deep, oversized and damaged input gets a refusal, and leaves no fault in the server's log."""

import json
from unittest.mock import Mock

import pytest
from structlog.testing import capture_logs

from tests.server.live import live_server
from tests.server.web import open_socket
from warlog.client.net.link import Link
from warlog.client.net.requests import standings_at
from warlog.local.site import web_site
from warlog.rules.errors import InputError, Refusal

OPENING = {"path": "/tv", "key": "k" * 24}
UNREADABLE = {
    "brackets": "[" * 8000,
    "brackets in an unknown field": json.dumps(OPENING)[:-1] + ', "x": ' + "[" * 14_000,
    "a long password": json.dumps(OPENING | {"password": "x" * 3000}),
}


@pytest.fixture(autouse=True)
def no_fault_is_logged():
    with capture_logs() as logged:
        yield
    assert [entry for entry in logged if entry["log_level"] == "error"] == []


@pytest.mark.parametrize("opening", UNREADABLE)
async def test_a_page_is_told_that_its_opening_cannot_be_read(tmp_path, opening):
    async with live_server(tmp_path, "sesame", site=web_site(lambda: live.service)) as live:
        page = await open_socket(live)
        await page.send(UNREADABLE[opening])
        while "warlog cannot read" not in await page.recv():
            pass


async def test_standings_that_cannot_be_added_up_are_refused_without_the_host_s_paths(tmp_path):
    unreadable = Mock(side_effect=InputError("/home/ann/spellings.json cannot be read"))
    async with live_server(tmp_path, get_standings=unreadable) as live, Link(live.address) as link:
        with pytest.raises(Refusal, match=r"^The standings cannot be added up[^/]*$"):
            await standings_at(link)


async def test_a_damaged_owner_s_key_is_replaced(tmp_path):
    (file := tmp_path / "games.owner").write_bytes(b"a" * 47 + b"\x1b")
    async with live_server(tmp_path):
        assert len(bytes.fromhex(file.read_text(encoding="ascii"))) == 24
