"""A loss limit is what was typed, and lasts its turn."""

import pytest

from tests.client.scenes import LAND, scene, state_of
from tests.client.test_plain import Typist
from tests.client.tui.driver import launcher_in
from warlog.client.plain.front_end import PlainFrontEnd
from warlog.client.presentation.core.actions import Amount, Digit, Do, Pick
from warlog.client.presentation.text.typed import LIMIT_RANGE
from warlog.client.presentation.turn.selection import Selection
from warlog.rules import commands as c


def limiting(*actions, **options):
    picked = Selection(state_of(scene(), c.Place(LAND["NAF"], 3)), 0, lambda here, *_: here, **options)
    return picked, [picked.take(action) for action in (Pick(LAND["BRA"]), Do.LIMIT, *actions)][-1]


def test_a_limit_may_be_more_than_all_armies_but_not_nothing():
    assert limiting(Digit(9), Digit(9), Do.CONFIRM)[0].limit == 99
    picked, answer = limiting(Digit(0), Do.CONFIRM)
    assert answer == LIMIT_RANGE and picked.limiting


@pytest.mark.parametrize(("undoes", "left"), [(True, 5), (False, 1)], ids=["terminal", "browser"])
def test_backing_out_of_the_limit(undoes, left):
    picked, _ = limiting(Digit(5), Do.CONFIRM, Do.LIMIT, Amount(1), Do.BACK, back_undoes_limit=undoes)
    assert picked.limit == left


async def naf_after(joined, *lines):
    await joined.started()
    typist = Typist()
    waiting = iter((*lines, "quit"))

    async def line():
        typist.enter(next(waiting))
        return await typist._lines.get()

    typist.line = line
    await PlainFrontEnd(joined, typist).run()
    return joined.link.state.position.armies[LAND["NAF"]]


def start(data, *names):
    plan = scene(others={"BRA": 90, "EGY": 90}, names=(*names, None, None))
    return launcher_in(data).start(plan, names, hosted=False)


async def test_a_plans_limit_is_the_turns_and_the_smaller_wins(data, capsys):
    async with start(data, "Ann") as ann:
        assert await naf_after(ann, "p naf", "plan naf bra lose 2", "a naf egy") == 31
        assert "Its limit of 2 is for the whole turn." in capsys.readouterr().out
        assert await naf_after(ann, "limit 3", "limit 0", "plan naf bra lose 6") == 28
        assert "limit of 3 was used" in capsys.readouterr().out
        assert await naf_after(ann, "limit off", "a naf bra") == 1


async def test_a_limit_outlasts_a_rewind_and_leaving_but_not_the_turn(data):
    async with start(data, "Ann") as ann:
        assert await naf_after(ann, "limit 4", "p naf", "a naf bra", "rewind", "p naf", "a naf bra") == 29
    async with launcher_in(data).resume(ann.game) as ann:
        assert await naf_after(ann, "a naf egy") == 29
        await ann.link.submit(c.EndTurn())
        await ann.link.until(lambda: ann.link.state.to_move() == 0)
        await naf_after(ann, "p naf", "a naf egy")
        assert ann.link.state.position.attacked
