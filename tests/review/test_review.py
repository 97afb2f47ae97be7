import json
from statistics import fmean
from unittest.mock import Mock

import pytest

from tests.client.scenes import LAND, scene
from tests.review.games import REPLAYS, Game, blundered, match, reviewed, timeline_of
from warlog.bots import Bot
from warlog.bots.match import play_match
from warlog.bots.roster import builtin
from warlog.client.presentation.text.story import Story
from warlog.log.replay_file import read_replay, write_replay
from warlog.maps import classic
from warlog.projections.review import game as reviewing
from warlog.projections.review.game import review_game
from warlog.projections.review.luck import luck_of
from warlog.projections.review.second_try import worth_of_turn
from warlog.rules import commands as c, events as e
from warlog.rules.settings import BotLevel, Fog, Settings, Setup
from warlog.workers import every_core

NAF, CON, BRA = (LAND[code] for code in ("NAF", "CON", "BRA"))
AFRICA = {"NAF": 24, "EAF": 8, "CON": 1, "SAF": 1, "MAD": 1}


def first_turn(game):
    """Its luck and its judgement."""
    turn = review_game(game.timeline()).turns[0]
    return turn.luck.by_seat[turn.seat], turn.judgement


def test_a_long_shot_is_blamed_alike_whether_it_failed_or_won():
    plan, turns = scene(AFRICA | {"EAF": 2}, {"EGY": 8, "BRA": 42, "ALA": 10}), {}
    for seed in range(200):
        game = Game.from_scene(plan, seed).do(0, c.Place(NAF, 3), c.Blitz(NAF, BRA))
        if (has_won := game.state.position.conquest is not None) not in turns:
            turns[has_won] = first_turn(game.play_turn())

    (good_luck, won), (bad_luck, failed) = turns[True], turns[False]
    assert won.lesson.fault == failed.lesson.fault == "attacked Brazil rather than Western Europe"
    assert won.error == pytest.approx(failed.error, abs=0.05)
    assert good_luck > 0.05 > bad_luck


def test_a_sound_turn_with_terrible_dice_is_not_blamed():
    plan = scene(AFRICA, dict.fromkeys(LAND, 2) | {"EGY": 14})
    games = [Game.from_scene(plan, seed).play_turn() for seed in range(20)]

    for game in sorted(games, key=lambda game: luck_of(game.first_turn()).by_seat[0])[:3]:
        luck, judged = first_turn(game)
        assert luck < -0.05
        assert judged.lesson is None


def test_what_the_fog_hid_changes_no_verdict():
    def error(hidden):
        game = Game.from_scene(scene(AFRICA, {"PER": hidden, "UKR": hidden}, fog=Fog.FULL))
        return first_turn(game.do(0, c.Place(CON, 3), c.EndTurn()))[1].error

    assert error(1) == error(60) > 0


def test_a_move_that_was_undone_is_not_judged():
    def after(*slips):
        luck, judged = first_turn(Game.from_scene(scene(AFRICA)).do(0, *slips).play_turn())
        return luck, judged.error

    assert after(c.Place(CON, 3), c.Undo()) == after()


def test_a_try_from_a_move_that_was_taken_back_has_nothing_to_be_compared_with():
    game = Game.from_scene(scene(AFRICA)).do(0, c.Place(CON, 3))
    slip = game.state.seq
    timeline = game.do(0, c.Undo()).play_turn().timeline()

    assert worth_of_turn(timeline, slip) is None
    assert worth_of_turn(timeline, slip - 1) == worth_of_turn(timeline, slip + 1) > 0


def test_accuracy_follows_strength():
    levels = BotLevel.HARD, BotLevel.NORMAL, BotLevel.EASY, BotLevel.NORMAL
    reviews = [review_game(match(seed, *levels)) for seed in range(2)]

    hard, normal, easy = (fmean(review.players[seat].accuracy for review in reviews) for seat in range(3))

    assert 100 >= hard > normal > easy > 0


class Sitter(Bot):
    def choose(self, view):
        return view.choices.passive()


def test_someone_who_never_attacks_scores_below_easy_and_is_told_why():
    bots = [Sitter(), builtin(BotLevel.EASY), builtin(BotLevel.EASY)]
    timeline = timeline_of(
        play_match(classic(), Settings(setup=Setup.AUTO, max_rounds=5), bots, 1, record=True).records
    )

    review = review_game(timeline)

    sitter, *easy = (player.accuracy for player in review.players)
    assert sitter < min(easy)
    assert Story(timeline, review, 0).summary(0).endswith("You sat still in 5 of 5 turns.")


def test_the_reader_is_ready_first_even_if_a_worker_stalls(monkeypatch):
    (timeline, whole), steps = reviewed("teams"), []
    monkeypatch.setattr(reviewing, "HEAD_START", 0)
    monkeypatch.setattr(every_core, "usable_cores", lambda: 2)
    monkeypatch.setattr(every_core, "Worker", Mock())  # one that never answers

    assert review_game(timeline, steps.append, first=2) == whole

    early = next(step for step in steps if any(step.players))
    assert early.players == (None, None, whole.players[2], None)
    assert Story(timeline, early).lessons(2) == Story(timeline, whole).lessons(2)
    assert Story(timeline, early).turning_point(2) == Story(timeline, whole).turning_point(2)


def test_one_core_gives_the_same_review_as_several(monkeypatch):
    assert every_core.usable_cores() == 1
    timeline, on_one_core = reviewed("teams")
    monkeypatch.setattr(every_core, "usable_cores", lambda: 2)

    assert review_game(timeline) == on_one_core


@pytest.mark.parametrize("name", ["capital-armello", "last-round", "fork"])
def test_the_json_has_every_turn_and_chances_that_sum_to_one(cli, name):
    path = REPLAYS / f"{name}.warlog"
    records = [sealed.record for sealed in read_replay(path).records]
    starts = [r.seq for r in records if any(isinstance(x, e.TurnStarted) and x.round for x in r.events)]

    found = json.loads(cli("review", path, "--json")[1])

    assert [each["seq"] for each in found["chances"]][-len(starts) :] == starts
    assert [each["seq"] for each in found["turns"]] == [each["seq"] for each in found["chances"]]
    assert all(sum(each["win"]) == pytest.approx(1) for each in found["chances"])
    assert all((turn["verdict"] is None) == (turn["better"] is None) for turn in found["turns"])
    assert {tuple(each) for each in found["players"]} == {
        ("name", "accuracy", "start", "choices", "luck", "others", "end", "turning_point")
    }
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
