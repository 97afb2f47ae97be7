from random import Random

import msgpack
import pytest
from attrs import evolve as replace

from tests.log.forgery import first, honest, rechained, records_of, with_changed_die, with_event, with_record
from tests.rules.tables import Table, nonce_of
from warlog.client.joining.forking import fork_plan
from warlog.log import record as record_module
from warlog.log.audit import audit
from warlog.log.chain import Log, read_chain
from warlog.log.fingerprint import WORDS, fingerprint
from warlog.log.receipts import Receipts
from warlog.log.record import digest
from warlog.log.timeline import playable
from warlog.rules import commands as c, events as e
from warlog.rules.cards import deck
from warlog.rules.choices import Choices
from warlog.rules.dice import CommittedDice
from warlog.rules.settings import Setup
from warlog.rules.state import Phase
from warlog.rules.update import updated


def failures(log, *receipts):
    """The first bad record of each level that failed."""
    result = audit(log, receipts)
    failed = {level.name: level.seq for level in result.levels if level.status == "failed"}
    assert (result.ok, result.first_bad_seq) == (not failed, min(failed.values(), default=None))
    return failed


def level(log, name, *receipts):
    return next(level for level in audit(log, receipts).levels if level.name == name)


def receipts_of(table, player, name="", upto=None):
    seat = table.state.seat_of(player)
    shown = table.shown(seat)[:upto]
    return Receipts(table.state.commitment, player, nonce_of(name) if name else b"", shown)


def test_an_honest_game_passes_every_level():
    table = honest()
    result = audit(table.log, [receipts_of(table, 1, "Ann"), receipts_of(table, None)])
    assert [(level.name, level.status) for level in result.levels] == [
        (name, "passed") for name in ("chain", "dice", "invariants", "decisions", "receipts")
    ]
    assert (result.ok, result.records, result.head) == (True, len(table.records), table.head.hash)


def test_a_changed_die_is_caught_by_the_dice():
    log, seq = with_changed_die(honest())
    assert failures(log) == {"dice": seq, "decisions": seq}
    assert level(log, "dice").sentence.startswith(f"Record {seq}: a die shows ")


def test_a_swapped_card_is_caught_by_the_dice():
    table = honest()
    drawn, seq = first(table, e.CardDrawn)
    other = deck(table.state.board, table.states[seq].position)[0]
    log = with_event(table, seq, drawn, replace(drawn, card=other))
    assert failures(log)["dice"] == audit(log).first_bad_seq == seq
    assert "another card" in level(log, "dice").sentence


@pytest.mark.parametrize(
    ("kind", "field", "forge", "complaint"),
    [
        (e.GameStarted, "order", lambda order: order[::-1], "turn order"),
        (e.TerritoriesDealt, "territories", lambda dealt: dealt[1:], "other territories"),
        (e.ArmiesScattered, "territories", lambda picks: tuple(sorted(picks)), "not scattered"),
        (e.MissionDealt, "mission", lambda mission: None, "another mission"),
    ],
)
def test_a_rigged_setup_is_caught_by_the_dice(kind, field, forge, complaint):
    event, seq = first(honest(), kind)
    log = with_event(honest(), seq, event, replace(event, **{field: forge(getattr(event, field))}))
    assert failures(log)["dice"] == seq
    assert complaint in level(log, "dice").sentence


def test_salts_that_do_not_come_from_the_secret_are_caught_by_the_dice():
    assert failures(rechained(records_of(honest()), b"other")) == {"dice": 0}


def test_an_illegal_move_with_honest_dice_is_caught_by_the_decisions(monkeypatch):
    table = Table(3, setup=Setup.AUTO).start()
    seat = table.state.position.turn
    table.do(seat, Choices(table.state, seat).passive())
    position = table.state.position
    source = max(position.territories_of(seat), key=position.armies.__getitem__)
    far = next(
        t
        for t, o in enumerate(position.owners)
        if o != seat and t not in table.state.board.neighbours[source]
    )
    with monkeypatch.context() as lawless:
        lawless.setattr("warlog.rules.decide.check_move", lambda *_: None)
        table.do(seat, c.Blitz(source, far))
    seq = table.state.seq
    assert failures(table.play().log) == {"decisions": seq}
    assert f"Land {source} does not border Land {far}." in level(table.log, "decisions").sentence


def test_extra_income_is_caught_by_the_decisions(monkeypatch):
    with monkeypatch.context() as generous:
        generous.setattr("warlog.rules.flow.income_of", lambda *_: 9)
        table = Table(3, setup=Setup.AUTO).start()
    seq = table.state.seq
    assert failures(table.play().log) == {"decisions": seq}


def test_armies_from_nowhere_are_caught_by_the_invariants_and_the_good_part_still_opens():
    placed, seq = first(honest(), e.ArmiesPlaced)
    log = with_event(honest(), seq, placed, replace(placed, armies=50))
    assert failures(log) == {"invariants": seq, "decisions": seq}
    assert level(log, "dice").status == "not checked"
    good = playable(log)[0]
    assert (len(good.records), good.fault.seq) == (seq, seq)


@pytest.mark.parametrize(("kind", "name"), [(e.MovedIn, "decisions"), (e.Conquered, "invariants")])
def test_a_dropped_move_is_caught_where_it_was(kind, name):
    records = records_of(honest())
    _, seq = first(honest(), kind)
    del records[seq]
    assert failures(rechained(records, honest().head.secret))[name] == seq


def test_a_dropped_record_breaks_a_chain_that_was_not_recomputed():
    stored = [(sealed.body, sealed.hash) for sealed in honest().records]
    assert failures(read_chain(stored[:9] + stored[10:])) == {"chain": 9}


def test_a_record_from_another_history_breaks_the_chain():
    stored = [(sealed.body, sealed.hash) for sealed in honest().records]
    forged = with_record(honest(), 9, time=0).records[9]
    assert failures(read_chain([*stored[:9], (forged.body, forged.hash), *stored[10:]])) == {"chain": 10}


def test_a_wrong_secret_is_caught_by_the_dice():
    table = Table(3)
    table.head = replace(table.head, secret=b"one that rolls better")
    log = table.start().play().log
    assert failures(log) == {"dice": table.state.seq}
    assert level(log, "decisions").status == "not checked"


def test_a_seed_that_does_not_give_the_secret_is_caught_by_the_dice():
    assert failures(Table(3, secret=7, seed=7).start().play(records=9).log) == {}
    assert failures(Table(3, secret=7, seed=8).start().play(records=9).log) == {"dice": 0}


def test_dice_that_ignore_the_nonces_are_caught_by_the_dice(monkeypatch):
    with monkeypatch.context() as deaf:
        deaf.setattr(record_module, "dice_for", lambda state, secret: CommittedDice(secret, ()))
        table = Table(4).start().play(records=30)
    assert failures(table.log)["dice"] == 5


def test_a_nonce_replaced_by_the_host_is_caught_by_the_receipts_alone():
    table = Table(3)
    table.do(None, c.Join("Ann", b"chosen by the host"))
    table.start().play(records=30)
    assert failures(table.log) == {}
    assert failures(table.log, receipts_of(table, 1, "Ann")) == {"receipts": 1}
    assert failures(table.log, receipts_of(table, 2, "Bob")) == {}


def test_a_secret_changed_after_the_nonce_was_sent_is_caught_by_the_receipts_alone():
    promised = replace(receipts_of(honest(), 1, "Ann"), commitment=Table(secret=99).state.commitment)
    assert failures(honest().log, promised) == {"receipts": 0}


def test_a_history_rewritten_consistently_is_caught_by_the_receipts_alone():
    played, rewritten = (Table(3).start() for _ in range(2))
    played.do(0, c.Say("I promise not to attack"))
    seq = played.state.seq
    assert failures(rewritten.play(records=30).log) == {}
    for player, name in ((2, "Bob"), (None, "")):
        assert failures(rewritten.log, receipts_of(played, player, name)) == {"receipts": seq}


def test_receipts_catch_a_change_that_their_holder_could_not_see():
    log = with_record(honest(), 20, command_id="other")
    assert failures(log, receipts_of(honest(), None)) == {"receipts": 20}
    assert failures(log, receipts_of(honest(), None, upto=20)) == {}


def test_receipts_catch_true_hashes_sent_with_false_events():
    kept = receipts_of(honest(), 1, "Ann")
    lie = replace(kept.shown[20], events=(e.Said(1, "Go on"),))
    assert failures(honest().log, replace(kept, shown=(*kept.shown[:20], lie))) == {"receipts": 20}


def test_a_player_removed_in_the_lobby_has_no_nonce_to_check():
    table = Table(3)
    table.join("Zed")
    table.do(None, c.ClearSeat(0))
    table.start().play(records=30)
    assert failures(table.log, receipts_of(table, 1, "Zed")) == {}
    assert "nonce" not in level(table.log, "receipts", receipts_of(table, 1, "Zed")).sentence
    assert failures(table.log, receipts_of(table, 2, "Zed")) == {"receipts": 2}


def test_receipts_of_a_fork_hold_whether_its_first_record_came_before_joining_or_after():
    table = Table(fork=fork_plan(honest().log, 40, [None] * 4)).start().play(records=30)
    player = table.state.seats[0].player
    kept = receipts_of(table, player, "Ann")
    early = replace(kept, shown=(table.shown(None)[0], *kept.shown[1:]))
    assert early != kept
    assert failures(table.log, kept, early) == {}


@pytest.mark.parametrize("length", [0, 1, 30, -1])
def test_a_log_cut_short_is_never_ok(length):
    log = Log(honest().log.records[:length])
    assert failures(log) == {"chain": len(log.records)}
    assert level(log, "dice").status == "not checked"


def test_nothing_may_follow_the_end():
    records = records_of(honest())
    assert failures(rechained([*records, records[-1]], honest().head.secret))["invariants"] == len(records)


def test_claiming_another_rules_revision_does_not_get_a_move_past_the_audit():
    result = audit(with_record(honest(), 20, rules=2))
    assert [level.status for level in result.levels] == ["passed", "passed", "passed", "failed"]
    assert "revision 2" in result.verdict
    assert (result.ok, result.first_bad_seq) == (False, 20)


def test_a_forged_blitz_of_a_billion_armies_is_not_fought_again():
    fork = fork_plan(honest().log, first(honest(), e.Attacked)[1] - 1, [None] * 4)
    armies = (10**9,) * len(fork.position.armies)
    huge = updated(fork.position, armies=armies, raised=sum(armies), fallen=0, phase=Phase.ATTACK)
    table = Table(fork=replace(fork, position=huge)).start()
    source, [target, *_] = Choices(table.state, huge.turn).attacks.popitem()
    table.do(huge.turn, c.Attack(source, target, 3))
    seq = table.state.seq
    table.do(None, c.Abandon())
    assert failures(with_record(table, seq, command=c.Blitz(source, target))) == {"decisions": seq}


def leaves(value):
    """(container, key) of every number, flag and nil in decoded msgpack."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(item, dict | list):
            yield from leaves(item)
        elif item is None or isinstance(item, int):
            yield value, key


def test_any_changed_number_in_an_event_fails_at_its_record_without_a_crash():
    table, rng = (
        Table(fork=fork_plan(honest().log, 20, [None] * 4)).start().play(records=40, mischief=0.2),
        Random(1),
    )
    for game in [table] * 120 + [Table(3, setup=Setup.AUTO).start().play(records=25)] * 120:
        records = [msgpack.unpackb(sealed.body) for sealed in game.records]
        seq = rng.choice([0, rng.randrange(len(records)), rng.randrange(len(records))])
        container, key = rng.choice(list(leaves(records[seq]["events"])) or [(records[seq], "seat")])
        container[key] = rng.choice([n for n in (None, 0, 1, 2, 5, 6, 7, 13, 2**62) if n != container[key]])
        stored = []
        for record in records:
            body = msgpack.packb(record | {"prev": stored[-1][1]} if stored else record)
            stored.append((body, digest(body)))
        assert audit(read_chain(stored)).first_bad_seq == seq, (seq, key, container)


def test_the_notes_tell_of_seeds_forks_undos_and_rewinds():
    table = Table(1, bots=2, secret=4, seed=4).start()
    seat = table.state.position.turn
    place = c.Place(table.state.position.territories_of(seat)[0], 1)
    table.do(None, c.HandToBot(0, table.state.seats[1].bot))
    for command in (place, c.Undo(), place, c.Undo(), place, c.AskRewind()):
        table.do(seat, command)
    table.do(None, c.Abandon())
    assert audit(table.log).notes == (
        "The dice come from seed 4, so whoever chose it could foresee them.",
        "A move was undone twice.",
        "A turn was rewound once, and played on with new dice.",
        "The game was abandoned.",
    )
    forked = Table(fork=fork_plan(table.log, 5, [None] * 3)).start().play(records=9)
    assert audit(forked.log).notes[0].startswith("This is a fork of game game at record 5.")


def test_a_fingerprint_is_one_distinct_word_for_each_of_six_bytes():
    assert len(set(WORDS)) == len(WORDS) == 256
    assert fingerprint(bytes([0, 1, 2, 253, 254, 255, 9])) == "acorn almond amber zigzag zipper zodiac"
