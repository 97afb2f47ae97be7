"""The prompts for when it is not simply the viewer's move."""

from warlog.client.net.link import Link
from warlog.client.presentation.core.actions import LEAVE, Do, offer
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.core.wording import (
    Emphasis,
    Happened,
    Prompt,
    Who,
    Wording,
    Words,
    bad,
    quiet,
)
from warlog.client.presentation.text.narration import outcome_text
from warlog.client.presentation.text.setup import is_setting_up
from warlog.rules.state import Stage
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


def halted(view: GameView, link: Link, *, is_stalled: bool) -> Prompt | None:
    """The prompt for a moment in which nobody can move, if this is one."""
    state = view.state
    if state.stage is Stage.OVER:
        outcome, results = Words(outcome_text(state, view.me)), offer("results", Do.CONFIRM)
        text = outcome, " ", Do.CONFIRM, " for what comes next."
        controls = results, LEAVE, offer("feed", Do.FEED)
        return Prompt("GAME OVER", (text,), controls, task=(outcome,), buttons=(results,))
    if link.notice or is_stalled:
        leaving = LEAVE if link.seat is None else offer("leave; the seat is kept", Do.LEAVE)
        return Prompt("WAIT", ((bad(link.notice or "Waiting for the server..."),),), (leaving,), Emphasis.BAD)
    if not state.paused:
        return None
    paused = "The host has paused the game."
    if link.is_host:
        task = paused, " The menu has Resume."
        return Prompt("PAUSED", ((paused, " ", Do.MENU, " has Resume."),), TABLE_CONTROLS, task=task)
    return Prompt("PAUSED", ((paused, quiet(" Chat is still open.")),), TABLE_CONTROLS, task=(paused,))


def waiting(view: GameView, *, behind: bool, hosting: bool, hurries: bool = False) -> Prompt:
    state, mover = view.state, view.state.position.turn
    task: Wording = ()
    text: Wording = (Happened(line),) if (line := view.movers_move) else (Who(mover), " is to move.")
    if view.is_away(mover) and not state.seats[mover].bot:
        text = task = Who(mover), bad(" is away.")
        if hosting:
            text += (" ", Do.MENU, " lets a bot play for them.")
            task += (" The menu lets a bot play for them.",)
    controls = []
    if hurries:
        controls += [HURRY, offer("pace", Do.FEWER, Do.MORE)]
    elif behind:
        controls.append(offer("skip ahead", Do.CONFIRM))
    if is_setting_up(state):
        controls.append(PLACE_THE_REST)
    controls += [offer("cards", Do.CARDS), *TABLE_CONTROLS, LEAVE]
    return Prompt("WAIT", (text,), tuple(controls), mover, task=task)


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
        text = f"Waiting for {listing([state.name_of(each) for each in awaited_voters(state)])} to agree."
        withdraw = (offer("withdraw", Do.BACK),) if mover == seat else ()
        return Prompt("REWIND", ((text,),), (*withdraw, *TABLE_CONTROLS), buttons=withdraw)
    asked = (Who(voter, 10), ": ") if view.me is None else ()
    answers = offer("yes", Do.AGREE), "  ", offer("no", Do.REFUSE)
    texts = tuple((*asked, "May ", Who(mover, n), " start this turn again? ", *answers) for n in (14, 7))
    controls = offer("agree", Do.AGREE), offer("refuse", Do.REFUSE)
    return Prompt("REWIND", texts, controls, buttons=controls)
