import msgpack
import pytest

from warlog.client.data.folder import Home, write_private
from warlog.client.net.address import Address, game_in_link, parse_address
from warlog.rules.errors import InputError


@pytest.mark.parametrize(
    ("text", "host", "port"),
    [
        ("den", "den", 7475),
        (" 192.168.1.5:9000 ", "192.168.1.5", 9000),
        ("[::1]:9000", "::1", 9000),
        ("fe80::1", "fe80::1", 7475),
        ("ws://den.local:81/", "den.local", 81),
    ],
)
def test_every_way_to_write_an_address(text, host, port):
    address = parse_address(text)

    assert address == Address(host, port) == parse_address(str(address)) == parse_address(address.url)


@pytest.mark.parametrize(
    "text", ["", "den:0", "den:70000", "den:x", "ftp://den", "a b", "[::1", "me@den", "a..b"]
)
def test_what_is_no_address_is_explained(text):
    with pytest.raises(InputError, match="host:port"):
        parse_address(text)


@pytest.mark.parametrize(
    ("text", "port", "tls", "game"),
    [
        ("http://den:7475/", 7475, False, None),
        ("http://den/tv", 80, False, None),
        ("wss://den:7475", 7475, True, None),
        ("wss://den", 443, True, None),
        ("HTTPS://den/play/kpum2du3", 443, True, "kpum2du3"),
        ("den:81/watch/kpum/?from=chat#top", 81, False, "kpum"),
    ],
)
def test_a_link_is_an_address_and_may_name_a_game(text, port, tls, game):
    address = parse_address(text)

    assert address == Address("den", port, tls=tls) == parse_address(str(address))
    assert parse_address(address.browser_url) == address
    assert game_in_link(text) == game


def test_a_ticket_from_before_tls_opens_and_its_password_stays_with_its_scheme(tmp_path):
    address = {"host": "den", "port": 7475, "password": "sesame"}
    ticket = {"game": "g", "token": "t", "name": "Ann", "nonce": b"", "commitment": b"", "address": address}
    write_private(tmp_path / "tickets" / "g.0.seat", msgpack.packb(ticket))

    assert Home(tmp_path).with_known_password(Address("den")) == Address("den", password="sesame")
    assert Home(tmp_path).with_known_password(Address("den", tls=True)).password == ""


def test_the_password_is_never_printed():
    address = parse_address("den", "sesame")

    assert "sesame" not in f"{address} {address!r} {address.url}"
