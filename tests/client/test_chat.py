"""What is meant for one is never said to all."""

import pytest

from tests.client.scenes import scene, state_of
from warlog.client.presentation.text import typed
from warlog.client.presentation.text.chat import addressed, audiences, message
from warlog.rules import commands as c
from warlog.rules.errors import InputError

STATE = state_of(scene(names=("Ann", "Bob", "Bob 2", "Mary Jane", None)))


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("/w Bob let's get Ann", c.Whisper(1, "let's get Ann")),
        ("  /W bob, now", c.Whisper(1, "now")),
        ("/msg mary jane hello", c.Whisper(3, "hello")),
        ("/w Bob 2: truce?", c.Whisper(2, "truce?")),
        ("/w Bob: 2 armies each", c.Whisper(1, "2 armies each")),
        ("w Bob the slash was a key", c.Whisper(1, "the slash was a key")),
        ("\\w Bob the other slash", c.Whisper(1, "the other slash")),
        ("/team go east", c.SayToTeam("go east")),
        ("/all /w is how you whisper", c.Say("/w is how you whisper")),
        ("well played \\o/", c.Say("well played \\o/")),
        ("\\o/", c.Say("\\o/")),
    ],
)
def test_who_hears_it(text, command):
    assert message(text, STATE, 0, "Ann") == command
    assert typed.parse(f"say {text}", STATE, 0, "Ann") == command


@pytest.mark.parametrize(
    "text",
    [
        "/w Bbo get Ann",
        "/w Bo get Ann",
        "/w Mary hi",
        "/w Bob 2 armies",
        "/wisper Bob hi",
        "/ Bob hi",
        "/w",
        "／w x y",
    ],
)
def test_a_slip_sends_nothing(text):
    for line in (f"say {text}", f"say {addressed(text, '/team')}", text.replace("／", "/")):
        with pytest.raises(InputError, match="Nothing was sent"):
            typed.parse(line, STATE, 0, "Ann")


def test_a_spectator_s_whisper_is_not_said_to_the_other_spectators():
    with pytest.raises(InputError, match="Nothing was sent"):
        message("/w Bob look east", STATE, None, "Sam")


def test_each_audience_on_offer_reaches_just_that_listener_whatever_the_message_begins_with():
    sent = [message(addressed("2 more", each.command), STATE, 0, "Ann") for each in audiences(STATE, 0)]

    assert sent == [c.Say("2 more"), *(c.Whisper(seat, "2 more") for seat in (1, 2, 3))]
