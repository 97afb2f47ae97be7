import msgpack
import pytest

from warlog.client.data.device import saved_password
from warlog.client.data.folder import Home
from warlog.client.net.address import Address, game_in_link, may_lack_certificate, parse_address
from warlog.log.decoder import TOLERANT
from warlog.log.files import write_private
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


def test_a_ticket_from_before_tls_opens_and_its_password_goes_to_no_certificate(tmp_path):
    address = {"host": "den", "port": 7475, "password": "sesame"}
    ticket = {"game": "g", "token": "t", "name": "Ann", "nonce": b"", "commitment": b"", "address": address}
    write_private(tmp_path / "tickets" / "g.0.seat", msgpack.packb(ticket))

    assert [ticket.address for ticket in Home(tmp_path).tickets()] == [Address("den", password="sesame")]
    assert [saved_password(Home(tmp_path), identity) for identity in ("", "den", "0" * 64)] == ["", "", ""]


def test_the_password_is_never_printed():
    address = parse_address("den", "sesame")

    assert "sesame" not in f"{address} {address!r} {address.url}"


def test_a_link_s_secrets_are_taken_from_after_its_hash_and_never_shown():
    link = "http://den:7475/play/kpum2du3#key=InVit-ed_1&password=two++spaces%26"

    address = parse_address(link)

    assert address == Address("den", password="two  spaces&", invitation="InVit-ed_1")
    assert "InVit" not in f"{address} {address!r} {address.url} {address.browser_url}"
    assert game_in_link(link) == "kpum2du3"
    assert parse_address(link, "typed").password == "typed"
    assert parse_address("fe80::1#key=abc") == Address("fe80::1", invitation="abc")


@pytest.mark.parametrize("text", ["ftp://den/#key=InVited", "den#key=" + "InVited" * 999])
def test_a_bad_link_s_key_is_not_repeated(text):
    with pytest.raises(InputError) as raised:
        parse_address(text)

    assert "InVited" not in str(raised.value)


def test_an_address_that_an_earlier_release_stored_has_no_fingerprint():
    stored = msgpack.packb({"host": "den", "port": 7475, "password": "sesame"})

    assert TOLERANT.decode(stored, Address) == Address("den", password="sesame")


def test_only_a_number_or_a_local_name_may_lack_an_authority_s_certificate():
    local = ["192.168.1.5", "fe80::1", "den", "den.local", "den.lan.", "den.home.arpa"]
    public = ["games.example.org", "den.local.example.org", "den.com"]

    assert [host for host in local + public if may_lack_certificate(Address(host))] == local
