"""The odds that a player looks at while others move."""

from types import SimpleNamespace

import pytest

from tests.client.test_recap import ANN, BOB, NAMED, pass_turn, table_of
from warlog.client.presentation.core.actions import Do, Nth, Pick
from warlog.client.presentation.text import typed
from warlog.client.presentation.text.describe import odds_text
from warlog.client.presentation.turn.odds import OddsCache, _solve
from warlog.client.presentation.turn.scouting import Scouting
from warlog.rules import commands as c, redact
from warlog.rules.errors import WarlogError
from warlog.rules.settings import Fog

PERU, BRAZIL, VENEZUELA = NAMED["Peru"], NAMED["Brazil"], NAMED["Venezuela"]


class Waiting:
    """Ann has ended her turn, and looks from Peru at Bob's Brazil."""

    def __init__(self, monkeypatch):
        monkeypatch.setattr(OddsCache, "ask", lambda _, asked: _solve(asked))
        self.table = table_of({"Peru": 5, "Japan": 2}, {"Brazil": 3}, {"Venezuela": 1}, fog=Fog.FULL)
        pass_turn(self.table, PERU)
        self.scouting = Scouting(SimpleNamespace(pacer=self, link=SimpleNamespace(seat=ANN), numbers=[ANN]))
        for territory in (PERU, PERU, BRAZIL, BRAZIL):  # each is tapped twice
            self.scouting.pick(territory)

    @property
    def state(self):
        return redact.view(self.table.state, ANN)

    def odds(self):
        self.scouting.follow()
        return self.scouting.odds(OddsCache(self.state.settings.combat, print))

    def bob_places(self):
        self.table.do(BOB, c.Place(BRAZIL, self.table.state.position.to_place))


@pytest.fixture
def ann(monkeypatch):
    return Waiting(monkeypatch)


def test_the_odds_stay_open_and_follow_the_board(ann):
    before = ann.odds().chosen
    ann.bob_places()
    after = ann.odds()

    assert after.seat == ANN and after.chosen.odds.win < before.odds.win
    typed_out = typed.parse("odds peru brazil", ann.state, ANN, "Ann")
    assert f"Brazil {after.chosen.chance()}" in odds_text(ann.state, typed_out.path)


def test_land_that_has_just_fallen_has_no_odds_until_armies_move_in(ann):
    ann.scouting.pick(VENEZUELA)
    ann.bob_places()
    ann.table.do(BOB, c.Blitz(BRAZIL, VENEZUELA))
    assert ann.odds().chosen.odds is None
    ann.table.do(BOB, c.MoveIn(3))
    assert 0 < ann.odds().chosen.odds.win < 1


def test_keys_go_round_the_sources_and_other_land_closes_the_odds(ann):
    ann.scouting.take(Do.NEXT)
    ann.scouting.take(Nth(0))
    assert ann.scouting.source == NAMED["Japan"] and ann.odds().chosen
    ann.scouting.pick(NAMED["Egypt"])  # which is in the fog
    assert ann.odds() is None


@pytest.mark.parametrize("action", [Pick(PERU), Do.CONFIRM, Do.LEAST])
def test_input_that_was_meant_for_the_odds_makes_no_move_as_the_turn_begins(ann, action, monkeypatch):
    monkeypatch.setattr("warlog.client.presentation.turn.scouting.time", SimpleNamespace(perf_counter=float))
    pass_turn(ann.table)
    pass_turn(ann.table)

    with pytest.raises(WarlogError, match="Your turn has begun"):
        ann.scouting.check_in_time(action, 1)
    ann.scouting.check_in_time(action, 2)
    ann.scouting.pick(PERU)
    assert ann.odds() is None
