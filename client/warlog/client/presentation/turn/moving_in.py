"""How many armies move into a conquest, unless the player says otherwise."""

from warlog.client.presentation.text.attack_path import next_steps
from warlog.rules.state import State


def usual_move_in(state: State, allowed: range) -> int:
    """All of them. Under the trench only those who stay can attack on, so each front gets its share."""
    position, conquest = state.position, state.position.conquest
    if not state.settings.trench or conquest is None:
        return allowed[-1]
    if not next_steps(state, [conquest.source]):
        return allowed[-1]
    half = position.armies_on(conquest.source) // 2
    return max(allowed[0], half) if next_steps(state, [conquest.target]) else allowed[0]
