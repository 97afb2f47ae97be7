from pathlib import Path

import pytest

from tests.client.scenes import LAND, scene
from tests.client.tui.driver import launcher_in, running
from tests.review.games import Game
from warlog.log.chain import Log
from warlog.log.replay_file import read_replay
from warlog.log.timeline import Folding, Timeline
from warlog.projections.report.moments import key_moments
from warlog.rules import commands as c
from warlog.rules.goals import current_mission, describe_mission

REPLAYS = Path(__file__).parents[3] / "replays"


def viewing(data, log, size=(120, 36)):
    return running(launcher_in(data), lambda app: app.flows.replay_log(log), size)


@pytest.mark.parametrize("size", [(80, 24), (120, 36), (180, 50)])
async def test_stepping_seeking_and_playing(data, size):
    log = read_replay(REPLAYS / "classic.warlog")
    timeline = Timeline(sealed.record for sealed in log.records)
    at, last = timeline.first_move, len(timeline) - 1
    async with viewing(data, log, size) as viewer:
        await viewer.sees("REPLAY", f" {at}/{last}")
        steps = {"pagedown": ("round", 1), "down": ("turn", 1), "right": ("move", 1), "up": ("turn", -1)}
        for key, step in steps.items():
            await viewer.press(key)
            await viewer.sees(f" {(at := timeline.step(at, *step))}/{last}")
        moment = next(moment for moment in key_moments(timeline.records) if moment.seq > at)
        await viewer.press("]")
        await viewer.sees(f" {moment.seq}/{last}")
        screen, dock = viewer.app.screen, viewer.app.screen.lines("dock")
        column = 70 if size[0] == 180 else 35
        await viewer.pilot.click(dock, (column, 0))
        await viewer.until(lambda: screen.playback.at != moment.seq)
        await viewer.until(lambda: viewer.rows[dock.region.y][column] in "●│")
        await viewer.types(":", str(last - 5))
        await viewer.press("+", "+", "space")
        await viewer.sees(f" {last}/{last}", " won ")


async def test_view_as_a_player_hides_the_others_secrets(data):
    log = read_replay(REPLAYS / "mission.warlog")
    timeline = Timeline(sealed.record for sealed in log.records)
    state = timeline.state_at(timeline.first_move)
    missions = [describe_mission(state, current_mission(state.position, seat)) for seat in (0, 1)]
    async with viewing(data, log, (180, 50)) as viewer:
        await viewer.sees("REPLAY")
        await viewer.press("v")
        await viewer.sees(*(mission[:20] for mission in missions))
        await viewer.press("escape", "a")
        await viewer.sees("Everything open")
        await viewer.press("1")
        await viewer.sees(f"Mission: {missions[0][:20]}", "You")
        await viewer.press("n")
        await viewer.sees("You got the secret mission")
        assert viewer.screen.count("secret mission") <= 2, "once in this window and once in the dock behind"


async def test_a_fork_starts_from_the_position_on_show(data):
    log = read_replay(REPLAYS / "classic.warlog")
    async with viewing(data, log) as viewer:
        await viewer.sees("REPLAY")
        await viewer.press("pagedown", "pagedown")
        await viewer.sees("Round 2")
        shown = viewer.app.screen.view().state
        await viewer.press("f")
        await viewer.sees("a person")
        await viewer.press("enter")
        await viewer.sees("armies to place")
        fork = viewer.app.screen.presenter.seats.pacer.state
        assert (fork.parent.game, fork.parent.seq) == (shown.game, shown.seq)
        assert fork.position.armies == shown.position.armies
        assert fork.commitment != shown.commitment


async def test_a_damaged_file_opens_as_far_as_it_is_good(data, tmp_path):
    damaged = bytearray((REPLAYS / "classic.warlog").read_bytes())
    damaged[len(damaged) // 2] ^= 1
    (tmp_path / "bad.warlog").write_bytes(damaged)
    log = read_replay(tmp_path / "bad.warlog")
    async with viewing(data, log) as viewer:
        await viewer.sees(f"Record {log.fault.seq} is bad", f"/{log.fault.seq - 1}")


def opening_early(data, log):
    rest = Folding(log)
    rest.fold(60)
    return running(launcher_in(data), lambda app: app.flows.replay(log, rest.timeline, 0, "", rest=rest))


async def test_a_replay_that_opened_early_folds_the_rest_by_itself(data):
    log = read_replay(REPLAYS / "classic.warlog")
    async with opening_early(data, log) as viewer:
        await viewer.sees(f"/{len(log.records) - 1}")
        await viewer.press("end")
        await viewer.sees(f"{len(log.records) - 1}/{len(log.records) - 1}")


async def test_a_bad_record_that_is_folded_late_is_told_of(data):
    records = read_replay(REPLAYS / "classic.warlog").records
    async with opening_early(data, Log((*records[:200], *records[201:]))) as viewer:
        await viewer.sees("Record 200 is bad", "/199")


async def test_the_end_is_tried_again_from_the_last_turn_s_start_as_the_player_named(data):
    game = Game.from_scene(scene(names=("Ann", "Bob"))).do(0, c.Place(LAND["NAF"], 3), c.EndTurn())
    start = game.state.seq
    async with viewing(data, Log(tuple(game.do(1, c.Place(LAND["BRA"], 1)).ended())), (80, 24)) as viewer:
        await viewer.sees("t retry as Ann")
        await viewer.press("i")
        await viewer.sees("Hint: ")
        await viewer.press("end")
        await viewer.sees("t retry as Bob")
        await viewer.press("t")
        await viewer.sees("Second try", "armies to place")
        assert viewer.app.screen.presenter.link.state.parent.seq == start
