"""Cuts a huge blitz into stages, so that no record, and no wait for one, grows with the armies.

A stage is an ordinary blitz with a higher floor. The rules and the audit know nothing of stages.
"""

from attrs import evolve as replace

from warlog.rules import commands as c
from warlog.rules.check import check_move
from warlog.rules.dice import Dice
from warlog.rules.moves import battle_between, die_for
from warlog.rules.state import State, known

STAGE_ROLLS = 1_000  # a stage ends at the first fitting roll from here on


def first_stage(state: State, seat: int, blitz: c.Blitz, dice: Dice) -> c.Blitz:
    """The blitz itself, unless it is too long. Then give it again afterwards, for the next stage.

    The stages together roll just what the whole would have.
    """
    check_move(state, seat, blitz)
    armies, defenders = state.position.armies_on(blitz.source), state.position.armies_on(blitz.target)
    battle = battle_between(state, seat, known(state.position.owners[blitz.target]))
    most_at_risk = 1 if battle.one_die_defence else 2
    for number, roll in enumerate(battle.blitz(armies - 1, defenders, die_for(state, dice), blitz.floor), 1):
        armies, defenders = armies - roll.attacker_losses, defenders - roll.defender_losses
        # Near its floor a blitz throws fewer dice, so stop only after a roll that cost all that it risked.
        if number >= STAGE_ROLLS and defenders and roll.attacker_losses >= most_at_risk:
            return replace(blitz, floor=max(armies, blitz.floor))
    return blitz
