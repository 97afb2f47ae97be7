"""Who holds each continent, and what a player still needs of it, as far as the viewer can see."""

from attrs import frozen

from warlog.client.presentation.text.narration import who
from warlog.rules.goals import bonus_receiver
from warlog.rules.state import State
from warlog.rules.text import listing

MOST_NAMED = 4


@frozen
class ContinentStanding:
    name: str
    bonus: int
    holder: int | None
    text: str  # who holds it, and what the viewer needs
    places: tuple[int, ...]  # what they need, or else all of it


def holder_of(state: State, continent: int) -> int | None:
    """The player who is seen to hold all of it, or whom it pays for their team."""
    members, owners = state.board.members[continent], state.position.owners
    if (first := owners[members[0]]) is None or not state.is_seat(first):
        return None
    side = state.side_of(first)
    is_held = all(owners[t] in side for t in members)
    return bonus_receiver(state.board, owners, continent, side) if is_held else None


def still_needed(state: State, continent: int, seat: int) -> list[int]:
    side, owners = state.side_of(seat), state.position.owners
    return [t for t in state.board.members[continent] if owners[t] not in side]


def land_names(state: State, territories: list[int], most: int = MOST_NAMED) -> str:
    """Such as "Peru, Brazil and 5 more"."""
    names = [state.board.territories[t].name for t in territories]
    return listing(names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"])


def continent_standings(state: State, seat: int | None) -> list[ContinentStanding]:
    """`seat` is called "you". For None, they say only who holds what."""
    found = []
    you_have, need = ("Your team has", "needs") if state.settings.teams else ("You have", "need")
    for index, (continent, members) in enumerate(
        zip(state.board.continents, state.board.members, strict=True)
    ):
        holder, needed = holder_of(state, index), [] if seat is None else still_needed(state, index, seat)
        text = _holding(state, index, holder, seat)
        if needed and len(needed) < len(members):
            text += f" {you_have} {len(members) - len(needed)} of {len(members)}"
            text += f", and {need} {land_names(state, needed)}."
        elif needed:
            text += f" {you_have} none of its {len(members)}."
        found.append(
            ContinentStanding(continent.name, continent.bonus, holder, text, tuple(needed or members))
        )
    return found


def _holding(state: State, continent: int, holder: int | None, me: int | None) -> str:
    if holder is not None and state.side_of(holder)[1:]:
        team = "Your team" if me in state.side_of(holder) else f"{state.name_of(holder)}'s team"
        return f"{team} holds it, and the bonus goes to {'you' if holder == me else state.name_of(holder)}."
    if holder is not None:
        return f"{who(state, holder, me)} {'hold' if holder == me else 'holds'} it."
    seen = {state.position.owners[t] for t in state.board.members[continent]} - {None}
    could_be_held = not seen or any(
        owner is not None
        and state.is_seat(owner)
        and seen <= {*state.side_of(owner)}
        and me not in state.side_of(owner)
        for owner in seen
    )
    return "The fog hides whether anyone holds it." if could_be_held else "Nobody holds it."


def continents_text(state: State, seat: int | None) -> str:
    return "\n".join(f"{each.name} {each.bonus:+}: {each.text}" for each in continent_standings(state, seat))
