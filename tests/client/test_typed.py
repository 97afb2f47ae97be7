import pytest
from attrs import evolve as replace
from hypothesis import given, strategies as st

from tests.client.scenes import BOARD, LAND, scene, state_of
from tests.maps.samples import load, ring
from tests.rules.tables import Table
from warlog.client.presentation.text.typed import (
    USAGE,
    Inspect,
    Request,
    Route,
    WantCode,
    command_name,
    parse,
)
from warlog.client.presentation.text.typed_lands import lands_and_number
from warlog.rules import commands as c
from warlog.rules.errors import WarlogError
from warlog.rules.settings import BotLevel
from warlog.rules.update import updated

NAF, EAF, BRA, VEN, WEU, EGY = (LAND[code] for code in ("NAF", "EAF", "BRA", "VEN", "WEU", "EGY"))
PLACING = state_of(scene(hands=[(0, 1, 2, 3)], names=("Ann", "Bob Lee", None)))
ATTACKING = state_of(scene(), c.Place(NAF, 3))


@pytest.mark.parametrize(
    ("state", "line", "wanted"),
    [
        (PLACING, "p naf 2", c.Place(NAF, 2)),
        (PLACING, ":PLACE north africa", c.Place(NAF, 3)),
        (PLACING, "place north all", c.Place(NAF, 3)),
        (PLACING, "place 2 north africa", c.Place(NAF, 2)),
        (PLACING, "trade 1 2 3", c.Trade((0, 1, 2))),
        (PLACING, "standin bob lee hard", c.HandToBot(1, BotLevel.HARD)),
        (PLACING, "code bob", WantCode(1)),
        (PLACING, "say  well\x1b[2J played ", c.Say("well played")),
        (PLACING, "defend 1", c.SetDefence(True)),
        (PLACING, "l brazil", Inspect(BRA)),
        (PLACING, "?", Request.HELP),
        (ATTACKING, "a naf bra", c.Blitz(NAF, BRA)),
        (ATTACKING, "attack North Africa to Western Europe 10", c.Blitz(NAF, WEU, 10)),
        (ATTACKING, "a n africa w", c.Blitz(NAF, WEU)),
        (ATTACKING, "r eaf egypt", c.Attack(EAF, EGY, 3)),
        (ATTACKING, "roll eaf, egy 1", c.Attack(EAF, EGY, 1)),
        (ATTACKING, "f east africa north africa", c.Fortify(EAF, NAF, 5)),
        (ATTACKING, "plan north africa brazil ven", Route((NAF, BRA, VEN), launch=True)),
        (ATTACKING, "end", c.EndAttacks()),
        (ATTACKING, "plan naf bra ven lose 4", Route((NAF, BRA, VEN), launch=True, limit=4)),
        (ATTACKING, "end turn", c.EndTurn()),
    ],
)
def test_lines_mean_what_they_say(state, line, wanted):
    assert parse(line, state, 0, "Ann") == wanted


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("atack naf bra", 'Did you mean "attack"'),
        ("look brasil", "Did you mean Brazil"),
        ("a naf", "Type it as: attack FROM TO"),
        ("m lots", "Type it as: move"),
        ("plan naf ven", "North Africa does not border Venezuela"),
        ("odds naf con", "Congo is on the attacker's side"),
        ("trade 1 2 9", "by their numbers"),
        ("remove zed", "Name one of Ann"),
    ],
)
def test_slips_are_explained(line, complaint):
    with pytest.raises(WarlogError, match=complaint):
        parse(line, ATTACKING, 0, "Ann")


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("p 12", c.Place(NAF, 3)),
        ("p 12 2", c.Place(NAF, 2)),
        ("p zone 7", c.Place(EAF, 3)),
        ("p zone 7 1", c.Place(EAF, 1)),
    ],
)
def test_names_that_are_numbers(line, wanted):
    names = {NAF: "12", EAF: "Zone 7"}
    territories = tuple(replace(t, name=names.get(n, t.name)) for n, t in enumerate(BOARD.territories))
    state = updated(PLACING, board=replace(BOARD, territories=territories))
    assert parse(line, state, 0, "Ann") == wanted


NUMBERED = {NAF: "Isle 2", BRA: "14", WEU: "2", EGY: "all", EAF: "Isle 2 7"}


@pytest.mark.parametrize(
    ("state", "line", "wanted"),
    [
        (ATTACKING, "attack Isle 2 14", c.Blitz(NAF, BRA)),
        (ATTACKING, "attack Isle 2 14 2", c.Blitz(NAF, BRA, 2)),
        (ATTACKING, "attack isle 2 2 14", c.Blitz(NAF, WEU, 14)),
        (ATTACKING, "attack Isle 2 to 14", c.Blitz(NAF, BRA)),
        (ATTACKING, "attack Isle 2 all", c.Blitz(NAF, EGY)),
        (ATTACKING, "attack Isle 2 7 all", c.Blitz(EAF, EGY)),
        (ATTACKING, "roll Isle 2 2", c.Attack(NAF, WEU, 3)),
        (ATTACKING, "roll Isle 2 2 2", c.Attack(NAF, WEU, 2)),
        (ATTACKING, "fortify Isle 2 Isle 2 7", c.Fortify(NAF, EAF, 32)),
        (ATTACKING, "fortify Isle 2 7 Isle 2 2", c.Fortify(EAF, NAF, 2)),
        (ATTACKING, "odds Isle 2 14", Route((NAF, BRA), launch=False)),
        (ATTACKING, "plan Isle 2 14 venezuela", Route((NAF, BRA, VEN), launch=True)),
        (ATTACKING, "look Isle 2 7", Inspect(EAF)),
        (PLACING, "place Isle 2", c.Place(NAF, 3)),
        (PLACING, "place Isle 2 2", c.Place(NAF, 2)),
        (PLACING, "place Isle 2 7", c.Place(EAF, 3)),
    ],
)
def test_exact_names_win_over_a_number(state, line, wanted):
    territories = tuple(replace(t, name=NUMBERED.get(n, t.name)) for n, t in enumerate(BOARD.territories))
    assert parse(line, updated(state, board=replace(BOARD, territories=territories)), 0, "Ann") == wanted


def test_a_players_whole_name_wins_over_a_level():
    state = state_of(scene(names=("Ann", "Die Hard", None)))
    assert parse("standin die hard", state, 0, "Ann") == c.HandToBot(1, BotLevel.NORMAL)


@pytest.mark.parametrize("line", ["u there?", "yes I know", "no way", "resign already", "end of story"])
def test_a_sentence_that_starts_like_a_command_is_none(line):
    with pytest.raises(WarlogError, match="To chat, type: say"):
        parse(line, ATTACKING, 0, "Ann")


def test_a_spectator_talks_in_the_other_channel_and_cannot_move():
    assert parse("say hi", ATTACKING, None, "Sam") == c.SpectatorSay("Sam", "hi")
    with pytest.raises(WarlogError, match="You are watching"):
        parse("end", ATTACKING, None, "Sam")


@given(
    st.sampled_from([command_name(form.split()[0].split("/")[0]) for form in USAGE]),
    st.lists(
        st.sampled_from(["naf", "bra", "to", "3", "0", "all", "north", "²", "-1", ","]) | st.text(max_size=4),
        max_size=5,
    ),
    st.sampled_from([0, 1, None]),
)
def test_any_line_gives_a_result_or_a_sentence(name, words, seat):
    try:
        assert parse(" ".join([name, *words]), ATTACKING, seat, "Ann") is not None
    except WarlogError as error:
        assert str(error)[0] != str(error)[0].lower() or str(error)[0] == '"'


@pytest.mark.parametrize(
    ("name", "line", "wanted", "read"),
    [
        ("{}", "3 2", 1, ([3], 2)),
        ("{}", "32", 1, ([32], None)),
        ("{}", "3 2 1", 2, ([3, 2], 1)),
        ("{}", "3 2 1", 3, ([3, 2, 1], None)),
        ("Zone {}", "zone 1 2", 1, ([1], 2)),
        ("Zone {}", "zone12", 1, ([12], None)),
        ("Zone {}", "zone 1 zone 2 3", 2, ([1, 2], 3)),
    ],
)
def test_two_numbers_are_never_read_as_one_name(tmp_path, name, line, wanted, read):
    board = load(tmp_path, ring(40, name.format)).board
    assert lands_and_number(board, line.split(), wanted, lambda _: ()) == read


def test_the_host_opens_a_held_seat_by_its_name():
    table = Table(3)
    table.join("Ann")
    table.join("Bob")
    table.do(None, c.HoldSeat(2, "Zoe"))

    assert parse("remove zoe", table.state, 0, "Ann") == c.ClearSeat(2)
    with pytest.raises(WarlogError, match="Name one of Ann or Bob"):
        parse("code zoe", table.state, 0, "Ann")
