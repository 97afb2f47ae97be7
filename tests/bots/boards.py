"""Made-up boards with every awkward feature that a map file may have."""

from random import Random

from warlog.rules.board import Board, Card, Continent, Mission, Symbol, Territory, board_fault


def odd_board(size, seed=0):
    """A one-way ring with short cuts; continents of one to seven territories, some worthless or worse."""
    rng = Random(seed)
    links = [{(t + 1) % size} for t in range(size)]
    for here in range(size):
        for there in {(here + rng.randint(2, 7)) % size, (here + 1) % size} - {here}:
            links[here].add(there)
            if rng.random() < 0.8:
                links[there].add(here)
    homes = [0]
    while len(homes) < size:
        homes += [homes[-1] + 1] * rng.randint(1, min(7, size // 3))
    homes = homes[:size]
    continents = tuple(Continent(f"Part {n}", rng.choice((-2, 0, 1, 2, 3, 5))) for n in range(homes[-1] + 1))
    territories = tuple(
        Territory(f"Land {t}", f"L{t}", homes[t], tuple(sorted(links[t]))) for t in range(size)
    )
    cards = (*(Card(list(Symbol)[t % 3], t) for t in range(size)), Card(Symbol.WILD))
    missions = (
        Mission(continents=(1, 2), continent_count=3),
        Mission(territories=size * 2 // 5, armies=2),
        Mission(territories=size * 3 // 5),
        Mission(territories=size * 3 // 5, target=1),
    )
    board = Board("Odd", continents, territories, cards, missions)
    assert board_fault(board) is None
    return board
