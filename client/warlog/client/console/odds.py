"""What `warlog odds` prints. `rules` are the keyword arguments of the functions in `warlog.odds`."""

from collections.abc import Sequence
from typing import Any

from warlog.client.console.printing import Format, busy, print_csv, print_json, screen
from warlog.client.tui.figures import odds as figures
from warlog.odds import campaign, damage, needed, percent, simulate
from warlog.odds.tables import grid
from warlog.rules.text import armies, count

_SAFE_CHANCE = 0.9
_QUICK_ARMIES = 300  # up to this size, the attackers needed for the safe chance are quick to work out


def print_attack(
    attackers: int,
    defenders: Sequence[int],
    rules: dict[str, Any],
    *,
    on_board: bool,
    at_least: int | None,
    trials: int | None,
    seed: int,
    as_json: bool,
) -> None:
    """`attackers` never counts the army that stays behind. With `on_board`, the sentences do."""
    estimate = None
    if trials is not None:  # first, so that too many trials are refused at once
        with busy("Rolling the dice"):
            estimate = simulate(attackers, defenders, trials, seed=seed, **rules)
    odds = campaign(attackers, defenders, **rules)

    if as_json:
        answer: dict[str, Any] = {"attackers": attackers, "defenders": defenders, "combat": rules["combat"]}
        answer |= {key: getattr(odds, key) for key in ("win", "mean", "variance", "median", "reach")}
        answer |= {"interval_90": odds.interval(0.9), "survivors": odds.survivors}
        answer |= {"defenders_left": odds.defenders_left}
        if at_least:
            answer["at_least"] = odds.at_least(at_least)
        if estimate:
            keys = ("trials", "win", "win_error", "mean", "mean_error")
            answer["simulation"] = {"seed": seed} | {key: getattr(estimate, key) for key in keys}
        print_json(answer)
        return

    if on_board:
        notes = [f"Of your {attackers + 1:,} on the board, one stays behind."]
    else:
        notes = [f"The {attackers:,} excludes the army that stays behind; --on-board would count it."]
    if _is_quick(defenders, rules):
        enough = needed(defenders, _SAFE_CHANCE, **rules)
        notes.append(f"For a {_SAFE_CHANCE:.0%} chance you need {_force_text(enough, on_board)}.")
    if at_least:
        chance = percent(odds.at_least(at_least))
        notes.append(f"The chance of ending with at least {armies(at_least)} is {chance}.")
    console, look = screen()
    console.print(figures.render_odds(odds, attackers, defenders, notes, console.width, look))
    if estimate:
        console.print("", figures.render_estimate(odds, estimate, seed))


def _is_quick(defenders: Sequence[int], rules: dict[str, Any]) -> bool:
    garrisons = rules["garrisons"]
    largest: int = garrisons if isinstance(garrisons, int) else max(garrisons)
    floor: int = rules["floor"]
    return max(sum(defenders), floor, largest * len(defenders)) <= _QUICK_ARMIES


def _force_text(attackers: int, on_board: bool) -> str:
    return f"{attackers + 1:,} armies on the board" if on_board else count(attackers, "attacker")


def print_need(
    defenders: Sequence[int], chance: float, rules: dict[str, Any], *, on_board: bool, as_json: bool
) -> None:
    with busy("Working it out"):
        attackers = needed(defenders, chance, **rules)
        win = campaign(attackers, defenders, **rules).win
    if as_json:
        print_json({"attackers": attackers, "on_board": attackers + 1, "chance": chance, "win": win})
        return
    behind = "" if on_board else ", and excludes the army that stays behind"
    goal = f"For a {100 * chance:.15g}% chance against {figures.opponents(defenders)}"
    print(f"{goal} you need {_force_text(attackers, on_board)}.")
    print(f"That gives {percent(win)}{behind}.")


def print_table(attackers: int, defenders: int, rules: dict[str, Any], output: Format) -> None:
    win, mean = grid(attackers, defenders, **rules)
    rows, columns = list(range(1, attackers + 1)), list(range(1, defenders + 1))
    if output == "json":
        axes = {"combat": rules["combat"], "attackers": rows, "defenders": columns}
        print_json(axes | {"win": win[1:, 1:].tolist(), "mean": mean[1:, 1:].tolist()})
    elif output == "csv":
        print_csv([["attackers", *columns], *([row, *win[row, 1:].tolist()] for row in rows)])
    else:
        console, look = screen()
        console.print(figures.render_table(win, rules["floor"], console.width, look))


def print_curves(attackers: int, up_to: int, rules: dict[str, Any], output: Format) -> None:
    win, mean = grid(max(attackers, up_to), up_to, **rules)
    sizes = range(1, up_to + 1)
    points = {
        name: [
            {"attackers": a, "defenders": d, "win": float(win[a, d]), "mean": float(mean[a, d])}
            for a, d in pairs
        ]
        for name, pairs in (("equal", [(n, n) for n in sizes]), ("fixed", [(attackers, n) for n in sizes]))
    }
    if output == "json":
        print_json({"combat": rules["combat"], **points})
    elif output == "csv":
        rows = ([name, *point.values()] for name in points for point in points[name])
        print_csv([["curve", "attackers", "defenders", "win", "mean"], *rows])
    else:
        console, look = screen()
        console.print(figures.render_curves(win, mean, attackers, console.width, look))


def print_damage(attack_dice: int, defence_dice: int, combat: str, as_json: bool) -> None:
    dealt = damage(attack_dice, defence_dice, combat=combat)
    if as_json:
        chances = figures.damage_chances(dealt, 1e-15)
        answer = {"mean": float(dealt.mean), "mean_exact": str(dealt.mean), "distribution": chances}
        print_json(answer | {"tail": float(dealt.at_least(len(chances)))})
    else:
        console, look = screen()
        console.print(figures.render_damage(dealt, console.width, look))
