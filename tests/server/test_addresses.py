import ifaddr
import pytest

from warlog.server.transport import addresses

WIFI = "Intel(R) Wi-Fi 6 AX201 160MHz"


@pytest.mark.parametrize(
    ("adapters", "default", "shown"),
    [
        ({"VirtualBox Host-Only Ethernet Adapter": "192.168.56.1", WIFI: "192.168.7.2"}, None, [1, 0]),
        ({"Hyper-V Virtual Ethernet Adapter": "172.20.0.1", WIFI: "172.31.0.2"}, None, [1, 0]),
        ({"virbr0": "192.168.122.1", "docker0": "172.17.0.1", "wlan0": "10.0.0.5"}, None, [2, 0, 1]),
        ({"bridge100": "192.168.64.1", "utun3": "10.8.0.2", "en0": "10.9.0.5"}, "10.8.0.2", [2, 1, 0]),
        ({"unheard-of": "192.168.0.1", "wlan0": "10.0.0.5"}, "10.0.0.5", [1, 0]),
        ({"eth0": "169.254.3.4", "wlan0": "10.0.0.5"}, None, [1]),
        ({"lo": "127.0.0.1", WIFI: "169.254.3.4"}, None, []),
    ],
)
def test_real_networks_come_first_and_link_local_is_none(monkeypatch, adapters, default, shown):
    found = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in adapters.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    monkeypatch.setattr(addresses, "_default_source", lambda: default)

    assert addresses.reachable_addresses("0.0.0.0") == [list(adapters.values())[index] for index in shown]


def test_an_address_that_was_asked_for_is_shown():
    assert addresses.reachable_addresses("169.254.3.4") == ["169.254.3.4"]
