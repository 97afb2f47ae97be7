"""Well-formed requests of every kind, from everyone, at every stage of a game."""

from random import Random

from attrs import evolve as replace
from hypothesis import given, settings, strategies as st
from structlog.testing import capture_logs

from tests.rules.strategies import values
from tests.rules.tables import any_move
from tests.server.bench import Bench, token_of
from warlog.log.audit import audit
from warlog.log.chain import read_chain
from warlog.protocol import messages as m
from warlog.rules import commands as c
from warlog.rules.invariants import broken_invariants
from warlog.rules.settings import Mode, Setup
from warlog.rules.state import Stage

WHO = st.sampled_from(["mover"] * 5 + ["player", "host", "host", "spectator"])


@settings(max_examples=100)
@given(
    mode=st.sampled_from(Mode),
    setup=st.sampled_from(Setup),
    moves=st.none() | st.integers(0, 40),
    commands=st.lists(st.tuples(WHO, values(m.WireCommand)), min_size=8, max_size=20),
)
def test_a_command_is_committed_or_refused_and_the_game_stays_sound(mode, setup, moves, commands):
    rng = Random(moves or 0)
    with Bench() as bench, capture_logs() as logged:
        game = bench.game(3, starts_when_full=False, mode=mode, setup=setup, bot_delay_ms=60_000)
        if moves is not None:
            game.host.do(c.Start())
        for _ in range(moves or 0):
            if game.state.stage is Stage.PLAYING:
                game.mover.do(any_move(game.state, rng))
        others = {"player": game.players[0], "host": game.host, "spectator": game.follow()}

        for who, command in commands:
            caller, before = others.get(who) or game.players[game.state.position.turn % 3], game.state
            reply = caller.submit(command, before.seq)
            if isinstance(reply, m.Committed):
                assert reply.seq == before.seq + 1
                assert broken_invariants(game.state) == []
            else:
                assert reply.message.endswith(".") if reply else caller.goodbye.code == "removed"
                assert (game.state, len(game.stored)) == (before, before.seq + 1)

        game.host.submit(c.Abandon())
        assert audit(read_chain(game.stored)).ok
    assert [entry for entry in logged if entry["log_level"] == "error"] == []


@settings(max_examples=40)
@given(st.lists(st.tuples(values(m.Request), st.booleans()), min_size=8, max_size=15))
def test_every_request_of_a_stranger_gets_one_reply_and_disturbs_no_game(requests):
    with Bench() as bench, capture_logs() as logged:
        game, stranger = bench.game(), bench.caller()
        before = game.state

        for number, (request, informed) in enumerate(requests):
            known = {"game": game.id, "token": token_of(number), "host_token": token_of(number)}
            fields = {
                name: value for name, value in known.items() if informed and getattr(request, name, None)
            }
            if isinstance(request, m.NewGame):  # bots alone would play on and on
                fields["people"] = request.people or 1
            stranger.send(replace(request, id=f"request {number}", **fields))
            assert len(stranger.replies(f"request {number}")) == 1

        assert (game.state.position, game.state.seats) == (before.position, before.seats)
        assert not any(player.goodbye for player in game.players)
    assert [entry for entry in logged if entry["log_level"] == "error"] == []
