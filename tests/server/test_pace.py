"""The bots' pace can be changed during a game, beside the log."""

from warlog.protocol import messages as m


def wait_for_bots(game):
    """The people make their moves, until a bot is to move."""
    while not game.state.seats[seat := game.state.position.turn].bot:
        person = next(each for each in game.players if each.follower.seat == seat)
        person.ask(m.Submit, game.state.seq, game.passive())


def slow_game(bench, people):
    game = bench.game(people, bots=2, bot_delay_ms=10_000, host_token=f"the host of {people} people")
    wait_for_bots(game)
    return game


def test_hurried_bots_finish_at_once_and_are_slow_again_next_time(bench):
    game = slow_game(bench, 1)
    assert isinstance(game.players[0].ask(m.Hurry), m.Paced)
    assert game.state.position.turn == game.players[0].follower.seat
    wait_for_bots(game)
    seq = game.state.seq
    game.bench.wait(4)
    assert game.state.seq == seq


def test_a_new_pace_holds_from_the_move_that_is_waiting(bench):
    game = slow_game(bench, 2)
    seq = game.state.seq
    game.host.ask(m.SetPace, 1000)
    game.bench.wait(0.75)
    assert game.state.seq == seq
    game.bench.wait(0.25)
    assert game.state.seq == seq + 1


def test_only_the_host_or_the_only_person_sets_it_and_within_its_limits(bench):
    game, solo = slow_game(bench, 2), slow_game(bench, 1)
    assert game.players[0].ask(m.Hurry).code == solo.follow().ask(m.SetPace, 0).code == "not_host"
    assert game.host.ask(m.SetPace, 60_001).message == "The bot delay must be from 0 to 60 seconds."
    assert game.bench.caller().ask(m.Hurry).code == "not_following"
