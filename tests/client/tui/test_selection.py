"""However keys and clicks are mashed, what comes out is a legal move or a sentence, and the panels hold."""

from random import Random

import pytest

from tests.client.scenes import BOARD, LAND, scene, state_of
from tests.rules.tables import Table
from warlog.client.presentation.core.actions import Amount, Digit, Do, Pick
from warlog.client.presentation.core.feed import Feed
from warlog.client.presentation.text.typed import Route
from warlog.client.presentation.turn.selection import Selection
from warlog.client.presentation.turn.turn_prompt import turn_prompt
from warlog.client.tui.keys import PLAY_KEYS
from warlog.client.tui.palette import Look
from warlog.client.tui.panels.arrange import arrange
from warlog.client.tui.panels.prompt import prompt_line
from warlog.client.tui.view import TerminalView
from warlog.log.timeline import History
from warlog.rules import commands as c, redact
from warlog.rules.errors import Refusal
from warlog.rules.settings import CombatMode, FortifyMode, Mode, Setup
from warlog.rules.update import updated

KEYS = ["enter"] * 14 + ["space", "tab", "shift+tab", "escape", "backspace", "left", "down", *"asdulpe+-0139"]
ACTIONS = [Amount(2), *(PLAY_KEYS.actions(key)[0] for key in KEYS)]

# The selection leaves these for the rules to explain.
EXPLAINED = {"not_yours", "already_claimed", "nothing_to_undo", "wrong_phase", "must_trade", "bad_amount"}


@pytest.mark.parametrize("seed", range(6))
def test_mashing_plays_on_and_every_prompt_fits_80_columns(seed):
    rng = Random(seed)
    options = {"mode": Mode, "setup": Setup, "fortify": FortifyMode, "combat": CombatMode}
    chosen = {name: list(kind)[(seed + n) % len(kind)] for n, (name, kind) in enumerate(options.items())}
    table = Table(people=3 + seed % 4, board=BOARD, secret=seed, **chosen).start()
    history = History(sealed.record for sealed in table.records)
    picked = Selection(table.state, 0, lambda here, dx, dy: (here + dx + 7 * dy) % 42)
    for step in range(2500):
        seat = table.state.to_move()
        if seat is None:
            break
        picked.follow(redact.view(table.state, seat), seat)
        view = TerminalView(picked.state, Feed(history, seat), seat, look=Look())
        line = prompt_line(view, turn_prompt(view, picked), PLAY_KEYS, 80).plain
        assert not line.endswith("…"), line
        if step % 50 == 0:
            for size, sea in (((80, 24), (14, 5)), ((120, 36), (21, 10)), ((180, 50), (31, 14))):
                placed = arrange(view, None, size, sea)
                assert max(line.cell_len for line in placed.top + placed.dock) <= size[0] - 2
        clicking = rng.random() < 0.15
        wish = picked.take(Pick(rng.randrange(42), rng.random() < 0.3) if clicking else rng.choice(ACTIONS))
        if isinstance(wish, c.Move):
            try:
                table.do(seat, wish)
            except Refusal as refusal:
                assert refusal.code in EXPLAINED, refusal
            else:
                history.append(table.records[-1].record)
    assert table.state.outcome or table.state.position.round >= 3


def test_what_was_picked_outlasts_a_pause():
    state = state_of(scene(), c.Place(LAND["NAF"], 3))
    picked = Selection(state, 0, lambda here, *_: here)
    for action in (Pick(LAND["BRA"]), Do.LIMIT, Amount(4), Do.PLAN, Pick(LAND["VEN"])):
        picked.take(action)
    picked.follow(updated(state, paused=True), 0)
    assert picked.take(Do.CONFIRM) is None
    picked.follow(state, 0)
    assert picked.take(Do.CONFIRM) == Route((LAND["NAF"], LAND["BRA"], LAND["VEN"]), launch=True, limit=4)


def test_a_limit_is_kept_even_if_it_is_more_than_this_source_can_lose():
    state = state_of(scene(), c.Place(LAND["NAF"], 3))
    picked = Selection(state, 0, lambda here, *_: here)
    for action in (
        Pick(LAND["EAF"]),
        Do.LIMIT,
        Digit(8),
        Do.CONFIRM,
        Do.LIMIT,
        Do.FEWER,
        Do.MORE,
        Do.CONFIRM,
    ):
        picked.take(action)
    picked.take(Pick(LAND["BRA"]))

    assert picked.take(Do.CONFIRM) == c.Blitz(LAND["NAF"], LAND["BRA"], 25)
