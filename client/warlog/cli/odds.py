"""`warlog odds`: one attack or a chain, tables, curves and damage."""

import re
from dataclasses import dataclass
from typing import Annotated, Any

from cyclopts import App, Group, Parameter

from warlog.cli.options import AsCsv, AsJson, DataFolder, MaybeWhole, Whole, output_format, whole_number
from warlog.client.console.odds import print_attack, print_curves, print_damage, print_need, print_table
from warlog.odds import MAX_ARMIES
from warlog.odds.plan import whole
from warlog.odds.tables import MAX_GRID
from warlog.rules.combat import COMBATS
from warlog.rules.errors import InputError
from warlog.rules.settings import CombatMode

app = App(name="odds", help="Exact odds for an attack or a chain of attacks, as in: warlog odds 28 10 8 2 1")

MAX_TABLE = 100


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

    def keywords(self) -> dict[str, Any]:
        numbers = [whole_number(part) for part in self.garrison.split(",")]
        if None in numbers:
            raise InputError("--garrison takes whole numbers, as in 3,1,1.")
        return super().keywords() | {"garrisons": numbers[0] if len(numbers) == 1 else numbers}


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
    at_least = None if at_least is None else whole(at_least, "--at-least", 1, MAX_ARMIES)
    print_attack(
        attackers,
        defenders,
        rules.keywords(),
        on_board=rules.on_board,
        at_least=at_least,
        trials=simulate,
        seed=seed,
        as_json=json,
    )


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
    print_need(defenders, _parse_chance(chance), rules.keywords(), on_board=rules.on_board, as_json=json)


def _parse_chance(text: str) -> float:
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
    output = output_format(json, csv)
    attackers = whole(attackers, "A table's attackers", 1, MAX_TABLE)
    defenders = whole(attackers if defenders is None else defenders, "A table's defenders", 1, MAX_TABLE)
    print_table(attackers, defenders, rules.keywords(), output)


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
    output = output_format(json, csv)
    attackers = whole(attackers, "A curve's attackers", 1, MAX_GRID)
    most = whole(
        min(2 * attackers, MAX_GRID) if up_to is None else up_to, "A curve's greatest n", 2, MAX_GRID
    )
    print_curves(attackers, most, rules.keywords(), output)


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
    print_damage(attack_dice, defence_dice, combat.value, json)
