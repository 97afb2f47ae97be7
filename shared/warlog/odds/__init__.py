"""Exact odds for one attack or a chain of attacks. "Attackers" never include the army that stays behind.

The names in `__all__` are public; see docs/odds.md.
"""

from warlog.odds.campaigns import Odds, campaign, needed, percent
from warlog.odds.plan import MAX_ARMIES, MAX_STEPS
from warlog.odds.pools import MAX_DICE, Damage, damage
from warlog.odds.simulation import Estimate, simulate

__all__ = [
    "MAX_ARMIES",
    "MAX_DICE",
    "MAX_STEPS",
    "Damage",
    "Estimate",
    "Odds",
    "campaign",
    "damage",
    "needed",
    "percent",
    "simulate",
]
