"""The players that a map suits agree with the rules and with the warning of a crowded map."""

from attrs import evolve as replace

from warlog.client.presentation.text.crowding import ROOMY, crowding_warning
from warlog.maps import classic, load_map
from warlog.maps.players import suited_players
from warlog.rules.board import MAX_TERRITORIES, MIN_TERRITORIES
from warlog.rules.lobby import most_players
from warlog.rules.settings import Settings
from warlog.rules.state import MAX_SEATS


def of_size(territories):
    return replace(classic(), territories=classic().territories[:1] * territories)


def test_a_map_seats_those_whom_it_suits_and_has_room_for_them():
    for size in (*range(MIN_TERRITORIES, 100), MAX_TERRITORIES):
        board, suited = of_size(size), suited_players(size)
        assert 2 <= suited[0] <= suited[-1] <= most_players(Settings(), board)
        assert size < 2 * ROOMY or not crowding_warning(board, suited[-1])


def test_a_crowded_table_is_sent_to_a_map_that_suits_it():
    for players in range(2, MAX_SEATS + 1):
        name = crowding_warning(of_size(MIN_TERRITORIES), players).partition("Try the ")[2].split()[0]
        assert name == ("isles" if players <= 4 else "classic")
        assert players in suited_players(len(load_map(name).board.territories))
