"""What the player chose is what happens, and a second tap never does more than the first."""

import pytest

from tests.client.scenes import LAND, scene
from tests.server.live import eventually
from tests.web.tabs import errand, web_server
from warlog.odds import percent
from warlog.odds.limited import limited_campaign
from warlog.rules.settings import FortifyMode


@pytest.fixture
async def server(tmp_path):
    async with web_server(tmp_path) as live:
        yield live


def tap(code):
    return ["Pick", LAND[code], False, False]


def labels(tab):
    return [button["label"] for button in tab.screen["prompt"]["buttons"]]


def armies(tab, code):
    return tab.screen["armies"][LAND[code]]


async def seated(server, game, **opening):
    ann = await server.tab(f"/play/{game}", **errand("sit", "Ann"), **opening)
    await ann.shows(page="table")
    return ann


async def placing(server, **options):
    return await seated(server, await server.make(scene(**options)))


async def limited(server, limit, **others):
    """North Africa's 33 are aimed at Brazil."""
    game = await server.make(scene(others=others))
    ann = await seated(server, game)
    await ann.presses("Put 3")
    await ann.does(tap("BRA"))
    await ann.presses("Limit")
    await ann.does(["Amount", limit])
    return game, ann


async def test_no_button_attacks_once_the_limit_is_reached_until_it_is_lifted(server):
    _, ann = await limited(server, 4, BRA=90)
    await ann.presses("Blitz to 29")
    assert (armies(ann, "NAF"), labels(ann)) == (29, ["Stop here", "New limit"])
    await ann.does(["Do", "CONFIRM"], ["Do", "LEAST"], tap("EGY"), ["Do", "CONFIRM"])
    await ann.does(["Do", "HINT"], ["Do", "CONFIRM"], tap("BRA"))
    assert armies(ann, "NAF") == 29
    await ann.presses("New limit")
    assert labels(ann)[0] == "Blitz to 28"
    await ann.does(["Amount", 28])
    assert labels(ann)[0] == "Blitz"


async def test_a_limit_holds_through_rolls_targets_chat_and_a_reload(server):
    game, ann = await limited(server, 5, BRA=90, EGY=90)
    await ann.presses("Back")
    await ann.presses("Roll once")
    await ann.does(["Say", "here I come", ""], tap("EAF"), tap("NAF"), tap("EGY"))
    ann.socket.transport.abort()
    again = await seated(server, game, resume=ann.screen["resume"])
    assert labels(again)[0] == "Blitz to 28"
    while "Stop here" not in labels(again):
        await again.presses("Roll")
    assert armies(again, "NAF") == 28


@pytest.mark.parametrize("limit", [1, 6])
async def test_a_limit_is_for_the_whole_campaign(server, limit):
    game, ann = await limited(server, limit, BRA=1, VEN=90)
    await ann.presses("Plan")
    await ann.does(tap("VEN"))
    await ann.presses(f"Launch, limit {limit}")
    await eventually(lambda: "Stop here" in labels(ann))
    position = server.table(game).state.position
    assert sum(position.armies[t] for t in position.territories_of(0)) == 42 - limit


async def test_the_odds_of_a_plan_are_those_within_its_limit(server):
    _, ann = await limited(server, 6, BRA=4, VEN=4)
    await ann.presses("Plan")
    await ann.does(tap("VEN"))
    odds = limited_campaign(32, [4, 4], combat="classic", floor=27, one_die=[False] * 2)
    await eventually(lambda: ann.screen["odds"]["chosen"]["chance"] == percent(odds.win))


def test_an_army_left_behind_does_not_count_as_a_loss():
    odds = limited_campaign(20, [1, 1, 1], combat="classic", floor=20, one_die=[False] * 3)
    assert odds.win == pytest.approx((855 / 1296) ** 3), "three dice beat one, three times running"


async def test_fewer_dice_stay_chosen(server):
    _, ann = await limited(server, 32, BRA=90)
    await ann.presses("3 dice")
    await ann.presses("2 dice")
    for _ in range(3):
        assert labels(ann)[0] == "Roll 1 die"
        await ann.presses("Roll")
    assert armies(ann, "NAF") + armies(ann, "BRA") == 33 + 90 - 3


async def test_a_second_tap_places_no_more_than_the_first(server):
    ann = await placing(server, to_place=9)
    await ann.does(["Amount", 2])
    await ann.presses("Put 2")
    assert labels(ann) == ["Put 2 on North Africa"]


async def test_the_armies_of_a_trade_can_be_put_down_at_once(server):
    ann = await placing(server, hands=[(LAND["NAF"], 0, 1, 3, 42)])
    await ann.presses("Trade for")
    assert labels(ann) == ["Put 7 on North Africa"]
    await ann.does(tap("EAF"))
    assert labels(ann) == ["Put 6 on East Africa"]


async def test_end_turn_takes_the_place_of_no_other_button(server):
    ann = await placing(server, fortify=FortifyMode.UNLIMITED)
    await ann.presses("Put 3")
    await ann.presses("End attacks")
    await ann.does(tap("EAF"))
    assert labels(ann) == []
    await ann.does(tap("CON"))
    await ann.presses("Move 5")
    assert labels(ann) == []
    await ann.presses("End turn")


async def test_after_stop_a_second_tap_moves_in_only_those_who_must(server, monkeypatch):
    monkeypatch.setattr("warlog.client.presentation.turn.player.CAMPAIGN_PAUSE", 60)
    ann = await placing(server)
    await ann.presses("Put 3")
    await ann.does(tap("BRA"), ["Do", "PLAN"], tap("VEN"))
    await ann.send(["Do", "CONFIRM"])
    await eventually(lambda: ann.screen["owners"][LAND["BRA"]] == 0)
    await ann.presses("Stop")
    await eventually(lambda: labels(ann)[0] == "Move 3 in")
