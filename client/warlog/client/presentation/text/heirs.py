"""What becomes of the land and cards of a teammate who resigns, in words."""

from attrs import evolve as replace

from warlog.rules.events import Inherited
from warlog.rules.settings import CardMode
from warlog.rules.state import State
from warlog.rules.teams import heir_of
from warlog.rules.text import count
from warlog.rules.update import updated


def bequest(state: State, seat: int, me: int | None) -> str:
    """Such as "land and cards go to Cy when this turn ends". Empty if there is nothing to pass on."""
    if (heir := heir_of(state, seat)) is None:
        return ""
    what = "land goes" if state.settings.cards is CardMode.NONE else "land and cards go"
    when = "this turn" if state.position.round else "the setup"
    return f"{what} to {'you' if heir == me else state.name_of(heir)} when {when} ends"


def cost_of_resigning(state: State, seat: int) -> str:
    seats = tuple(replace(each, resigned=True) if n == seat else each for n, each in enumerate(state.seats))
    passing = bequest(updated(state, seats=seats), seat, None)
    return f"Your {passing}." if passing else "Your armies stay and defend."


def inheritance_text(event: Inherited, state: State, me: int | None) -> str:
    """It follows the heir's name. How much land it was is left out, since the fog may hide that."""
    whose = "your" if event.seat == me else f"{state.name_of(event.seat)}'s"
    return f"inherited {whose} land" + (f" and {count(len(event.cards), 'card')}" if event.cards else "")
