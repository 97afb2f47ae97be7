"""How bots end a game with the trench, in which careful players can avoid each other for ever.

An army moves one step a turn, so it can always walk away from a larger one. Only fresh armies can
reach it. So a besieger throws all that it gets at its weakest neighbour, and wears that stack down.
"""

from math import ceil

from warlog.bots.api import View, state_in
from warlog.rules import commands as c
from warlog.rules.combat import MAX_ATTACK_DICE

MARGIN = 1.2  # attackers for each defender
LIKELY = 0.6  # with this chance, it attacks down to its last army
SIEGE_ROUND = 15
LAST_ROUNDS = 5  # so near a round limit, land counts for more than a siege


def is_siege_time(view: View, without_trench_from: int | None = None) -> bool:
    first = SIEGE_ROUND if view.settings.trench else without_trench_from
    limit = view.settings.max_rounds
    is_ending = limit is not None and limit - view.round < LAST_ROUNDS
    return first is not None and view.round >= first and not is_ending


def weakest_neighbour(view: View) -> int | None:
    """The rival with the fewest armies, of those whom the seat's land borders."""
    near = {view.owners[enemy] for own in view.territories() for enemy in view.enemies(own)}
    rivals = [player for player in view.players if player in near]
    position = state_in(view).position
    return min(rivals, key=lambda rival: position.army_total(rival).seen, default=None)


def siege_move(view: View) -> c.Move | None:
    """None where the siege needs nothing, so that the bot's usual play goes on."""
    choices, victim = view.choices, weakest_neighbour(view)
    if victim is None:
        return None
    if choices.sets:
        return c.Trade(choices.sets[0])
    fronts = _fronts(view, victim)
    if choices.to_place:
        return _place(view, fronts)
    if conquest := view.conquest:
        has_more_to_do = any(conquest.source in sources for sources in fronts.values())
        return c.MoveIn(choices.move_in[0]) if has_more_to_do else None
    return _attack(view, fronts)


def _fronts(view: View, victim: int) -> dict[int, list[int]]:
    """The victim's land that can be attacked in this turn, the weakest first, each with its attackers."""
    bases = set(view.territories()) - set(view.dug_in)
    fronts = {
        target: [source for source in view.board.approaches[target] if source in bases]
        for target in sorted(view.territories(victim), key=view.armies.__getitem__)
    }
    return {target: sources for target, sources in fronts.items() if sources}


def _place(view: View, fronts: dict[int, list[int]]) -> c.Place | None:
    """Enough for each attack in turn. What is left goes against the largest army."""
    spare, to_place, source = list(view.armies), view.choices.to_place, None
    for target, sources in fronts.items():
        source = max(sources, key=spare.__getitem__)
        spare[source] -= ceil(MARGIN * view.armies[target]) + MAX_ATTACK_DICE
        if spare[source] < 1:
            return c.Place(source, min(to_place, 1 - spare[source]))
    return None if source is None else c.Place(source, to_place)


def _attack(view: View, fronts: dict[int, list[int]]) -> c.Blitz | None:
    """Against a larger army it rolls for as long as it has three dice, which kill more than they lose."""
    for target, sources in fronts.items():
        source = max(sources, key=view.armies.__getitem__)
        if target in view.choices.targets(source):
            if view.win_chance(source, target) >= LIKELY:
                return c.Blitz(source, target)
            if view.choices.spare(source) > MAX_ATTACK_DICE:
                return c.Blitz(source, target, MAX_ATTACK_DICE)
    return None
