"""The fold of the standings, on made-up results."""

from itertools import permutations
from random import Random

import pytest

from warlog.client.presentation.text.standings import head_to_head, head_to_head_note
from warlog.projections.standings.rating import Skill, skills_after
from warlog.projections.standings.results import Entrant, Finish, GameResult, PlacedSide
from warlog.projections.standings.table import Standings

NAMES = ("Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gus", "Hal")


def play(standings, *sides):
    """The winners come first. Teammates are joined by "+", and a name in lower case is a bot's level."""
    placed = tuple(
        PlacedSide(
            tuple(Entrant(name, name.islower(), 0.0) for name in side.split("+")),
            place,
            Finish.WON if place == 1 else Finish.LOST,
        )
        for place, side in enumerate(sides, 1)
    )
    standings.add(GameResult(f"game{standings.games}", 0, placed))
    return {player.name: player for player in standings.table(0).players}


def ratings(players):
    return {name: player.rating for name, player in players.items()}


@pytest.mark.parametrize(("rivals", "shown"), [(7, 7), (13, 12)])
def test_head_to_head_shows_every_rival_or_says_that_it_does_not(rivals, shown):
    standings = Standings()
    for number in range(rivals):
        players = play(standings, "Ann", f"Rival {number}")

    assert head_to_head(players["Ann"]).count(" v ") == shown
    assert ("Only the 12 rivals" in head_to_head_note(standings.table(0))) == (shown < rivals)


def test_always_second_is_below_ten_wins_and_always_last_otherwise():
    standings = Standings()
    for _ in range(10):
        play(standings, "Ann", "Bob", "Di", "Cy")
        players = play(standings, "Cy", "Bob", "Di", "Ann")

    assert set(list(players)[:2]) == {"Ann", "Cy"}
    assert players["Bob"].rating == players["Di"].rating < 1000 < players["Ann"].rating


@pytest.mark.parametrize("seats", range(2, 9))
def test_no_loss_raises_a_rating_and_who_never_wins_stays_below_all_who_have(seats):
    rng, standings, names = Random(seats), Standings(), NAMES[:seats]
    before = dict.fromkeys(names, 1000)
    for _ in range(60):
        winner = rng.choices(names[1:], [4**n for n in range(seats - 1)])[0]
        losers = [name for name in names if name != winner]
        players = play(standings, winner, *losers)
        assert all(players[name].rating <= before[name] for name in losers)
        assert players["Ann"].rating < min(1000, *(each.rating for each in players.values() if each.wins))
        before = ratings(players)


@pytest.mark.parametrize("seats", range(2, 9))
def test_a_newcomer_gains_nothing_by_losing_among_strong_players(seats):
    strong = {name: Skill(45, 2) for name in NAMES[1:seats]}
    losers = [[name] for name in NAMES[:seats] if name != "Bob"]

    assert skills_after(strong | {"Ann": Skill()}, ["Bob"], losers)["Ann"].rating <= 1000


def test_neither_the_order_of_the_losers_nor_of_teammates_matters():
    rng = Random(1)
    before = {name: Skill(rng.uniform(15, 35), rng.uniform(2, 8)) for name in NAMES}
    winners, *losers = (NAMES[n : n + 2] for n in range(0, 8, 2))
    expected = skills_after(before, winners, losers)

    for order in permutations(losers):
        assert skills_after(before, winners[::-1], [side[::-1] for side in order]) == expected


def test_teammates_are_rated_alike_and_neither_is_above_the_other():
    players = play(Standings(), "Cy+Ann", "Di+Bob")

    assert (
        players["Ann"].rating == players["Cy"].rating > 1000 > players["Bob"].rating == players["Di"].rating
    )
    assert players["Ann"].head_to_head == (("Bob", 1, 0), ("Di", 1, 0))


def test_a_level_in_several_seats_plays_one_game_and_gains_less_than_a_lone_winner():
    players = play(Standings(), "hard", "Ann", "hard", "hard")
    hard = players["hard bot"]

    assert (hard.games, hard.wins, hard.streak, hard.head_to_head) == (1, 1, 1, (("Ann", 1, 0),))
    assert players["Ann"].rating < 1000 < hard.rating < play(Standings(), *NAMES[:4])["Ann"].rating


def test_a_level_that_won_does_not_fall_for_its_other_seats():
    before = {"hard": Skill(45, 3), "Ann": Skill(10, 3), "Bob": Skill(10, 3)}

    after = skills_after(before, ["hard"], [["hard"], ["Ann"], ["Bob"]])

    assert after["hard"].rating == before["hard"].rating


@pytest.mark.parametrize("sides", [("hard", "hard", "hard"), ("Ann+hard", "Bob+hard")])
def test_a_level_that_is_on_every_side_keeps_its_rating(sides):
    assert play(Standings(), *sides)["hard bot"].rating == 1000


def test_equal_ratings_and_equal_scores_do_not_follow_the_seats():
    one, other = Standings(), Standings()
    play(one, "Di", "Cy", "Ann", "Bob")
    play(other, "Di", "Bob", "Cy", "Ann")

    for table in (one.table(0), other.table(0)):
        assert [player.name for player in table.players] == ["Di", "Ann", "Bob", "Cy"]
        assert table.tonight == (("Di", 1), ("Ann", 0), ("Bob", 0), ("Cy", 0))
