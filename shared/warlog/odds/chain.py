"""A battle as a Markov chain on (attackers, defenders), solved one row of defenders at a time.

Armies only decrease, so only the few rows that one roll can reach are kept. Within a row, every attack
with armies to spare throws the same dice, so the row is one convolution. The two cells just above the
floor throw fewer dice, and are computed one by one.
"""

import numpy as np

from warlog.odds.plan import PlannedBattle
from warlog.odds.rolls import NEGLIGIBLE, Floats, blitz_table, expected_rolls, table_size
from warlog.rules.combat import MAX_ATTACK_DICE, Battle, losses

# BLAS starts threads for bigger products, which costs more than it saves and starves a busy machine.
_SINGLE_THREADED_PRODUCT = 250_000
# Rows up to this width keep their tiny chances, so that a hopeless attack does not come out as 0.
_NARROW = 400
_UNDERFLOW = 1e-290


def fight(attackers: Floats, step: PlannedBattle) -> tuple[Floats, Floats]:
    """Carry chances forward through one battle, given the chance of starting with each number.

    Returns the chance of winning with each number of attackers, and of failing against each number of
    defenders.
    """
    battle, depth = step.battle, table_size(step.battle.combat)
    # Cell `zero + a` means a attackers, and lower cells take excess damage. The rows form a ring buffer.
    zero = depth
    ring = np.zeros((depth, zero + len(attackers)))
    ring[0, zero:] = attackers
    held = np.zeros(step.defenders + 1)
    lowest = zero + step.floor
    full = lowest + MAX_ATTACK_DICE - 1
    least = _UNDERFLOW if len(attackers) <= _NARROW else NEGLIGIBLE / 100

    for fallen in range(step.defenders):
        defenders, here = step.defenders - fallen, fallen % depth
        row, ahead = ring[here], np.arange(-here, depth - here) % depth
        alive = (row[full:] > least).nonzero()[0]  # a long battle is a narrow band of a wide row
        if len(alive):
            kernel = expected_rolls(battle, defenders)
            low, high = full + max(0, alive[0] - len(kernel)), full + alive[-1] + 1
            rolls = np.correlate(row[low:high], kernel, "full")[len(kernel) - 1 :]
            table = blitz_table(battle, full - zero, defenders, step.floor)
            _add_outcomes(ring[:, low - depth + 1 : high], rolls, table[:, ahead])
        for cell in range(min(full, len(row)) - 1, lowest - 1, -1):
            if row[cell] > least:
                table = blitz_table(battle, cell - zero, defenders, step.floor)
                ring[:, cell - depth + 1 : cell + 1] += row[cell] / (1 - table[0, 0]) * table[::-1, ahead].T
        held[defenders] = row[:lowest].sum()
        row[:] = 0
        if not len(alive) and not ring.any():
            break

    ended = ring.sum(axis=0)
    held[1 - losses(1, 1, (1, 1))[1]] += ended[: zero + 1].sum()  # both sides were wiped out
    ended[zero] = 0
    return ended[zero:], held


def _add_outcomes(target: Floats, rolls: Floats, table: Floats) -> None:
    """Add the results of the rolls made in each cell to the rows and cells that they lead to."""
    depth, width = target.shape
    padded = np.zeros(width + depth - 1)
    padded[depth - 1 : width] = rolls
    shifted = np.ndarray((depth, width), float, padded, strides=(padded.itemsize, padded.itemsize))
    _add_product(target, table.T, shifted)


def _add_product(target: Floats, table: Floats, rows: Floats) -> None:
    chunk = _SINGLE_THREADED_PRODUCT // table.size
    for start in range(0, rows.shape[1], chunk):
        target[:, start : start + chunk] += table @ np.ascontiguousarray(rows[:, start : start + chunk])


def expected_values(payoff: Floats, most_defenders: int, battle: Battle, floor: int = 1) -> Floats:
    """`[a, d]` is the expected value of a against d, if a win with k survivors pays `payoff[k]`."""
    depth = table_size(battle.combat)
    zero = depth - 1  # as in `fight`, but on both axes
    values = np.zeros((zero + most_defenders + 1, zero + len(payoff)))
    values[: zero + 1, zero + 1 :] = payoff[1:]
    full, width = zero + floor + MAX_ATTACK_DICE - 1, values.shape[1]

    for defenders in range(1, most_defenders + 1):
        rows = values[defenders : defenders + depth][::-1]  # by damage to the defender
        for cell in range(zero + floor, min(full, width)):
            table = blitz_table(battle, cell - zero, defenders, floor)
            rows[0, cell] = (table[::-1].T * rows[:, cell - zero : cell + 1]).sum() / (1 - table[0, 0])
        if full < width:
            by_loss = np.zeros((depth, width))
            _add_product(by_loss, blitz_table(battle, full - zero, defenders, floor), rows)
            onward = np.sum([by_loss[lost, full - lost : width - lost] for lost in range(depth)], axis=0)
            rows[0, full:] = np.convolve(onward, expected_rolls(battle, defenders))[: width - full]
    return values[zero:, zero:].T
