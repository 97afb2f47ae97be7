"""How colours look: WCAG's contrast, and distance as seen with each kind of colour blindness."""

from itertools import combinations

import numpy as np
from rich.color import Color

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
SIGHTS = {
    "typical": np.eye(3),
    "protan": np.array(
        [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]]
    ),
    "deutan": np.array(
        [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.011820, 0.042940, 0.968881]]
    ),
    "tritan": np.array(
        [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.303900]]
    ),
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(colour):
    parsed = Color.parse(colour) if isinstance(colour, str) else colour
    channels = np.array(parsed.get_truecolor().normalized)
    return np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)


def contrast(one, other):
    darker, lighter = sorted(TO_XYZ[1] @ linear(colour) for colour in (one, other))
    return (lighter + 0.05) / (darker + 0.05)


def lab(channels):
    shares = TO_XYZ @ channels / TO_XYZ.sum(axis=1)
    x, y, z = np.where(shares > 0.008856, np.cbrt(shares), 7.787 * shares + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def too_alike(colours):
    """Each sight and pair that is under 15 apart by CIE76, where about 2 can just be noticed side by side."""
    found = []
    for sight, matrix in SIGHTS.items():
        seen = [(colour, lab(np.clip(matrix @ linear(colour), 0, 1))) for colour in colours]
        for (one, here), (other, there) in combinations(seen, 2):
            if (distance := np.linalg.norm(here - there)) < 15:
                found.append(f"{sight}: {one} and {other} are {distance:.1f} apart")
    return found
