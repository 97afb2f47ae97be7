import os
from collections import Counter
from contextlib import suppress

import pytest

from tests.maps.samples import CARDS, DOMINATION, edit, load, ring
from warlog.maps import classic
from warlog.maps.deck import make_deck
from warlog.maps.missions import make_missions
from warlog.rules.board import Card, Mission, Symbol

DECK = (
    Card(Symbol.INFANTRY, 0),
    Card(Symbol.CAVALRY, 1),
    Card(Symbol.ARTILLERY, 2),
    Card(Symbol.ARTILLERY, 2),
    Card(Symbol.WILD),
)
MISSIONS = (Mission((1,), 2), Mission(territories=4, armies=2), Mission(territories=5, target=1))


def with_cards(folder, cards=CARDS, file="valleys.cards", named="valleys.cards"):
    (folder / file).parent.mkdir(exist_ok=True)
    (folder / file).write_bytes(cards.encode("utf-16"))
    return load(folder, edit(DOMINATION, "valleys.cards", named))


@pytest.mark.parametrize(
    ("file", "named"),
    [
        ("valleys.cards", "valleys.cards"),
        ("My Deck.CARDS", "my deck.cards"),
        ("decks/a.cards", "Decks\\a.cards"),
        ("Valleys.cards", "renamed.cards"),
    ],
)
def test_the_cards_file_gives_the_deck_and_the_missions(tmp_path, file, named):
    loaded = with_cards(tmp_path, CARDS.upper(), file, named)
    assert (loaded.board.cards, loaded.board.missions, loaded.warnings) == (DECK, MISSIONS, ())


def test_without_a_cards_file_a_deck_is_made(tmp_path):
    cards = load(tmp_path, DOMINATION).board.cards
    assert [card.territory for card in cards] == [0, 1, 2, 3, 4, 5, None, None]
    assert Counter(card.symbol for card in cards) == dict.fromkeys(Symbol, 2)


@pytest.mark.parametrize("named", ["../a.cards", "..\\a.cards", "{}/a.cards", "link.cards", "up/a.cards"])
def test_nothing_outside_the_folder_of_the_map_is_read(tmp_path, named):
    (tmp_path / "a.cards").write_text(CARDS)
    (folder := tmp_path / "maps").mkdir()
    with suppress(OSError):
        (folder / "link.cards").symlink_to(tmp_path / "a.cards")
        (folder / "up").symlink_to(tmp_path)
    if named.startswith(("link", "up")) and not (folder / "up").is_symlink():
        pytest.skip("needs symbolic links")
    loaded = load(folder, edit(DOMINATION, "valleys.cards", named.format(tmp_path)))
    assert loaded.board.cards == make_deck(6)
    assert "outside the map's folder" in loaded.warnings[0]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_no_cards_file(tmp_path):
    os.mkfifo(tmp_path / "valleys.cards")
    loaded = load(tmp_path, DOMINATION)
    assert loaded.board.cards == make_deck(6)
    assert "is not used" in loaded.warnings[0]


def test_a_card_that_is_not_of_this_map_is_left_out(tmp_path):
    loaded = with_cards(tmp_path, edit(CARDS, "wildcard", "wildcard\nInfantry 7\nTank 1"))
    assert loaded.board.cards == DECK
    assert loaded.warnings == (
        'valleys.cards, line 7: "Infantry 7" is no card of this map and is left out, with 1 other like it.',
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("0 0 0 3 0 0", "unknown or empty continent"),
        ("0 7 1 0 0 0", "more than the map has"),
        ("0 0 0 0 0 *", "more than the map has"),
        ("0 2 0 0 0 0", "by the deal alone"),
        ("Win somehow", "six numbers"),
    ],
)
def test_a_mission_that_cannot_be_played_is_left_out(tmp_path, line, cause):
    loaded = with_cards(tmp_path, CARDS + line)
    assert loaded.board.missions == MISSIONS
    (warning,) = loaded.warnings
    assert warning.startswith("valleys.cards, line 12: ") and cause in warning


def test_a_file_made_for_six_players_gets_missions_against_the_seventh_and_the_eighth(tmp_path):
    lines = "".join(f"{seat} 4 1 0 0 0\n" for seat in range(1, 7))
    missions = with_cards(tmp_path, f"[missions]\n{lines}").board.missions
    assert missions == tuple(Mission(territories=4, target=seat) for seat in range(8))


def test_an_elimination_always_has_something_to_fall_back_on(tmp_path):
    missions = with_cards(tmp_path, "[missions]\n1 0 0 0 0 0\n2 24 1 0 0 0\n9 4 1 0 0 0").board.missions
    assert missions == (Mission(territories=4, target=0), Mission(territories=4, target=1))


def test_missions_that_three_players_cannot_draw_are_replaced(tmp_path):
    board = with_cards(tmp_path, "[missions]\n5 4 1 0 0 0").board
    assert board.missions == make_missions(board)


def test_missions_made_for_the_classic_map_weigh_what_its_own_do():
    board = classic()
    made = make_missions(board)
    assert made[6:] == board.missions[6:]
    assert all(15 <= sum(len(board.members[c]) for c in mission.continents) <= 20 for mission in made[:6])


@pytest.mark.parametrize("size", [6, 7, 8, 10, 20, 99])
@pytest.mark.parametrize("continents", [1, 2, 3, 6])
def test_no_deal_meets_a_made_mission(tmp_path, size, continents):
    head, *lines = ring(size).split(",Land,")
    text = head + "".join(f",C{n % continents},{line}" for n, line in enumerate(lines))
    board = load(tmp_path, text.replace("Land=1", "\n".join(f"C{n}=1" for n in range(continents)))).board
    for mission in board.missions:
        needed = max(mission.territories, sum(len(board.members[c]) for c in mission.continents))
        assert -(-size // 3) < needed < size
