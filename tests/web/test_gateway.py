"""The gateway as a page meets it, over a real socket."""

import json
from random import Random

import pytest
from attrs import evolve as replace
from websockets import CloseCode

from tests.client.scenes import BOARD, LAND, scene
from tests.server.live import eventually
from tests.web.tabs import HOST, errand, web_server
from warlog.client.presentation.core.actions import Do
from warlog.rules.settings import Fog, Mode

NAF, BRA, CON = LAND["NAF"], LAND["BRA"], LAND["CON"]
TWO = ("Ann", "Bob", None)


def tap(territory):
    return ["Pick", territory, False, False]


@pytest.fixture
async def server(tmp_path):
    async with web_server(tmp_path) as live:
        yield live


async def seated(server, game, name="Ann", **opening):
    return await server.tab(f"/play/{game}", **errand("sit", name), **opening)


async def playing(server, plan):
    game = await server.make(plan)
    ann = await seated(server, game)
    await ann.shows(page="table")
    return game, ann


async def test_the_front_page_goes_straight_to_the_only_game(server):
    await (await server.tab("/")).shows(page="home", games=[])
    game = await server.make(scene())
    await (await server.tab("/")).shows(go=f"/play/{game}")
    assert [each["game"] for each in await (await server.tab("/", stay=True)).has("games")] == [game]


async def test_a_game_is_created_once_however_often_the_page_asks(server):
    asked = [await server.tab("/", **errand("create", "Ann")) for _ in range(2)]
    assert await asked[0].has("go") == await asked[1].has("go")
    assert len(server.service.hub.games.tables) == 1


async def test_the_hub_asks_a_browser_for_the_password_also_for_a_shared_screen(tmp_path):
    async with web_server(tmp_path, "sesame") as server:
        game = await server.make(scene(names=(None,) * 3, bot_delay_ms=60_000))
        await (await server.tab(f"/watch/{game}", password="sesame")).shows(page="table")
        for path in ("/", "/tv", f"/watch/{game}", f"/play/{game}"):
            stranger = await server.tab(path)
            await stranger.shows(page="password")
            assert game not in "".join(stranger.heard)
        guess = await server.tab("/", password="open up")
        assert (await guess.has("notice"))["code"] == "wrong_password"


async def test_no_browser_is_sent_another_s_cards_or_mission(server):
    missions = [BOARD.missions[0], BOARD.missions[3], BOARD.missions[6]]
    game = await server.make(scene(names=TWO, hands=[(0,), (42,)], missions=missions, mode=Mode.MISSION))
    ann, bob, sam = (
        await seated(server, game),
        await seated(server, game, "Bob"),
        await server.tab(f"/watch/{game}"),
    )
    for tab in (ann, bob, sam):
        await tab.shows(page="table")
        await tab.send(["Do", "CARDS"])
        await tab.has("dialog")
    told = [
        [secret in "".join(tab.heard) for secret in ("Asia and South America", '"wild"')]
        for tab in (ann, bob, sam)
    ]
    assert told == [[True, False], [False, True], [False, False]]


async def test_a_second_tap_on_a_target_does_not_attack(server):
    game, ann = await playing(server, scene())
    await ann.presses("Put 3")
    await ann.does(tap(BRA), tap(BRA))
    assert ann.screen["picked"]["target"] == BRA and not server.table(game).state.position.attacked
    assert [button["label"] for button in ann.screen["prompt"]["buttons"]][:2] == ["Blitz", "Roll once"]


TURN = [tap(CON), tap(CON), tap(NAF), tap(BRA), ["Do", "LEAST"], ["Say", "ha", ""], ["Do", "LEAST"]]


@pytest.mark.parametrize("arrived", range(len(TURN) + 1))
async def test_whichever_taps_arrived_before_the_network_dropped_each_counts_once(server, arrived):
    game, ann = await playing(server, scene(others={"BRA": 30}))
    resume = ann.screen["resume"] | {"intents": TURN}
    for intent in TURN[:arrived]:
        await ann.does(intent)
    await eventually(lambda: len(ann.screen["chat"]) == (arrived > 5))
    ann.socket.transport.abort()

    again = await seated(server, game, resume=resume)
    await again.has("chat")
    await again.does()
    position = server.table(game).state.position
    assert (position.armies[CON], position.armies[NAF] + position.armies[BRA]) == (3, 61 - 2 * 2)
    assert len(again.screen["chat"]) == 1
    assert again.screen["picked"]["target"] == BRA


async def test_taps_from_a_turn_that_has_ended_are_not_taken_in_the_next(server):
    game, ann = await playing(server, scene())
    resume = ann.screen["resume"] | {"intents": [["Do", "CONFIRM"], ["Do", "END"], ["Do", "END"]]}
    for label in ("Put 3", "End attacks", "End turn"):
        await ann.presses(label)
    await eventually(lambda: server.table(game).state.position.round == 2 and ann.screen["header"]["mine"])
    moved_at = server.table(game).state.moved_at
    again = await seated(server, game, resume=resume)
    await again.shows(page="table")
    await again.does()
    assert server.table(game).state.moved_at == moved_at
    assert (await ann.has("notice"))["code"] == "replaced"


async def test_spectators_share_one_fold_and_one_who_looks_back_leaves_the_others_live(server):
    game, ann = await playing(server, scene())
    sam, tess = [await server.tab(f"/watch/{game}", name=name) for name in ("Sam", "Tess")]
    await ann.does(tap(NAF))
    for tab in (sam, tess):
        await eventually(lambda tab=tab: tab.screen.get("armies") == ann.screen["armies"])
    assert len(server.table(game).audience.followers) == 2
    await sam.does(["TimelineStep", "move", -1])
    await eventually(lambda: not sam.screen["timeline"]["live"])
    await ann.does(tap(NAF))
    await eventually(lambda: tess.screen["armies"][NAF] == 32)
    assert (sam.screen["armies"][NAF], sam.screen["timeline"]["live"]) == (30, False)
    await sam.does(["Seek", 1], ["Say", "go on", ""])
    assert sam.screen["armies"][NAF] == 32
    assert "Sam (watching): go on" in json.dumps(await tess.has("chat"))


async def test_a_move_is_sent_as_its_changes(server):
    game, ann = await playing(server, scene())
    sam = await server.tab(f"/watch/{game}")
    await sam.shows(page="table")
    await ann.does(tap(CON))
    await eventually(lambda: sam.screen["armies"][CON] == 2)
    (news,) = [news for news in map(json.loads, sam.heard) if "armies" in news.get("patch", {})]
    assert news["patch"]["armies"] == {str(CON): 2} and "picture" not in news["set"]


async def test_the_television_goes_from_the_lobby_to_the_result_and_on_to_the_rematch(server, monkeypatch):
    monkeypatch.setattr("warlog.client.web.television.RESULT_SECONDS", 0)
    television = await server.tab("/tv")
    await television.shows(page="idle")
    world = {code: 1 for code in LAND if code != "BRA"} | {"NAF": 40}
    game = await server.make(replace(scene(world, names=("Ann", None)), starts_when_full=False))
    assert (await television.shows(page="lobby"))["invitation"]["qr"]
    ann = await seated(server, game, claim={"host": HOST})
    for label in ("Start", "Put 3"):
        await ann.presses(label)
    await ann.does(tap(BRA))
    await ann.presses("Blitz")
    await eventually(lambda: "The audit passed." in json.dumps(television.screen.get("results")))
    assert television.screen["results"]["title"] == "Ann wins"
    await ann.send(*(await ann.has("results"))["rematch"]["intents"])
    rematch = (await ann.has("go")).removeprefix("/play/")
    await eventually(lambda: (television.screen.get("about") or {}).get("game") == rematch != game)


@pytest.mark.parametrize(
    "nonsense", ['[1, [["Do", "NOTHING"]]]', '[1, [["Pick", "x", 1, 2]]]', "[1, [[]]]", "{"]
)
async def test_a_page_that_sends_nonsense_is_hung_up_on(server, nonsense):
    _, ann = await playing(server, scene())
    await ann.socket.send(nonsense)
    await ann.reading
    assert ann.socket.close_code == CloseCode.NORMAL_CLOSURE


async def test_no_well_formed_intent_breaks_a_visit(server):
    rng = Random(1)
    harmless = [
        ["Do", do.name] for do in Do if do not in (Do.LEAVE, Do.MENU, Do.CARDS, Do.MISSION, Do.REMOVE)
    ]
    numbers = [-(2**62), -1, 0, 3, 41, 42, 2**62]
    shapes = [
        *(["Pick", n, False, True] for n in numbers),
        *([kind, n] for kind in ("Amount", "Seek", "Unseat") for n in numbers),
        *(["TimelineStep", "turn", n] for n in numbers),
        ["Seek", 1e308],
        *(["Trade", [n, 1, 2]] for n in numbers),
        ["Say", "\x1b[2J", ""],
    ]
    game, ann = await playing(server, scene(hands=[(0, 1, 42)], max_rounds=500))
    sam = await server.tab(f"/watch/{game}")
    await sam.shows(page="table")
    for tab in (ann, sam):
        for intent in rng.sample(harmless + shapes, len(harmless + shapes)):
            await tab.send(intent)
            if dialog := tab.screen.get("dialog"):
                await tab.send(["Answer", dialog["number"], None])
        await tab.send(["Say", "still here", ""])
        await eventually(lambda tab=tab: "still here" in json.dumps(tab.screen["chat"]) or tab.reading.done())
        assert not tab.reading.done()


async def test_under_fog_the_line_names_whom_everyone_waits_for_and_unseen_totals_are_unknown(server):
    game = await server.make(scene(names=TWO, fog=Fog.FULL))
    ann, _ = await seated(server, game), await seated(server, game, "Bob")
    watcher = await server.tab(f"/watch/{game}")
    assert {player["armies"] for player in await watcher.has("players")} == {"?"}
    await ann.presses("Put 3")
    await ann.does(tap(BRA))
    for label in ("Blitz", "Move ", "End attacks", "End turn"):  # the last that she sees is her own card
        await ann.presses(label)
    await eventually(lambda: " is to move." in ann.screen["prompt"]["words"])
    assert ann.screen["prompt"]["words"][0]["text"] == "Bob"
