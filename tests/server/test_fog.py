"""Fog, private talk and late friends at the real hub: through restarts and moved seats."""

from random import Random

import pytest

from tests.rules.tables import any_move
from tests.server.bench import token_of
from warlog.log.audit import audit
from warlog.log.chain import read_chain
from warlog.log.receipts import Receipts
from warlog.log.timeline import seen_by
from warlog.protocol import messages as m
from warlog.rules import commands as c, events as e
from warlog.rules.redact import view
from warlog.rules.settings import BotLevel, Fog
from warlog.rules.update import updated


def play(game, moves, rng):
    for _ in range(moves):
        game.mover.do(any_move(game.state, rng))


def sees_just_its_view(game, caller, seat):
    return updated(caller.state, moved_at=0) == updated(view(game.state, seat), moved_at=0)


def take_over(game, seat, name="Zoe"):
    asked = game.follow().ask(m.AskForSeat, token_of(name), name, seat)
    game.host.do(c.AnswerSeatRequest(asked.seq, True))
    return game.follow(name)


def receipts_of(game, caller, nonce):
    return Receipts(game.state.commitment, caller.reply.player, nonce, tuple(caller.records))


@pytest.mark.parametrize("fog", [Fog.LIGHT, Fog.FULL])
def test_everyone_has_just_their_view_after_a_restart_a_moved_seat_and_a_takeover(bench, fog):
    game, rng = bench.game(4, teams=2, fog=fog), Random(1)
    play(game, 15, rng)
    game.players[0].do(c.Whisper(1, "For Bob alone"))
    game.players[3].do(c.SayToTeam("For Bob and Di"))
    bench.restart()
    game.reconnect()
    play(game, 5, rng)

    game.players[2].hang_up()
    bench.caller().ask(m.RedeemCode, game.host.ask(m.IssueCode, 2).code, token_of("Cy's phone"))
    game.players[2] = game.follow(token=token_of("Cy's phone"))
    bob = game.players[1]
    bobs_receipts = receipts_of(game, bob, b"nonce")
    bob.hang_up()
    game.host.do(c.Pause(True))
    game.host.do(c.HandToBot(1, BotLevel.EASY))
    game.players[1] = zoe = take_over(game, 1)
    game.host.do(c.Pause(False))
    game.players[0].do(c.Whisper(1, "For Zoe"))
    for _ in range(10):
        play(game, 1, rng)
        assert all(
            sees_just_its_view(game, *each)
            for each in zip([game.host, *game.players], [None, 0, 1, 2, 3], strict=True)
        )

    assert game.follow("Bob").reply.code == "unknown_token"
    heard = [x.text for shown in zoe.records for x in shown.events if isinstance(x, e.PrivateTalk)]
    assert heard == ["For Zoe"]
    game.host.do(c.Abandon())
    log = read_chain(game.stored)
    for receipts in (
        bobs_receipts,
        receipts_of(game, zoe, b""),
        receipts_of(game, game.players[2], b"nonce"),
    ):
        assert audit(log, [receipts]).verdict == "The audit passed."
    assert seen_by(log, 0).records == game.players[0].records


def test_a_request_for_a_seat_outlives_a_restart_and_counts_once(bench):
    game = bench.game(2, bots=1, bot_delay_ms=60_000)
    first = game.follow().ask(m.AskForSeat, token_of("Zoe"), "Zoe", 2)
    bench.restart()
    game.reconnect()

    assert game.follow().ask(m.AskForSeat, token_of("Zoe"), "Zoe", 2).seq == first.seq
    assert (game.ask_to_join("Zoe").code, game.follow("Zoe").reply.code) == (
        "seat_requested",
        "unknown_token",
    )
    assert game.players[0].ask(m.AskForSeat, token_of("Twin"), "Twin", 2).code == "not_spectator"
    game.host.do(c.AnswerSeatRequest(first.seq, True))
    assert game.state.seats[2].bot is BotLevel.EASY
    assert game.follow("Zoe").reply.player == first.seq
    assert game.state.seats[2].bot is None


def test_stale_does_not_tell_a_hidden_move_from_a_whisper(bench):
    game = bench.game(fog=Fog.FULL)
    seen = game.state.seq
    game.mover.do(c.Whisper(1 - game.state.position.turn, "psst"))
    after_talk = game.waiter.submit(c.EndTurn(), seen=seen)
    game.mover.do(game.place_one())

    assert after_talk.code == game.waiter.submit(c.EndTurn(), seen=seen).code == "not_your_turn"
    assert game.mover.submit(game.place_one(), seen=seen).code == "stale"


def test_a_rematch_keeps_the_teams_and_the_list_names_all_who_won(bench):
    game = bench.game(4, seated=1, teams=2, fog=Fog.LIGHT)
    game.players[0].do(c.ChooseTeam(1))
    game.players += [game.join(name) for name in ("Bob", "Cy", "Di")]
    for loser in (2, 3):
        game.players[loser].do(c.Resign())

    (listed,) = bench.caller().ask(m.ListGames).games
    assert sorted(listed.winners) == ["Ann", "Bob"] and listed.winner in listed.winners
    again = bench.hub.games.tables[game.players[0].ask(m.Rematch).game.game].state
    assert ([seat.team for seat in again.seats], again.settings) == ([1, 1, 0, 0], game.state.settings)
