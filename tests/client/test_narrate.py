from tests.client.scenes import BOARD, LAND, scene, state_of
from warlog.client.presentation.text.narration import narrate, outcome_text
from warlog.rules import commands as c, events as e
from warlog.rules.evolve import evolve
from warlog.rules.redact import view
from warlog.rules.settings import Mode


def test_a_win_names_the_mission_that_was_met_and_not_the_one_that_lapsed():
    eliminate_oneself = next(mission for mission in BOARD.missions if mission.target == 0)
    own = dict.fromkeys([*list(LAND)[13:35], "SIA"], 1) | {"NAF": 40}
    plan = scene(own, missions=[eliminate_oneself, *BOARD.missions[:2]], mode=Mode.MISSION)

    state = state_of(plan, c.Place(LAND["NAF"], 3), c.Blitz(LAND["NAF"], LAND["BRA"]))

    assert outcome_text(view(state, None), None) == "Ann won with the mission to hold 24 territories."


def told(*events):
    """The lines of each event in turn."""
    state, lines = state_of(scene()), []
    for event in events:
        before, state = state, evolve(state, event)
        lines += [line.plain(state, None) for line in narrate(before, [event], state, None)]
    return lines


def test_the_hosts_changes_are_told_but_not_the_first_host_or_a_seats_binding():
    naming = e.SeatBound(0, 1), e.HostNamed(1, "Ann")
    changes = e.ActingHostNamed(2, "Bob"), e.HostReturned(), e.HostLeft(), e.HostNamed(2, "Bob")

    assert told(*naming, *changes) == [
        "Bob stands in as host",
        "Ann, the host, is back",
        "Ann, the host, left, so any player can take over",
        "Bob took over as host",
    ]


def test_an_unattended_pause_is_not_put_down_to_the_host():
    lines = told(e.PauseChanged(True, is_unattended=True), e.PauseChanged(False))

    assert len(lines) == 2 and not any("host" in line for line in lines)


def test_a_late_friend_does_not_take_a_seat_back():
    lines = told(e.SeatRequested(1, "Zoe", 7), e.SeatTakenOver(1, 7, "Zoe"), e.StandInChanged(1, None))

    assert lines[1:] == ["Zoe took over from Bot-1", "Zoe began to play in the bot's place"]
