"""The weights by which the evaluator counts everything in armies."""

from attrs import frozen

from warlog.evaluation.survey import CARRY_OVER


@frozen
class Weights:
    """Fitted to the results of self-play, then tuned against bots of several styles."""

    sharpness: float = 4.5  # a player's chance is proportional to this power of their strength
    base_strength: float = 14.0  # strength that everyone has, for the dice and cards still to come
    land: float = 1.1  # each territory, with the army that must stay on it
    income: float = 1.35  # each army a turn that land pays
    border: float = 0.64  # less for each territory that faces an enemy
    lost_land: float = 0.96  # less for each own territory that rivals can take
    rival_lost_land: float = 0.7  # the same for one of theirs
    exposed: float = 0.07  # less for each spare army on such a territory
    idle: float = 0.11  # less for each own army with no enemy next to it
    largest_stack: float = 0.06  # more for each army in the largest own stack
    bonus: float = 1.35  # each army a turn that a continent pays
    rival_bonus: float = 1.5
    breach: float = 1.3  # less for each of those if the continent can be broken
    rival_breach: float = 1.3
    manned_gates: float = 1.45  # more for each if every gate has many armies
    foothold: float = 0.43  # a continent partly held
    prospect: float = 0.55  # the best continent that could be taken next turn
    invader_carry_over: float = CARRY_OVER  # the part of an invading army that goes on after each conquest
    map_size_power: float = 0.8  # income counts for more on a larger map, by this power of its size
    without_escalation: float = 4.0  # and this many times more without escalating cards
    card: float = 1.4  # each card
    card_share: float = 0.64  # and more, as a third of a later set
    sets_per_rival: float = 1.2  # sets that each rival will trade before that later set
    captured_armies: float = 0.25  # more for armies from captured cards, which arrive in mid-turn
    elimination_risk: float = 0.35  # the chance that a rival eliminates someone when they can
    rival_capture: float = 0.14  # how much cards count for a rival who could capture them
    easy_capture: float = 0.5  # and more if that would be easy
    own_capture: float = 0.23  # how much they count for this seat, which must wait a turn
    mission: float = 0.5  # each army that the mission will no longer cost
    capital: float = 0.35  # the part of its chance that an own capital in danger costs
