import pytest

from warlog.client.drawing import fixed_picture
from warlog.maps import classic
from warlog.maps.lookup import find_territory
from warlog.rules.errors import InputError

BOARD = classic()


def found(text, likely=()):
    return BOARD.territories[find_territory(BOARD, text, likely)].name


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("PERU", "Peru"),
        ("pérú", "Peru"),
        ("kamch", "Kamchatka"),
        ("ind", "India"),
        ("indo", "Indonesia"),
        ("n afr", "North Africa"),
        ("middle-east", "Middle East"),
        ("guinea", "New Guinea"),
        ("brzil", "Brazil"),
    ],
)
def test_names_are_forgiving(typed, name):
    assert found(typed) == name


@pytest.mark.parametrize("size", [(80, 20), (120, 28), (180, 40)])
def test_every_label_on_the_board_can_be_typed(size):
    labels = fixed_picture(BOARD, *size).labels
    assert [find_territory(BOARD, label.text) for label in labels] == list(range(42))


def test_an_ambiguous_name_lists_the_options_unless_only_one_is_legal():
    with pytest.raises(InputError, match=r"Southern Europe \(SEU\) or South Africa \(SAF\)"):
        found("south")
    assert found("south", [find_territory(BOARD, "saf")]) == "South Africa"


def test_a_misspelling_gets_a_suggestion():
    with pytest.raises(InputError, match=r'There is no territory "ejypt". Did you mean Egypt \(EGY\)\?'):
        found("ejypt")
