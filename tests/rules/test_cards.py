from itertools import combinations, combinations_with_replacement

import pytest

from tests.rules.scenes import (
    ANN,
    ARGENTINA,
    ART,
    BOARD,
    BOB,
    BRAZIL,
    CAV,
    CY,
    INF,
    JAPAN,
    PERU,
    VENEZUELA,
    WILD,
    card_of,
    given,
    kinds,
    only,
)
from warlog.rules import commands as c, events as e
from warlog.rules.cards import is_set
from warlog.rules.choices import Choices
from warlog.rules.settings import CardMode
from warlog.rules.state import Phase

HOME = {PERU: (ANN, 9)}
WIN = (6, 1)


def trade(cards):
    return c.Trade(tuple(cards))


def with_hand(hand, land=HOME, cards=CardMode.ESCALATING, **fields):
    return given(land, hands={ANN: hand}, to_place=3, rules={"cards": cards}, **fields)


def conquer(scene, target=BRAZIL):
    events = scene.when(c.Attack(PERU, target, 1), dice=WIN)
    return events + scene.when(c.MoveIn(1))


@pytest.mark.parametrize(
    ("hand", "armies"),
    [
        (INF[:3], 4),
        (CAV[:3], 6),
        (ART[:3], 8),
        ([INF[0], CAV[0], ART[0]], 10),
        ([*INF[:2], WILD[0]], 4),
        ([*ART[:2], WILD[0]], 8),
        ([INF[0], CAV[0], WILD[0]], 10),
        ([INF[0], *WILD], 10),
        ([ART[0], *WILD], 10),
    ],
)
def test_fixed_sets_pay_by_kind_and_a_wild_pays_best(hand, armies):
    scene = with_hand(hand, cards=CardMode.FIXED, sets_traded=7)
    assert scene.when(trade(hand)) == [e.CardsTraded(ANN, tuple(hand), armies)]
    assert (scene.position.to_place, scene.position.hands[ANN]) == (3 + armies, ())


@pytest.mark.parametrize(("before", "armies"), list(enumerate([4, 6, 8, 10, 12, 15, 20, 25, 30])))
def test_escalating_sets_pay_by_their_number(before, armies):
    assert with_hand(INF[:3], sets_traded=before).when(trade(INF[:3]))[0].armies == armies


def test_all_players_share_one_counter():
    scene = given(HOME, hands={ANN: INF[:3], BOB: CAV[:3]})
    scene.when(trade(INF[:3]))
    scene.when(c.Place(PERU, 4))
    scene.when(c.EndTurn())
    assert scene.when(trade(CAV[:3]), by=BOB)[0].armies == 6


@pytest.mark.parametrize(
    ("cards", "code"),
    [
        ([*INF[:2], CAV[0]], "not_a_set"),
        (INF[:2], "not_a_set"),
        ([], "not_a_set"),
        ([INF[0]] * 3, "not_a_set"),
        ([*INF[:2], INF[0], WILD[0]], "not_a_set"),
        ([*INF[:2], CAV[0], WILD[0]], "not_a_set"),
        (INF[:3], "not_your_card"),
        ([*INF[:2], 999], "not_your_card"),
    ],
)
def test_what_is_no_set_is_refused(cards, code):
    assert with_hand([*INF[:2], CAV[0], WILD[0]]).refuses(trade(cards)) == code


def test_any_five_cards_hold_a_set():
    for piles in combinations_with_replacement([INF, CAV, ART], 5):
        hand = [pile[n] for n, pile in enumerate(piles)]
        assert any(is_set(BOARD, three) for three in combinations(hand, 3))


def test_the_best_set_is_offered_first_and_saves_a_wild():
    hand = [WILD[0], *INF[:3], CAV[0], ART[0]]
    best = Choices(with_hand(hand, cards=CardMode.FIXED).state, ANN).sets[0]
    assert set(best) - set(INF) == {CAV[0], ART[0]}


def test_a_card_of_an_own_territory_puts_two_armies_there_once_a_turn():
    first, second = [card_of(PERU), card_of(BRAZIL), WILD[0]], [card_of(ARGENTINA), INF[0], WILD[1]]
    scene = with_hand(first + second, HOME | {BRAZIL: (ANN, 1), ARGENTINA: (ANN, 1)})
    assert scene.when(trade(first))[1:] == [e.CardBonusPlaced(ANN, PERU, 2)]
    assert kinds(scene.when(trade(second))) == [e.CardsTraded]
    assert [scene.position.armies[t] for t in (PERU, BRAZIL, ARGENTINA)] == [11, 1, 1]


def test_the_card_bonus_comes_again_in_the_next_turn():
    hand = [card_of(VENEZUELA), *WILD]
    scene = given(HOME, hands={BOB: hand}, card_bonus_taken=True)
    scene.when(c.EndTurn())
    assert scene.when(trade(hand), by=BOB)[1] == e.CardBonusPlaced(BOB, VENEZUELA, 2)


def test_sets_may_be_traded_until_the_first_attack():
    scene = given(HOME, hands={ANN: INF[:3]})
    assert scene.when(trade(INF[:3]))[-1] == e.PhaseChanged(Phase.REINFORCE)
    assert scene.refuses(c.Attack(PERU, BRAZIL, 1)) == "wrong_phase"

    scene = given(HOME, hands={ANN: INF[:3]})
    scene.when(c.Attack(PERU, BRAZIL, 1), dice=(1, 6))
    assert scene.refuses(trade(INF[:3])) == "trading_closed"


def test_five_cards_at_the_start_force_trades_down_to_four():
    scene = with_hand(INF[:8])
    for cards in (INF[:3], INF[3:6]):
        assert scene.refuses(c.Place(PERU, 1)) == "must_trade"
        scene.when(trade(cards))
    assert scene.when(c.Place(PERU, 3 + 4 + 6))[-1] == e.PhaseChanged(Phase.ATTACK)


def test_four_cards_force_nothing():
    assert with_hand(INF[:4]).when(c.Place(PERU, 1)) == [e.ArmiesPlaced(ANN, PERU, 1)]


def capture(own, captured):
    scene = given(HOME | {BRAZIL: (CY, 1), JAPAN: (BOB, 1)}, hands={ANN: own, CY: captured})
    assert e.Eliminated(CY, ANN, tuple(captured)) in scene.when(c.Attack(PERU, BRAZIL, 1), dice=WIN)
    assert scene.refuses(trade(own[:3])) == "wrong_phase"
    scene.when(c.MoveIn(1))
    assert (scene.position.hands[ANN], scene.position.hands[CY]) == ((*own, *captured), ())
    return scene


def test_five_cards_after_a_capture_wait_for_the_next_turn():
    scene = capture(INF[:3], CAV[:2])
    assert scene.refuses(trade(INF[:3])) == "trading_closed"
    conquer(scene, VENEZUELA)
    scene.when(c.EndTurn())
    assert len(scene.position.hands[ANN]) == 6


def test_six_cards_after_a_capture_force_a_trade_and_then_trading_stops():
    scene = capture(INF[:3], CAV[:3])
    assert scene.refuses(c.Attack(PERU, VENEZUELA, 1)) == scene.refuses(c.EndTurn()) == "must_trade"
    scene.when(trade(INF[:3]))
    assert scene.refuses(trade(CAV[:3])) == "trading_closed"
    assert scene.refuses(c.Attack(PERU, VENEZUELA, 1)) == "wrong_phase"
    scene.when(c.Place(PERU, 4))
    assert e.Conquered in kinds(conquer(scene, VENEZUELA))


def test_eight_cards_after_a_capture_force_two_trades():
    scene = capture(INF[:4], CAV[:4])
    scene.when(trade(INF[:3]))
    assert scene.refuses(c.Place(PERU, 1)) == "must_trade"
    scene.when(trade(CAV[:3]))
    assert Choices(scene.state, ANN).to_place == 4 + 6


def test_one_card_is_drawn_however_many_conquests_there_were():
    scene = given(HOME)
    conquer(scene)
    conquer(scene, VENEZUELA)
    assert only(e.CardDrawn, scene.when(c.EndTurn())) == e.CardDrawn(ANN, 0)


def test_no_conquest_earns_no_card():
    scene = given(HOME)
    scene.when(c.Attack(PERU, BRAZIL, 1), dice=(1, 6))
    assert e.CardDrawn not in kinds(scene.when(c.EndTurn()))


def test_cards_in_hands_traded_or_retired_are_not_drawn():
    scene = given(HOME, conquered=True, hands={BOB: [0]}, discards=(1, 2, 3), retired_cards=(4,))
    assert scene.when(c.EndTurn())[0] == e.CardDrawn(ANN, 5)


def test_traded_cards_return_once_the_deck_is_empty():
    scene = given(HOME, conquered=True, hands={BOB: [0, 1]}, discards=tuple(range(2, 44)))
    assert scene.when(c.EndTurn())[:2] == [e.DeckRefilled(), e.CardDrawn(ANN, 2)]
    assert scene.position.discards == ()


def test_nothing_is_drawn_when_no_card_is_left_anywhere():
    scene = given(HOME, conquered=True, hands={BOB: [0, 1]}, retired_cards=tuple(range(2, 44)))
    assert kinds(scene.when(c.EndTurn())) == [e.TurnStarted, e.ArmiesGranted]


def test_a_game_without_cards_has_no_draws_and_no_trades():
    scene = given(HOME, conquered=True, rules={"cards": CardMode.NONE})
    assert scene.refuses(trade(INF[:3])) == "no_cards"
    assert e.CardDrawn not in kinds(scene.when(c.EndTurn()))
