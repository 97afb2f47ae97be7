"""Games with fog, teams, whispers and a late friend under every mishap, and leaks planted in them."""

from collections import Counter

import pytest
from attrs import evolve as replace

from tests.simulation.checker import Violation
from tests.simulation.run import simulate
from warlog.bots import api
from warlog.log.record import Sealed
from warlog.protocol.summary import summarize
from warlog.rules import check, events as e, redact
from warlog.rules.goals import leader
from warlog.rules.state import State
from warlog.rules.update import updated
from warlog.server.game import table
from warlog.server.game.journal import Journal
from warlog.server.storage.store import Store

SEEDS = 50
EVENTS = [
    "teams_formed",
    "whispered",
    "said_to_team",
    "seat_taken_over",
    "last_round_called",
    "conquered",
    "undone",
    "inherited",
    "hints_changed",
]


def test_nobody_learns_more_or_less_than_they_may_whatever_goes_wrong():
    happened = sum((simulate(seed, has_extras=True) for seed in range(SEEDS)), Counter())

    assert [name for name in (*EVENTS, "client crash", "crash after a commit") if not happened[name]] == []


def tell_everyone(kind):
    def plant(patch):
        told = redact._told
        patch.setattr(redact, "_told", lambda event, *to: event if type(event) is kind else told(event, *to))

    plant.__name__ = f"tell_everyone_{kind.tag}"
    return plant


def survey_with(field):
    def plant(patch):
        view = redact.view

        def careless(state, viewer):
            seen = view(state, viewer)
            return updated(seen, position=updated(seen.position, **{field: getattr(state.position, field)}))

        patch.setattr(redact, "view", careless)
        patch.setattr(api, "redact", type("Unchanged", (), {"view": view}))

    plant.__name__ = f"first_state_with_{field}"
    return plant


def export_the_log_early(patch):
    patch.setattr(Store, "is_finished", lambda *_: True)


def catch_up_with_the_first_seats_records(patch):
    frame = Journal.frame

    def shared(self, start, viewer, talk_from):
        return frame(self, start, 0 if 3 < start < len(self.hashes) - 3 else viewer, talk_from)

    patch.setattr(Journal, "frame", shared)


def word_refusals_by_the_true_board(patch):
    patch.setattr(check, "view", lambda state, _: state)


def give_bots_and_hints_the_true_board(patch):
    patch.setattr("warlog.bots.seated.view", lambda state, _: state)
    patch.setattr(api, "redact", type("Careless", (), {"view": lambda state, _: state}))


def list_the_leader(patch):
    def telling(state, *rest):
        ahead = leader(state) if state.turns else None
        return replace(summarize(state, *rest), winner=None if ahead is None else state.name_of(ahead))

    patch.setattr(table, "summarize", telling)


def say_who_acted(patch):
    shown = Sealed.redacted_for
    patch.setattr(Sealed, "redacted_for", lambda self, *to: replace(shown(self, *to), seat=self.record.seat))


def give_a_late_friend_the_seats_old_whispers(patch):
    patch.setattr(State, "taken_over_at", lambda *_: 0)


@pytest.mark.parametrize(
    "plant",
    [
        survey_with("armies"),  # the first state
        export_the_log_early,  # the log
        *map(tell_everyone, (e.Attacked, e.ArmiesPlaced, e.PhaseChanged)),
        tell_everyone(e.Inherited),  # a teammate's cards
        tell_everyone(e.Undone),  # the undo history
        catch_up_with_the_first_seats_records,  # a rejoin
        survey_with("raised"),  # totals
        *map(tell_everyone, (e.ArmiesGranted, e.TurnStarted)),  # logged income
        word_refusals_by_the_true_board,
        give_bots_and_hints_the_true_board,
        list_the_leader,
        say_who_acted,
        *map(tell_everyone, (e.Whispered, e.SaidToTeam)),
        give_a_late_friend_the_seats_old_whispers,
    ],
)
def test_the_checker_catches_a_planted_leak(monkeypatch, plant):
    plant(monkeypatch)

    def verdict(seed):
        try:
            simulate(seed, has_extras=True)
        except Violation as violation:
            return violation.kind

    assert any(verdict(seed) == "leak" for seed in range(100))
