"""A teammate who resigns. In a game of four, Ann plays with Cy, and Bob with Di."""

import pytest

from tests.rules.scenes import (
    ANN,
    ART,
    BOB,
    BRAZIL,
    CAV,
    CY,
    DI,
    EGYPT,
    INF,
    JAPAN,
    PERU,
    given,
    holding,
    kinds,
    only,
)
from tests.rules.tables import Table
from warlog.rules import commands as c, events as e
from warlog.rules.choices import Choices
from warlog.rules.fold import apply_untrusted
from warlog.rules.redact import redact, view
from warlog.rules.settings import Fog, Setup
from warlog.rules.state import Ending, Total

LAND = {PERU: (ANN, 5), EGYPT: (CY, 7), JAPAN: (CY, 2)}
CARDS = tuple(INF[:2] + CAV[:2])


def teams(land=LAND, players=4, hands=None, turn=ANN, **rules):
    return given(land, players=players, hands=hands or {CY: CARDS}, turn=turn, rules={"teams": 2} | rules)


def test_land_armies_and_cards_pass_on_when_the_turn_in_progress_ends():
    scene = teams(turn=BOB)
    assert scene.when(c.Resign(), by=CY) == [e.Resigned(CY)]
    assert scene.position.owners[EGYPT] == CY

    events = scene.when(c.EndTurn(), by=BOB)
    assert (events[0], events[1].seat) == (e.Inherited(CY, ANN, CARDS), DI)
    p = scene.position
    assert {t: p.armies[t] for t in p.territories_of(ANN)} == {PERU: 5, EGYPT: 7, JAPAN: 2}
    assert (p.hands[ANN], p.hands[CY], p.eliminated_by[CY]) == (CARDS, (), None)
    scene.when(Choices(scene.state, DI).passive(), by=DI)
    assert e.Inherited not in kinds(scene.when(c.EndTurn(), by=DI))


def test_the_heir_earns_by_the_land_and_trades_down_at_the_start_of_their_own_turn():
    scene = teams(LAND | holding(CY, "Asia"), hands={CY: CARDS, ANN: ART[:4]}, turn=DI)
    scene.when(c.Resign(), by=CY)
    assert only(e.ArmiesGranted, scene.when(c.EndTurn(), by=DI)).armies == 14 // 3 + 7
    for _ in range(2):
        assert scene.refuses(c.Place(PERU, 1)) == "must_trade"
        scene.when(c.Trade(Choices(scene.state, ANN).sets[0]))
    assert Choices(scene.state, ANN).to_place


@pytest.mark.parametrize(("leavers", "heir"), [([2], 4), ([6], 0), ([2, 4], 6), ([0], 2)])
def test_the_heir_is_the_next_teammate_who_is_still_playing(leavers, heir):
    scene = teams(players=8, turn=BOB)
    for seat in leavers:
        scene.when(c.Resign(), by=seat)
    passed = [event for event in scene.when(c.EndTurn(), by=BOB) if isinstance(event, e.Inherited)]
    assert [(event.seat, event.heir) for event in passed] == [(seat, heir) for seat in leavers]


def test_the_last_of_a_team_resigns_as_any_player_does():
    scene = teams(players=6, turn=BOB, teams=3)
    scene.when(c.Resign(), by=ANN)
    scene.when(c.Resign(), by=DI)
    assert e.Inherited not in kinds(scene.when(c.EndTurn(), by=BOB))
    assert scene.position.owners[PERU] == ANN


def test_whoever_takes_the_last_territory_before_the_turn_ends_gets_the_cards():
    scene = teams({PERU: (ANN, 1), BRAZIL: (BOB, 9), EGYPT: (CY, 1)}, hands={ANN: CARDS}, turn=BOB)
    scene.when(c.Resign())
    scene.when(c.Blitz(BRAZIL, PERU), by=BOB, dice=[6, 6, 6, 1])
    scene.when(c.MoveIn(3), by=BOB)
    assert e.Inherited not in kinds(scene.when(c.EndTurn(), by=BOB))
    assert set(CARDS) < set(scene.position.hands[BOB])


def test_no_undo_or_rewind_crosses_it():
    scene = teams()
    assert kinds(scene.when(c.Resign()))[:3] == [e.Resigned, e.Inherited, e.TurnStarted]
    assert scene.refuses(c.Undo(), by=BOB) == "nothing_to_undo"
    scene.when(Choices(scene.state, BOB).passive(), by=BOB)
    scene.when(c.AskRewind(), by=BOB)
    scene.when(c.AnswerRewind(True), by=CY)
    assert e.Rewound in kinds(scene.when(c.AnswerRewind(True), by=DI))
    assert (scene.position.owners[PERU], scene.position.passed_on) == (CY, (ANN,))


@pytest.mark.parametrize("forged", [e.Inherited(CY, BOB, CARDS), e.Inherited(ANN, CY, ())])
def test_a_log_cannot_pass_land_to_a_rival_or_from_someone_who_plays_on(forged):
    scene = teams()
    scene.when(c.Resign(), by=CY)
    with pytest.raises(ValueError, match="not its heir"):
        apply_untrusted(scene.state, [forged])


def test_it_also_passes_on_before_a_game_is_scored():
    scene = teams(turn=DI, max_rounds=1)
    scene.when(c.Resign(), by=CY)
    assert kinds(scene.when(c.EndTurn(), by=DI)) == [e.Inherited, e.GameEnded]
    assert scene.outcome() == (BOB, Ending.ROUND_LIMIT)


@pytest.mark.parametrize("setup", [Setup.DEAL, Setup.DRAFT])
def test_during_the_setup_it_waits_for_the_first_turn(setup):
    table = Table(4, teams=2, setup=setup).start()
    table.do(CY, c.Resign())
    while not table.state.position.round:
        assert not table.state.position.passed_on
        seat = table.state.position.turn
        table.do(seat, Choices(table.state, seat).passive())
    assert (table.state.position.passed_on, CY in table.state.position.owners) == ((CY,), False)


def test_under_fog_rivals_learn_only_the_count_of_cards_and_the_land_in_sight():
    scene = teams(turn=BOB, fog=Fog.FULL)
    scene.when(c.Resign(), by=CY)
    before, events = scene.state, scene.when(c.EndTurn(), by=BOB)
    told = {viewer: redact(events, viewer, before, scene.state)[0] for viewer in (ANN, CY, BOB, None)}
    face_up, face_down = e.Inherited(CY, ANN, CARDS), e.Inherited(CY, ANN, (None,) * 4)
    assert told == {ANN: face_up, CY: face_up, BOB: face_down, None: face_down}
    spectators = view(scene.state, None).position
    assert (set(spectators.owners), spectators.land_total(CY)) == ({None}, Total(0))


def test_in_a_game_from_before_this_rule_the_land_stays():
    scene = teams(inheritance=False)
    assert e.Inherited not in kinds(scene.when(c.Resign()))
    assert scene.position.owners[PERU] == ANN
