"""What a device shows at a server's door, and what it keeps from every other server."""

from concurrent.futures import ThreadPoolExecutor

from attrs import evolve as replace

from tests.server.live import live_server
from warlog.client.data.device import device_key
from warlog.client.data.folder import Home, Ticket
from warlog.client.joining.endpoint import Endpoint, device_hello
from warlog.client.joining.game import join
from warlog.client.net.address import Address
from warlog.protocol.group import Role, Standing, ticket_proof

ONE, OTHER = "1" * 64, "2" * 64


def test_a_folder_has_one_key_for_each_server_even_if_many_start_at_once(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(lambda _: device_key(Home(tmp_path / "a"), ONE), range(8)))

    assert len(keys) == 1
    assert not keys & {device_key(Home(tmp_path / "a"), OTHER), device_key(Home(tmp_path / "b"), ONE)}


def test_a_folder_that_cannot_be_written_keeps_its_key_for_the_run(tmp_path):
    (tmp_path / "a file").touch()
    home = Home(tmp_path / "a file" / "data")

    assert device_key(home, ONE) == device_key(home, ONE) != device_key(Home(home.folder), ONE)


async def test_only_the_folders_own_server_is_shown_the_owners_key(tmp_path):
    home = Home(tmp_path)
    async with live_server(home.server_store.parent) as own, live_server(tmp_path / "other") as other:
        async with Endpoint(home, replace(own.address, fingerprint="")).link(role=Role.PERSON) as link:
            assert link.session.group.standing is Standing.OWNER

        assert [device_hello(home, each).owner_key for each in (other.address.fingerprint, "")] == ["", ""]


async def test_a_server_at_the_old_address_that_names_the_same_game_is_shown_nothing_of_it(tmp_path):
    async with live_server(tmp_path, "sesame") as live:
        game, real = await live.new_game(), live.venue("host")
        async with join(real, game, "Ann"):
            pass
    impostor = Endpoint(real.home, replace(live.address, password="", fingerprint=OTHER))

    assert real.tickets(game) and real.host_key(game.game)
    assert (impostor.tickets(game), impostor.host_key(game.game)) == ([], None)
    assert (device_hello(real.home, OTHER).password, device_hello(real.home, OTHER).tickets) == ("", ())


def test_a_proof_that_any_server_would_take_goes_only_where_an_authority_vouches(tmp_path):
    home, proxy, lan = Home(tmp_path), Address("games.example", 443, tls=True), Address("10.1.0.1")
    home.keep(Ticket("far", "far token", "Ann", b"", b"", proxy))
    home.keep(Ticket("near", "near token", "Ann", b"", b"", lan))
    open_proofs = {ticket_proof(token, "") for token in ("far token", "near token")}

    def sent(identity, address):
        return open_proofs.intersection(device_hello(home, identity, address).tickets)

    assert sent("games.example", proxy) == {ticket_proof("far token", "")}
    assert not sent(ONE, proxy) and not sent(ONE, lan)
    assert not sent("other.example", replace(proxy, host="other.example"))
    assert ticket_proof("near token", ONE) in device_hello(home, ONE, lan).tickets
