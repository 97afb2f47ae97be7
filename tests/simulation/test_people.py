"""Evenings with people under every mishap, and bugs planted in them."""

from collections import Counter

import pytest

from tests.simulation.checker import Violation
from tests.simulation.episodes import EPISODES
from tests.simulation.evening import simulate_evening
from tests.simulation.people_bugs import BUGS

SITUATIONS = [
    "double tap",
    "goodbye: replaced",
    "lent device given back",
    *(f"I am Ann, agreed by {whom}" for whom in ("herself", "a friend", "nobody")),
    "refused: request_refused",
    "seat code, agreed by herself",
    "seat code, agreed by a friend",
    "refused: seat_present",
    "Was that you? Yes",
    "Was that you? No",
    "own earlier whisper withheld",
    "host taken over",
    "host returned",
    "game ended under a stand-in",
    "refused: too_soon",
    "refused: not_host",
    "let in by asking",
    "bad invitation turned away",
    *(
        f"goodbye: {code}"
        for code in ("not_let_in", "request_refused", "password_needed", "bad_code", "put_out")
    ),
    *(
        f"refused: {code}"
        for code in ("name_taken", "unknown_token", "private_log", "not_owner", "not_member")
    ),
    "log with private talk sent",
    "log without its private talk sent",
    "guest let in",
    "television let in",
    "person removed",
    "rematch",
    "bot's seat taken over",
    "dropped message",
    "commit that landed and seemed to fail",
    "crash before a commit",
    "crash after a commit",
    *(f"restart during: {episode.__name__}" for episode in EPISODES),
]


def test_no_promise_is_broken_whatever_people_do():
    """A change to the server deals every seed anew, so this goes on until each situation has come up."""
    happened = Counter()
    for seed in range(10 * len(EPISODES)):
        happened += simulate_evening(seed)
        missing = [name for name in SITUATIONS if not happened[name]]
        if not missing and seed >= 2 * len(EPISODES):
            break

    assert missing == []


def test_an_evening_repeats_exactly():
    assert simulate_evening(4) == simulate_evening(4) != simulate_evening(5)


@pytest.mark.parametrize(("plant", "episode", "due"), BUGS, ids=[plant.__name__ for plant, *_ in BUGS])
def test_the_checker_catches_a_planted_bug(monkeypatch, plant, episode, due):
    plant(monkeypatch)

    def verdict(seed):
        try:
            simulate_evening(seed, only=episode)
        except Violation as violation:
            return violation.kind

    assert any(verdict(seed) == due for seed in range(30))
