import numpy as np
import pytest

from warlog.bots import Bot, EndTurn, Place, Trade, Undo
from warlog.bots.match import play_match
from warlog.bots.simple import EasyBot
from warlog.log.audit import audit
from warlog.log.chain import Log
from warlog.maps import classic
from warlog.rules.settings import Settings
from warlog.rules.state import Ending


class Scripted(Bot):
    def __init__(self, script):
        self.script = script

    def choose(self, view):
        return self.script(view)


def play(*bots, seed=1, **options):
    return play_match(classic(), Settings(), bots, seed, **options)


def passes_audit(result):
    return audit(Log(tuple(result.records), None)).ok


def test_recording_changes_nothing_and_passes_the_audit():
    plain, recorded = play(EasyBot(), EasyBot()), play(EasyBot(), EasyBot(), record=True)
    assert plain.state == recorded.state
    assert plain.winner is not None
    assert (plain.records, recorded.state.seed) == ([], 1)
    assert passes_audit(recorded)
    assert play(EasyBot(), EasyBot(), seed=2).state.position != plain.state.position


def test_a_game_that_goes_nowhere_is_abandoned():
    idle = Scripted(lambda view: view.choices.passive())
    result = play(idle, idle, record=True, round_cap=3)
    assert (result.winner, result.state.outcome.ending) == (None, Ending.ABANDONED)
    assert passes_audit(result)


def dither(view):
    return Undo() if view.choices.may_undo else Place(view.choices.placements[0], 1)


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        (lambda view: 1 / 0, "raised ZeroDivisionError: division by zero (test_match.py, line"),
        (lambda view: exit(), "raised SystemExit"),
        (lambda view: None, "returned None, which is not a move"),
        (lambda view: EndTurn, "which is not a move"),
        (lambda view: Place("Peru", 1), "a move takes whole numbers"),
        (lambda view: Place(view.choices.placements[0], 1.5), "a move takes whole numbers"),
        (lambda view: Trade(3), "a move takes whole numbers"),
        (lambda view: Place(-1, 1), "This map has no territory number -1"),
        (lambda view: Place(10**5000, 1), "a move takes whole numbers"),
        (lambda view: EndTurn(), "made an illegal move, EndTurn(): Place your 5 armies first"),
        (dither, "without ending its turn"),
    ],
)
def test_a_foul_forfeits_the_game(script, reason):
    result = play(Scripted(script), EasyBot())
    [forfeit] = result.forfeits
    assert (forfeit.seat, result.winner) == (0, 1)
    assert reason in forfeit.reason


def test_the_others_play_on_after_a_forfeit():
    quitter = Scripted(lambda view: None if view.round == 2 else view.choices.passive())
    result = play(quitter, EasyBot(), EasyBot(), record=True)
    assert [(forfeit.seat, forfeit.round) for forfeit in result.forfeits] == [(0, 2)]
    assert result.winner in (1, 2)
    assert passes_audit(result)


def test_numpy_numbers_are_as_good_as_plain_ones():
    def script(view):
        move = EasyBot().choose(view)
        return Place(np.int64(move.territory), np.int32(move.armies)) if isinstance(move, Place) else move

    result = play(Scripted(script), EasyBot(), record=True, round_cap=2)
    assert not result.forfeits
    assert passes_audit(result)


def test_a_long_battle_is_recorded_in_stages_and_ends_the_same(monkeypatch):
    whole = play(EasyBot(), EasyBot(), EasyBot(), record=True)
    monkeypatch.setattr("warlog.rules.stages.STAGE_ROLLS", 2)
    staged = play(EasyBot(), EasyBot(), EasyBot(), record=True)

    assert len(staged.records) > len(whole.records)
    assert staged.state.position == whole.state.position
    assert passes_audit(staged)
