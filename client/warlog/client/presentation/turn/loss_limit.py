"""A loss limit is how many more armies this turn's attacks may cost, or None for any number."""

from attrs import evolve as replace

from warlog.client.data.folder import SeatChoices
from warlog.client.presentation.text.attack_path import floor_for
from warlog.client.presentation.text.typed import Route
from warlog.log.timeline import Entry, Timeline
from warlog.rules import commands as c
from warlog.rules.errors import InputError
from warlog.rules.moves import battle_between
from warlog.rules.state import State, known
from warlog.rules.text import count

LIMIT_REACHED = "You have reached your loss limit."
LIMIT_REFUSAL = f"{LIMIT_REACHED} Change the limit to attack again."


def check_limit(move: c.Move | Route, limit: int | None) -> None:
    if limit == 0 and isinstance(move, c.Attack | c.Blitz | Route):
        raise InputError(LIMIT_REFUSAL)


def smaller_limit(one: int | None, other: int | None) -> int | None:
    return min((limit for limit in (one, other) if limit is not None), default=None)


def limit_text(limit: int | None) -> str:
    if limit is None:
        return "Your attacks have no loss limit."
    return f"Your attacks stop after {count(limit, 'more loss', 'more losses')} this turn."


def within_limit(state: State, move: c.Move | Route, limit: int | None) -> c.Move | Route:
    """Every legal attack passes through here, whether it was picked, typed or hinted."""
    if not limit or not isinstance(move, c.Attack | c.Blitz | Route):
        return move
    if isinstance(move, Route):
        return replace(move, limit=smaller_limit(limit, move.limit))
    if isinstance(move, c.Blitz):
        return replace(move, floor=max(move.floor, floor_for(state, move.source, limit)))
    return replace(move, dice=min(move.dice, safe_dice(state, move.source, move.target, limit)))


def safe_dice(state: State, source: int, target: int, limit: int) -> int:
    """As many as a blitz would throw with so few armies left to lose."""
    position = state.position
    battle = battle_between(state, known(position.owners[source]), known(position.owners[target]))
    defence = battle.combat.defence_dice(position.armies_on(target), battle.one_die_defence)
    return battle.combat.blitz_dice(position.armies_on(source) - 1, limit, defence)


def limit_after(limit: int | None, chosen: int | None, before: State, after: State, seat: int) -> int | None:
    """What is left of it in a later position. It ends with the turn; a rewind makes it as `chosen` again."""

    def strength(state: State) -> int:
        position = state.position
        return sum(map(position.armies_on, position.territories_of(seat))) + (position.reserves[seat] or 0)

    if limit is None or after.turns != before.turns:
        return None
    if before.position.attacked > after.position.attacked:
        return max(limit, chosen or 0)
    return max(0, limit - max(0, strength(before) - strength(after))) if after.position.attacked else limit


def limit_on_return(kept: SeatChoices, timeline: Timeline[Entry], seat: int) -> int | None:
    """What is left of a limit that was chosen before leaving the game."""
    limit = kept.limit if timeline.first_move <= kept.limit_at <= timeline.last else None
    for seq in range(kept.limit_at, timeline.last):
        if limit is None:
            break
        limit = limit_after(limit, kept.limit, timeline.state_at(seq), timeline.state_at(seq + 1), seat)
    return limit
