"""Says what was wrong with a turn, given one change that recovers most of its loss."""

from warlog.projections.review import changes, harms, omissions
from warlog.projections.review.inquiry import Cause, Inquiry

# By the kind of change, the sharpest claim first. Each makes its own test, and gives None if that fails.
_CLAIMS = {
    changes.OtherGoal: (
        omissions.missed_win,
        omissions.missed_goal,
        harms.gift,
        omissions.missed_card,
        omissions.missed_attack,
        harms.wasted_stack,
        harms.thinned_stack,
    ),
    changes.OtherTrade: (omissions.wrong_trade,),
    changes.FewerAttacks: (
        harms.long_shot,
        harms.gift,
        harms.wasted_stack,
        harms.open_border,
        harms.thinned_stack,
        harms.needless_attack,
    ),
    changes.Rearranged: (harms.gift, harms.open_border, harms.misplaced_armies),
}


def cause_of(change: changes.Change, gain: float) -> Cause | None:
    """None if the change is more than one thing, or if no claim about it passes its test."""
    inquiry = Inquiry(change, gain)
    return next(filter(None, (claim(inquiry) for claim in _CLAIMS.get(type(change), ()))), None)
