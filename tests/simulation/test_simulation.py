from collections import Counter

import pytest
from attrs import evolve as replace

from tests.simulation.checker import Violation
from tests.simulation.run import simulate
from warlog.client.net.session import Session
from warlog.log import record
from warlog.rules import events as e
from warlog.rules.redact import redact
from warlog.server.game import checks
from warlog.server.game.game_commands import GameCommands
from warlog.server.game.journal import Journal
from warlog.server.storage.store import Store

BATCH = 50
MISHAPS = [
    "dropped message",
    "repeated message",
    "delayed message",
    "cut connection",
    "client crash",
    "failed commit",
    "commit that landed and seemed to fail",
    "crash before a commit",
    "crash after a commit",
]
SECRETS = ["card_drawn", "mission_dealt", "capital_chosen", "eliminated", "spectator_said"]


@pytest.mark.parametrize("first", range(0, 100, BATCH))
def test_no_promise_is_broken_whatever_goes_wrong(first):
    happened = sum(map(simulate, range(first, first + BATCH)), Counter())

    assert [name for name in (*MISHAPS, *SECRETS, "timed_out", "undone") if not happened[name]] == []
    assert happened["acknowledged"] > 10 * BATCH


def test_a_seed_repeats_exactly():
    assert simulate(7) == simulate(7) != simulate(8)


def acknowledge_before_the_commit(patch):
    decide = GameCommands._decide

    async def hasty(self, submission):
        entry = await decide(self, submission)
        if self._queue and self._queue[0].submission is submission and submission.id:
            self._queue[0].answer(entry.seq)
            object.__setattr__(self._queue[0], "answer", lambda _: None)
        return entry

    patch.setattr(GameCommands, "_decide", hasty)


def forget_command_ids_at_a_restart(patch):
    load = Journal.add_stored
    patch.setattr(Journal, "add_stored", lambda self, *args: load(self, *args) or self.answered.clear())


def ignore_command_ids(patch):
    patch.setattr(checks, "command_key", lambda *_: None)


def ignore_staleness(patch):
    check = checks.CommandChecks.check
    patch.setattr(checks.CommandChecks, "check", lambda self, it: check(self, replace(it, seen=None)))


def lose_tokens_at_a_restart(patch):
    patch.setattr(Store, "tokens", lambda *_: {})


def make_a_game_for_every_repeat(patch):
    patch.setattr(Store, "made_by", lambda *_, **__: None)
    commit = Store.commit

    def unnamed(self, steps):
        commit(self, [replace(s, keys=s.keys and replace(s.keys, origin=s.keys.secret)) for s in steps])

    patch.setattr(Store, "commit", unnamed)


def never_repeat_a_request(patch):
    def forgetful(self):
        self._open_for_requests = True

    send = Session._send_pending
    patch.setattr(Session, "_send_pending", lambda self: (forgetful if self.credentials else send)(self))


def reveal(kind):
    def plant(patch):
        patch.setattr(
            record, "redact", lambda events, *to: events if kind in map(type, events) else redact(events, *to)
        )

    plant.__name__ = f"reveal_{kind.tag}"
    return plant


@pytest.mark.parametrize(
    ("plant", "verdicts"),
    [
        (acknowledge_before_the_commit, {"lost"}),
        (forget_command_ids_at_a_restart, {"applied twice", "denied"}),
        (ignore_command_ids, {"applied twice"}),
        (ignore_staleness, {"stale"}),
        (lose_tokens_at_a_restart, {"stuck"}),
        (make_a_game_for_every_repeat, {"applied twice"}),
        (never_repeat_a_request, {"stuck"}),
        *((reveal(kind), {"leak"}) for kind in (e.CardDrawn, e.MissionDealt, e.CapitalChosen, e.Eliminated)),
        (reveal(e.SpectatorSaid), {"leak"}),
    ],
)
def test_the_checker_catches_a_planted_bug(monkeypatch, plant, verdicts):
    plant(monkeypatch)

    def verdict(seed):
        try:
            simulate(seed)
        except Violation as violation:
            return violation.kind

    assert any(verdict(seed) in verdicts for seed in range(200))
