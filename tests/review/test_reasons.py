"""Each kind of reason is planted in a turn, beside a near miss that must not get it."""

from typing import NamedTuple

import pytest

from tests.client.scenes import BOARD, LAND
from tests.review.games import REPLAYS, Game, in_last_turn, staged
from warlog.log.replay_file import read_replay
from warlog.log.timeline import playable
from warlog.projections.review.findings import Reason, Verdict
from warlog.projections.review.judge import judge
from warlog.projections.review.turns import turns_of
from warlog.rules.settings import CardMode, Fog, Mode

CARD = "take JPN MON"  # earns the turn's card, far from the rest
CY_LOST = "INO 2 NGU 1 WAU 1 EAU 1 SIA 3 CHI 1 MON 1 IRK 1 YAK 1 SIB 1 URA 1 ICE 1"
CAPITALS = {"mode": Mode.CAPITAL, "capitals": "NAF ARG EAU"}


class Planted(NamedTuple):
    scene: dict
    turn: str
    fault: str
    near_miss: dict  # what is different in it; the land is added to the scene's


PLANTED = {
    Reason.MISSED_WIN: Planted(
        {"ann": "NAF 30 EAU 9", "bob": "BRA 1", **CAPITALS},
        "place EAF",
        "passed up a sure win",
        {"bob": "ARG 50"},
    ),
    Reason.MISSED_KILL: Planted(
        {"ann": "MID 14 SEU 9", "bob": CY_LOST, "cy": "IND 2 UKR 2", "hands": (2, 2, 4), "sets_traded": 5},
        "place NAF, take SEU NEU",
        "could have eliminated Cy, for 4 cards",
        {"cy": "EAU 20"},
    ),
    Reason.MISSED_CONTINENT: Planted(
        {"ann": "NEU 1 SCA 4 SEU 12 ICE 5 GBR 1", "cy": "UKR 1"},
        f"place JPN, {CARD}",
        "could have completed Europe",
        {"cy": "UKR 25"},
    ),
    Reason.MISSED_BREAK: Planted(
        {"ann": "KAM 9", "bob": "ALA 1 NWT 1 GRE 8 CAM 1 BRA 14"},
        f"place JPN, {CARD}",
        "let Bob keep North America",
        {"cy": "QUE 2"},
    ),
    Reason.MISSED_CARD: Planted(
        {"ann": "MID 6", "cy": "IND 1", "hands": (2, 2, 2), "sets_traded": 6},
        "place MID",
        "ended the turn without a card",
        {"hands": (0, 0, 0), "cards": CardMode.NONE},
    ),
    Reason.MISSED_ATTACK: Planted(
        {"ann": "INO 30 NGU 1 WAU 1 EAU 1", "cy": "SIA 1 IND 1 CHI 1 URA 1 SIB 1 IRK 1 YAK 25 UKR 1 ICE 14"},
        f"place JPN, {CARD}",
        "passed up a run of attacks through Siam",
        {"cy": "SIA 45"},
    ),
    Reason.TRADE: Planted(
        {"bob": "BRA 25", "hands": (4, 4, 4), "sets_traded": 7},
        f"place NAF, {CARD}",
        "held back a set that was worth 25 armies",
        {"sets_traded": 0},
    ),
    Reason.LONG_SHOT: Planted(
        {"ann": "NAF 25 MID 9", "bob": "BRA 32", "cy": "SIA 15 IND 1"},
        "place NAF, take MID IND, take NAF BRA",
        "attacked Brazil with 27 against 32, at 45%",
        {"bob": "BRA 22"},
    ),
    Reason.WASTED_STACK: Planted(
        {"ann": "MID 30", "bob": "BRA 16", "cy": "IND 20"},
        f"place MID, {CARD}, take MID IND",
        "spent 17 armies on attacking India",
        {"cy": "IND 1"},
    ),
    Reason.NEEDLESS_ATTACK: Planted(
        {"ann": "MID 28", "bob": "BRA 9", "cy": "IND 1 CHI 1 SIB 1 YAK 1 IRK 1 SIA 22 URA 14"},
        f"place MID, {CARD}, take MID IND, take IND CHI, take CHI SIB, take SIB YAK, take YAK IRK",
        "went too far, attacking India and 4 more territories",
        {"cy": "SIA 1 URA 1"},
    ),
    Reason.OPEN_BORDER: Planted(
        {"ann": "NAF 1 CON 16", "bob": "BRA 9"},
        f"place JPN, {CARD}",
        "left North Africa with 1 army beside Bob's 9 on Brazil",
        {"ann": "NAF 12 CON 5"},
    ),
    Reason.GIFT: Planted(
        {"ann": "NAF 1 CON 16", "bob": "BRA 1 EAU 5", **CAPITALS},
        f"place JPN, {CARD}",
        "left Bob a likely win",
        {"cy": "EAU 25"},
    ),
    Reason.MISPLACED_ARMIES: Planted(
        {"ann": "MAD 30 NAF 9", "bob": "BRA 1 VEN 25 NEU 1", "cy": "INO 25 SIA 1 IND 1 UKR 1"},
        f"place JPN, {CARD}",
        "left 30 armies idle on Madagascar",
        {"ann": "MAD 2 WEU 29"},
    ),
}


def plan_for(scene, **changes):
    scene = {"ann": "JPN 6 " + scene.get("ann", ""), **{key: scene[key] for key in scene if key != "ann"}}
    scene["cy"] = ("" if "MON" in scene.get("bob", "") else "MON 1 ") + scene.get("cy", "")
    for key, value in changes.items():
        scene[key] = f"{scene.get(key, '')} {value}" if key in ("ann", "bob", "cy") else value
    return staged(**scene)


def judged(plan, turn, seed=3):
    return judge(Game.from_scene(plan, seed).follow(turn).first_turn())


@pytest.mark.parametrize("reason", Reason)
def test_a_planted_fault_is_named(reason):
    planted = PLANTED[reason]

    lesson = judged(plan_for(planted.scene), planted.turn).lesson

    assert (lesson.reason, lesson.fault) == (reason, planted.fault)
    assert lesson.route


@pytest.mark.parametrize("reason", Reason)
def test_its_near_miss_is_not(reason):
    planted = PLANTED[reason]

    lesson = judged(plan_for(planted.scene, **planted.near_miss), planted.turn).lesson

    assert lesson is None or lesson.reason is not reason


def test_the_threat_that_is_named_is_the_large_one_two_steps_away():
    plan = plan_for({"ann": "NAF 1 CON 22", "bob": "BRA 3 VEN 1", "cy": "PER 18"})

    lesson = judged(plan, f"place JPN, {CARD}").lesson

    assert lesson.fault == "left North Africa with 1 army, two steps from Cy's 18 on Peru"
    assert lesson.better == "Better: move 21 from Congo to North Africa."
    assert lesson.route == ((LAND["CON"], LAND["NAF"]),)


def test_a_stack_that_was_run_down_along_its_way_is_named_with_its_real_sizes():
    timeline = playable(read_replay(REPLAYS / "armello.warlog"))[1]
    turn = next(turn for turn in turns_of(timeline) if turn.start.seq == 119)

    fault = judge(turn).lesson.fault

    assert fault == "ran the 28 on North Africa down to 6 by attacking Egypt and 6 more territories"


def test_an_open_capital_is_named():
    plan = plan_for({"ann": "NAF 1 CON 16", "bob": "BRA 9", **CAPITALS})

    fault = judged(plan, f"place JPN, {CARD}").lesson.fault

    assert fault == "left the capital, North Africa, with 1 army beside Bob's 9 on Brazil"


def test_the_advice_mends_the_border_that_the_fault_names():
    plan = plan_for({"ann": "MID 30 NAF 9", "bob": "VEN 20", "cy": "SIA 25 IND 12"})

    lesson = judged(plan, f"place JPN, {CARD}, move MID MAD 29").lesson

    assert lesson.fault.startswith("left Middle East with 1 army")
    assert lesson.better == "Better: keep the armies on Middle East."


def test_every_attack_that_the_advice_names_is_drawn():
    planted = PLANTED[Reason.MISSED_KILL]

    lesson = judged(plan_for(planted.scene), planted.turn).lesson

    named = [target for _, target in lesson.route if BOARD.territories[target].name in lesson.better]
    assert {LAND["IND"], LAND["UKR"]} <= {target for _, target in lesson.route}
    assert {lesson.route[0][1], lesson.route[-1][1]} <= set(named)


def test_the_advice_names_the_trade_that_it_needs():
    scene = PLANTED[Reason.MISSED_KILL].scene | {"hands": (3, 2, 4), "cy": "IND 16 UKR 2"}

    better = judged(plan_for(scene), "trade, place MAD").lesson.better

    assert better.startswith("Better: trade, place ")


def test_a_continent_out_of_sight_is_not_named():
    planted = PLANTED[Reason.MISSED_BREAK]

    lesson = judged(plan_for(planted.scene, fog=Fog.FULL), planted.turn).lesson

    assert lesson is None or "North America" not in lesson.fault + lesson.better


def test_no_kill_is_claimed_that_only_the_fog_made_seem_possible():
    planted = PLANTED[Reason.MISSED_KILL]

    whole, hidden = (
        judged(plan_for(planted.scene, fog=Fog.LIGHT, **more), planted.turn).lesson
        for more in ({}, planted.near_miss)
    )
    unseen = judged(plan_for(planted.scene, fog=Fog.FULL, cy="ARG 1"), planted.turn).lesson

    assert whole.reason is Reason.MISSED_KILL
    assert all(each is None or each.reason is not Reason.MISSED_KILL for each in (hidden, unseen))


@pytest.mark.parametrize(("bob", "is_drawn"), [("BRA 30", False), ("BRA 12", True)])
def test_a_win_thrown_in_the_last_turn_is_a_blunder_even_if_it_ends_in_a_draw(bob, is_drawn):
    game = Game.from_scene(in_last_turn(staged("MID 8", bob, "IND 1"))).follow("place MAD")

    found = judge(game.first_turn())

    assert (not game.state.winners) == is_drawn
    assert (found.lesson.verdict, found.lesson.fault) == (Verdict.BLUNDER, "passed up a sure win")
    assert found.error == pytest.approx(0.5 if is_drawn else 1, abs=0.04)


def test_a_lead_kept_in_the_last_turn_is_no_error():
    assert judged(in_last_turn(staged("IND 1 UKR 1")), "place MAD").error == 0
