import pytest

from warlog.client.net.address import Address, parse_address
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
    "text", ["", "den:0", "den:70000", "den:x", "http://den", "a b", "[::1", "me@den", "a..b"]
)
def test_what_is_no_address_is_explained(text):
    with pytest.raises(InputError, match="host:port"):
        parse_address(text)


def test_the_password_is_never_printed():
    address = parse_address("den", "sesame")

    assert "sesame" not in f"{address} {address!r} {address.url}"
