"""What each player is told."""

import re

import pytest
from attrs import evolve as replace

from tests.review.games import Game, blundered, in_last_turn, reviewed, staged, timeline_of
from tests.review.test_figures import every_game
from warlog.client.presentation.text.story import Story
from warlog.client.presentation.text.turning_point import TurningPoint
from warlog.projections.review.game import review_game
from warlog.rules import commands as c
from warlog.rules.settings import BotLevel, Mode


def story_of(records, me=None):
    timeline = timeline_of(records)
    return Story(timeline, review_game(timeline), me)


@every_game
def test_everyone_gets_a_turning_point_and_a_few_short_lessons_that_they_can_try_again(name):
    timeline, review = reviewed(name)

    for seat in range(len(review.players)):
        story = Story(timeline, review, seat)
        lessons = story.lessons(seat)
        points = [int(re.search(r"(\d+) points", each.title)[1]) for each in lessons]
        assert len(lessons) <= 3 and points == sorted(points, reverse=True)
        for marked in (story.turning_point(seat), *lessons):
            assert timeline.state_at(marked.retry_seq).position.turn == seat
            assert marked.route and len(marked.text) <= 200 and marked.text.count(". ") <= 1
            assert not re.search(rf"\b{timeline.state.name_of(seat)}\b(?! \d)", marked.text)


def test_of_five_mistakes_the_three_weightiest_are_told_and_no_sentence_twice():
    timeline, review = reviewed("teams")
    turns = [turn for turn in review.turns if turn.seat == 1]
    lesson = next(turn.judgement.lesson for turn in turns if turn.judgement.lesson)
    faults = zip(turns, (0.1, 0.4, 0.3, 0.2, 0.15), "abbcd", strict=True)
    made = [
        replace(turn, judgement=replace(turn.judgement, error=error, lesson=replace(lesson, fault=fault)))
        for turn, error, fault in faults
    ]

    lessons = Story(timeline, replace(review, turns=tuple(made)), 1).lessons(1)

    assert [re.split("[.,]", each.text)[0] for each in lessons] == [
        "You b",
        "As in round 2",
        "You c",
    ]


def test_passing_up_a_sure_win_is_told_to_the_reader():
    [lesson] = story_of(blundered("Ann"), 0).lessons(0)

    assert lesson.kind == "blunder"
    assert re.fullmatch(r"You passed up a sure win\. Better: .*take Brazil\.", lesson.text)


def test_a_turning_point_tells_who_took_what_and_draws_their_attack():
    plan = staged("NAF 1 EGY 1", "BRA 25", mode=Mode.CAPITAL, capitals="EGY ARG EAU")
    game = Game.from_scene(plan).follow("place MAD")
    invasion = game.state.seq
    story = story_of(game.play_turn().play_turn().ended(), 0)

    told = story.turning_point(0)

    assert told.retry_seq < invasion and "Bob" in told.text
    assert re.fullmatch(r"Turning point: rounds? 4(-5)?, \d+% to 0%", told.title)


def test_winning_in_the_last_turn_is_told_as_a_win():
    game = Game.from_scene(in_last_turn(staged("MID 9 UKR 1", cy="IND 1"))).follow("place MID, take MID IND")

    assert (
        story_of(game.records, 0).turning_point(0).text
        == "You took India from Cy and won as the last round ended."
    )


def test_someone_who_never_had_a_turn_has_a_turning_point_too():
    plan = staged("NAF 30 EAU 9", "BRA 1", mode=Mode.CAPITAL, capitals="NAF ARG EAU")
    game = Game.from_scene(plan).follow("place NAF, take NAF BRA, take BRA ARG")

    assert story_of(game.records, 1).turning_point(1).text.endswith("and won by holding every capital.")


def test_luck_is_not_called_good_for_a_battle_that_cost_more_than_usual():
    for name in ("teams", "last-round", "land-to-win"):
        for turn in reviewed(name)[1].turns:
            if found := re.search(r"cost (\d+) arm\w+, where (\d+) is usual", turn.luck.battle):
                assert (int(found[1]) < int(found[2])) == (turn.luck.by_seat[turn.seat] > 0)


def test_a_late_friend_answers_only_for_their_own_turns():
    timeline, review = reviewed("late-friend")
    taken, story = timeline.state.takeovers[0], Story(timeline, review)

    assert [turn.is_own for turn in review.turns if turn.seat == taken.seat] == [
        turn.end > taken.seq for turn in review.turns if turn.seat == taken.seat
    ]
    assert review.players[taken.seat].turning_point[1] > taken.seq
    assert story.summary(taken.seat).startswith(f"{taken.name}'s seat went from")


@pytest.mark.parametrize("has_stand_in", [False, True])
def test_nobody_is_blamed_for_their_stand_in(has_stand_in):
    game = Game.from_scene(staged("NAF 30 EAU 9", "BRA 1", mode=Mode.CAPITAL, capitals="NAF ARG EAU"))
    if has_stand_in:
        game.do(None, c.HandToBot(0, BotLevel.EASY))

    assert bool(story_of(game.follow("place EAF").ended()).lessons(0)) != has_stand_in


def test_a_swing_that_comes_with_the_call_of_the_last_round_is_put_down_to_it():
    timeline, review = reviewed("last-round")
    called = next(r.seq for r in timeline.records if isinstance(r.command, c.CallLastRound))
    turn = next(turn for turn in review.turns if turn.seq <= called < turn.end)
    land = timeline.state_at(turn.end).position.owners.count(0)

    told = TurningPoint(timeline, review, 0, 0, (turn.seq, turn.end))
    assert told.text().startswith(f"The last round was called, and you held {land} territories.")
    seq, marks = told.picture()
    assert len(marks) == land and {timeline.state_at(seq).position.owners[to] for _, to in marks} == {0}


def test_a_resignation_marks_the_quitters_land_and_not_the_move_of_whoever_had_the_turn():
    game = Game.from_scene(staged("MID 9 UKR 1", cy="IND 1")).follow("place MID")
    game.do(1, c.Resign())
    timeline = timeline_of(game.play_turn().ended())

    told = Story(timeline, review_game(timeline)).turning_point(1)

    assert told.text.startswith("Bob resigned")
    assert {timeline.state_at(told.seq).position.owners[land] for step in told.route for land in step} == {1}
