"""The facts of a turn that a story may tell."""

from warlog.projections.review.chance import likely_prize
from warlog.projections.review.findings import Deeds
from warlog.projections.review.turns import Turn
from warlog.rules import events as e


def deeds_of(turn: Turn) -> Deeds:
    events = [event for move in turn.moves for event in move.events]
    attacks = [event for event in events if isinstance(event, e.Attacked)]
    owners = turn.end.position.owners
    placed = [(event.territory, event.territory) for event in events if isinstance(event, e.ArmiesPlaced)]
    return Deeds(
        likely_prize(turn.start),
        sum(event.armies for event in events if isinstance(event, e.CardsTraded)),
        sum(attack.attacker_losses for attack in attacks),
        next((attack.target for attack in reversed(attacks) if owners[attack.target] != turn.seat), None),
        tuple(dict.fromkeys((attack.source, attack.target) for attack in attacks) or placed[:1]),
    )
