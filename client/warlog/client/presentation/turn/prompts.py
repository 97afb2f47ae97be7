"""The prompts for when it is not simply the viewer's move."""

from warlog.client.presentation.core.actions import LEAVE, Do, offer
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.core.wording import Happened, Prompt, Who, Wording, bad, quiet
from warlog.client.presentation.turn.setup import is_setting_up
from warlog.rules.table_commands import awaited_voters
from warlog.rules.text import listing

PLACE_THE_REST = offer("place the rest for me", Do.AUTO)
HURRY = offer("hurry the bots", Do.CONFIRM)
TABLE_CONTROLS = (
    offer("chat", Do.CHAT),
    offer("menu", Do.MENU),
    offer("command", Do.COMMAND),
    offer("players", Do.PLAYERS),
    offer("continents", Do.CONTINENTS),
)


def waiting(view: GameView, *, behind: bool, hosting: bool, hurries: bool = False) -> Prompt:
    state, mover = view.state, view.state.position.turn
    task: Wording = ()
    text: Wording = (Happened(line),) if (line := view.movers_move) else (Who(mover), " is to move.")
    if view.is_away(mover) and not state.seats[mover].bot:
        away = Who(mover), bad(" is away.")
        text = (*away, *(" ", Do.MENU, " lets a bot play for them.") * hosting)
        task = (*away, " The menu lets a bot play for them." * hosting)
    pacing = (
        (HURRY, offer("pace", Do.FEWER, Do.MORE)) if hurries else (offer("skip ahead", Do.CONFIRM),) * behind
    )
    placing = (PLACE_THE_REST,) * is_setting_up(state)
    controls = (*pacing, *placing, offer("cards", Do.CARDS), *TABLE_CONTROLS, LEAVE)
    return Prompt("WAIT", (text,), controls, mover, task=task)


def placing_the_rest() -> Prompt:
    text = "The rest is being placed for you.", " ", Do.AUTO, " stops it."
    return Prompt("SET UP", (text,), (offer("stop", Do.AUTO), *TABLE_CONTROLS, LEAVE), task=text[:1])


def campaigning(view: GameView) -> Prompt:
    text = Happened(view.latest_move), quiet("  Any key stops it.")
    mover, stop = view.state.position.turn, offer("stop", Do.BACK)
    return Prompt("CAMPAIGN", (text,), colour=mover, task=text[:1], buttons=(stop,))


def rewinding(view: GameView, seat: int, voter: int | None) -> Prompt:
    """`voter` is someone at this screen who has yet to answer."""
    state, mover = view.state, view.state.position.turn
    if voter is None:
        names = listing([state.name_of(each) for each in awaited_voters(state)])
        controls = (*[offer("withdraw", Do.BACK)] * (mover == seat), *TABLE_CONTROLS)
        withdraw = controls[:1] * (mover == seat)
        return Prompt("REWIND", ((f"Waiting for {names} to agree.",),), controls, buttons=withdraw)
    asked = (Who(voter, 10), ": ") * (view.me is None)
    answers = offer("yes", Do.AGREE), "  ", offer("no", Do.REFUSE)
    texts = tuple((*asked, "May ", Who(mover, n), " start this turn again? ", *answers) for n in (14, 7))
    controls = offer("agree", Do.AGREE), offer("refuse", Do.REFUSE)
    return Prompt("REWIND", texts, controls, buttons=controls)
