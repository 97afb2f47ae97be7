"""The simulator against the real rules. Each turn of a seeded game is played in both, move by move."""

from functools import cache
from random import Random

import pytest
from attrs import fields

from tests.bots.boards import odd_board
from tests.rules.scenes import ANN, BOB, BRAZIL, CAV, CY, INF, JAPAN, PERU, given
from warlog.bots import Blitz, EndTurn, MoveIn, Place, Trade, View
from warlog.bots.match import play_match
from warlog.bots.normal import NormalBot
from warlog.bots.simple import EasyBot, RandomBot
from warlog.evaluation.simulator import SimulatedTurn, Simulator, fast_position
from warlog.evaluation.survey import Survey
from warlog.log.timeline import Timeline
from warlog.maps import classic
from warlog.projections.review.turns import turns_of
from warlog.rules import events as e, goals
from warlog.rules.choices import Choices
from warlog.rules.settings import CardMode, CombatMode, Fog, FortifyMode, Mode, Settings, Setup
from warlog.rules.state import Ending, Phase

OPTIONS = {
    "default": {},
    "two players": {},
    "missions": {"mode": Mode.MISSION},
    "capitals": {"mode": Mode.CAPITAL},
    "fixed cards": {"cards": CardMode.FIXED},
    "no cards": {"cards": CardMode.NONE},
    "armello": {"combat": CombatMode.ARMELLO, "fortify": FortifyMode.UNLIMITED},
    "teams": {"teams": 2},
    "teams with capitals": {"teams": 2, "mode": Mode.CAPITAL},
    "round limit": {"max_rounds": 2},
    "teams with a round limit": {"teams": 2, "max_rounds": 2},
    "land to win": {"land_to_win": 60},
    "fog": {"fog": Fog.FULL},
    "rising cards": {"cards": CardMode.RISING},
    "capped cards": {"card_cap": 7},
    "eight players": {},
    # A new on-or-off option gets its games without being named here.
    **{each.name: {each.name: True} for each in fields(Settings) if each.default is False},
}
FIX = "The simulator differs from the rules: change shared/warlog/evaluation/simulator.py to match them."
FIX_INCOME = (
    "The simulator's income differs from the rules'. Change income only in `income_of`, in rules/goals.py. "
    "If it now depends on more than who owns the land, pass that on in `Simulator.incomes`."
)


@cache
def turns(name):
    """The odd board has negative bonuses and one-way borders, and `random` undoes and rolls single dice."""
    found, settings = [], Settings(**{"setup": Setup.AUTO, "max_rounds": 12} | OPTIONS[name])
    for seed, board in enumerate([classic(), odd_board(24)], 2 * list(OPTIONS).index(name)):
        players = {"two players": 2, "eight players": 8}.get(name, 4)
        bots = [NormalBot(), RandomBot(), *[EasyBot()] * (players - 2)]
        result = play_match(board, settings, bots, seed, record=True)
        assert not result.forfeits
        found += turns_of(Timeline(sealed.record for sealed in result.records))
    return found


def follow(turn, event):
    """Only the player's choices and the dice come from the event. The rest is the simulator's work."""
    match event:
        case e.CardsTraded(armies=armies):
            turn.trade(armies)
        case e.ArmiesPlaced(_, territory, armies):
            turn.place(territory, armies)
        case e.CardBonusPlaced(_, territory, armies):
            turn.place(territory, armies, from_reserve=False)
        case e.Attacked(source=source, target=target, rolls=rolls):
            attackers = turn.armies[source] - 1 - sum(roll.attacker_losses for roll in rolls)
            turn.fight(source, target, attackers, turn.armies[target] - sum(r.defender_losses for r in rolls))
        case e.MovedIn(_, source, target, armies) | e.Fortified(_, source, target, armies):
            turn.move(source, target, armies)


def comparable(position):
    hands = {player: position.cards[player] for player in position.players}
    return position._replace(cards=hands, sets=None, players=list(position.players))


def compare(real):
    simulator = Simulator(real.start)
    turn, seat = SimulatedTurn(simulator), real.seat
    for _, events, after in real.moves:
        position = after.position
        for event in events:
            follow(turn, event)
            assert not isinstance(event, e.Attacked) or simulator.may_attack_from(event.source), FIX
            if isinstance(event, e.CardsTraded) and after.settings.cards is not CardMode.FIXED:
                assert simulator.set_value(turn.sets_traded - 1) == event.armies, FIX
        assert (tuple(turn.owners), tuple(turn.armies)) == (position.owners, position.armies), FIX
        if after.turns == real.start.turns and not after.outcome:
            simulated = turn.reserve, turn.cards, turn.sets_traded, turn.has_attacked, turn.has_conquered
            hand = len(position.hands[seat])
            assert simulated == (
                position.to_place,
                hand,
                position.sets_traded,
                position.attacked,
                position.conquered,
            ), FIX
            assert not any(map(simulator.may_attack_from, position.dug_in)), FIX
            assert position.phase is Phase.MOVE_IN or not turn.has_won(), FIX

    outcome = real.end.outcome
    assert turn.has_won() == bool(outcome and outcome.ending is not Ending.ROUND_LIMIT), FIX
    if turn.has_won():
        return
    end = turn.end()
    assert simulator.is_past_last_round(end) == simulator.is_last_turn(end.owners) == bool(outcome), FIX
    if outcome:
        assert (simulator.leaders(end) == [seat]) == (real.end.winners == (seat,)), FIX
        return
    assert comparable(end) == comparable(fast_position(real.end)), FIX
    income = Survey(simulator, end.owners, end.armies).income[end.players[0]]
    assert income == SimulatedTurn(simulator.moved_on(end)).reserve == real.end.position.to_place, FIX_INCOME


@pytest.mark.parametrize("name", OPTIONS)
def test_every_turn_goes_as_it_does_by_the_rules(name):
    for real in turns(name):
        compare(real)


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("default", Ending.LAST_PLAYER),
        ("missions", Ending.MISSION),
        ("capitals", Ending.CAPITALS),
        ("teams with capitals", Ending.CAPITALS),
        ("round limit", Ending.ROUND_LIMIT),
        ("land to win", Ending.LAND),
    ],
)
def test_those_games_reach_every_ending(name, wanted):
    assert wanted in {real.end.outcome.ending for real in turns(name) if real.end.outcome}


@pytest.mark.parametrize("own", range(5))
@pytest.mark.parametrize("captured", range(9))
def test_an_elimination_forces_the_trades_that_the_rules_force(own, captured):
    hands = {ANN: INF[:own], CY: CAV[:captured]}
    scene = given({PERU: (ANN, 9), BRAZIL: (CY, 1), JAPAN: (BOB, 1)}, hands=hands, sets_traded=4)
    turn = SimulatedTurn(Simulator(scene.state))
    for event in scene.when(Blitz(PERU, BRAZIL), dice=[6, 6, 6, 1]) + scene.when(MoveIn(8)):
        follow(turn, event)

    while (choices := Choices(scene.state, ANN)).must_trade:
        scene.when(Trade(choices.sets[0]))
    if choices.to_place:
        scene.when(Place(BRAZIL, choices.to_place))
    scene.when(EndTurn())

    assert comparable(turn.end()) == comparable(fast_position(scene.state)), FIX


@pytest.mark.parametrize(
    ("land", "armies", "leaders"),
    [(22, 1, [BOB]), (20, 9, [ANN]), (21, 3, [BOB]), (21, 2, [ANN, BOB]), (21, 1, [ANN])],
)
def test_the_last_round_is_scored_by_land_and_then_by_armies(land, armies, leaders):
    board = {t: (BOB, armies) if t < land else (ANN, 2) for t in range(42)}
    scene = given(board, players=2, turn=BOB, rules={"max_rounds": 1})
    simulator = Simulator(scene.state)
    scene.when(EndTurn(), by=BOB)

    assert sorted(simulator.leaders(SimulatedTurn(simulator).end())) == leaders
    assert list(scene.state.winners or (ANN, BOB)) == leaders


def test_a_change_to_income_of_reaches_the_simulator_and_the_view(monkeypatch):
    """Here the continents that a seat holds are made to be those that it has land in."""

    def touched(board, owners, *seats):
        return [c for c, members in enumerate(board.members) if any(owners[t] in seats for t in members)]

    monkeypatch.setattr(goals, "continents_held", touched)
    state = given({PERU: (ANN, 1)}).state

    assert Simulator(state).incomes(state.position.owners)[ANN] == 3 + 2
    assert View(state, ANN, Random(0)).income() == 3 + 2


def test_an_income_rule_outside_income_of_is_caught(monkeypatch):
    monkeypatch.setattr("warlog.rules.flow.income_of", lambda state, seat: goals.income_of(state, seat) + 2)
    with pytest.raises(AssertionError, match="Change income only in `income_of`"):
        compare(turns.__wrapped__("round limit")[0])
