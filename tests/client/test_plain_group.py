"""The group in plain text, at a real server."""

import asyncio

import pytest
from attrs import evolve as replace

from tests.client.gathering import claim, device, gathering, in_background, knock
from tests.client.scenes import BOARD, LAND, scene
from tests.client.test_plain import Typist
from tests.client.tui.driver import launcher_in
from tests.client.tui.test_game_night import hosting, offer_of
from tests.server.live import eventually
from warlog.client.joining.game import join
from warlog.client.plain.game import play
from warlog.protocol import limits, messages as m
from warlog.protocol.group import Asking
from warlog.rules import commands as c
from warlog.rules.errors import Refusal


@pytest.fixture
async def live(tmp_path):
    async with gathering(tmp_path) as live:
        yield live


@pytest.fixture
def says(capsys):
    """Waits for a text, and returns all that was printed up to it since the last."""
    unread = ""

    async def wait_for(text):
        nonlocal unread
        async with asyncio.timeout(30):
            while text not in (unread := unread + capsys.readouterr().out):
                await asyncio.sleep(0.01)
        read, found, unread = unread.partition(text)
        return read + found

    return wait_for


def at_keyboard(live, joined):
    typist = Typist()
    in_background(live, play(joined, typist))
    return typist


async def test_a_request_is_answered_only_by_a_line_that_was_typed_after_it_and_names_one(live, says):
    ann = await live.join(await live.new_game(), "Ann", "host")
    words, zoe = await knock(live, "Zoe")
    await ann.link.until(lambda: ann.link.session.group.requests)
    typist = at_keyboard(live, ann)
    typist.enter("admit")
    await says(f'Zoe asks to come in. Their screen shows "{words}".')
    await says("typed before the question was shown")
    other_words, other = await knock(live, "Zoe")
    await says("Type admit or refuse.")

    typist.enter("admit zoe")
    await says(f"Type admit {words} or admit {other_words}.")
    typist.enter(f"refuse {other_words}")
    await eventually(other.done)
    typist.enter("admit")
    typist.enter("admit")

    await says("Nobody is asking.")
    assert (await zoe).session.is_current and other.exception().code == "request_refused"


async def test_a_request_is_said_to_be_over_whoever_answers_it(live, says):
    game = await live.new_game()
    typist, bob = at_keyboard(live, await live.join(game, "Ann", "host")), await live.join(game, "Bob")
    await knock(live, "Zoe")
    await says("Type admit or refuse.")
    typist.enter("refuse")
    assert "no longer" not in await says("You said no to Zoe.")

    words, _ = await knock(live, "Yan")
    assert "no longer" not in await says("Type admit or refuse.")
    await bob.link.ask(lambda id_: m.AnswerRequest(id_, words, Asking.TO_COME_IN, True), m.Done)
    await says(f'Yan ("{words}") no longer waits for your answer.')


async def test_a_yes_must_be_typed_again_whenever_the_request_has_become_a_claim(live, says):
    game = await live.new_game()
    typist = at_keyboard(live, await live.join(game, "Ann", "host"))
    async with join(live.venue("Bob"), game, "Bob"):
        _, namesake = await knock(live, "Bob")
        await says("Someone called Bob is here already.")
    await says("A new device says that it is Bob.")

    typist.enter("admit")
    await says("That request has changed. A new device says that it is Bob.")
    async with join(live.venue("Bob"), game, "Bob"):
        await says("Someone called Bob is here already.")
    await says("A new device says that it is Bob.")
    typist.enter("admit")
    await says("That request has changed. A new device says that it is Bob.")
    assert not namesake.done()
    typist.enter("admit")

    assert (await namesake).session.is_current


async def test_a_new_device_is_told_of_and_can_be_removed(live, says):
    game = await live.new_game()
    async with join(live.venue("Ann"), game, "Ann"):
        pass
    phone, claimed = await claim(live, "Ann")
    await claimed
    typist = at_keyboard(live, await live.join(game, "Ann"))
    await says("Ann moved to a new device (no player was asked).")
    await says("Was that you?")
    typist.enter("notme")
    await eventually(lambda: phone.failure or not phone.session.group.people)


async def test_a_host_who_quits_is_told_what_follows_and_another_takes_over(live, says):
    game = await live.new_game(board=BOARD)
    ann, bob = await live.join(game, "Ann", "host"), await live.join(game, "Bob")
    await ann.started()
    typist = at_keyboard(live, ann)
    assert "host" not in await says("Turn order")
    typist.enter("quit")
    await says("You stop being the host, and any player can take over.")
    typist.enter("quit")
    await says("is kept. `warlog resume`")

    typist = at_keyboard(live, bob)
    await says("Type host to take over.")
    typist.enter("host")
    typist.enter("players")
    await says("Bob took over as host.")
    await says("Bob (you): host")


async def test_the_wait_for_a_host_is_explained_and_a_wrong_name_is_given_back(live, says):
    game = await live.new_game(board=BOARD)
    bob = await live.join(game, "Bob")
    async with join(live.venue("host"), game, "Ann") as ann:
        await ann.link.submit(c.Pause(True))
        typist = at_keyboard(live, bob)
    await says("The host is away. After a minute, anyone can stand in.")
    typist.enter("giveback")
    await says("You are not Bob?")
    typist.enter("giveback")
    await says("This device has forgotten that name.")
    assert not live.venue("Bob").home.knows_name


async def test_requests_go_on_at_the_result_which_says_what_leaving_costs(live, says):
    game = await live.new_game(board=BOARD)
    ann, bob = await live.join(game, "Ann", "host"), await live.join(game, "Bob")
    await ann.started()
    typist = at_keyboard(live, bob)
    await ann.link.submit(c.Resign())
    assert "whispers" not in await says("Leaving gives up your seat in a rematch.")
    _, zoe = await knock(live, "Zoe")
    await says("Zoe asks to come in.")
    typist.enter("admit")
    await zoe
    await live.enter(await ann.rematch())
    await says("The rematch is open. Type rematch to join it.")


async def test_a_resumed_game_names_the_missing_and_prints_the_key_only_when_asked(live, data, says):
    launcher, seated = hosting(data, scene(names=("Ann", "Bob", None)))
    async with seated as host:
        offer = await offer_of(host, live.folder / "bob")
        async with join(offer.endpoint, offer.game, "Bob"):
            await host.started()
    host = await live.enter(launcher.resume(host.game))
    typist = at_keyboard(live, host)
    assert "#key=" not in await says("Still missing: Bob.")
    typist.enter("invite")
    await says(f"/#key={host.link.session.group.invitation}")
    offer = await offer_of(host, live.folder / "bob")
    await live.enter(join(offer.endpoint, offer.game, "Bob"))
    await says("Nobody is missing now.")


async def test_a_guest_is_not_shown_the_invitation(tmp_path, says):
    async with gathering(tmp_path, is_open=True) as live:
        game = await live.new_game()
        live.address = replace(live.address, invitation="")
        at_keyboard(live, await live.join(game, "Gus")).enter("invite")
        assert "#key=" not in await says("Only a member of the group is shown its invitation.")


@pytest.fixture
def piped(live, tmp_path, monkeypatch):
    """Plays with input that has these lines, and then ends."""

    def start(joined, lines=""):
        (script := tmp_path / "script").write_text(lines)
        monkeypatch.setattr("sys.stdin", live.stack.enter_context(script.open()))
        in_background(live, play(joined))

    return start


@pytest.mark.parametrize("lines", ["", "resign\n"])  # the second waits for the game to start
async def test_nobody_waits_at_the_door_for_a_script_whose_input_has_ended(live, piped, lines):
    game = await live.new_game(board=BOARD)
    onlooker = await (live.join(game, "Ann") if lines else live.watch(game))
    _, zoe = await knock(live, "Zoe")
    piped(onlooker, lines)

    await asyncio.wait([zoe], timeout=30)
    assert zoe.done() and zoe.exception().code == "nobody_to_ask"
    with pytest.raises(Refusal, match="Nobody is connected"):
        await live.enter(device(live, asking="Yan"))

    (peer,) = live.service.hub.members.screens
    peer.close("too_slow", "Connect again.", retry=True)
    await eventually(
        lambda: [each.can_answer for each in live.service.hub.members.people_screens()] == [False]
    )


async def test_a_host_who_types_new_map_gets_a_rematch_that_waits(live, says):
    ann = await live.join(await live.new_game(board=BOARD), "Ann", "host")
    await ann.link.submit(c.Abandon())
    typist = at_keyboard(live, ann)
    await says("type new map.")
    typist.enter("new map")

    await says("Type start when everyone is in")


async def test_the_host_is_asked_before_a_rematch_starts_without_someone_who_is_then_told(
    live, says, monkeypatch
):
    monkeypatch.setattr(limits, "HEARTBEAT_SECONDS", 0.1)
    game = await live.new_game(3, board=BOARD)
    ann = await live.join(game, "Ann", "host")
    bob, cy = await live.join(game, "Bob"), await live.join(game, "Cy")
    await ann.link.submit(c.Abandon())
    await bob.verdict
    await live.enter(await bob.rematch())
    late, host = at_keyboard(live, cy), at_keyboard(live, await live.enter(await ann.rematch()))
    await says("Or type start to begin now.")

    host.enter("start")
    await says("Start without Cy? A seat is still kept for them. Type start again")
    host.enter("start")
    await says("The rematch started without you. Type rematch to watch it.")
    late.enter("rematch")
    await says("ask for its seat with `warlog join`.")
    rematch = live.service.hub.games.tables[cy.link.session.status.rematch]
    await eventually(lambda: rematch.audience.spectators == 1)


async def test_a_stopped_server_leaves_word_of_how_to_go_on(live, says):
    game = await live.new_game(board=BOARD)
    ann, _ = await live.join(game, "Ann", "host"), await live.join(game, "Bob")
    await ann.started()
    at_keyboard(live, ann)
    await says("for the commands")

    for peer in list(live.service.hub.peers):
        peer.close("shutdown", "Stopped.", retry=True)

    await says("Stopped. Reconnecting... Another day, `warlog resume` goes on with it.")


async def test_a_removed_game_offers_no_rematch(live, says):
    game = await live.new_game(board=BOARD)
    ann, _ = await live.join(game, "Ann", "host"), await live.join(game, "Bob")
    await ann.started()
    owner = await live.enter(device(live, owner_key=live.service.owner_key))
    await owner.ask(lambda id_: m.RemoveGame(id_, game.game), m.Done)
    await ann.verdict
    typist = Typist()
    typist.enter("rematch")
    typist.enter("rematch")

    assert await play(ann, typist) == 0


async def test_a_host_who_has_no_rematch_to_join_keeps_serving_until_enter(live, data, says):
    _, seated = hosting(data, scene(names=("Ann", "Bob")))
    host = await live.enter(seated)
    offer = await offer_of(host, live.folder / "bob")
    await live.enter(join(offer.endpoint, offer.game, "Bob"))
    await host.started()
    await host.link.ask(lambda id_: m.RemoveGame(id_, host.game), m.Done)
    await host.link.until(lambda: not host.link.can_rematch)
    typist = Typist()
    playing = asyncio.create_task(play(host, typist))

    await says("Press Enter to leave. Leaving stops the server for everyone.")
    typist.enter("rematch")
    await says("Press Enter to leave.")
    assert not playing.done()
    typist.enter("")
    assert await playing == 0


async def test_a_lobby_that_was_called_off_suggests_no_review(live, capsys):
    ann = await live.join(await live.new_game(board=BOARD), "Ann", "host")
    await ann.link.submit(c.Abandon())
    typist = Typist()
    typist.enter("")
    typist.enter("")

    assert await play(ann, typist) == 0
    assert "The audit passed" in (out := capsys.readouterr().out) and "warlog review" not in out


async def test_the_cover_calls_the_next_person_when_a_turn_ends_under_it(live, says, data):
    async with launcher_in(data).start(scene(names=("Ann", "Bob")), ["Ann", "Bob"], hosted=False) as table:
        typist = at_keyboard(live, table)
        await says("Pass the keyboard to Ann")
        for move in (c.Place(LAND["NAF"], 3), c.EndTurn()):  # what the clock would do
            await table.link.submit(move)
        assert "Your turn" not in await says("Pass the keyboard to Bob")
        typist.enter("")
        await says("Your turn, Bob.")
