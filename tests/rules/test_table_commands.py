"""Undo, rewind, the clock, pausing, stand-ins and chat."""

import pytest

from tests.rules.scenes import (
    ANN,
    ARGENTINA,
    BOB,
    BRAZIL,
    CAV,
    CY,
    INF,
    JAPAN,
    PERU,
    VENEZUELA,
    given,
    kinds,
    only,
)
from warlog.rules import commands as c, events as e
from warlog.rules.fold import MAX_UNDO
from warlog.rules.redact import redact
from warlog.rules.settings import BotLevel, FortifyMode
from warlog.rules.state import Ending
from warlog.rules.table_commands import awaited_voters

HOME = {PERU: (ANN, 9), ARGENTINA: (ANN, 1)}
LAST_STAND = HOME | {BRAZIL: (CY, 1), JAPAN: (BOB, 1)}
ATTACK, WIN, LOSE = c.Attack(PERU, BRAZIL, 1), (6, 1), (1, 6)
CLOCK = {"turn_seconds": 60}


def test_undo_restores_everything_one_move_at_a_time():
    scene = given(HOME, to_place=3, rules={"fortify": FortifyMode.UNLIMITED})
    positions = []
    for move in (c.Place(PERU, 1), c.Place(ARGENTINA, 2), c.EndAttacks(), c.Fortify(PERU, ARGENTINA, 4)):
        positions.append(scene.position)
        scene.when(move)
    for position in reversed(positions):
        assert kinds(scene.when(c.Undo())) == [e.Undone]
        assert scene.position == position
    assert scene.refuses(c.Undo()) == "nothing_to_undo"
    assert scene.state.seq == 1 + 4 + 4


def test_undo_works_again_after_an_undo_and_a_new_move():
    scene = given(HOME, to_place=5)
    start = scene.position
    for move in (c.Place(PERU, 1), c.Place(PERU, 1), c.Undo(), c.Place(ARGENTINA, 2), c.Undo(), c.Undo()):
        scene.when(move)
    assert scene.position == start


def test_undo_takes_back_a_move_in_but_not_the_roll():
    scene = given(LAST_STAND, hands={ANN: INF[:3], CY: CAV[:3]})
    scene.when(ATTACK, dice=WIN)
    conquered = scene.position
    scene.when(c.MoveIn(5))
    scene.when(c.Undo())
    assert scene.position == conquered
    assert scene.refuses(c.Undo()) == "nothing_to_undo"


@pytest.mark.parametrize(("barrier", "dice"), [(ATTACK, LOSE), (c.Trade(tuple(INF[:3])), ())])
def test_undo_stops_at_a_roll_or_a_trade(barrier, dice):
    scene = given(HOME, to_place=3, hands={ANN: INF[:3]})
    scene.when(c.Place(PERU, 3))
    scene.when(barrier, dice=dice)
    assert scene.refuses(c.Undo()) == "nothing_to_undo"


def test_nobody_undoes_into_another_turn():
    scene = given(HOME)
    scene.when(c.EndAttacks())
    assert scene.refuses(c.Undo(), by=BOB) == "not_your_turn"
    scene.when(c.Fortify(PERU, ARGENTINA, 1))
    assert scene.refuses(c.Undo()) == "not_your_turn"
    assert scene.refuses(c.Undo(), by=BOB) == "nothing_to_undo"


def test_undo_leaves_alone_what_others_did_meanwhile():
    scene = given(HOME, to_place=3)
    scene.when(c.Place(PERU, 1))
    moved_at = scene.state.moved_at
    for seat, command in ((BOB, c.Say("Hm")), (BOB, c.SetDefence(True)), (CY, c.Resign())):
        scene.when(command, by=seat)
    assert scene.state.moved_at == moved_at
    scene.when(c.Undo())
    assert scene.position.to_place == 3
    assert scene.state.seats[BOB].one_die_defence
    assert scene.state.seats[CY].resigned


def test_an_endless_turn_remembers_only_its_latest_moves():
    scene = given(HOME, to_place=MAX_UNDO + 9)
    for _ in range(MAX_UNDO + 2):
        scene.when(c.Place(PERU, 1))
    assert len(scene.state.undo_points) == MAX_UNDO
    scene.when(c.Undo())
    assert scene.position.to_place == 8


def asked(land=HOME, dice=LOSE, **options):
    scene = given(land, **options)
    start = scene.position
    scene.when(ATTACK, dice=dice)
    assert scene.when(c.AskRewind()) == [e.RewindAsked(ANN)]
    return scene, start


def test_a_rewind_needs_everyone_and_never_reuses_dice():
    scene, start = asked()
    assert scene.when(c.AnswerRewind(True), by=BOB) == [e.RewindAnswered(BOB, True)]
    assert scene.refuses(c.AnswerRewind(True), by=BOB) == scene.refuses(c.AnswerRewind(True)) == "no_vote"
    assert scene.refuses(c.AskRewind()) == "rewind_pending"
    assert scene.when(c.AnswerRewind(True), by=CY)[1:] == [e.Rewound(ANN, 1)]
    assert scene.position == start
    assert scene.refuses(c.AskRewind()) == "nothing_to_rewind"
    scene.when(ATTACK, dice=LOSE)
    assert scene.dice.counters == [2, 3]


@pytest.mark.parametrize(
    ("seat", "command"), [(BOB, c.AnswerRewind(False)), (ANN, c.AnswerRewind(False)), (ANN, c.EndAttacks())]
)
def test_a_refusal_a_withdrawal_or_a_move_closes_the_request(seat, command):
    scene, start = asked()
    scene.when(command, by=seat)
    assert scene.refuses(c.AnswerRewind(True), by=CY) == "no_rewind_asked"
    assert scene.position.armies != start.armies


def test_only_the_player_to_move_asks_for_a_rewind():
    scene = given(HOME)
    scene.when(ATTACK, dice=LOSE)
    assert scene.refuses(c.AskRewind(), by=BOB) == "not_your_turn"


def test_bots_always_agree():
    scene = given(HOME)
    for seat in (BOB, CY):
        scene.when(c.HandToBot(seat, BotLevel.EASY), by=None)
    scene.when(ATTACK, dice=LOSE)
    assert kinds(scene.when(c.AskRewind())) == [e.RewindAsked, e.Rewound]


@pytest.mark.parametrize(("seat", "command"), [(CY, c.Resign()), (None, c.HandToBot(CY, BotLevel.EASY))])
def test_a_rewind_does_not_wait_for_someone_who_has_left(seat, command):
    scene, start = asked()
    scene.when(c.AnswerRewind(True), by=BOB)
    scene.when(command, by=seat)
    assert scene.position == start


def test_a_player_eliminated_in_this_turn_votes_and_comes_back_with_their_cards():
    scene, start = asked(LAST_STAND, WIN, hands={CY: INF[:2]})
    assert awaited_voters(scene.state) == [BOB, CY]
    for seat in (BOB, CY):
        scene.when(c.AnswerRewind(True), by=seat)
    assert (scene.position, scene.state.active_seats()) == (start, [ANN, BOB, CY])


def test_a_time_out_makes_forced_trades_places_and_ends_the_turn_without_attacking():
    scene = given(HOME | {VENEZUELA: (ANN, 1)}, to_place=3, hands={ANN: INF[:5]}, rules=CLOCK)
    assert kinds(scene.when(c.TimeOut(), by=None)) == [
        e.TimedOut,
        e.CardsTraded,
        e.ArmiesPlaced,
        e.PhaseChanged,
        e.TurnStarted,
        e.ArmiesGranted,
    ]
    assert (scene.position.army_total(ANN).seen, scene.position.turn) == (11 + 3 + 4, BOB)


def test_a_time_out_moves_in_the_least_and_still_draws_the_card():
    scene = given(HOME, rules=CLOCK)
    scene.when(ATTACK, dice=WIN)
    events = scene.when(c.TimeOut(), by=None)
    assert (only(e.MovedIn, events).armies, only(e.CardDrawn, events).seat) == (1, ANN)


def test_there_is_no_time_out_without_a_clock():
    assert given(HOME).refuses(c.TimeOut(), by=None) == "no_clock"


def test_a_pause_stops_moves_and_the_clock_but_not_talk():
    scene = given(HOME, rules=CLOCK)
    scene.when(c.Pause(True), by=None)
    assert scene.refuses(ATTACK) == scene.refuses(c.TimeOut(), by=None) == "paused"
    assert scene.refuses(c.Pause(True), by=None) == "no_change"
    assert scene.when(c.Say("Tea?")) == [e.Said(ANN, "Tea?")]
    scene.when(c.Pause(False), by=None)
    assert scene.state.to_move() == ANN


@pytest.mark.parametrize(
    "command", [c.Pause(True), c.Abandon(), c.TimeOut(), c.HandToBot(BOB, BotLevel.EASY), c.TakeBack(BOB)]
)
def test_a_seat_has_none_of_the_hosts_powers(command):
    assert given(HOME, rules=CLOCK).refuses(command) == "not_host"


def test_a_bot_stands_in_until_the_player_is_back():
    scene = given(HOME)
    assert scene.refuses(c.TakeBack(BOB), by=None) == "no_change"
    assert scene.refuses(c.TakeBack(3), by=None) == "unknown_seat"
    scene.when(c.HandToBot(BOB, BotLevel.HARD), by=None)
    assert scene.state.seats[BOB].bot is BotLevel.HARD
    assert scene.when(c.TakeBack(BOB), by=None) == [e.StandInChanged(BOB, None)]


def test_abandoning_ends_the_game_with_no_winner():
    scene = given(HOME)
    scene.when(c.Abandon(), by=None)
    assert scene.outcome() == (None, Ending.ABANDONED)


@pytest.mark.parametrize("text", ["", "  ", "x" * 301, "\x1b[2J", "two\nlines", "\u202eexe"])
def test_chat_is_one_line_of_plain_text(text):
    assert given(HOME).refuses(c.Say(text)) == "bad_chat"
    assert given(HOME).refuses(c.SpectatorSay("Sam", text), by=None) == "bad_chat"


def test_players_do_not_hear_spectators():
    scene = given(HOME)
    [said] = scene.when(c.SpectatorSay("Sam", "Attack Brazil"), by=None)
    assert [redact([said], to, scene.state, scene.state) for to in (None, ANN)] == [(said,), (e.Withheld(),)]
