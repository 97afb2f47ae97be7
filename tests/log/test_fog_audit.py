"""Receipts under fog, and logs that pass a view off as the truth."""

from functools import cache

import pytest
from attrs import evolve as replace

from tests.log.forgery import first, with_record
from tests.rules.tables import Table, nonce_of, ring
from warlog.log.audit import audit
from warlog.log.receipts import Receipts
from warlog.log.timeline import playable
from warlog.projections.report import build_report
from warlog.projections.report.moments import key_moments
from warlog.rules import events as e
from warlog.rules.errors import InputError
from warlog.rules.settings import Fog, Setup


@cache
def honest():
    return Table(4, board=ring(24), setup=Setup.AUTO, fog=Fog.FULL).start().play(seed=1, records=150)


def with_shown(seq, shown):
    kept = list(honest().shown(0))
    kept[seq] = shown
    return audit(honest().log, [Receipts(honest().state.commitment, 1, nonce_of("Ann"), tuple(kept))])


@pytest.mark.parametrize("kind", [e.LandChanged, e.LandRevealed])
def test_receipts_catch_a_host_who_showed_other_armies_or_kept_a_change_back(kind):
    shown = next(shown for shown in honest().shown(0) if isinstance(shown.events[-1], kind))
    *told, news = shown.events
    lie = kind(tuple(replace(land, armies=land.armies + 1) for land in news.lands))

    assert with_shown(shown.seq, shown).ok
    for false in (replace(shown, events=(*told, lie)), honest().shown(None)[shown.seq]):
        assert with_shown(shown.seq, false).first_bad_seq == shown.seq


def test_a_log_cannot_hold_what_someone_saw_through_fog():
    _, seq = first(honest(), e.GameStarted)
    forged = with_record(honest(), seq, events=honest().shown(0)[seq].events)
    assert audit(forged).first_bad_seq == playable(forged)[0].fault.seq == seq


def test_a_game_that_is_still_on_shows_only_what_is_public():
    log, timeline = playable(replace(honest().log, records=honest().log.records[:-1]), live=True)
    assert (len(timeline), set(timeline.state.position.owners)) == (len(log.records), {None})
    assert {moment.kind for moment in key_moments(timeline.records)} <= {"elimination", "trade"}
    with pytest.raises(InputError, match="has its report when it is over"):
        build_report(timeline.records)
