"""What a second try knows of the first, and how it says so."""

import asyncio
from functools import cache

import pytest
from attrs import evolve as replace

from tests.client.scenes import LAND, scene
from tests.client.test_plain import Typist
from tests.client.tui.driver import launcher_in
from tests.review.games import Game, blundered, with_position
from tests.server.live import eventually
from warlog.client.joining.forking import fork_for_people, retry_plan
from warlog.client.joining.tries import fate_of, worth_from
from warlog.client.plain.game import play
from warlog.client.presentation.text.second_try import result_text, turn_text
from warlog.log.audit import audit
from warlog.log.chain import Log
from warlog.log.timeline import Timeline, seen_by
from warlog.rules import commands as c
from warlog.rules.errors import WarlogError
from warlog.rules.settings import BotLevel, Fog
from warlog.rules.state import Fate, TryResult

NAF, BRA, EAF = LAND["NAF"], LAND["BRA"], LAND["EAF"]


@cache
def first_game():
    return Log(tuple(blundered("Ann")))


def timeline_of(records):
    return Timeline(sealed.record for sealed in records)


def start_of(log):
    return timeline_of(log.records).first_move


@pytest.mark.parametrize(
    ("first", "second", "told"),
    [
        (290, 410, "was 12 points better than the first: a win chance of 41%, not 29%."),
        (414, 286, "was 12 points worse than the first: a win chance of 29%, not 41%."),
        (400, 420, "was about as good as the first: a win chance of 42%."),
        (None, 0, "gave you a win chance of 0%. The first try cannot be measured from there."),
    ],
)
def test_two_turns_are_compared_in_points_that_add_up(first, second, told):
    assert turn_text(first, second) == f"Leaving the dice aside, this try {told}"


def test_the_result_gives_both_endings_even_if_no_turn_was_finished():
    out, won = TryResult(100, Fate.OUT, 9), TryResult(None, Fate.WON, 12)
    assert (
        result_text(out, won, in_one_turn=False, has_team=True)
        == "This time, your team won in round 12. The first time, you were out in round 9."
    )
    assert result_text(won, won, in_one_turn=True, has_team=False) == "Both times, you won in round 12."


def test_a_seat_s_fate_has_the_round_in_which_it_left():
    plan = scene(names=("Ann", "Bob", "Cy", "Di"))
    owners = [0 if owner == 1 else owner for owner in plan.position.owners]
    owners[BRA] = 1
    game = Game.from_scene(with_position(plan, owners=tuple(owners)))
    game.do(0, c.Place(NAF, 3), c.Blitz(NAF, BRA), c.MoveIn(3)).pass_round().do(2, c.Resign()).pass_round()
    timeline = timeline_of(game.ended(winner=3))
    fates = [(Fate.RESIGNED, 3), (Fate.OUT, 1), (Fate.RESIGNED, 2), (Fate.WON, 3)]
    assert [fate_of(timeline, seat) for seat in range(4)] == fates


def test_an_elimination_that_was_rewound_is_not_the_seat_s_fate():
    plan = scene(names=("Ann", "Bob", "Cy"))
    owners = [0 if owner == 1 else owner for owner in plan.position.owners]
    owners[BRA] = 1
    game = Game.from_scene(with_position(plan, owners=tuple(owners)))
    game.do(0, c.Place(NAF, 3), c.Blitz(NAF, BRA), c.MoveIn(3))
    assert not game.state.is_active(1)
    game.do(0, c.AskRewind()).do(1, c.AnswerRewind(True)).do(2, c.AnswerRewind(True)).pass_round()
    assert fate_of(timeline_of(game.ended(winner=2)), 1) == (Fate.RESIGNED, 2)


def test_only_a_fork_for_the_mover_alone_holds_the_first_try():
    log, seq = first_game(), start_of(first_game())
    first = retry_plan(log, seq)[0].parent.first_try
    assert (first.fate, first.round) == (Fate.RESIGNED, 1) and first.worth < 900

    def held(*people):
        return fork_for_people(log, seq, people, BotLevel.EASY)[0].parent.first_try

    assert (held(), held("Ann"), held("2"), held("1", "2")) == (first, first, None, None)


def test_the_end_of_a_game_is_tried_again_from_the_start_of_its_last_turn():
    game = Game.from_scene(scene(names=("Ann", "Bob"))).pass_round()
    start = game.state.seq
    log = Log(tuple(game.do(0, c.Place(NAF, 3)).ended(winner=0)))
    plan, name = retry_plan(log, len(log.records) - 1)
    assert (plan.parent.seq, name) == (start, "Ann")
    assert retry_plan(log, start + 1)[0].parent.seq == start + 1


@pytest.mark.parametrize("fog", [Fog.OFF, Fog.FULL])
def test_the_same_moves_with_other_dice_are_about_as_good_and_the_fork_audits(fog):
    def played(game):
        return Log(tuple(game.do(0, c.Place(NAF, 3), c.Blitz(NAF, BRA), c.MoveIn(3), c.EndTurn()).ended()))

    first = played(Game.from_scene(scene(fog=fog)))
    plan, _ = retry_plan(first, start_of(first))
    second = played(Game.from_scene(plan, seed=2))
    seen = seen_by(second, 0)
    assert "about as good" in turn_text(seen.state.parent.first_try.worth, worth_from(seen, seen.first_move))
    assert audit(second).ok


def test_a_first_try_that_is_out_of_range_is_refused():
    plan = scene()
    parent = replace(plan.parent, first_try=TryResult(1001, Fate.WON, 1))
    with pytest.raises((ValueError, WarlogError), match="win chance is out of range"):
        timeline_of(Game.from_scene(replace(plan, parent=parent)).records)


async def test_plain_text_says_it_after_the_turn_on_request_and_at_the_end(data, capsys):
    plan, name = retry_plan(first_game(), start_of(first_game()))
    typist, said = Typist(), []

    def times_told():
        said.append(capsys.readouterr().out)
        return "".join(said).count("this try was about as good as the first")

    slow_bots = replace(plan.settings, bot_delay_ms=10_000)
    async with launcher_in(data).start(
        replace(plan, seed=1, settings=slow_bots), [name], hosted=False
    ) as ann:
        playing = asyncio.create_task(play(ann, typist))
        await ann.started()
        for command in (c.Place(EAF, 3), c.EndTurn()):
            await ann.link.submit(command)
        await eventually(lambda: times_told() == 1)
        typist.enter("history")
        await eventually(lambda: times_told() == 2)
        await ann.link.submit(c.Resign())
        await eventually(playing.done)  # with no rematch to offer, it asks nothing
        await playing
    said.append(capsys.readouterr().out)
    ending = "Both times, you resigned in round 1. Leaving the dice aside, your second try at the turn was"
    assert ending in "".join(said)
