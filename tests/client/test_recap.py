"""The recap, the continents and the mission's progress, from the records that one seat is sent."""

import pytest
from attrs import evolve as replace

from tests.client.scenes import BOARD, scene
from tests.rules.tables import Table, later_interruption
from warlog.client.presentation.core.feed import Feed
from warlog.client.presentation.core.recap import recap_of
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.text.continents import continent_standings
from warlog.client.presentation.text.mission import mission_progress
from warlog.client.presentation.text.narration import clock_text
from warlog.log.timeline import RECENT_STATES, History
from warlog.rules import commands as c, events as e
from warlog.rules.board import Mission
from warlog.rules.settings import BotLevel, Fog, Mode, Setup
from warlog.rules.state import Stage
from warlog.rules.update import updated

ANN, BOB, CY = range(3)
NAMED = {territory.name: index for index, territory in enumerate(BOARD.territories)}
SIAM, INDONESIA, NEW_GUINEA = NAMED["Siam"], NAMED["Indonesia"], NAMED["New Guinea"]


def table_of(own, bobs, cys=None, **options):
    """Ann is to place. Land is by name; Bob and Cy share what is not given."""
    plan = scene({}, names=("Ann", "Bob", "Cy"), **options)
    owners, armies = list(plan.position.owners), list(plan.position.armies)
    for seat, land in enumerate((own, bobs, cys or {})):
        for name, number in land.items():
            owners[NAMED[name]], armies[NAMED[name]] = seat, number
    position = updated(plan.position, owners=tuple(owners), armies=tuple(armies), raised=sum(armies) + 3)
    return Table(fork=replace(plan, position=position)).start()


def australia(**options):
    """Ann holds it with single armies, and has ended her turn. Bob is in Siam, and has placed."""
    own = dict.fromkeys(("Indonesia", "New Guinea", "Western Australia", "Eastern Australia", "Peru"), 1)
    table = table_of(own, {"Siam": 40}, **options)
    pass_turn(table, NAMED["Peru"])
    table.do(BOB, c.Place(SIAM, table.state.position.to_place))
    return table


def pass_turn(table, territory=None):
    position = table.state.position
    if position.to_place:
        territory = position.territories_of(position.turn)[0] if territory is None else territory
        table.do(position.turn, c.Place(territory, position.to_place))
    table.do(position.turn, c.EndTurn())


def conquer(table, source, target):
    seat = table.state.position.turn
    table.do(seat, c.Blitz(source, target))
    table.do(seat, c.MoveIn(table.state.position.armies[source] - 1))


def sent_to(table, seat):
    return History(table.shown(seat))


def recap(table, seat=ANN):
    timeline = sent_to(table, seat)
    return recap_of(timeline, seat, timeline.last)


def told(table, seat=ANN):
    return [line.plain(table.state, seat) for line in recap(table, seat).lines]


@pytest.mark.parametrize("fog", Fog)
def test_it_tells_losses_continents_and_whispers_until_the_player_moves(fog):
    table = australia(fog=fog)
    conquer(table, SIAM, INDONESIA)
    conquer(table, INDONESIA, NEW_GUINEA)
    table.do(CY, c.Whisper(ANN, "I will help"))
    table.do(CY, c.Whisper(BOB, "I will not"))
    pass_turn(table)
    pass_turn(table)

    assert told(table) == [
        "Bob took Indonesia and New Guinea from you",
        "You lost Australia (+2)",
        "Cy to you: I will help",
    ]
    assert recap(table).lost == (INDONESIA, NEW_GUINEA)
    table.do(ANN, c.Say("Ouch"))
    assert recap(table).lost
    table.do(ANN, c.Place(NAMED["Peru"], 1))
    table.do(CY, c.Whisper(ANN, "Go on"))
    assert recap(table) is None


def test_a_conquest_that_leaves_the_viewers_sight_is_told_as_a_conquest():
    table = table_of({"Indonesia": 1, "Peru": 1}, {"Siam": 40}, fog=Fog.FULL)
    pass_turn(table, NAMED["Peru"])
    table.do(BOB, c.Place(SIAM, table.state.position.to_place))
    table.do(BOB, c.Blitz(SIAM, INDONESIA))
    timeline = sent_to(table, ANN)

    [line] = Feed(timeline, ANN).lines(timeline.last)

    assert timeline.state.position.owners[INDONESIA] is None
    assert line.text.startswith("took Indonesia from you")
    assert (line.is_mine, line.places) == (True, (SIAM, INDONESIA))
    assert told(table) == ["Bob took Indonesia from you"]


def test_a_turn_that_was_rewound_took_nothing():
    table = australia()
    conquer(table, SIAM, INDONESIA)
    table.do(CY, c.Whisper(ANN, "Say yes"))
    table.do(BOB, c.AskRewind())
    for seat in (ANN, CY):
        table.do(seat, c.AnswerRewind(True))

    assert told(table) == ["Cy to you: Say yes"]
    assert recap(table).moves == ()


@pytest.mark.parametrize("absence", ["ran out of time", "had a bot standing in"])
def test_it_reaches_back_over_turns_that_the_player_missed(absence):
    table = australia(turn_seconds=60)
    conquer(table, SIAM, INDONESIA)
    pass_turn(table)
    pass_turn(table)
    if "bot" in absence:
        table.do(None, c.HandToBot(ANN, BotLevel.EASY))
        pass_turn(table)
        table.do(None, c.TakeBack(ANN))
    else:
        table.do(None, c.TimeOut())

    assert told(table)[0] == "Bob took Indonesia from you"
    assert told(table)[-1] == f"You {absence}"


def test_the_players_own_rewound_conquest_is_no_loss():
    table = table_of(
        dict.fromkeys(("New Guinea", "Western Australia", "Eastern Australia"), 1) | {"Siam": 40},
        {"Indonesia": 1},
        turn_seconds=60,
    )
    table.do(ANN, c.Place(SIAM, 3))
    conquer(table, SIAM, INDONESIA)
    table.do(ANN, c.AskRewind())
    for seat in (BOB, CY):
        table.do(seat, c.AnswerRewind(True))
    table.do(None, c.TimeOut())

    assert told(table) == ["You lost no land", "You ran out of time"]


def test_land_that_a_stand_in_took_back_was_not_held():
    table = table_of({"Indonesia": 1, "New Guinea": 60}, {"Siam": 20})
    pass_turn(table, NEW_GUINEA)
    table.do(None, c.HandToBot(ANN, BotLevel.EASY))
    table.do(BOB, c.Place(SIAM, table.state.position.to_place))
    conquer(table, SIAM, INDONESIA)
    pass_turn(table)
    pass_turn(table)
    table.do(ANN, c.Place(NEW_GUINEA, table.state.position.to_place))
    conquer(table, NEW_GUINEA, INDONESIA)

    assert told(table) == ["You lost Indonesia, and your stand-in took it back", "You had a bot standing in"]
    assert recap(table).lost == ()


def test_it_tells_trades_new_continents_and_who_is_out():
    rest = dict.fromkeys(("New Guinea", "Western Australia", "Eastern Australia"), 1)
    table = table_of({"Indonesia": 1}, {"Siam": 60} | rest, hands=[(), (0, 1, 42)])
    pass_turn(table)
    table.do(BOB, c.Trade((0, 1, 42)))
    table.do(BOB, c.Place(SIAM, table.state.position.to_place))
    conquer(table, SIAM, INDONESIA)

    assert told(table, CY) == [
        "You lost no land",
        "Ann is out, beaten by Bob",
        "Bob now holds Australia (+2)",
        "Bob traded a set for 4 armies",
    ]
    before = told(table)
    pass_turn(table)
    pass_turn(table)
    assert before[:2] == ["Bob took Indonesia from you", "Bob eliminated you"]
    assert told(table) == before and not recap(table).is_old
    pass_turn(table)
    assert told(table) == before and recap(table).is_old


def test_the_first_turn_of_a_game_has_nothing_to_look_back_on():
    table = Table(3, board=BOARD, setup=Setup.DEAL).start()
    while not (position := table.state.position).round:
        table.do(position.turn, c.Place(position.territories_of(position.turn)[0], 1))

    assert recap(table, position.turn) is None


def test_an_attack_that_was_beaten_off_is_no_loss():
    table = table_of({"Indonesia": 30}, {"Siam": 3})
    pass_turn(table)
    table.do(BOB, c.Place(SIAM, table.state.position.to_place))
    table.do(BOB, c.Blitz(SIAM, INDONESIA))
    fallen = 33 - table.state.position.armies[INDONESIA]

    assert told(table) == ["You lost no land", f"You held Indonesia, and lost {fallen} armies there"]


@pytest.mark.parametrize("fog", Fog)
@pytest.mark.parametrize("seed", range(4))
def test_in_any_game_what_it_says_of_land_and_continents_is_true(fog, seed):
    teams = 2 if seed % 2 else None
    table = Table(4, secret=seed, fog=fog, setup=Setup.AUTO, teams=teams).start()
    table.play(seed, 220, mischief=0.1, interrupt=later_interruption)
    losses = 0
    for seat in range(4):
        timeline = sent_to(table, seat)
        for now in table.states:
            if now.stage is not Stage.PLAYING or not now.is_active(seat):
                continue
            if (found := recap_of(timeline, seat, now.seq)) is None:
                continue
            then, owners = table.states[found.since].position.owners, now.position.owners
            gone = {t for t, owner in enumerate(then) if owner == seat != owners[t]}
            assert gone <= set(found.lost) and all(owners[t] != seat for t in found.lost)
            losses += len(found.lost)
            for line in found.lines:
                if line.text.startswith(("now holds", "lost ")):
                    side = now.side_of(line.seat)
                    held = [all(each[t] in side for t in line.places) for each in (then, owners)]
                    assert held == [line.text.startswith("lost"), line.text.startswith("now")]
    assert losses


def test_old_lines_read_in_order_are_those_read_one_by_one():
    table = Table(3, board=BOARD, setup=Setup.DEAL).start()
    for _ in range(60):
        table.do(
            table.state.position.turn,
            c.Place(table.state.position.territories_of(table.state.position.turn)[0], 1),
        )
    for _ in range(RECENT_STATES):
        table.do(ANN, c.Say("Hm"))
    timeline = sent_to(table, ANN)
    feed = Feed(timeline, ANN)

    assert [feed.lines(seq) for seq in range(70)] == [Feed(timeline, ANN).lines(seq) for seq in range(70)]


def test_dice_are_shown_only_in_the_turn_that_rolled_them():
    table = australia()
    conquer(table, SIAM, INDONESIA)
    pass_turn(table)
    timeline = sent_to(table, ANN)
    feed = Feed(timeline, ANN)

    assert isinstance(feed.last_fight(timeline.last - 1).attack, e.Attacked)
    assert feed.last_fight(timeline.last) is None


def test_continents_say_who_holds_them_and_what_is_needed_but_guess_nothing_in_the_fog():
    def texts(fog):
        table = australia(fog=fog)
        return {each.name: each.text for each in continent_standings(sent_to(table, ANN).state, ANN)}

    clear, fogged = texts(Fog.OFF), texts(Fog.FULL)

    assert clear["Australia"] == "You hold it."
    assert clear["South America"].startswith("Nobody holds it. You have 1 of 4, and need Venezuela")
    assert clear["Europe"] == "Nobody holds it. You have none of its 7."
    assert fogged["Europe"] == "The fog hides whether anyone holds it. You have none of its 7."
    assert fogged["South America"] == clear["South America"]


@pytest.mark.parametrize(
    ("mission", "progress"),
    [
        (
            Mission((5,), continent_count=2),
            [
                "Australia: all 4 held.",
                "South America, the nearest of the others: 1 of 4. You need Venezuela, Brazil and Argentina.",
            ],
        ),
        (
            Mission(territories=18, armies=2),
            [
                "1 of 18 territories with 2 or more armies. Too few armies are on "
                "Indonesia, New Guinea, Western Australia and Eastern Australia."
            ],
        ),
        (Mission(territories=24, target=ANN), ["5 of 24 territories."]),
    ],
)
def test_a_mission_shows_its_progress(mission, progress):
    state = australia().state
    state = updated(state, position=updated(state.position, missions=(mission, *state.position.missions[1:])))

    assert [line.text for line in mission_progress(state, ANN)] == progress


def test_a_mission_to_eliminate_counts_only_the_land_in_sight():
    hunt = next(mission for mission in BOARD.missions if mission.target == BOB)
    table = australia(fog=Fog.FULL, mode=Mode.MISSION, missions=[hunt, *BOARD.missions[:2]])

    [line] = mission_progress(sent_to(table, ANN).state, ANN)

    assert line.text.startswith(f"Bob has {len(line.places)}+ territories") and SIAM in line.places


def test_the_race_for_land_names_the_leader_and_leaves_out_whoever_is_out():
    table = table_of({"Indonesia": 1}, {"Siam": 60})
    pass_turn(table)
    table.do(BOB, c.Place(SIAM, table.state.position.to_place))
    conquer(table, SIAM, INDONESIA)
    state = updated(table.state, last_round=table.state.position.round)
    bobs, cys = (state.position.owners.count(seat) for seat in (BOB, CY))

    def race(seat):
        return GameView(state, Feed(History(), seat), seat).land_goal_text

    assert race(CY) == f"Land {cys} v Bob's {bobs}"
    assert race(ANN) == race(None) == f"Most land: Bob's {bobs}"


def test_a_long_clock_reads_in_hours():
    assert [clock_text(n) for n in (5, 3599, 3600, 86_397)] == ["0:05", "59:59", "1 h 00", "23 h 59"]
