"""The prompts for when it is not simply the viewer's move."""

from warlog.client.net.link import Link
from warlog.client.presentation.core.actions import LEAVE, Do, offer
from warlog.client.presentation.core.hosting import host_offer, stand_in_note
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
from warlog.rules.state import Stage, State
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


def _may_return(link: Link) -> bool:
    return link.is_adjourned and link.seat is not None and link.state.stage is Stage.PLAYING


def how_to_return(link: Link, resume_command: str) -> str:
    """For a terminal, once the host has stopped the server."""
    return f"Another day, `{resume_command}` goes on with it." if resume_command and _may_return(link) else ""


def halted(view: GameView, link: Link, resume_command: str, *, is_stalled: bool) -> Prompt | None:
    """The prompt for a moment in which nobody can move, if this is one."""
    state = view.state
    if state.stage is Stage.OVER:
        outcome, results = Words(outcome_text(state, view.me)), offer("results", Do.CONFIRM)
        text = outcome, " ", Do.CONFIRM, " for what comes next."
        controls = results, LEAVE, offer("feed", Do.FEED)
        return Prompt("GAME OVER", (text,), controls, task=(outcome,), buttons=(results,))
    if link.notice or is_stalled:
        leaving = LEAVE if link.seat is None else offer("leave; the seat is kept", Do.LEAVE)
        why = bad(link.notice or "Waiting for the server...")
        by_phone = (why, " Another day, scan the new code and tap your name.") if _may_return(link) else ()
        by_terminal = how_to_return(link, resume_command)
        return Prompt("WAIT", ((why,),), (leaving,), Emphasis.BAD, remark=by_terminal, task=by_phone)
    if not state.paused:
        return None
    if state.is_unattended:
        paused, go_on = "Everyone ran out of time, so the game is paused.", offer("go on", Do.CONFIRM)
        if not may_go_on(state, link):
            return Prompt("PAUSED", ((paused,),), TABLE_CONTROLS)
        with_key = paused, " ", Do.CONFIRM, " goes on."
        return Prompt("PAUSED", (with_key,), (go_on, *TABLE_CONTROLS), task=(paused,), buttons=(go_on,))
    paused = "The host has paused the game."
    if offered := host_offer(link):
        with_key = paused, " ", Do.MENU, f" lets you {offered.label} as host."
        task = paused, f" The menu lets you {offered.label} as host."
        return Prompt("PAUSED", (with_key,), TABLE_CONTROLS, task=task)
    if note := stand_in_note(link):
        away = f"The host paused, and is away. {note}"
        return Prompt("PAUSED", ((away,),), TABLE_CONTROLS, task=(away,))
    if link.is_host:
        task = paused, " The menu has Resume."
        return Prompt("PAUSED", ((paused, " ", Do.MENU, " has Resume."),), TABLE_CONTROLS, task=task)
    return Prompt("PAUSED", ((paused, quiet(" Chat is still open.")),), TABLE_CONTROLS, task=(paused,))


def may_go_on(state: State, link: Link) -> bool:
    return state.is_unattended and (link.seat is not None or link.is_host)


def _absence(view: GameView, link: Link) -> tuple[Wording, Wording] | None:
    """If the player to move is away, what can be done about it: with keys, and without."""
    mover = view.state.position.turn
    if not view.is_away(mover) or view.state.seats[mover].bot:
        return None
    away: Wording = Who(mover), bad(" is away.")
    if link.is_host:
        remedy = " lets a bot play for them."
    elif offered := host_offer(link):
        remedy = f" lets you {offered.label} as host."
    else:
        if (note := stand_in_note(link)) and view.host_role(mover):
            away = Who(mover), ", the host,", bad(" is away."), f" {note}"
        elif note:
            away += (f" So is the host. {note}",)
        return away, away
    return (*away, " ", Do.MENU, remedy), (*away, f" The menu{remedy}")


def waiting(view: GameView, link: Link, *, behind: bool, hurries: bool) -> Prompt:
    state, mover = view.state, view.state.position.turn
    move: Wording = (Happened(line),) if (line := view.movers_move) else (Who(mover), " is to move.")
    text, task = _absence(view, link) or (move, ())
    controls = []
    if hurries:
        controls += [HURRY, offer("pace", Do.FEWER, Do.MORE)]
    elif behind:
        controls.append(offer("skip ahead", Do.CONFIRM))
    if is_setting_up(state):
        controls.append(PLACE_THE_REST)
    controls += [offer("cards", Do.CARDS), *TABLE_CONTROLS, LEAVE]
    return Prompt("WAIT", (text,), tuple(controls), mover, task=task)


def placing_the_rest(view: GameView, link: Link) -> Prompt:
    placing = "The rest is being placed for you."
    text, task = _absence(view, link) or ((placing, " ", Do.AUTO, " stops it."), (placing,))
    return Prompt("SET UP", (text,), (offer("stop", Do.AUTO), *TABLE_CONTROLS, LEAVE), task=task)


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
