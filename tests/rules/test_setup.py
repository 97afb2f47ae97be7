from collections import Counter

import pytest
from attrs import evolve as replace

from tests.rules.scenes import BOARD, only
from tests.rules.tables import NAMES, RING, Table, ring
from warlog.rules import commands as c, events as e
from warlog.rules.board import Card, Continent, Mission, Symbol, board_fault
from warlog.rules.choices import Choices
from warlog.rules.errors import Refusal
from warlog.rules.goals import current_mission
from warlog.rules.settings import Deal, Mode, Setup
from warlog.rules.state import NEUTRAL, Phase

ALLOWANCE = {2: 40, 3: 35, 4: 30, 5: 25, 6: 20, 7: 18, 8: 16}


def set_up(table):
    while table.state.position.round == 0:
        seat = table.state.position.turn
        table.do(seat, Choices(table.state, seat).passive())
    return table.state.position


def test_the_classic_board_has_its_territories_continents_and_cards():
    assert board_fault(BOARD) is None
    assert len(BOARD.territories) == 42
    assert {continent.name: continent.bonus for continent in BOARD.continents} == {
        "Asia": 7,
        "North America": 5,
        "Europe": 5,
        "Africa": 3,
        "South America": 2,
        "Australia": 2,
    }
    assert sorted(Counter(card.symbol for card in BOARD.cards).values()) == [2, 14, 14, 14]
    assert sorted(card.territory for card in BOARD.cards if card.symbol is not Symbol.WILD) == [*range(42)]


def test_each_of_the_83_borders_works_both_ways():
    borders = {(a, b) for a, neighbours in enumerate(BOARD.neighbours) for b in neighbours}
    assert len(borders) == 2 * 83
    assert borders == {(b, a) for a, b in borders}


def first_with(**changes):
    return {"territories": (replace(RING.territories[0], **changes), *RING.territories[1:])}


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"territories": RING.territories[:5]}, "5 territories"),
        ({"name": "\x1b[2J"}, "control codes"),
        ({"drawing": "x" * 81}, "its drawing"),
        ({"missions": ()}, "missions"),
        ({"missions": (Mission((9,)),)}, "unknown continent"),
        ({"missions": (Mission(),)}, "no land"),
        ({"missions": (Mission(territories=5, target=4),)}, "game of three"),
        ({"cards": (Card(Symbol.INFANTRY, 12),)}, "unknown territory"),
        ({"continents": (*RING.continents, Continent("Atlantis", 1))}, "empty"),
        (first_with(code="l1"), "share a name or a code"),
        (first_with(continent=3), "no continent"),
        (first_with(neighbours=(1, 1)), "repeated"),
        (first_with(neighbours=(12,)), "unknown"),
        (first_with(neighbours=()), "cannot be reached"),
        (first_with(position=(0, 10**9)), "coordinate"),
    ],
)
def test_a_broken_board_is_told_why(changes, reason):
    assert reason in board_fault(replace(RING, **changes))


@pytest.mark.parametrize("setup", Setup)
@pytest.mark.parametrize("players", ALLOWANCE)
def test_board_totals_equal_the_starting_allowance(players, setup):
    position = set_up(Table(players, board=BOARD, setup=setup).start())
    assert [position.army_total(seat).seen for seat in range(players)] == [ALLOWANCE[players]] * players
    assert position.army_total(position.nobody - 1).seen == (40 if players == 2 else 0)
    assert position.nobody not in position.owners
    assert (position.turn, position.phase) == (position.order[0], Phase.REINFORCE)


@pytest.mark.parametrize(("size", "players", "armies"), [(12, 3, 10), (13, 3, 11), (6, 6, 3), (255, 4, 183)])
def test_other_maps_scale_the_allowance_rounding_up(size, players, armies):
    position = Table(players, board=ring(size), setup=Setup.AUTO).start().state.position
    assert {position.army_total(seat).seen for seat in range(players)} == {armies}


@pytest.mark.parametrize(("players", "shares"), [(3, [14] * 3), (4, [10, 10, 11, 11]), (5, [8, 8, 8, 9, 9])])
def test_the_seats_that_move_last_get_the_extra_territories(players, shares):
    position = Table(players, board=BOARD).start().state.position
    assert [position.owners.count(seat) for seat in position.order] == shares
    assert set(position.armies) == {1}


@pytest.mark.parametrize("deal", Deal)
def test_every_turn_order_and_every_deal_is_about_as_likely(deal):
    positions = [Table(3, board=ring(6), secret=n, deal=deal).start().state.position for n in range(600)]
    orders = Counter(position.order for position in positions)
    assert len(orders) == 6
    assert all(70 < times < 130 for times in orders.values())
    lands = Counter((t, p.order.index(owner)) for p in positions for t, owner in enumerate(p.owners))
    assert all(160 < times < 240 for times in lands.values())


def largest_gaps(players, **options):
    """Over some deals: between the shares of one continent, and between the armies on one player's land."""
    shares, garrisons = [], []
    for secret in range(12):
        p = Table(players, board=BOARD, secret=secret, setup=Setup.AUTO, **options).start().state.position
        owners = set(p.owners)
        shares += [[[p.owners[t] for t in members].count(o) for o in owners] for members in BOARD.members]
        garrisons += [[p.armies[t] for t in p.territories_of(owner)] for owner in owners]
    return [max(max(each) - min(each) for each in found) for found in (shares, garrisons)]


@pytest.mark.parametrize("players", ALLOWANCE)
def test_the_usual_deal_shares_each_continent_and_spreads_the_armies_evenly(players):
    assert max(largest_gaps(players)) == 1
    assert min(largest_gaps(players, deal=Deal.RANDOM)) > 2


@pytest.mark.parametrize(("players", "nobody"), [(6, 7), (7, 9), (8, 9)])
def test_unclaimed_land_has_the_number_after_the_neutrals(players, nobody):
    """The lobby has eight seats until the start removes the open ones."""
    table = Table(8, setup=Setup.DRAFT)
    for name in NAMES[:players]:
        table.join(name)
    table.do(None, c.Start())
    position = table.state.position
    assert (set(position.owners), len(position.hands), len(position.reserves)) == ({nobody}, nobody, nobody)
    assert [table.state.name_of(owner) for owner in (nobody - 1, nobody)] == ["Neutral", "Nobody"]


def test_a_draft_of_eight_deals_nothing_to_the_seat_that_has_the_neutrals_number():
    position = set_up(Table(8, board=ring(8), setup=Setup.DRAFT).start())
    assert sorted(position.owners) == [*range(8)]


def test_any_of_eight_seats_can_be_a_missions_target():
    games = (Table(8, board=BOARD, secret=n, mode=Mode.MISSION).start().state for n in range(8))
    assert {m.target for state in games for m in state.position.missions if m} == {None, *range(8)}


def test_a_setup_turn_places_five_armies_or_all_that_remain():
    table = Table(3, board=BOARD).start()
    first, second, _ = table.state.position.order
    home = table.state.position.territories_of(first)[0]
    with pytest.raises(Refusal, match="1 to 5 armies"):
        table.do(first, c.Place(home, 6))
    assert table.do(first, c.Place(home, 3)) == (e.ArmiesPlaced(first, home, 3),)
    assert table.do(first, c.Place(home, 2))[-1] == e.TurnStarted(second, 0, Phase.DEPLOY, 5)
    set_up(table)
    events = [event for sealed in table.records for event in sealed.record.events]
    turns = [x.to_place for x in events if isinstance(x, e.TurnStarted) and (x.seat, x.round) == (first, 0)]
    assert turns == [5, 5, 5, 5, 1]


def test_a_draft_goes_round_one_claim_at_a_time():
    table = Table(3, setup=Setup.DRAFT).start()
    first, second, _ = table.state.position.order
    assert table.do(first, c.Claim(4)) == (
        e.TerritoryClaimed(first, 4),
        e.TurnStarted(second, 0, Phase.CLAIM, 0),
    )
    with pytest.raises(Refusal, match="Land 4 has been claimed already"):
        table.do(second, c.Claim(4))
    with pytest.raises(Refusal, match="Claim a territory first"):
        table.do(second, c.Place(4, 1))


@pytest.mark.parametrize(("setup", "each"), [(Setup.DEAL, 14), (Setup.AUTO, 14), (Setup.DRAFT, 0)])
def test_a_game_of_two_deals_and_places_a_neutral(setup, each):
    position = Table(2, board=BOARD, setup=setup).start().state.position
    assert [position.owners.count(side) for side in (0, 1, NEUTRAL)] == [each, each, 14]
    assert position.army_total(NEUTRAL).seen == 40
    assert sorted(position.order) == [0, 1]


def test_a_draft_is_finished_by_those_who_stay_even_when_their_armies_run_short():
    table = Table(6, board=BOARD, setup=Setup.DRAFT).start()
    for seat in range(2, 6):
        table.do(seat, c.Resign())
    position = set_up(table)
    assert [position.owners.count(seat) for seat in range(6)] == [21, 21, 0, 0, 0, 0]


@pytest.mark.parametrize("players", [3, 4, 6])
def test_missions_are_all_different_and_name_only_seats_in_play(players):
    seen = set()
    for secret in range(40):
        missions = Table(players, secret=secret, mode=Mode.MISSION).start().state.position.missions[:players]
        assert len(set(missions)) == players
        seen |= {mission.target for mission in missions}
    assert seen == {None, *range(players)}


def test_too_few_missions_are_shared():
    mission = Mission(territories=10)
    table = Table(3, board=replace(RING, missions=(mission,)), mode=Mode.MISSION).start()
    assert table.state.position.missions[:3] == (mission,) * 3


def test_capitals_are_picked_in_turn_and_revealed_together():
    table = Table(3, setup=Setup.AUTO, mode=Mode.CAPITAL).start()
    position = table.state.position
    picks = [position.territories_of(seat)[0] for seat in range(3)]
    first, second, third = position.order
    with pytest.raises(Refusal, match="belongs to"):
        table.do(first, c.ChooseCapital(picks[second]))
    for seat in (first, second):
        table.do(seat, c.ChooseCapital(picks[seat]))
        assert table.shown(third)[-1].events[0] == e.CapitalChosen(seat, None)
    revealed = only(e.CapitalsRevealed, table.do(third, c.ChooseCapital(picks[third])))
    assert list(revealed.capitals[:3]) == picks
    assert {RING.cards[card].territory for card in revealed.retired_cards} == set(picks)
    assert (table.state.position.round, table.state.position.turn) == (1, first)


def test_a_target_that_leaves_a_draft_with_no_land_becomes_a_mission_of_territories():
    board = replace(RING, missions=(Mission(territories=9, target=2),))
    table = Table(3, board=board, setup=Setup.DRAFT, mode=Mode.MISSION).start()
    assert current_mission(table.state.position, 0).target == 2
    table.do(2, c.Resign())
    assert current_mission(set_up(table), 0) == Mission(territories=9)
