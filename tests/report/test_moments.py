from attrs import evolve as replace

from tests.report.games import Staged, match, unruly
from warlog.odds import campaign, percent
from warlog.projections.report.moments import Moment, MomentKind, highlights, key_moments
from warlog.rules import events as e

WIN, LOSS = (1, 1, 0, 1), (1, 1, 1, 0)


def told(game):
    return [(moment.seq, moment.text) for moment in key_moments(game)]


def test_continents_are_taken_and_broken_and_players_put_out():
    game = Staged({2: 9}).attack(2, 3, WIN, moves_in=8).attack(3, 4, WIN, moves_in=7)
    game.add(e.Eliminated(2, 0, (None, None)))
    assert told(game) == [
        (2, "Ann took all of North (+2 a turn)."),
        (4, "Ann broke Bob's hold on South at Land 4."),
        (6, "Ann eliminated Cy and took 2 cards."),
    ]


def test_a_trade_is_big_beside_the_traders_army():
    def traded(armies, standing):
        game = Staged({0: standing - 2}).add(*(e.CardDrawn(0, card) for card in range(3)))
        return told(game.add(e.CardsTraded(0, (0, 1, 2), armies)))

    assert traded(15, 30) == [(3, "Ann traded for 15 armies, with 30 on the board.")]
    assert traded(15, 100) == traded(8, 5) == []


def test_single_rolls_add_up_to_one_unlikely_battle():
    game = Staged({0: 2, 11: 2}).attack(0, 11, (1, 2, 0, 1), defender=2)
    game.add(e.Said(1, "Go on")).attack(0, 11, WIN, defender=2, moves_in=1)
    assert (4, "Ann took Land 11 with 1 against Cy's 2 (chance 10.6%).") in told(game)


def test_an_unlikely_defence():
    assert told(Staged({2: 6}).attack(2, 3, *[LOSS] * 5)) == [
        (2, "Bob held Land 3 with 1 against Ann's 5 (chance 1.0%).")
    ]


def test_an_attack_called_off_is_judged_by_what_it_lost():
    assert told(Staged({2: 21}).attack(2, 3, LOSS)) == []
    assert told(Staged({2: 21}).attack(2, 3, *[(3, 1, 1, 0)] * 3)) == [
        (2, f"Bob held Land 3 with 1 against Ann's 20, killing 3 (chance {(441 / 1296) ** 3:.1%}).")
    ]


def test_an_upset_is_judged_by_the_dice_in_use():
    game = Staged({2: 4}, "armello").attack(2, 3, (3, 1, 3, 0))
    assert percent(1 - campaign(3, 1, combat="armello").win) in told(game)[0][1]
    game = Staged({2: 2, 3: 2}).add(e.DefenceChanged(1, True)).attack(2, 3, WIN, WIN, moves_in=1)
    assert [moment.kind for moment in key_moments(game)] == [
        MomentKind.CONTINENT_TAKEN
    ]  # 25 in 144 is no upset


def test_armies_beyond_the_engines_limit():
    game = Staged({2: 20_001}).attack(2, 3, *[(3, 1, 1, 0)] * 30)
    assert told(game) == [(2, "Bob held Land 3 with 1 against Ann's 20,000, killing 30 (chance <0.1%).")]


def test_a_rewind_takes_back_moves_but_not_a_resignation():
    game = Staged({0: 6, 2: 9}).attack(0, 11, *[LOSS] * 5, defender=2).attack(2, 3, WIN, moves_in=8)
    game.add(e.Resigned(2))
    assert len(told(game)) == 3
    assert told(game.add(e.Rewound(0, 1))) == [(5, "Cy resigned.")]


def test_undoing_the_move_in_leaves_the_conquest():
    game = Staged({2: 9}).attack(2, 3, WIN, moves_in=8).add(e.Undone(0, 2))
    assert told(game) == [(2, "Ann took all of North (+2 a turn).")]


def test_no_moment_lies_in_a_stretch_that_was_taken_back():
    rewinds = 0
    for seed in range(25):
        records = [sealed.record for sealed in unruly(seed, "classic").records]
        moves = [
            m.seq for m in key_moments(records) if m.kind not in (MomentKind.RESIGNATION, MomentKind.END)
        ]
        for record in records:
            for event in record.events:
                if isinstance(event, e.Rewound):
                    rewinds += 1
                    assert not [seq for seq in moves if event.to < seq <= record.seq]
    assert rewinds > 10


def test_a_whole_game_ends_with_its_last_elimination_and_its_winner():
    records = [sealed.record for sealed in match(1)]
    moments = key_moments(records)
    assert [moment.seq for moment in moments] == sorted(moment.seq for moment in moments)
    assert [moment.kind for moment in moments].count(MomentKind.ELIMINATION) == 2
    assert (moments[-1].kind, moments[-1].seq) == (MomentKind.END, records[-1].seq)


def test_highlights_keep_every_exit_and_the_greatest_of_the_rest():
    trades = [Moment(n, 1, MomentKind.TRADE, 0, f"Trade {n}", n) for n in range(9)]
    exits = [Moment(n, 2, MomentKind.ELIMINATION, 0, f"Exit {n}") for n in range(10, 15)]
    assert highlights([*trades, replace(trades[-1], seq=9), *exits]) == trades[-3:] + exits
