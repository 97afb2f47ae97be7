"""The exchange rates by which the judge counts everything in armies."""

from attrs import frozen


@frozen
class Weights:
    """Fitted to the results of self-play, then tuned against a mixed field."""

    sharpness: float = 4.5  # a player's chance goes with this power of their strength
    luck: float = 14.0  # strength that everyone has, for the dice and cards still to come
    land: float = 1.1  # each territory, with the army that must stay on it
    income: float = 1.35  # each army a turn that land pays
    border: float = 0.64  # less for each territory that faces an enemy
    lost_land: float = 0.96  # less for each own territory that rivals can take
    rival_lost_land: float = 0.7  # the same for one of theirs
    exposed: float = 0.07  # less for each spare army on such a territory
    idle: float = 0.11  # less for each own army with no enemy next to it
    fist: float = 0.06  # more for each army in the largest own stack
    bonus: float = 1.35  # each army a turn that a continent pays
    rival_bonus: float = 1.5
    breach: float = 1.3  # less for each of those if the continent can be broken
    rival_breach: float = 1.3
    walls: float = 1.45  # more for each if every way in is well manned
    foothold: float = 0.43  # a continent partly held
    prospect: float = 0.55  # the best continent that could be taken next turn
    stamina: float = 0.82  # the part of an invading army that goes on after each conquest
    longer: float = 0.8  # income counts for more on a larger map, by this power of its size
    steady: float = 4.0  # and this much more where no flood of cards will end the game
    card: float = 1.4  # each card
    card_share: float = 0.64  # and more, as a third of a later set
    patience: float = 1.2  # sets that each rival will trade before that later set
    spoils: float = 0.25  # more for armies from captured cards, which arrive in mid-turn
    peril: float = 0.35  # the chance that a rival eliminates someone when they can
    feeding: float = 0.14  # how much cards count for a rival who could capture them
    gutted: float = 0.5  # and more if that is no effort at all
    stalking: float = 0.23  # the same for this seat, a turn later
    mission: float = 0.5  # each army that the mission will no longer cost
    capital: float = 0.35  # the part of its chance that an own capital in danger costs
