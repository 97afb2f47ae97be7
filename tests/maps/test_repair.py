from itertools import combinations
from random import Random

import pytest

from tests.maps.samples import DOMINATION, edit, load
from warlog.maps.repair import MAX_EXACT_GROUPS, borders_to_open
from warlog.rules.board import reachable


def connects(links, opened):
    forward, back = [list(targets) for targets in links], [[] for _ in links]
    for source, target in opened:
        forward[target].append(source)
    for source, targets in enumerate(forward):
        for target in targets:
            back[target].append(source)
    return len(reachable(forward, 0)) == len(reachable(back, 0)) == len(links)


def tangle(rng, size, extra):
    """Mostly downhill, so that there is much to mend."""
    pairs = [(rng.randrange(node), node) for node in range(1, size)]
    pairs += [rng.sample(range(size), 2) for _ in range(extra)]
    height = rng.sample(range(size), size)
    links = [set() for _ in range(size)]
    for pair in pairs:
        source, target = sorted(pair, key=height.__getitem__, reverse=rng.random() < 0.05)
        links[source].add(target)
    return links


def test_no_smaller_choice_exists():
    rng = Random(1)
    for _ in range(300):
        links = tangle(rng, rng.randint(4, 10), rng.randint(2, 9))
        borders = [(source, target) for source, targets in enumerate(links) for target in targets]
        opened = borders_to_open(links)
        assert set(opened) <= set(borders) and connects(links, opened)
        assert not opened or not any(
            connects(links, fewer) for fewer in combinations(borders, len(opened) - 1)
        )


@pytest.mark.parametrize("size", [60, MAX_EXACT_GROUPS + 40])
def test_every_opened_border_of_a_large_map_is_needed(size):
    links = tangle(Random(size), size, size)
    opened = set(borders_to_open(links))
    assert connects(links, opened)
    assert not any(connects(links, opened - {border}) for border in opened)


def test_a_dead_end_is_mended_with_a_warning_and_counted_as_written(tmp_path):
    loaded = load(tmp_path, edit(DOMINATION, "6 5 1\n", ""))
    assert loaded.counts.one_way == 3
    assert loaded.board.neighbours == ((1, 5), (0, 2, 4), (1, 3), (2, 4), (3, 5), (0,))
    assert loaded.warnings == (
        "One-way borders cut off part of the map, so 1 border was made two-way: Alder – Fen.",
    )
