"""Odds in sentences, histograms, tables and curves."""

from collections.abc import Sequence
from itertools import count as counting
from math import ceil, fsum

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from warlog.client.tui.figures.charts import (
    ChartLine,
    bar,
    chart_grid,
    chart_width,
    line_chart,
    round_step,
)
from warlog.client.tui.palette import INK, Look
from warlog.odds import Damage, Estimate, Odds, percent
from warlog.odds.rolls import Floats
from warlog.rules.text import count, listing

_BLUE, _GREEN = 1, 3  # in the palette
_FAILURE_BAR, _BAR = "#d75f00", "#0087d7"  # midway between white and black, so that they show on either
_MOST_BARS = 10
_LONGEST_BAR = 56
_RARE = 0.001
# From hopeless to safe, in colours that a 256-colour terminal has too.
_SHADES = ("#d75f5f", "#ff875f", "#ffaf5f", "#ffd75f", "#d7d787", "#87d7af", "#5fafd7")


def opponents(path: Sequence[int]) -> str:
    if len(path) == 1:
        return count(path[0], "defender")
    if len(path) > 8:
        return f"{sum(path):,} defenders in {len(path)} territories"
    return f"{listing([f'{defenders:,}' for defenders in path])} defenders in turn"


def render_odds(
    odds: Odds, attackers: int, path: Sequence[int], notes: Sequence[str], width: int, look: Look
) -> RenderableType:
    """`notes` are sentences to put under the verdict."""
    chance = percent(odds.win, settled=odds.impossible)
    verdict = f"{count(attackers, 'attacker')} against {opponents(path)}: {chance} to win."
    parts: list[RenderableType] = [Text(verdict, "bold"), *map(Text, notes)]
    if odds.impossible:
        parts.append(Text("No dice could win this: too many armies have to stay behind."))
    parts += map(Text, _outlook(odds, len(path)))
    if len(path) > 1:
        parts += ["", _steps(odds, path, width)]
    if not odds.impossible:
        heading = "Armies in the last territory" if len(path) > 1 else "Armies that move in"
        parts += ["", Text(heading, "bold"), _histogram(_survivor_bars(odds), width, look, red_rows=1)]
    return Group(*parts)


def _outlook(odds: Odds, steps: int) -> list[str]:
    sentences = []
    if odds.win >= _RARE:
        low, high = odds.interval(0.9)
        likely = f"{low:,}" if low == high else f"{low:,} to {high:,}"
        mean = f"Expect {odds.mean:,.1f} armies left"
        if odds.win <= 1 - _RARE:
            mean += f", a failure counting as 0, or {odds.mean / odds.win:,.1f} if you win"
        sentences += [
            f"{mean}.",
            f"The median is {odds.median:,}. At least 90% of the time you are left with {likely}.",
        ]
    if (kept := odds.mean_defenders_left) is not None and odds.win <= 1 - _RARE:
        where = " along the path" if steps > 1 else ""
        sentences.append(f"If you fail, the defender keeps {kept:,.1f} armies{where} on average.")
    return sentences


def _steps(odds: Odds, path: Sequence[int], width: int) -> RenderableType:
    blocks: list[RenderableType] = []
    across = max(1, (width - 16) // 8)
    for start in range(0, len(path), across):
        steps = range(start, min(start + across, len(path)))
        taken = (percent(odds.reach[step], settled=step >= odds.possible_steps) for step in steps)
        blocks.append(Text("Defenders       " + "".join(f"{path[step]:>8,}" for step in steps)))
        blocks.append(Text("Chance to take  " + "".join(f"{chance:>8}" for chance in taken)))
    return Group(*blocks)


def _survivor_bars(odds: Odds) -> list[tuple[str, float]]:
    """The failure, then even groups. The first and last take in the rare results beyond them."""
    bars = [("fails", odds.survivors[0])]
    peak = max(odds.survivors[1:])
    if not peak:
        return [*bars, ("wins", 0)]
    seen = [k for k, chance in enumerate(odds.survivors) if k and chance >= peak / 200]
    size = ceil((seen[-1] - seen[0] + 1) / _MOST_BARS)
    size = size if size < 5 else round_step(size / 5) * ceil(size / round_step(size / 5))
    starts = range((seen[0] - 1) // size * size + 1, seen[-1] + 1, size)
    most = max(k for k, chance in enumerate(odds.survivors) if chance)
    for start in starts:
        low = 1 if start == starts[0] else start
        high = most if start == starts[-1] else start + size - 1
        label = f"{low:,}" if low == high else f"{low:,}-{high:,}"
        if high > start + size - 1:
            label = f"{low:,} or more"
        elif low < start:
            label = f"up to {high:,}"
        bars.append((label, fsum(odds.survivors[low : high + 1])))
    return bars


def _histogram(bars: Sequence[tuple[str, float]], width: int, look: Look, red_rows: int = 0) -> Group:
    margin = max(len(label) for label, _ in bars)
    room = max(1, min(_LONGEST_BAR, width - margin - 10))
    peak = max(chance for _, chance in bars)
    lines = []
    for row, (label, chance) in enumerate(bars):
        drawn = bar(chance / peak, room, look), "" if look.mono else _FAILURE_BAR if row < red_rows else _BAR
        lines.append(Text.assemble(f"{label:>{margin}} {percent(chance):>7} ", drawn))
    return Group(*lines)


def render_estimate(odds: Odds, estimate: Estimate, seed: int) -> RenderableType:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column()
    for heading in ("exact", "simulated", "standard error"):
        table.add_column(heading, justify="right")
    exact = percent(odds.win, settled=odds.impossible)
    table.add_row("Chance to win", exact, percent(estimate.win), f"{100 * estimate.win_error:.2g}%")
    table.add_row("Armies left", f"{odds.mean:,.3f}", f"{estimate.mean:,.3f}", f"{estimate.mean_error:.3f}")
    return Group(
        Text(f"{count(estimate.trials, 'simulation')} with the game's rules, seed {seed}", "bold"), table
    )


def damage_chances(damage: Damage, until: float) -> list[float]:
    """The chance of each damage from 0, until what is left of the endless tail is less than `until`."""
    chances, rest = [], damage.at_least(0)
    for dealt in counting():
        chance = damage.chance(dealt)
        chances.append(float(chance))
        if (rest := rest - chance) < until:
            break
    return chances


def render_damage(damage: Damage, width: int, look: Look) -> RenderableType:
    chances = damage_chances(damage, _RARE)
    bars = [(str(dealt), chance) for dealt, chance in enumerate(chances)]
    if rest := damage.at_least(len(chances)):
        bars.append((f"{len(chances)} or more", float(rest)))
    ours = count(damage.attack_dice, f"{damage.combat.title()} die", f"{damage.combat.title()} dice")
    return Group(
        Text(f"{ours} against {damage.defence_dice}: {float(damage.mean):.5g} damage on average.", "bold"),
        Text(f"That is exactly {damage.mean}.", overflow="fold"),
        "",
        Text("Damage dealt in one roll", "bold"),
        _histogram(bars, width, look),
    )


def render_table(win: Floats, floor: int, width: int, look: Look) -> RenderableType:
    """`win[a, d]`, in as many blocks of columns as the width asks for."""
    rows, columns = range(1, win.shape[0]), range(1, win.shape[1])
    parts: list[RenderableType] = [
        Text("Chance to win: attackers down, defenders across.", "bold"),
        Text("Attackers exclude the army that stays behind."),
    ]
    across = max(1, (width - 5) // 7)
    for start in range(0, len(columns), across):
        block = columns[start : start + across]
        parts += ["", Text("     " + "".join(f"{defenders:>6} " for defenders in block), "bold")]
        for attackers in rows:
            line = Text.assemble((f"{attackers:>4} ", "bold"))
            for chance in win[attackers, block].tolist():
                shade = _SHADES[min(int(chance * len(_SHADES)), len(_SHADES) - 1)]
                cell = f"{percent(chance, settled=attackers < floor):>6} "
                line.append(cell, f"{INK} on {shade}")
            parts.append(line)
    return Group(*parts)


def render_curves(win: Floats, mean: Floats, attackers: int, width: int, look: Look) -> RenderableType:
    """n against n, and `attackers` against n, for every n that the grids have defenders for."""
    sizes, each = range(1, win.shape[1]), chart_width(width, least=37)
    charts = []
    for rows, who in ((sizes, "n"), ([attackers] * len(sizes), f"{attackers:,}")):
        chances = ChartLine((100 * win[rows, sizes]).tolist(), _BLUE)
        left = ChartLine(mean[rows, sizes].tolist(), _GREEN)
        charts += [
            line_chart(
                f"{who} against n: chance to win", sizes, [chances], each, look, label="{}%".format, top=100
            ),
            line_chart(f"{who} against n: armies left", sizes, [left], each, look),
        ]
    ahead = [defenders for defenders in sizes if win[attackers, defenders] > 0.5]
    notes = ["Attackers exclude the army that stays behind. A failure leaves 0 armies."]
    if ahead and ahead[-1] < sizes[-1]:
        notes.append(f"With {attackers:,} you beat up to {count(ahead[-1], 'defender')} more often than not.")
    return Group(chart_grid(charts, each, width), *map(Text, notes))
