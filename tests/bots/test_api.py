import gc
import re
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

import warlog.bots
import warlog.evaluation
from tests.bots.scenes import land, view_of
from tests.rules.scenes import ANN, BOARD, BOB, BRAZIL, CAV, EGYPT, INF, NORTH_AFRICA, given
from warlog.bots import Place, View
from warlog.bots.roster import load_bot
from warlog.odds import campaign
from warlog.rules.commands import SetDefence
from warlog.rules.errors import InputError
from warlog.rules.settings import Mode
from warlog.rules.state import Position, State
from warlog.rules.update import updated


def reachable_from(thing):
    seen, queue = {id(thing)}, [thing]
    for item in queue:
        for part in gc.get_referents(item):
            if id(part) not in seen and not isinstance(part, type):
                seen.add(id(part))
                queue.append(part)
    return queue


def test_nothing_behind_a_view_holds_a_secret():
    missions = dict(enumerate(BOARD.missions[:3]))
    scene = given(
        land(ANN, Brazil=1),
        to_place=3,
        hands={ANN: INF[:1], BOB: CAV[:2]},
        missions=missions,
        rules={"mode": Mode.MISSION},
    )
    scene.when(Place(BRAZIL, 1))
    view = View(updated(scene.state, seed=77), ANN, Random(0))
    everything = reachable_from(view)
    positions = [thing for thing in everything if isinstance(thing, Position)]
    assert len(positions) == 2  # the present one, and the one that an undo returns to
    assert {(p.hands[BOB], p.missions[BOB]) for p in positions} == {((None, None), None)}
    assert [(s.seed, s.commitment) for s in everything if isinstance(s, State)] == [(None, b"")]
    assert (view.hand, view.hand_sizes[:3], view.mission) == (INF[:1], [1, 2, 0], missions[ANN])
    assert view.choices.may_undo


@pytest.mark.parametrize("name", ["seat", "armies", "choices", "anything_new"])
def test_a_view_is_read_only(name):
    with pytest.raises(AttributeError):
        setattr(view_of(given(land(ANN, Brazil=1))), name, 1)


def test_a_view_gives_the_odds_of_the_battle_as_it_would_be_fought():
    scene = given(land(ANN, Brazil=7) | land(BOB, North_Africa=4, Egypt=2))
    assert view_of(scene).win_chance(BRAZIL, NORTH_AFRICA) == pytest.approx(campaign(6, 4).win)
    assert view_of(scene).odds(BRAZIL, NORTH_AFRICA, EGYPT) == campaign(6, [4, 2])
    scene.when(SetDefence(one_die=True), by=BOB)
    assert view_of(scene).win_chance(BRAZIL, NORTH_AFRICA) == pytest.approx(campaign(6, 4, one_die=True).win)


def test_simple_bots_do_not_load_numpy():
    code = "import sys, warlog.bots.match as m, warlog.bots.roster as r; r.load_bot('easy')()\n"
    subprocess.run([sys.executable, "-c", code + "sys.exit('numpy' in sys.modules)"], check=True)


def test_no_bot_names_a_classic_territory_or_continent():
    folders = [Path(package.__file__).parent for package in (warlog.bots, warlog.evaluation)]
    code = "".join(path.read_text("utf-8") for folder in folders for path in folder.rglob("*.py"))
    assert [part.name for part in BOARD.territories + BOARD.continents if part.name in code] == []


@pytest.mark.parametrize(
    ("source", "spec", "cause"),
    [
        ("", "genius", "genius is not a bot. Give random, easy, normal, hard, expert or file.py:Class."),
        ("", "mine.py", "mine.py is not a bot"),
        ("", "absent.py:Mine", "absent.py cannot be read"),
        ("def (", "mine.py:Mine", "mine.py is not valid Python"),
        ("\nimport absent", "mine.py:Mine", "No module named 'absent' (mine.py, line 2)"),
        ("raise SystemExit(3)", "mine.py:Mine", "mine.py failed to load: SystemExit: 3"),
        ("class Mine: pass", "mine.py:Mine", "no class Mine with a method choose"),
        ("class Yours:\n def choose(self, view): pass", "mine.py:Mine", "It has Yours."),
    ],
)
def test_a_bot_that_cannot_be_loaded_is_refused_with_the_cause(tmp_path, monkeypatch, source, spec, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("mine.py").write_text(source, encoding="utf-8")
    with pytest.raises(InputError, match=re.escape(cause)):
        load_bot(spec)


def test_a_bot_may_import_the_files_beside_it(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "my_tactics.py").write_text("STYLE = 'bold'", encoding="utf-8")
    source = "from my_tactics import STYLE\nclass Mine:\n def choose(self, view): return STYLE"
    (tmp_path / "mine.py").write_text(source, encoding="utf-8")
    assert load_bot(f"{tmp_path / 'mine.py'}:Mine")().choose(None) == "bold"
