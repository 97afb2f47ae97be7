import pytest
from attrs import evolve as replace

from tests.rules.tables import RING, Table, nonce_of, ring
from warlog.rules import commands as c, events as e
from warlog.rules.decide import decide
from warlog.rules.errors import Refusal
from warlog.rules.lobby import ready_to_start
from warlog.rules.settings import BotLevel, Mode, Settings
from warlog.rules.state import Seat, Stage


def refused(table, command, by=None):
    with pytest.raises(Refusal) as caught:
        table.do(by, command)
    return caught.value.code


def seated(*names, people=3, **options):
    table = Table(people, **options)
    for name in names:
        table.join(name)
    return table


def names(table):
    return [seat.name for seat in table.state.seats]


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"seats": (Seat("", 0),)}, "bad_seat_count"),
        ({"seats": tuple(Seat("", n) for n in range(9))}, "bad_seat_count"),
        ({"settings": Settings(mode=Mode.MISSION)}, "bad_seat_count"),
        ({"settings": Settings(max_rounds=0)}, "bad_settings"),
        ({"settings": Settings(turn_seconds=0)}, "bad_settings"),
        ({"settings": Settings(bot_delay_ms=-1)}, "bad_settings"),
        ({"board": replace(RING, missions=())}, "bad_map"),
        ({"seats": (Seat("", 0), Seat("", 0))}, "bad_game"),
        ({"seats": (Seat("", 0), Seat("", 1, bot=BotLevel.EASY))}, "bad_game"),
        ({"seed": -1}, "bad_game"),
        ({"seed": 2**64}, "bad_game"),
    ],
)
def test_a_game_that_could_not_be_played_or_read_back_is_not_created(changes, code):
    create = c.Create("game", RING, Settings(), (Seat("", 0), Seat("", 1)), bytes(32))
    with pytest.raises(Refusal) as caught:
        decide(None, None, replace(create, **changes), None)
    assert caught.value.code == code


def test_a_game_is_created_once():
    table = Table()
    assert refused(table, table.records[0].record.command) == "already_created"


def test_people_fill_the_open_seats_and_then_the_game_is_ready():
    table = Table(2, bots=1)
    assert table.join("Ann") == (e.PlayerJoined(0, "Ann", 1, nonce_of("Ann")),)
    assert not ready_to_start(table.state)
    table.join("Bob")
    assert ready_to_start(table.state)
    assert refused(table, c.Join("Cy", b"")) == "game_full"


def test_equal_names_are_numbered_within_the_limit():
    assert names(seated("Ann", "ann", "ANN")) == ["Ann", "ann 2", "ANN 3"]
    assert names(seated("x" * 20, "x" * 20))[1] == "x" * 18 + " 2"


@pytest.mark.parametrize("name", ["", " ", " Ann", "x" * 21, "A\tB", "\x1b[31m"])
def test_a_name_is_short_plain_text(name):
    assert refused(Table(), c.Join(name, b"")) == "bad_name"


def test_a_nonce_is_short():
    assert refused(Table(), c.Join("Ann", bytes(65))) == "bad_nonce"


@pytest.mark.parametrize(("by", "command"), [(0, c.Leave()), (None, c.ClearSeat(0))])
def test_leaving_or_being_removed_opens_the_seat_and_drops_its_nonce(by, command):
    table = seated("Ann")
    table.do(0, c.SetReady(True))
    assert table.state.seats[0].ready
    table.do(by, command)
    assert table.state.seats[0] == Seat("", 0)
    assert refused(table, c.Say("Hello?"), by=0) == "no_seat"


def test_a_player_is_followed_when_seats_shift():
    table = seated("Ann", "Bob")
    table.do(0, c.Leave())
    table.do(None, c.ClearSeat(0))
    assert (table.state.seat_of(2), table.state.seat_of(1)) == (0, None)
    assert refused(table, c.ClearSeat(1)) == "bad_seat_count"
    assert refused(table, c.ClearSeat(2)) == "unknown_seat"


def test_a_colour_is_taken_from_a_bot_but_not_from_a_person():
    table = seated("Ann", "Bob", people=2, bots=1)
    assert refused(table, c.ChooseColour(1), by=0) == "colour_taken"
    assert refused(table, c.ChooseColour(8), by=0) == "bad_colour"
    table.do(0, c.ChooseColour(2))
    assert [seat.colour for seat in table.state.seats] == [2, 1, 0]


def test_bots_take_open_seats_and_then_new_ones_up_to_eight():
    table = seated("Bot-Ada", people=2)
    for _ in range(7):
        table.do(None, c.AddBot(BotLevel.EASY))
    assert len(set(names(table))) == len({seat.colour for seat in table.state.seats}) == 8
    assert refused(table, c.AddBot(BotLevel.EASY)) == refused(table, c.AddSeat()) == "bad_seat_count"


def test_the_host_changes_the_options_and_the_map():
    table = seated("Ann", "Bob", people=2)
    assert refused(table, c.Configure(Settings()), by=0) == "not_host"
    assert refused(table, c.Configure(Settings(max_rounds=0))) == "bad_settings"
    table.do(None, c.Configure(Settings(mode=Mode.MISSION), ring(20)))
    assert len(table.state.position.owners) == 20
    assert not ready_to_start(table.state)
    assert refused(table, c.Start()) == "bad_seat_count"


def test_starting_early_drops_the_open_seats():
    table = seated("Ann", people=4, bots=0)
    assert refused(table, c.Start()) == "bad_seat_count"
    assert refused(table, c.EndTurn(), by=0) == refused(table, c.Resign(), by=0) == "not_started"
    table.do(None, c.AddBot(BotLevel.EASY))
    table.do(None, c.Start())
    assert (table.state.stage, names(table)) == (Stage.PLAYING, ["Ann", "Bot-Ada"])


def test_the_lobby_closes_when_the_game_starts():
    table = Table().start()
    assert refused(table, c.Join("Di", b"")) == "game_full"
    for by, command in ((0, c.Leave()), (None, c.Start()), (None, c.AddSeat()), (None, c.ClearSeat(0))):
        assert refused(table, command, by) == "already_started"


@pytest.mark.parametrize(
    ("players", "size", "teams", "reason"),
    [
        (7, 6, None, "This map has 6 territories, too few for 7 players. Choose a larger map."),
        (7, 12, 2, "2 teams take 4, 6 or 8 players, not 7."),
        (8, 12, 3, "3 teams take 6 players, not 8."),
        (6, 12, 4, "4 teams take 8 players, not 6."),
    ],
)
def test_a_table_that_does_not_fit_its_map_or_its_teams_is_told_why(players, size, teams, reason):
    table = Table(players, board=ring(20))
    table.do(None, c.Configure(Settings(teams=teams), ring(size)))
    with pytest.raises(Refusal) as caught:
        table.start()
    assert caught.value.message == reason


def test_the_host_gives_hints_to_one_person_and_they_end_when_that_person_goes():
    table = seated("Ann", "Bob", people=3, bots=1)
    assert refused(table, c.GiveHints(0, True), by=0) == "not_host"
    assert refused(table, c.GiveHints(2, True)) == refused(table, c.GiveHints(3, True)) == "no_player"
    assert table.do(None, c.GiveHints(1, True)) == (e.HintsChanged(1, True),)
    assert [seat.hints for seat in table.state.seats] == [False, True, False, False]
    assert refused(table, c.GiveHints(1, True)) == "no_change"
    table.do(1, c.Leave())
    assert not table.start().state.seats[1].hints
    table.do(None, c.GiveHints(0, True))
    assert table.shown(None)[-1].events == (e.HintsChanged(0, True),)
