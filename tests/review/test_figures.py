"""The graph, the story and the lessons must agree with each other."""

import re
from statistics import fmean, stdev

import pytest

from tests.client.scenes import LAND
from tests.review.games import Game, blundered, in_last_turn, match, reviewed, staged, timeline_of
from warlog.client.presentation.text.story import Story
from warlog.projections.review.chance import side_chance, win_chances
from warlog.projections.review.game import review_game
from warlog.projections.review.luck import luck_of
from warlog.projections.review.turns import turns_of
from warlog.rules import commands as c
from warlog.rules.settings import BotLevel, Mode

GAMES = ["teams", "fog-full", "last-round", "late-friend", "land-to-win", "mission-armello"]
CY_LOST = "INO 2 NGU 1 WAU 1 EAU 1 SIA 3 CHI 1 MON 1 IRK 1 YAK 1 SIB 1 URA 1 ICE 1"
every_game = pytest.mark.parametrize("name", GAMES)


def chances(plan):
    return win_chances(Game.from_scene(plan).state)


def test_the_win_chance_knows_of_a_win_within_reach():
    def with_guard(armies):
        return chances(
            staged("NAF 12 EAU 1", f"BRA 1 ARG {armies} VEN 60", mode=Mode.CAPITAL, capitals="NAF ARG EAU")
        )

    assert with_guard(1)[0] > 0.9
    assert with_guard(40)[0] < 0.5


def test_it_knows_of_an_elimination_within_reach():
    def with_cy_on(land):
        return chances(staged("MID 14 SEU 9", f"{CY_LOST} IND 2 UKR 2", land, hands=(2, 2, 4), sets_traded=5))

    assert with_cy_on("IND 2 UKR 2")[0] > with_cy_on("ARG 2 EAU 2")[0] + 0.1


def test_it_knows_the_win_that_a_lesson_says_was_passed_up():
    timeline, review = reviewed("teams")
    [turn] = [turn for turn in review.turns if turn.seq == 165]
    odds = int(re.fullmatch(r"passed up a win at (\d+)%", turn.judgement.lesson.fault)[1])

    assert 60 < odds <= round(100 * sum(review.chances[165][n] for n in timeline.state.side_of(turn.seat)))


def test_in_the_last_round_a_long_lead_in_land_is_nearly_a_win():
    cy_took = "NWT 1 ALA 1 KAM 1 JPN 1 AFG 1 MID 1 QUE 1 ONT 1 ALB 1 GRE 1"
    plan = in_last_turn(staged("NAF 1 EGY 1 EAF 1", "BRA 40 VEN 30", cy_took))

    assert chances(plan)[2] > 0.95


def test_a_thrown_win_costs_much_accuracy():
    game = Game.from_scene(in_last_turn(staged("MID 8", "BRA 30", "IND 1"))).follow("place MAD")

    judged = review_game(timeline_of(game.records)).turns[0].judgement

    assert judged.score < 0.1 and judged.weight >= 0.5


def test_a_draw_is_shared_by_those_who_are_level():
    game = Game.from_scene(in_last_turn(staged("MID 8", "BRA 12", "IND 1"))).follow("place MAD")

    review = review_game(timeline_of(game.records))

    assert review.chances[game.state.seq] == [0.5, 0.5, 0]
    assert review.players[0].choices == pytest.approx(-0.5, abs=0.03)


@pytest.mark.parametrize("name", [name for name in GAMES if "fog" not in name])
def test_no_choice_at_the_start_of_a_turn_costs_more_than_the_graph_gives(name):
    timeline, review = reviewed(name)

    for turn in review.turns:
        if (lesson := turn.judgement.lesson) and lesson.seq == turn.seq:
            side = timeline.state.side_of(turn.seat)
            assert turn.judgement.error <= sum(review.chances[turn.seq][seat] for seat in side) + 1e-9


@every_game
def test_luck_sums_to_zero_over_the_sides_also_as_it_is_shown(name):
    timeline, review = reviewed(name)
    story, sides = Story(timeline, review), {timeline.state.side_of(n)[0] for n in range(len(review.players))}

    assert sum(review.players[seat].luck for seat in sides) == pytest.approx(0, abs=1e-9)
    assert sum(int(story.figures(seat).split()[-1]) for seat in sides) == 0
    assert any(abs(turn.luck.by_seat[0]) > 0.02 for turn in review.turns)


def test_what_a_rivals_dice_do_is_your_luck_too():
    plan, lucks = staged("NAF 20", "BRA 18"), {}
    for seed in range(12):
        game = Game.from_scene(plan, seed).follow("place NAF, take NAF BRA")
        lucks[game.state.position.army_total(0).seen] = luck_of(game.first_turn()).by_seat

    (ann, bob, _), (ann_then, bob_then, _) = lucks[max(lucks)], lucks[min(lucks)]

    assert ann > 0 > bob and ann_then < 0 < bob_then


def test_luck_averages_zero():
    levels = (BotLevel.NORMAL, BotLevel.NORMAL, BotLevel.EASY)
    turns = [turn for seed in range(6) for turn in turns_of(match(seed, *levels))]
    lucks = [luck_of(turn).by_seat[turn.seat] for turn in turns]

    assert abs(fmean(lucks)) < 3 * stdev(lucks) / len(lucks) ** 0.5 < 0.025


@every_game
def test_a_story_adds_up_from_the_graphs_first_figure_to_its_last(name):
    timeline, review = reviewed(name)
    story, graph = Story(timeline, review), list(review.chances.values())

    for seat in range(len(review.players)):
        start, end, choices, luck, others = map(
            int, re.findall(r"[-+]?\d+", story.told_to(seat).summary(seat))[:5]
        )
        side = timeline.state.side_of(seat)
        player = review.players[seat]
        assert start + choices + luck + others == end
        assert [choices, luck] == pytest.approx([100 * player.choices, 100 * player.luck], abs=1)
        assert [start, end] == [round(100 * sum(each[n] for n in side)) for each in (graph[0], graph[-1])]
        assert story.figures(seat).endswith(f"luck {luck:+}" if luck else "luck 0")
        assert others == pytest.approx(100 * player.others, abs=2.5)


def test_a_rivals_resignation_is_not_your_choice_but_your_own_is():
    game = Game.from_scene(staged()).do(1, c.Resign()).play_turn()

    ann, bob, _ = review_game(timeline_of(game.ended(winner=0))).players

    assert ann.choices <= 0 < ann.others
    assert bob.choices == pytest.approx(-bob.start)


def test_resigning_while_being_overrun_costs_only_what_was_left():
    game = Game.from_scene(staged("NAF 40")).do(0, c.Place(LAND["NAF"], 3), c.Blitz(LAND["NAF"], LAND["BRA"]))
    game.do(0, c.MoveIn(30)).do(1, c.Resign()).play_turn()

    bob = review_game(timeline_of(game.ended(winner=0))).players[1]

    assert -0.9 * bob.start < bob.choices < 0


def test_failed_tries_at_one_win_never_cost_more_than_everything():
    level = "NAF 1 EGY 1 EAF 1 MID 3 SEU 3 WEU 3 JPN 3 NWT 3"
    plan, failures = in_last_turn(staged(level, "BRA 40", to_place=1)), []
    for seed in range(60):
        tries = "take MID IND, take JPN MON, take NWT ALB, take WEU GBR, take SEU NEU"
        game = Game.from_scene(plan, seed).follow(f"place MAD, {tries}")
        if 0 not in game.state.winners:
            failures.append(luck_of(game.first_turn()).by_seat[0])

    assert -1 <= min(failures) < -0.5


def test_a_mistake_counts_in_the_choices_as_it_does_in_its_lesson():
    timeline = timeline_of(blundered("Ann"))
    review = review_game(timeline)
    resigning = -side_chance(timeline.state_at(review.turns[0].end), 0)

    assert review.players[0].choices == pytest.approx(resigning - review.turns[0].judgement.error)


def test_an_abandoned_game_has_no_winner_in_its_stories():
    game = Game.from_scene(staged()).play_turn().do(None, c.Abandon())
    timeline = timeline_of(game.records)
    story = Story(timeline, review_game(timeline))

    assert sum(player.end for player in story.review.players) == pytest.approx(1)
    assert all(0 < player.end < 1 for player in story.review.players)
    assert story.turning_point(0).retry_seq == story.review.turns[0].seq
