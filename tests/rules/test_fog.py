"""What each viewer is told of one move. Ann holds Brazil, Cy Japan and Di Iceland; Bob has the rest."""

from random import Random

import pytest
from hypothesis import given as for_any, settings, strategies as st

from tests.rules.scenes import ANN, AT, BOB, BRAZIL, CY, DI, EGYPT, JAPAN, NORTH_AFRICA, PERU, given
from tests.rules.strategies import values
from tests.rules.tables import Table
from warlog.bots import View
from warlog.rules import commands as c, events as e
from warlog.rules.check import check_move
from warlog.rules.choices import Choices
from warlog.rules.fold import apply_stored, apply_untrusted
from warlog.rules.goals import income_of
from warlog.rules.redact import redact, view
from warlog.rules.settings import Fog, Setup
from warlog.rules.state import NEUTRAL

CONGO, EAST_AFRICA = AT["Congo"], AT["East Africa"]


def fogged(land=(), fog=Fog.FULL, rules=(), **fields):
    return given({BRAZIL: (ANN, 5), **dict(land)}, players=4, rules={"fog": fog, **dict(rules)}, **fields)


def told(scene, command, viewer, **how):
    before = scene.state
    return redact(scene.when(command, **how), viewer, before, scene.state)


def in_sight(state, viewer):
    return {t for t, armies in enumerate(view(state, viewer).position.armies) if armies is not None}


def test_a_one_way_border_is_seen_across_from_both_ends():
    table = Table(6, setup=Setup.AUTO, fog=Fog.FULL).start()
    owners = table.state.position.owners
    assert 6 in in_sight(table.state, owners[0]) and 0 in in_sight(table.state, owners[6])


@pytest.mark.parametrize(("fog", "land", "armies"), [(Fog.LIGHT, "39", "4+"), (Fog.FULL, "4+", "4+")])
def test_totals_count_what_is_seen_and_a_rivals_income_is_hidden(fog, land, armies):
    seen = view(fogged(fog=fog).state, ANN)
    assert (str(seen.position.land_total(BOB)), str(seen.position.army_total(BOB))) == (land, armies)
    assert (str(seen.position.land_total(ANN)), str(seen.position.army_total(ANN))) == ("1", "5")
    assert (income_of(seen, ANN), income_of(seen, BOB), seen.position.army_total(BOB).is_exact) == (
        3,
        None,
        False,
    )


def test_a_conquest_shows_the_land_beyond_it_and_costs_the_loser_their_sight():
    scene = fogged({NORTH_AFRICA: (CY, 1)})
    before = scene.state
    events = scene.when(c.Attack(BRAZIL, NORTH_AFRICA, 1), dice=[6, 1])
    *_, revealed = redact(events, ANN, before, scene.state)
    attacked, _, hidden = redact(events, CY, before, scene.state)

    assert isinstance(revealed, e.LandRevealed) and e.Land(EGYPT, BOB, 1) in revealed.lands
    assert attacked == events[0]
    assert isinstance(hidden, e.LandHidden) and e.Land(BRAZIL, None, None) in hidden.lands
    assert redact(events, DI, before, scene.state) == (e.Withheld(),)


def test_one_who_sees_one_end_of_a_battle_sees_that_one_change():
    scene = fogged({NORTH_AFRICA: (BOB, 3), EGYPT: (CY, 1)})
    sent = told(scene, c.Attack(BRAZIL, NORTH_AFRICA, 3), CY, dice=[6, 6, 6, 1, 1])
    assert sent == (e.LandChanged((e.Land(NORTH_AFRICA, BOB, 1),)),)


def test_light_fog_shows_a_far_conquest_as_a_new_owner():
    sent = told(fogged(fog=Fog.LIGHT), c.Attack(BRAZIL, PERU, 1), CY, dice=[6, 1])
    assert sent == (e.LandChanged((e.Land(PERU, ANN, None),)),)


def test_an_undo_reaches_a_rival_only_as_the_change_that_they_see():
    scene = fogged(to_place=3)
    assert told(scene, c.Place(BRAZIL, 3), BOB) == (e.ArmiesPlaced(ANN, BRAZIL, 3),)
    assert told(scene, c.Undo(), BOB) == (e.LandChanged((e.Land(BRAZIL, ANN, 5),)),)
    assert scene.refuses(c.AskRewind()) == "no_rewind"


def test_a_draft_is_public_until_its_last_claim():
    table = Table(2, setup=Setup.DRAFT, fog=Fog.FULL).start()
    while claims := Choices(table.state, table.state.position.turn).claims:
        seen = view(table.state, None).position
        assert seen.owners == table.state.position.owners
        assert {
            armies for armies, owner in zip(seen.armies, seen.owners, strict=True) if owner == NEUTRAL
        } == {None}
        table.do(table.state.position.turn, c.Claim(claims[0]))
    assert set(view(table.state, None).position.owners) == {None}


@pytest.mark.parametrize("is_open", [False, True])
def test_those_who_are_out_see_with_their_team_and_then_as_spectators(is_open):
    scene = fogged(rules={"teams": 2, "open_spectating": is_open}, turn=BOB)
    scene.when(c.Resign(), by=ANN)
    assert {BRAZIL, JAPAN} < in_sight(scene.state, ANN) == in_sight(scene.state, CY) < set(range(42))

    scene = fogged(rules={"open_spectating": is_open}, turn=BOB)
    scene.when(c.Resign(), by=ANN)
    assert in_sight(scene.state, ANN) == in_sight(scene.state, None) == set(range(42 * is_open))


def test_the_fog_lifts_with_the_last_record():
    scene = fogged()
    seen = view(scene.state, CY)
    seen = apply_untrusted(seen, told(scene, c.Abandon(), CY, by=None))
    assert (seen.position.owners, seen.position.armies) == (scene.position.owners, scene.position.armies)


def test_a_refusal_names_no_hidden_owner():
    assert fogged(to_place=1).refusal(c.Place(JAPAN, 1)).message == "Japan is not yours."
    assert fogged(fog=Fog.LIGHT, to_place=1).refusal(c.Place(JAPAN, 1)).message == "Japan belongs to Cy."


@settings(max_examples=150)
@for_any(st.lists(values(e.Event) | values(e.FogEvent), max_size=3))
def test_any_well_formed_events_are_turned_down_or_leave_a_view_that_can_be_played(events):
    for viewer, seen in VIEWS:
        try:
            after = apply_untrusted(seen, events)
        except ValueError:
            continue
        if after.to_move() == viewer and not after.position.turn_is_hidden:
            check_move(after, viewer, View(after, viewer, Random(0)).choices.passive())


@settings(max_examples=150)
@for_any(st.lists(values(e.Event), max_size=3))
def test_any_record_that_a_log_can_hold_can_be_redacted(events):
    try:
        after = apply_stored(TRUTH, events)
    except ValueError:
        return
    assert all(redact(events, viewer, TRUTH, after) for viewer in (None, ANN, BOB))


TRUTH = fogged(rules={"teams": 2}, to_place=2).state
VIEWS = [
    (viewer, view(fogged(fog=fog, rules={"teams": teams}, to_place=2).state, viewer))
    for fog, teams in ((Fog.LIGHT, None), (Fog.FULL, 2))
    for viewer in (ANN, BOB)
]


@pytest.mark.parametrize(
    ("event", "reason"),
    [
        (e.LandHidden((e.Land(PERU, None, None),)), "land that borders the viewer's is hidden"),
        (e.LandRevealed((e.Land(CONGO, None, 3),)), "armies are seen without their owner"),
        (e.LandRevealed((e.Land(99, BOB, 3),)), "an unknown territory"),
        (e.TurnStarted(BOB, 1, None, 3), "half hidden"),
    ],
)
def test_a_server_cannot_make_up_an_impossible_view(event, reason):
    with pytest.raises(ValueError, match=reason):
        apply_untrusted(view(fogged().state, ANN), [event])


def test_nothing_is_unknown_in_a_game_without_fog():
    state = given({BRAZIL: (ANN, 1)}).state
    for event in (e.TurnStarted(BOB, 1, None, None), e.LandHidden((e.Land(EAST_AFRICA, None, None),))):
        with pytest.raises(ValueError, match="no fog"):
            apply_untrusted(state, [event])
