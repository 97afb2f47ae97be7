import json
from functools import cache
from pathlib import Path
from statistics import fmean, stdev

import pytest

from tests.client.scenes import LAND, scene
from tests.review.games import Game, blundered, with_position
from warlog.bots.match import play_match
from warlog.bots.roster import builtin
from warlog.client.presentation.text.story import Story
from warlog.log.replay_file import read_replay, write_replay
from warlog.log.timeline import Timeline, playable
from warlog.maps import classic
from warlog.projections.review.findings import Verdict
from warlog.projections.review.game import review_game
from warlog.projections.review.luck import luck_of
from warlog.projections.review.turns import turns_of
from warlog.rules import commands as c, events as e
from warlog.rules.settings import BotLevel, Fog, Mode, Settings, Setup

REPLAYS = Path(__file__).parents[2] / "replays"
NAF, EAF, CON, BRA, EGY, SAF = (LAND[code] for code in ("NAF", "EAF", "CON", "BRA", "EGY", "SAF"))
AFRICA = {"NAF": 24, "EAF": 8, "CON": 1, "SAF": 1, "MAD": 1}


def first_turn(game):
    return review_game(game.timeline()).turns[0]


def timeline_of(records):
    return Timeline(sealed.record for sealed in records)


@cache
def match(seed, *levels):
    bots = list(map(builtin, levels))
    return timeline_of(play_match(classic(), Settings(setup=Setup.AUTO), bots, seed, record=True).records)


def test_passing_up_a_sure_win_is_a_blunder_and_the_winning_attack_is_drawn():
    timeline = timeline_of(blundered("Ann"))
    review = review_game(timeline)
    lesson = review.turns[0].lesson

    assert (lesson.verdict, lesson.fault, lesson.route) == (
        Verdict.BLUNDER,
        "passed up a sure win",
        (NAF, BRA),
    )
    assert "You passed up a sure win. " in " ".join(Story(timeline, review, 0).sentences(0))


def test_a_long_shot_is_blamed_alike_whether_it_failed_or_won():
    plan, turns = scene(AFRICA | {"EAF": 2}, {"BRA": 42, "ALA": 10}), {}
    for seed in range(200):
        game = Game.from_scene(plan, seed).do(0, c.Place(NAF, 3), c.Blitz(NAF, BRA))
        if (has_won := game.state.position.conquest is not None) not in turns:
            turns[has_won] = first_turn(game.play_turn())

    for turn in turns.values():
        assert turn.lesson.fault.startswith("attacked Brazil with 26 against 42")
    assert turns[True].error == pytest.approx(turns[False].error, abs=0.05)
    assert turns[True].luck > 0.05 > turns[False].luck


def test_a_hopeless_attack_is_named():
    plan = scene(AFRICA | {"EAF": 30, "EGY": 25, "SIA": 12}, {"BRA": 60, "JPN": 40})
    game = Game.from_scene(plan).do(0, c.Place(NAF, 3), c.Blitz(NAF, BRA), c.EndTurn())

    assert first_turn(game).lesson.fault.startswith("attacked Brazil with 26 against 60")


def test_an_open_capital_is_named():
    own = {code: 2 for code, land in LAND.items() if land >= LAND["ICE"] and code != "EGY"}
    plan = scene(
        own | {"EAF": 1, "NAF": 15},
        {"EGY": 6, "ARG": 60},
        names=("Ann", None),
        mode=Mode.CAPITAL,
        to_place=20,
    )
    game = Game.from_scene(
        with_position(plan, capitals=(EAF, LAND["ARG"], *[None] * 5), capitals_revealed=True)
    )

    lesson = first_turn(game.do(0, c.Place(SAF, 20), c.EndTurn())).lesson

    assert lesson.fault == "left the capital, East Africa, with 1 army beside Bot-1's 6"


def test_a_sound_turn_with_terrible_dice_is_not_blamed():
    plan = scene(AFRICA, dict.fromkeys(LAND, 2) | {"EGY": 14})
    turns = [
        (luck_of(next(turns_of(game.timeline())))[0], seed, game)
        for seed in range(20)
        for game in [Game.from_scene(plan, seed).play_turn()]
    ]

    for _, _, game in sorted(turns)[:3]:
        turn = first_turn(game)
        assert turn.luck < -0.05
        assert turn.lesson is None


def test_what_the_fog_hid_changes_no_verdict():
    def error(hidden):
        game = Game.from_scene(scene(AFRICA, {"PER": hidden, "UKR": hidden}, fog=Fog.FULL))
        return first_turn(game.do(0, c.Place(CON, 3), c.EndTurn())).error

    assert error(1) == error(60) > 0


def test_a_move_that_was_undone_is_not_judged():
    def reviewed(*slips):
        turn = first_turn(Game.from_scene(scene(AFRICA)).do(0, *slips).play_turn())
        return turn.luck, turn.error

    assert reviewed(c.Place(CON, 3), c.Undo()) == reviewed()


def test_luck_averages_zero():
    levels = (BotLevel.NORMAL, BotLevel.NORMAL, BotLevel.EASY)
    lucks = [luck_of(turn)[0] for seed in range(6) for turn in turns_of(match(seed, *levels))]

    assert abs(fmean(lucks)) < 3 * stdev(lucks) / len(lucks) ** 0.5 < 0.02


def test_accuracy_follows_strength():
    levels = BotLevel.HARD, BotLevel.NORMAL, BotLevel.EASY, BotLevel.NORMAL
    reviews = [review_game(match(seed, *levels)) for seed in range(2)]

    hard, normal, easy = (fmean(review.players[seat].accuracy for review in reviews) for seat in range(3))

    assert 100 >= hard > normal > easy > 0


def test_a_late_friend_answers_only_for_their_own_turns():
    timeline = playable(read_replay(REPLAYS / "late-friend.warlog"))[1]
    taken, review = timeline.state.takeovers[0], review_game(timeline)
    theirs = [turn for turn in review.turns if turn.seat == taken.seat and turn.seq >= taken.seq]

    assert review.players[taken.seat].luck == sum(turn.luck for turn in theirs)
    assert review.players[taken.seat].turning_point in [turn.seq for turn in theirs]


@pytest.mark.parametrize("name", ["capital-armello", "teams", "last-round", "fork"])
def test_the_json_has_every_turn_and_chances_that_sum_to_one(cli, name):
    path = REPLAYS / f"{name}.warlog"
    records = [sealed.record for sealed in read_replay(path).records]
    starts = [r.seq for r in records if any(isinstance(x, e.TurnStarted) and x.round for x in r.events)]

    found = json.loads(cli("review", path, "--json")[1])

    assert [each["seq"] for each in found["chances"]][-len(starts) :] == starts
    assert [each["seq"] for each in found["turns"]] == [each["seq"] for each in found["chances"]]
    assert all(sum(each["win"]) == pytest.approx(1) for each in found["chances"])
    assert all((turn["verdict"] is None) == (turn["better"] is None) for turn in found["turns"])
    assert {tuple(each) for each in found["players"]} == {("name", "accuracy", "luck", "turning_point")}
    assert json.loads(cli("review", path, "--chances")[1]) == {key: found[key] for key in ("game", "chances")}


def test_a_review_is_kept_and_a_damaged_one_is_made_again_the_same(cli, data, tmp_path, monkeypatch):
    write_replay(path := tmp_path / "short.warlog", blundered("Ann"))
    first = cli("review", path)
    [kept] = (data / "cache" / "reviews").iterdir()
    kept.write_text("{", encoding="utf-8")
    assert cli("review", path) == first

    monkeypatch.setattr("warlog.projections.review.game.review_game", None)
    assert cli("review", path) == first
    assert first[0] == 0 and "Win chance by turn" in first[1]
