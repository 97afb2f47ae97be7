"""What is meant for one is never said to all, nor to another."""

import pytest
from attrs import evolve as replace

from tests.client.scenes import scene, state_of
from warlog.client.presentation.text import typed
from warlog.client.presentation.text.chat import EVERYONE, TEAM, audiences, chosen_audience, message
from warlog.rules import commands as c
from warlog.rules.errors import InputError
from warlog.rules.update import updated

STATE = state_of(scene(names=("Ann", "Bob", "Bob 2", "Mary Jane", None)))
TO_BOB = audiences(STATE, 0)[1]


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("/w Bob let's get Ann", c.Whisper(1, "let's get Ann")),
        ("  /W bob, now", c.Whisper(1, "now")),
        ("/msg mary jane hello", c.Whisper(3, "hello")),
        ("/w Bob 2: truce?", c.Whisper(2, "truce?")),
        ("/w Bob 2:truce?", c.Whisper(2, "truce?")),
        ("/w Bob: 2 armies each", c.Whisper(1, "2 armies each")),
        ("/team go east", c.SayToTeam("go east")),
        ("/all /w is how you whisper", c.Say("/w is how you whisper")),
        ("w Bob is no command", c.Say("w Bob is no command")),
        ("well played \\o/", c.Say("well played \\o/")),
        ("\\o/", c.Say("\\o/")),
    ],
)
def test_who_hears_it(text, command):
    assert message(text, STATE, 0, "Ann") == command
    assert typed.parse(f"say {text}", STATE, 0, "Ann") == command


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("w Bob w Mary Jane hi", c.Whisper(1, "w Mary Jane hi")),
        ("w Bob /all hi", c.Whisper(1, "/all hi")),
        ("team w Bob stuck in Europe", c.SayToTeam("w Bob stuck in Europe")),
        ("team /all hi", c.SayToTeam("/all hi")),
    ],
)
def test_the_text_of_a_typed_command_is_text(line, command):
    assert typed.parse(line, STATE, 0, "Ann") == command


@pytest.mark.parametrize(
    "text",
    [
        *("/w Bbo get Ann", "/w Bo get Ann", "/w Mary hi", "/w Bob 2 armies", "/w Bob 2", "/w Bob 2:"),
        *("/w Bob 2! hi", "/w Bob's next", "/wisper Bob hi", "/ Bob hi", "/w", "／w x y"),
    ],
)
def test_a_slip_sends_nothing(text):
    for audience in (EVERYONE, TEAM, TO_BOB):
        with pytest.raises(InputError, match="Nothing was sent"):
            message(text, STATE, 0, "Ann", audience)
    with pytest.raises(InputError, match="Nothing was sent"):
        typed.parse(text.replace("／", "/"), STATE, 0, "Ann")


def test_a_whisper_with_the_wrong_slash_is_not_said_to_all():
    with pytest.raises(InputError, match="Nothing was sent"):
        message("\\w Bob hi", STATE, 0, "Ann")


@pytest.mark.parametrize("text", ["/tell Bob to attack", "/ all of them", "/say nothing", "/t junction"])
def test_a_private_audience_does_not_give_way_to_what_only_looks_like_a_command(text):
    for audience in (TEAM, TO_BOB):
        with pytest.raises(InputError, match=f"Nothing was sent to {audience.label}"):
            message(text, STATE, 0, "Ann", audience)


def test_it_gives_way_to_a_command_in_the_manual_s_spelling():
    assert message("/w Bob hi", STATE, 0, "Ann", TEAM) == c.Whisper(1, "hi")
    assert message("/all hi", STATE, 0, "Ann", TO_BOB) == c.Say("hi")


def test_a_spectator_s_whisper_is_not_said_to_the_other_spectators():
    with pytest.raises(InputError, match="Nothing was sent"):
        message("/w Bob look east", STATE, None, "Sam")


@pytest.mark.parametrize("text", ["w Bob stuck in Europe", "whisper Bob hi", "\\w Bob hi", "2: more", "x: y"])
def test_each_audience_reaches_just_its_listeners_whatever_the_names_and_the_text(text):
    state = state_of(scene(names=("Ann", "Bob", "Bob 2", "Bob: x", "team", "All")))
    state = updated(state, settings=replace(state.settings, teams=2))
    offered = audiences(state, 0)
    sent = [message(text, state, 0, "Ann", chosen_audience(each.key, offered)) for each in offered[1:]]

    assert sent == [c.SayToTeam(text), *(c.Whisper(seat, text) for seat in range(1, 6))]
    assert len({each.label.lower() for each in offered}) == len(offered)


def test_a_name_with_a_colon_does_not_lose_its_whisper_to_a_shorter_one():
    state = state_of(scene(names=("Ann", "Bob", "Bob: x")))

    assert message("/w Bob: x: hi", state, 0, "Ann") == c.Whisper(2, "hi")
    with pytest.raises(InputError, match="could be for Bob or Bob: x"):
        message("/w Bob: x hi", state, 0, "Ann")


def test_an_audience_is_neither_the_next_in_that_seat_nor_anyone_in_another_game():
    ann, bob, *others = STATE.seats
    taken_over = updated(STATE, seats=(ann, replace(bob, player=99), *others))

    for later in (taken_over, updated(STATE, game="another")):
        with pytest.raises(InputError, match="Nothing was sent"):
            chosen_audience(TO_BOB.key, audiences(later, 0))
