"""What holds after every record of random games, in every mode with every option."""

from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import combinations, product
from random import Random
from typing import get_args

import pytest
from hypothesis import given, settings, strategies as st

from tests.rules.scenes import BOARD
from tests.rules.strategies import NUMBERS, values
from tests.rules.tables import Table, fold, house_rules, ring
from warlog.client.joining.forking import fork_plan
from warlog.log.audit import audit
from warlog.log.upgrade import decode_record
from warlog.rules import commands as c, events as e
from warlog.rules.cards import deck
from warlog.rules.check import check_move
from warlog.rules.choices import Choices
from warlog.rules.decide import decide
from warlog.rules.dice import CommittedDice, dice_for
from warlog.rules.errors import Refusal
from warlog.rules.fold import apply, apply_untrusted
from warlog.rules.redact import redact, view
from warlog.rules.settings import CardMode, CombatMode, FortifyMode, Mode, Setup
from warlog.rules.state import Ending, Phase, Stage
from warlog.rules.update import updated
from warlog.rules.vetting import vet_field

OPTIONS = list(product(Setup, CardMode, FortifyMode, CombatMode))
each_mode = pytest.mark.parametrize("mode", Mode)


@cache
def games(mode):
    """One game for every combination of options, and a fork of every third."""
    tables = []
    for number, (setup, cards, fortify, combat) in enumerate(OPTIONS):
        seed = f"{mode} {number}"
        rng = Random(seed)
        options = {"setup": setup, "cards": cards, "fortify": fortify, "combat": combat, "mode": mode}
        board = BOARD if number % 26 == 0 else ring(rng.choice([6, 9, 13, 16]))
        players = rng.randint(3 if mode is Mode.MISSION else 2, min(8, len(board.territories)))
        options |= house_rules(rng)
        limits = {"max_rounds": rng.choice([None, None, 3]), "turn_seconds": 60}
        table = Table(players, board=board, secret=number, **options, **limits).start()
        tables.append(table.play(seed, records=130, mischief=rng.choice([0, 0.1, 0.4])))
        if number % 3 == 0 and (in_play := [s.seq for s in table.states if s.stage is Stage.PLAYING]):
            fork = fork_plan(table.log, rng.choice(in_play), [None] * players)
            tables.append(Table(fork=fork, secret=-number - 1).start().play(seed, records=40, mischief=0.2))
    return tables


def moments(mode, every=1, every_game=1):
    """(table, state, the record that follows), for the states in play."""
    for table in games(mode)[::every_game]:
        for state, following in list(zip(table.states, table.records[1:], strict=False))[::every]:
            if state.stage is Stage.PLAYING:
                yield table, state, following.record


def test_the_random_games_reach_every_event_of_play_and_every_ending():
    tables = [table for mode in Mode for table in games(mode)]
    seen = {type(event) for table in tables for sealed in table.records for event in sealed.record.events}
    due = {*get_args(e.PositionEvent), e.Undone, e.Rewound, e.Resigned, e.TimedOut, e.SpectatorSaid}
    assert due - seen == {e.Inherited}  # games with teams are in test_fog_properties.py
    assert {table.state.outcome.ending for table in tables} == set(Ending) - {Ending.LAND}


def test_every_field_of_every_event_is_vetted():
    state = games(Mode.WORLD)[0].states[-2]
    names = {name for kind in get_args(e.Event) if kind is not e.GameCreated for name in kind.__match_args__}
    for name in names:
        with suppress(ValueError, TypeError, AttributeError):  # an unknown name raises none of these
            vet_field(state, name, 0)
    with pytest.raises(NotImplementedError):
        vet_field(state, "morale", 0)


@each_mode
def test_armies_and_cards_are_conserved(mode):
    for _, before, record in moments(mode):
        if isinstance(record.events[-1], e.Undone | e.Rewound):
            continue
        after = apply(before, record.events).position
        granted = (e.ArmiesGranted, e.CardsTraded, e.CardBonusPlaced)
        gained = sum(event.armies for event in record.events if isinstance(event, granted))
        rolls = [roll for event in record.events if isinstance(event, e.Attacked) for roll in event.rolls]
        lost = sum(roll.attacker_losses + roll.defender_losses for roll in rolls)
        armies_before = sum(before.position.armies + before.position.reserves)
        assert sum(after.armies + after.reserves) == armies_before + gained - lost
        cards = [*deck(before.board, after), *after.discards, *after.retired_cards, *sum(after.hands, ())]
        assert sorted(cards) == [*range(len(before.board.cards))]


@each_mode
def test_every_game_passes_its_audit_and_a_restart_gives_the_same_state(mode):
    for table in games(mode):
        assert audit(table.log).verdict == "The audit passed."
        restarted = fold(decode_record(sealed.body).events for sealed in table.records)
        # As text too, since a plain string equals the enum that it should have been.
        assert (restarted, repr(restarted)) == (table.state, repr(table.state))


@each_mode
def test_the_player_to_move_always_has_a_legal_move_and_nobody_else_has(mode):
    for _, state, _ in moments(mode):
        for seat in range(len(state.seats)):
            if seat == state.to_move():
                check_move(state, seat, Choices(view(state, seat), seat).passive())
            else:
                assert Choices(state, seat).phase is None


def offered(choices, move):
    match move:
        case c.Claim(territory):
            return territory in choices.claims
        case c.ChooseCapital(territory):
            return territory in choices.capitals
        case c.Place(territory, armies):
            return territory in choices.placements and 1 <= armies <= choices.to_place
        case c.Trade(cards):
            return sorted(cards) in map(sorted, choices.sets)
        case c.Attack(source, target, dice):
            return target in choices.attacks.get(source, ()) and 1 <= dice <= choices.most_dice(source)
        case c.Blitz(source, target, floor):
            return target in choices.attacks.get(source, ()) and 1 <= floor <= choices.spare(source)
        case c.MoveIn(armies):
            return armies in choices.move_in
        case c.Fortify(source, target, armies):
            ends = source in choices.fortify_sources and target in choices.destinations(source)
            return ends and 1 <= armies <= choices.spare(source)
    return {c.EndAttacks: choices.may_end_attacks, c.EndTurn: choices.may_end_turn, c.Undo: choices.may_undo}[
        type(move)
    ]


def candidates(state, rng):
    """Legal moves and near misses."""
    position = state.position
    yield from (c.EndAttacks(), c.EndTurn(), c.Undo())
    yield from map(c.Trade, list(combinations(position.hands[position.turn], 3))[:10])
    for source in (*rng.choices(position.territories_of(position.turn) or [0], k=3), rng.randint(-1, 7)):
        target = rng.choice([*state.board.neighbours[source % len(position.owners)], rng.randint(-1, 7)])
        amount = rng.choice([-1, 0, 1, 1, 2, 3, 4, position.to_place, position.to_place + 1])
        yield from (c.Claim(target), c.ChooseCapital(source), c.Place(source, amount), c.MoveIn(amount))
        yield from (kind(source, target, amount) for kind in (c.Attack, c.Blitz, c.Fortify))


@each_mode
def test_decide_accepts_just_what_the_seats_own_view_offers(mode):
    rng, verdicts = Random(1), Counter()
    for table, state, _ in moments(mode, every=9):
        seat = state.position.turn
        choices, dice = Choices(view(state, seat), seat), dice_for(state, table.head.secret)
        for move in candidates(state, rng):
            try:
                apply_untrusted(state, decide(state, seat, move, dice))
                accepted = True
            except Refusal:
                accepted = False
            assert accepted == offered(choices, move), move
            verdicts[type(move), accepted] += 1
    assert len(verdicts) == 2 * len(get_args(c.Move)) - (mode is not Mode.CAPITAL)


@each_mode
def test_anyone_may_resign_and_the_clock_may_run_out_at_any_moment(mode):
    for table, state, _ in moments(mode, every=5):
        dice = dice_for(state, table.head.secret)
        for seat in state.active_seats():
            after = apply_untrusted(state, decide(state, seat, c.Resign(), dice))
            assert after.outcome or after.position.turn != seat
        if not state.paused:
            after = apply_untrusted(state, decide(state, None, c.TimeOut(), dice))
            assert after.outcome or after.turns == state.turns + 1


@each_mode
def test_folding_what_a_viewer_is_sent_gives_that_viewers_view(mode):
    for table in games(mode)[::3]:
        for viewer in (None, *range(len(table.state.seats))):
            # Clients vet what they are sent; one viewer is enough to show that hidden cards pass.
            seen, step = None, apply_untrusted if viewer == 0 else apply
            for shown, state in zip(table.shown(viewer), table.states, strict=True):
                seen = step(seen, shown.events)
                assert seen == view(state, viewer)


def with_other_secrets(state, viewer, shown_cards, rng):
    """The same game as far as the viewer knows: others hold other cards, missions and capitals."""
    p = state.position
    hidden = [card for seat, hand in enumerate(p.hands) if seat != viewer for card in hand]
    pile = [card for card in hidden + deck(state.board, p) if card not in shown_cards]
    swap = dict(zip(pile, rng.sample(pile, len(pile)), strict=True))
    missions = [m for m in state.board.missions if (m.target or 0) < len(state.seats)]
    position = updated(
        p,
        hands=tuple(tuple(swap.get(card, card) for card in hand) for hand in p.hands),
        missions=tuple(
            m and (m if seat == viewer else rng.choice(missions)) for seat, m in enumerate(p.missions)
        ),
        capitals=tuple(
            t if t is None or seat == viewer or p.capitals_revealed else rng.choice(p.territories_of(seat))
            for seat, t in enumerate(p.capitals)
        ),
    )
    return updated(state, position=position)


def sent(events, viewer, before):
    return redact(events, viewer, before, apply(before, events))


def reveals_by_the_rules(event, viewer, command):
    if isinstance(event, e.CardDrawn | e.Eliminated):  # the viewer gets cards that were hidden
        return viewer == (event.seat if isinstance(event, e.CardDrawn) else event.by)
    if isinstance(event, e.CardsTraded):  # the clock trades whichever set there is
        return isinstance(command, c.TimeOut) and event.seat != viewer
    return isinstance(event, e.CapitalsRevealed | e.GameEnded)


@each_mode
def test_other_players_secrets_change_nothing_that_a_viewer_receives(mode):
    rng, compared = Random(1), 0
    for table, state, record in moments(mode, every_game=7):
        dice = dice_for(state, table.head.secret)
        for viewer in (None, *range(len(state.seats))):
            other = with_other_secrets(state, viewer, getattr(record.command, "cards", ()), rng)
            assert view(other, viewer).position == view(state, viewer).position
            command = record.command
            if isinstance(command, c.ChooseCapital) and record.seat != viewer:
                command = c.ChooseCapital(rng.choice(state.position.territories_of(record.seat)))
            events = decide(other, record.seat, command, dice)
            if not any(reveals_by_the_rules(event, viewer, command) for event in events + record.events):
                assert sent(events, viewer, other) == sent(record.events, viewer, state)
                compared += other != state
    assert compared > 500


@cache
def assorted_states():
    lobby = Table(3, bots=1)
    lobby.join("Ann")
    in_play = [state for mode in Mode for table in games(mode)[:12] for state in table.states]
    by_phase = {(s.stage, s.position.phase, s.settings.mode, bool(s.parent)): s for s in in_play}
    assert {state.position.phase for state in by_phase.values()} == set(Phase)
    return [lobby.state, *by_phase.values()]


@settings(max_examples=150)
@given(st.none() | NUMBERS, values(c.Command))
def test_any_well_formed_command_is_accepted_soundly_or_refused(seat, command):
    for state in (None, *assorted_states()):
        for by in {seat, None, state and state.position.turn}:
            with suppress(Refusal):
                apply_untrusted(state, decide(state, by, command, CommittedDice(b"secret", ())))


@settings(max_examples=150)
@given(st.lists(values(e.Event), max_size=3))
def test_any_well_formed_events_are_turned_down_or_leave_a_state_that_can_be_played(events):
    for state in (None, *assorted_states()):
        try:
            after = apply_untrusted(state, events)
        except ValueError:
            continue
        if (seat := after.to_move()) is not None:
            check_move(after, seat, Choices(after, seat).passive())
