"""`warlog odds`: one attack or a chain, tables, curves and damage."""

import re
from dataclasses import dataclass
from typing import Annotated, Any

from cyclopts import App, Group, Parameter

from warlog.cli.options import AsJson, DataFolder, MaybeWhole, Whole, whole_number
from warlog.cli.printing import AsCsv, busy, one_format, print_csv, print_json, screen
from warlog.client.tui.figures import odds as figures
from warlog.odds import MAX_ARMIES, campaign, damage as damage_of, needed, percent, simulate as roll_out
from warlog.odds.plan import whole
from warlog.odds.tables import MAX_GRID, grid
from warlog.rules.combat import COMBATS
from warlog.rules.errors import InputError
from warlog.rules.settings import CombatMode
from warlog.rules.text import armies, count

app = App(name="odds", help="Exact odds for an attack or a chain of attacks, as in: warlog odds 28 10 8 2 1")

MAX_TABLE = 100
_QUICK = 300  # against this many defenders, what it takes to be safe is worked out unasked
_SAFE = 0.9


@Parameter(name="*", group=Group("Battle"))
@dataclass(frozen=True, kw_only=True)
class Rules:
    combat: CombatMode = CombatMode.CLASSIC
    "Which dice are rolled."
    floor: Whole = 1
    "Stop attacking when the source is down to this many armies, the one behind included."
    one_die: bool = False
    "The defender rolls one die only."

    def keywords(self) -> dict[str, Any]:
        if self.one_die and not COMBATS[self.combat].allows_one_die_defence:
            raise InputError(
                f"With {self.combat} dice the defender always rolls in full. Leave out --one-die."
            )
        return {"combat": self.combat.value, "floor": self.floor, "one_die": self.one_die}


@Parameter(name="*", group=Group("Battle"))
@dataclass(frozen=True, kw_only=True)
class PathRules(Rules):
    garrison: Annotated[str, Parameter(metavar="N[,N...]")] = "1"
    "Armies left in each territory on the way: one number for all, or one each, as in 3,1,1."
    on_board: bool = False
    "Count the army that stays behind among the attackers, as the board shows them."

    def garrisons(self) -> list[int]:
        parts = self.garrison.split(",")
        numbers = [number for number in map(whole_number, parts) if number is not None]
        if len(numbers) < len(parts):
            raise InputError("--garrison takes whole numbers, as in 3,1,1.")
        return numbers

    def keywords(self) -> dict[str, Any]:
        each = self.garrisons()
        return super().keywords() | {"garrisons": each[0] if len(each) == 1 else each}


_USUAL_RULES, _USUAL_PATH = Rules(), PathRules()


@app.default
def attack(
    attackers: MaybeWhole = None,
    /,
    *defenders: Whole,
    rules: PathRules = _USUAL_PATH,
    at_least: MaybeWhole = None,
    simulate: MaybeWhole = None,
    seed: Whole = 0,
    json: AsJson = False,
    data: DataFolder = None,
) -> None:
    """Exact odds for an attack or a chain of attacks, as in: warlog odds 28 10 8 2 1

    Parameters
    ----------
    attackers
        Your armies, without the one that stays behind.
    defenders
        The armies in each territory of the path, in order.
    at_least
        Also give the chance of ending with this many armies or more.
    simulate
        Also roll the attack this many times with the game's rules.
    seed
        For the simulation's dice.
    """
    if attackers is None or not defenders:
        raise InputError("Give the attackers and then the defenders, as in: warlog odds 28 10 8 2 1")
    what, behind = ("The armies on the board", 1) if rules.on_board else ("The attackers", 0)
    attackers = whole(attackers, what, 1 + behind, MAX_ARMIES + behind) - behind
    keep = None if at_least is None else whole(at_least, "--at-least", 1, MAX_ARMIES)
    keywords = rules.keywords()
    estimate = None
    if simulate is not None:  # first, so that too many trials are refused at once
        with busy("Rolling the dice"):
            estimate = roll_out(attackers, defenders, simulate, seed=seed, **keywords)
    odds = campaign(attackers, defenders, **keywords)

    if json:
        answer: dict[str, Any] = {
            "attackers": attackers,
            "defenders": defenders,
            "combat": rules.combat.value,
        }
        answer |= {key: getattr(odds, key) for key in ("win", "mean", "variance", "median", "reach")}
        answer |= {"interval_90": odds.interval(0.9), "survivors": odds.survivors}
        answer |= {"defenders_left": odds.defenders_left}
        if keep:
            answer["at_least"] = odds.at_least(keep)
        if estimate:
            keys = ("trials", "win", "win_error", "mean", "mean_error")
            answer["simulation"] = {"seed": seed} | {key: getattr(estimate, key) for key in keys}
        print_json(answer)
        return

    if rules.on_board:
        notes = [f"Of your {attackers + 1:,} on the board, one stays behind."]
    else:
        notes = [f"The {attackers:,} excludes the army that stays behind; --on-board would count it."]
    if sum(defenders) <= _QUICK and max(rules.floor, max(rules.garrisons()) * len(defenders)) <= _QUICK:
        enough = needed(defenders, _SAFE, **keywords)
        notes.append(f"For a {_SAFE:.0%} chance you need {_force(enough, rules)}.")
    if keep:
        notes.append(f"The chance of ending with at least {armies(keep)} is {percent(odds.at_least(keep))}.")
    console, look = screen()
    console.print(figures.render_odds(odds, attackers, defenders, notes, console.width, look))
    if estimate:
        console.print("", figures.render_estimate(odds, estimate, seed))


def _force(attackers: int, rules: PathRules) -> str:
    return f"{attackers + 1:,} armies on the board" if rules.on_board else count(attackers, "attacker")


@app.command(sort_key=0)
def need(
    *defenders: Whole,
    chance: str = "90%",
    rules: PathRules = _USUAL_PATH,
    json: AsJson = False,
    data: DataFolder = None,
) -> None:
    """How many attackers it takes to be this sure of a territory or a path.

    Parameters
    ----------
    defenders
        The armies in each territory of the path, in order.
    chance
        How sure to be: 90%, 90 or 0.9.
    """
    if not defenders:
        raise InputError("Say what to attack, as in: warlog odds need 10 8 --chance 90")
    share = _share(chance)
    with busy("Working it out"):
        attackers = needed(defenders, share, **rules.keywords())
        win = campaign(attackers, defenders, **rules.keywords()).win
    if json:
        print_json({"attackers": attackers, "on_board": attackers + 1, "chance": share, "win": win})
        return
    behind = "" if rules.on_board else ", and excludes the army that stays behind"
    goal = f"For a {100 * share:.15g}% chance against {figures.opponents(defenders)}"
    print(f"{goal} you need {_force(attackers, rules)}.")
    print(f"That gives {percent(win)}{behind}.")


def _share(text: str) -> float:
    if re.fullmatch(r"[0-9]*\.?[0-9]+%?", text):
        number = float(text.removesuffix("%"))
        share = number / 100 if text.endswith("%") or number >= 1 else number
        if 0 < share < 1:
            return share
    raise InputError("The chance must be more than 0% and less than 100%, as in --chance 90.")


@app.command(sort_key=1)
def table(
    attackers: Whole = 10,
    defenders: MaybeWhole = None,
    *,
    rules: Rules = _USUAL_RULES,
    json: AsJson = False,
    csv: AsCsv = False,
    data: DataFolder = None,
) -> None:
    """The chance of winning every battle up to a size.

    Parameters
    ----------
    attackers
        The most attackers.
    defenders
        The most defenders, if not the same.
    """
    one_format(json, csv)
    attackers = whole(attackers, "A table's attackers", 1, MAX_TABLE)
    defenders = whole(attackers if defenders is None else defenders, "A table's defenders", 1, MAX_TABLE)
    win, mean = grid(attackers, defenders, **rules.keywords())
    rows, columns = list(range(1, attackers + 1)), list(range(1, defenders + 1))
    if json:
        axes = {"combat": rules.combat.value, "attackers": rows, "defenders": columns}
        print_json(axes | {"win": win[1:, 1:].tolist(), "mean": mean[1:, 1:].tolist()})
    elif csv:
        print_csv([["attackers", *columns], *([row, *win[row, 1:].tolist()] for row in rows)])
    else:
        console, look = screen()
        console.print(figures.render_table(win, rules.floor, console.width, look))


@app.command(sort_key=2)
def curve(
    attackers: Whole = 20,
    up_to: MaybeWhole = None,
    *,
    rules: Rules = _USUAL_RULES,
    json: AsJson = False,
    csv: AsCsv = False,
    data: DataFolder = None,
) -> None:
    """Plot the chance of winning and the armies left, for n against n and for a fixed attacker.

    Parameters
    ----------
    attackers
        The fixed attacker.
    up_to
        The greatest n; twice the attacker unless given.
    """
    one_format(json, csv)
    attackers = whole(attackers, "A curve's attackers", 1, MAX_GRID)
    most = whole(
        min(2 * attackers, MAX_GRID) if up_to is None else up_to, "A curve's greatest n", 2, MAX_GRID
    )
    win, mean = grid(max(attackers, most), most, **rules.keywords())
    sizes = range(1, most + 1)
    points = {
        name: [
            {"attackers": a, "defenders": d, "win": float(win[a, d]), "mean": float(mean[a, d])}
            for a, d in pairs
        ]
        for name, pairs in (("equal", [(n, n) for n in sizes]), ("fixed", [(attackers, n) for n in sizes]))
    }
    if json:
        print_json({"combat": rules.combat.value, **points})
    elif csv:
        rows = ([name, *point.values()] for name in points for point in points[name])
        print_csv([["curve", "attackers", "defenders", "win", "mean"], *rows])
    else:
        console, look = screen()
        console.print(figures.render_curves(win, mean, attackers, console.width, look))


@app.command(sort_key=3)
def damage(
    attack_dice: Whole,
    defence_dice: Whole,
    /,
    *,
    combat: CombatMode = CombatMode.ARMELLO,
    json: AsJson = False,
    data: DataFolder = None,
) -> None:
    """The damage that one pool of Armello dice deals against another.

    Parameters
    ----------
    attack_dice
        The dice that deal the damage.
    defence_dice
        The dice that shield against it.
    combat
        Which dice are rolled.
    """
    dealt = damage_of(attack_dice, defence_dice, combat=combat.value)
    if json:
        chances = figures.damage_chances(dealt, 1e-15)
        answer = {"mean": float(dealt.mean), "mean_exact": str(dealt.mean), "distribution": chances}
        print_json(answer | {"tail": float(dealt.at_least(len(chances)))})
    else:
        console, look = screen()
        console.print(figures.render_damage(dealt, console.width, look))
