from types import SimpleNamespace

from tests.rules.scenes import ANN, BOB, BRAZIL, CY, DI, ICELAND, JAPAN, PERU, VENEZUELA, given
from warlog.projections.standings.places import finishing_order
from warlog.rules import commands as c, events as e


def places(scene, *records):
    """Each of `records` is the events of one."""
    numbered = [SimpleNamespace(seq=seq, events=events) for seq, events in enumerate(records, 1)]
    return finishing_order(scene.state, numbered)


def test_land_comes_before_armies_and_equals_share_a_place():
    assert places(given({PERU: (ANN, 1), JAPAN: (CY, 2), ICELAND: (DI, 2)}, players=4)) == [
        (1, (BOB,)),
        (2, (CY,)),
        (2, (DI,)),
        (4, (ANN,)),
    ]


def test_a_team_stays_together_with_a_member_who_is_out():
    scene = given({PERU: (ANN, 1)}, players=4, rules={"teams": 2})

    assert places(scene, scene.when(c.Resign(), by=DI)) == [(1, (BOB, DI)), (2, (ANN, CY))]


def test_who_resigned_first_is_last_even_if_their_land_fell_later():
    scene = given({PERU: (ANN, 9), BRAZIL: (CY, 1), JAPAN: (BOB, 1)}, players=4)
    records = [scene.when(c.Resign(), by=seat) for seat in (CY, DI)]
    records.append(scene.when(c.Attack(PERU, BRAZIL, 3), dice=(6, 6, 6, 1)))

    assert any(isinstance(event, e.Eliminated) for event in records[-1])
    assert places(scene, *records)[2:] == [(3, (DI,)), (4, (CY,))]


def test_an_elimination_that_was_rewound_does_not_count():
    scene = given({PERU: (ANN, 9), VENEZUELA: (CY, 1), JAPAN: (BOB, 1)}, players=4)
    rewound = [e.Eliminated(CY, ANN, ()), e.Eliminated(BOB, ANN, ())]
    records = scene.when(c.Resign(), by=DI), scene.when(c.Attack(PERU, VENEZUELA, 3), dice=(6, 6, 6, 1))

    assert [side for _, side in places(scene, rewound, *records)] == [(BOB,), (ANN,), (CY,), (DI,)]
