"""Both redaction properties, over random games with every mix of fog, teams, land to win and house rules."""

from collections import Counter
from functools import cache
from itertools import product
from random import Random
from typing import get_args

import pytest

from tests.rules.scenes import BOARD
from tests.rules.tables import Table, any_move, house_rules, later_interruption, ring
from tests.rules.test_properties import candidates, offered
from warlog.client.joining.forking import fork_plan
from warlog.log.audit import audit
from warlog.log.receipts import Receipts
from warlog.rules import commands as c, events as e
from warlog.rules.cards import deck
from warlog.rules.check import check_move
from warlog.rules.choices import Choices
from warlog.rules.decide import decide
from warlog.rules.dice import dice_for
from warlog.rules.errors import Refusal
from warlog.rules.fold import apply, apply_untrusted
from warlog.rules.redact import redact, view
from warlog.rules.settings import CardMode, CombatMode, Fog, FortifyMode, Mode, Setup
from warlog.rules.state import NEUTRAL, Ending, Phase, Stage
from warlog.rules.update import updated

each_fog = pytest.mark.parametrize("fog", Fog)


@cache
def games(fog):
    """One for every mix of those options with the mode and the setup, and a fork of every fourth."""
    tables, mixes = [], product([None, 2, 3], [False, True], [None, 70], Mode, Setup)
    for number, (teams, open_spectating, land, mode, setup) in enumerate(mixes):
        if (teams and mode is Mode.MISSION) or (fog is Fog.OFF and open_spectating):
            continue
        rng = Random(seed := f"{fog} {number}")
        teams = rng.choice([3, 4]) if teams == 3 else teams
        alone = [*range(2 + (mode is Mode.MISSION), 6), 7, 8]
        players = rng.choice({None: alone, 2: [4, 4, 6, 8], 3: [6], 4: [8]}[teams])
        table = Table(
            players,
            board=BOARD if number % 37 == 0 else ring(rng.choice([9, 13, 16, 24])),
            secret=number,
            **{"fog": fog, "teams": teams, "open_spectating": open_spectating, "land_to_win": land},
            **{"mode": mode, "setup": setup, "turn_seconds": 60, "max_rounds": rng.choice([None, None, 3])},
            cards=rng.choice(list(CardMode)),
            fortify=rng.choice(list(FortifyMode)),
            combat=rng.choice(list(CombatMode)),
            **house_rules(rng),
        )
        tables.append(table.start().play(seed, 110, rng.choice([0.05, 0.3]), later_interruption))
        if number % 4 == 0 and (in_play := [s.seq for s in table.states if s.stage is Stage.PLAYING]):
            fork = Table(fork=fork_plan(table.log, rng.choice(in_play), [None] * players), secret=-number - 1)
            tables.append(fork.start().play(seed, 50, 0.3, later_interruption))
    return tables


def viewers(table):
    return None, *range(len(table.state.seats))


def moments(fog, every):
    """(table, state, the record that follows), for the states in play."""
    for table in games(fog):
        for state, following in list(zip(table.states, table.records[1:], strict=False))[::every]:
            if state.stage is Stage.PLAYING:
                yield table, state, following.record


def test_the_random_games_reach_every_event_and_ending():
    tables = games(Fog.FULL)
    seen = {type(x) for table in tables for sealed in table.records for x in sealed.record.events}
    seen |= {type(x) for table in tables[:9] for shown in table.shown(0) for x in shown.events}
    rewinds = {e.RewindAsked, e.RewindAnswered}
    due = {*get_args(e.PositionEvent | e.TableEvent | e.FogEvent), e.Undone, e.TeamsFormed, e.Withheld}
    assert due - seen - {e.DeckRefilled} == rewinds
    assert {table.state.outcome.ending for table in tables} == set(Ending)
    eight = [state.position for table in tables for state in table.states if len(state.seats) == 8]
    assert any(p.dug_in for p in eight) and any(p.passed_on for p in eight)


@each_fog
def test_folding_what_a_viewer_is_sent_gives_that_viewers_view(fog):
    for number, table in enumerate(games(fog)):
        for viewer in viewers(table):
            # Vetting takes time, so the viewers take turns at it.
            seen, step = None, apply_untrusted if viewer == viewers(table)[number % 3] else apply
            for shown, state in zip(table.shown(viewer), table.states, strict=True):
                seen = step(seen, shown.events)
                # The true state cannot say which of a rival's moves was the last that the viewer saw.
                unnumbered = updated(seen, moved_at=0) if seen.position.turn_is_hidden else seen
                assert unnumbered == view(state, viewer)


@each_fog
def test_every_game_passes_its_audit_with_a_players_receipts(fog):
    for table in games(fog)[::3]:
        seat = table.states[-1].position.turn
        joined = next(state for state in table.states if state.turns).seats[seat]
        receipts = Receipts(table.state.commitment, joined.player, joined.nonce, table.shown(seat))
        assert audit(table.log, [receipts]).verdict == "The audit passed."


def eyes(state, viewer):
    """By the manual's words: the viewer's side, and the land whose armies it sees."""
    p, settings, board = state.position, state.settings, state.board
    side = {
        seat
        for seat, other in enumerate(state.seats)
        if viewer is not None
        and (seat == viewer or (settings.teams and other.team == state.seats[viewer].team))
    }
    playing = any(map(state.is_active, side))
    if settings.fog is Fog.OFF or (settings.open_spectating and not playing):
        return side, set(range(len(p.owners))), True
    own = {t for t, owner in enumerate(p.owners) if owner in side and playing}
    near = {b for a, ends in enumerate(board.neighbours) for b in ends if a in own}
    near |= {a for a, ends in enumerate(board.neighbours) if own & set(ends)}
    if p.phase is Phase.CLAIM:
        near |= {t for t, owner in enumerate(p.owners) if owner != NEUTRAL or len(state.seats) > 2}
    return side, own | near, playing and p.turn in side


def with_other_secrets(state, viewer, spared, shown_cards, rng):
    """The same game as far as the viewer knows. The land in `spared` is left, so that a move stays legal."""
    p, (side, seen, sees_turn) = state.position, eyes(state, viewer)
    hidden = [t for t in range(len(p.owners)) if t not in seen | spared and p.owners[t] != p.nobody]
    owners, armies = list(p.owners), list(p.armies)
    for territory in hidden:
        armies[territory] = rng.randint(1, 9)
    if state.settings.fog is Fog.FULL and p.phase is not Phase.CLAIM:
        for territory, other in zip(hidden, rng.sample(hidden, len(hidden)), strict=True):
            owners[territory] = p.owners[other]
    held = [card for seat, hand in enumerate(p.hands) if seat not in side for card in hand]
    pile = [card for card in held + deck(state.board, p) if card not in shown_cards]
    swap = dict(zip(pile, rng.sample(pile, len(pile)), strict=True))
    hands = tuple(tuple(swap.get(card, card) for card in hand) for hand in p.hands)
    p = updated(p, owners=tuple(owners), armies=tuple(armies), hands=hands)
    p = updated(p, raised=p.raised + sum(armies) - sum(state.position.armies))
    if not sees_turn:
        p = updated(p, attacked=rng.random() < 0.5 and p.attacked)
        p = updated(p, dug_in=p.dug_in if rng.random() < 0.5 else ())
    return updated(state, position=p)


def what_is_public(events):
    """What a hidden fact may change for all to see, by the rules: who is out, who wins, and traded sets."""
    kinds = e.Eliminated | e.GameEnded | e.CardsTraded | e.CapitalsRevealed
    return [event for event in events if isinstance(event, kinds)]


def named_land(state, record):
    ends = (getattr(x, name, None) for x in record.events for name in ("territory", "source", "target"))
    conquest = state.position.conquest
    return {*ends, *((conquest.source, conquest.target) if conquest else ())} - {None}


@each_fog
def test_what_is_hidden_from_a_viewer_changes_nothing_that_they_are_sent(fog):
    rng, compared = Random(1), Counter()
    for table, state, record in moments(fog, every=5):
        dice = dice_for(state, table.head.secret)
        if isinstance(record.command, c.Undo | c.TimeOut) or e.Rewound in map(type, record.events):
            continue  # the next test has the one; the other is a choice among the hidden land
        for viewer in rng.sample(viewers(table), 3):
            after = apply(state, record.events)
            learnt = eyes(after, viewer)[1] if after.stage is Stage.PLAYING else set()
            spared = named_land(state, record) | learnt
            other = with_other_secrets(state, viewer, spared, getattr(record.command, "cards", ()), rng)
            assert view(other, viewer).position == view(state, viewer).position
            try:
                events = decide(other, record.seat, record.command, dice)
            except Refusal:
                assert record.seat not in eyes(state, viewer)[0]  # a rival's chain of land was broken
                continue
            drew = any(isinstance(x, e.CardDrawn) and x.seat in eyes(state, viewer)[0] for x in events)
            differs = what_is_public(events) != what_is_public(record.events)
            if not (
                drew
                or differs
                or after.outcome
                or view(after, viewer).position.is_fogged != view(state, viewer).position.is_fogged
            ):
                assert redact(events, viewer, other, apply(other, events)) == redact(
                    record.events, viewer, state, after
                )
                compared[type(record.command)] += other != state
    assert all(compared[kind] > 5 for kind in (c.Place, c.Blitz, c.MoveIn, c.Fortify, c.Whisper, c.EndTurn))


@pytest.mark.parametrize("fog", [Fog.LIGHT, Fog.FULL])
def test_whatever_a_rival_does_out_of_sight_looks_like_a_whisper(fog):
    rng, hidden = Random(2), Counter()
    for table, state, _ in moments(fog, every=4):
        if state.paused:
            continue
        mover, move = state.position.turn, any_move(state, rng)
        sealed, head = updated_head(table, state).append(mover, move, "id", time=0)
        was, now = state.position, head.state.position
        if head.state.turns != state.turns or what_is_public(sealed.record.events):
            continue
        for viewer in viewers(table):
            _, seen, sees_turn = eyes(state, viewer)
            touched = {t for t in range(len(was.owners)) if was.armies[t] != now.armies[t]}
            taken = fog is Fog.LIGHT and was.owners != now.owners
            if not (sees_turn or taken or (touched | named_land(state, sealed.record)) & seen):
                shown = sealed.redacted_for(viewer, state, head.state)
                assert (shown.seat, shown.events) == (None, (e.Withheld(),))
                assert view(head.state, viewer) == updated(view(state, viewer), seq=state.seq + 1)
                hidden[type(move)] += 1
    assert hidden.keys() == {c.Place, c.Attack, c.Blitz, c.MoveIn, c.EndAttacks, c.Fortify, c.Undo}


def updated_head(table, state):
    return type(table.head)(table.head.secret, state)


def answer(state, seat, move):
    try:
        check_move(state, seat, move)
    except Refusal as refusal:
        return refusal.code, refusal.message
    return None


@each_fog
def test_a_seats_own_view_offers_just_the_legal_moves_and_no_refusal_tells_it_more(fog):
    rng = Random(3)
    for table, state, _ in moments(fog, every=23):
        seat = state.position.turn
        seen, other = view(state, seat), with_other_secrets(state, seat, set(), (), rng)
        for move in candidates(state, rng):
            refused = answer(state, seat, move)
            assert refused == answer(other, seat, move) == answer(seen, seat, move)
            assert (
                (refused is None) == offered(Choices(seen, seat), move) == offered(Choices(state, seat), move)
            )
            if refused is None:
                apply_untrusted(state, decide(state, seat, move, dice_for(state, table.head.secret)))


@pytest.mark.parametrize("fog", [Fog.LIGHT, Fog.FULL])
def test_no_move_that_can_be_undone_changes_what_anyone_sees(fog):
    for table, state, _ in moments(fog, every=3):
        for point in state.undo_points[:1]:
            earlier = updated(state, position=point.position)
            assert all(eyes(earlier, viewer) == eyes(state, viewer) for viewer in viewers(table))
