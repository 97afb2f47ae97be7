"""Made-up maps like those that people draw, so that the model does not learn only the bundled three."""

from itertools import combinations
from math import dist
from random import Random

from warlog.maps.build import build
from warlog.maps.toml_reader import read_toml


def invented_board(size, seed):
    """Scattered points, joined by their shortest links and grouped round a few centres."""
    rng = Random(seed)
    points = [(rng.uniform(0, 1600), rng.uniform(0, 1000)) for _ in range(size)]
    centres = rng.sample(points, max(2, round(size / rng.uniform(4, 11))))
    homes = [min(range(len(centres)), key=lambda c: dist(point, centres[c])) for point in points]
    links = _links(points, homes, rng)
    text = f'name = "Invented {seed}"\n[continents]\n'
    generosity = rng.uniform(0.6, 1.4)
    for home in range(len(centres)):
        members = [t for t in range(size) if homes[t] == home]
        gates = sum(any(homes[other] != home for other in links[t]) for t in members)
        bonus = max(1, round(generosity * (0.3 * len(members) + 0.5 * gates) + rng.uniform(-1, 1)))
        text += f"C{home} = {bonus}\n"
    for t in range(size):
        neighbours = [f"T{other}" for other in sorted(links[t])]
        text += f'[territories.T{t}]\ncontinent = "C{homes[t]}"\nborders = {neighbours}\n'
    return build(read_toml("invented", text), "invented").board


def _links(points, homes, rng):
    """The shortest links that join everything, and some more; fewer of those lead abroad."""
    links, parts = [set() for _ in points], list(range(len(points)))
    pairs = sorted(combinations(range(len(points)), 2), key=lambda pair: dist(*(points[t] for t in pair)))
    most, abroad = rng.randint(4, 7), rng.uniform(0.2, 0.9)
    for rank, (here, there) in enumerate(pairs):
        is_near = rank < 3.5 * len(points) and max(len(links[here]), len(links[there])) < most
        if parts[here] != parts[there] or (
            is_near and (homes[here] == homes[there] or rng.random() < abroad)
        ):
            links[here].add(there)
            links[there].add(here)
            parts = [parts[here] if part == parts[there] else part for part in parts]
    return links
