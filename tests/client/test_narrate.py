from tests.client.scenes import BOARD, LAND, scene, state_of
from warlog.client.presentation.text.narration import outcome_text
from warlog.rules import commands as c
from warlog.rules.redact import view
from warlog.rules.settings import Mode


def test_a_win_names_the_mission_that_was_met_and_not_the_one_that_lapsed():
    eliminate_oneself = next(mission for mission in BOARD.missions if mission.target == 0)
    own = dict.fromkeys([*list(LAND)[13:35], "SIA"], 1) | {"NAF": 40}
    plan = scene(own, missions=[eliminate_oneself, *BOARD.missions[:2]], mode=Mode.MISSION)

    state = state_of(plan, c.Place(LAND["NAF"], 3), c.Blitz(LAND["NAF"], LAND["BRA"]))

    assert outcome_text(view(state, None), None) == "Ann won with the mission to hold 24 territories."
