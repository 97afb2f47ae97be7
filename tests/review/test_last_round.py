"""The last round: the wins that are within reach in it, and what is said of those who throw them."""

import pytest

from tests.client.scenes import LAND, by_seat, scene
from tests.review.games import Game, in_last_turn, staged, timeline_of, with_position
from warlog.client.presentation.text.story import Story
from warlog.projections.review import changes
from warlog.projections.review.chance import LEAD_HOLDS, win_chances
from warlog.projections.review.choice_points import ChoicePoint
from warlog.projections.review.findings import Reason, Verdict
from warlog.projections.review.forecast import Forecast
from warlog.projections.review.game import review_game
from warlog.projections.review.judge import judge
from warlog.projections.review.second_try import worth_of_turn
from warlog.rules import commands as c
from warlog.rules.choices import Choices

NAMES = ("Ann", "Bob", "Cy", "Di", "Ed", "Flo")
FLO = 5
# The land of Ann, Bob, Cy, Di and Ed, and their cards. Only a set that Ann captures pays for Flo's land.
FOUR_IN_A_ROW = ("SAF 14", "CON 1", "EAF 1", "EGY 1", "MID 1"), (0, 1, 1, 2, 2)
RICH_BUT_NOT_CHEAPEST = ("NAF 9", "EAU 1", "JPN 1", "EGY 3", "ALA 1"), (1, 0, 0, 5, 0)


def last_round(lands, hands, order=(FLO, 1, 2, 3, 4, 0)):
    """Ann is to place. Flo has had her turn, and holds all the other land with single armies."""
    plan = scene({}, names=NAMES, max_rounds=4)
    owners, armies = [FLO] * len(LAND), [1] * len(LAND)
    for seat, (code, number) in enumerate(map(str.split, lands)):
        owners[LAND[code]], armies[LAND[code]] = seat, int(number)
    deck = iter(range(len(plan.board.cards)))
    return with_position(
        plan,
        owners=tuple(owners),
        armies=tuple(armies),
        order=order,
        round=4,
        raised=sum(armies) + plan.position.to_place,
        hands=by_seat([tuple(next(deck) for _ in range(size)) for size in hands], (), len(NAMES)),
        sets_traded=15,
    )


def passed_to_the_end(game):
    while not game.state.outcome:
        game.do(game.state.position.turn, Choices(game.state, game.state.position.turn).passive())
    return timeline_of(game.records)


@pytest.mark.parametrize("table", [FOUR_IN_A_ROW, RICH_BUT_NOT_CHEAPEST])
def test_passing_up_a_sweep_that_captured_cards_pay_for_is_a_blunder(table):
    game = Game.from_scene(last_round(*table))
    chance = win_chances(game.state)[0]

    found = judge(game.follow(f"place {table[0][0].split()[0]}").first_turn())

    assert chance > 0.7
    assert (found.lesson.verdict, found.lesson.reason) == (Verdict.BLUNDER, Reason.MISSED_WIN)
    assert found.error > 0.7


def test_a_sweep_is_seen_though_taking_the_rivals_one_by_one_would_strand_the_army():
    plan = last_round(("SAF 200", "CON 60", "EAF 1", "EGY 1", "MID 1"), (), order=(FLO, 0, 1, 2, 3, 4))

    assert win_chances(Game.from_scene(plan).state)[0] > 0.85


def test_a_chain_that_the_win_chance_counts_on_is_tried_as_a_plan_though_it_does_not_win_at_once():
    lands = ("SAF 14", "CON 1", "EAF 1", "EGY 1", "EAU 90")
    game = Game.from_scene(last_round(lands, (0, 2, 2, 2, 0), order=(FLO, 1, 2, 3, 0, 4)))
    turn = game.follow("place SAF").first_turn()
    moment = ChoicePoint(turn, turn.start)

    ends = [moment.playouts.typical(change.plan).owners for change in changes.decisive_attacks(moment)]

    assert any({1, 2, 3}.isdisjoint(owners) for owners in ends)


def test_the_leader_keeps_a_chance_though_the_player_to_move_could_sweep_the_board():
    plan = last_round(("SAF 300", "CON 1", "EAF 1", "EGY 1", "MID 200"), (), order=(FLO, 0, 1, 2, 3, 4))

    chances = win_chances(Game.from_scene(plan).state)

    assert chances[FLO] == pytest.approx(LEAD_HOLDS) and chances[0] > 0.8
    assert sum(chances) == pytest.approx(1)


def test_armies_are_no_use_to_someone_who_is_far_behind_and_has_no_turn_left():
    cy_took = "NWT 1 ALA 1 KAM 1 JPN 1 AFG 1 MID 1 QUE 1 ONT 1"
    plan = in_last_turn(staged("NAF 1 EGY 1 EAF 1 SEU 1 WEU 1", "BRA 150 VEN 150", cy_took))

    assert win_chances(Game.from_scene(plan).state)[1] < 0.02


def test_only_a_decided_chance_is_shown_as_nothing_or_everything():
    game = Game.from_scene(last_round(*FOUR_IN_A_ROW, order=(FLO, 0, 1, 2, 3, 4)))
    start = game.state.seq
    game.follow("place SAF, take SAF CON").do(2, c.Resign())
    open_game = game.state
    timeline = passed_to_the_end(game)
    forecast = Forecast(timeline).extend()

    def shown(state):
        return [f"{forecast.of_side(state.seq, state, seat):.0%}" for seat in (0, 1, 3, FLO)]

    assert shown(open_game) == ["1%", "0%", "1%", "99%"]
    assert shown(game.state) == ["0%", "0%", "0%", "100%"]
    assert worth_of_turn(timeline, start) == 0.01


def test_a_turning_point_tells_the_thrown_win_and_not_the_last_turn_that_changed_nothing():
    plan = last_round(("SAF 200", "CON 1", "EAF 1", "EGY 1", "MID 1"), (), order=(FLO, 1, 2, 3, 0, 4))
    timeline = passed_to_the_end(Game.from_scene(plan))
    story = Story(timeline, review_game(timeline))

    for seat in (0, FLO):
        told = story.turning_point(seat)
        assert told.text == "Ann missed a likely win."
        assert timeline.state_at(told.seq).position.turn == 0
