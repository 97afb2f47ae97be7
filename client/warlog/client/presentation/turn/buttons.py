"""A turn for a finger: what to do next with no key in it, and the buttons that go with that."""

from warlog.client.presentation.core.actions import Amount, Control, Do, offer
from warlog.client.presentation.core.wording import Land, Wording, Words
from warlog.client.presentation.text.narration import move_text
from warlog.client.presentation.turn.selection import Selection
from warlog.rules.cards import set_value
from warlog.rules.settings import FortifyMode
from warlog.rules.state import Phase
from warlog.rules.text import armies, count

Task = tuple[Wording, tuple[Control, ...]]

_BACK, _PLAN = offer("back", Do.BACK), offer("plan", Do.PLAN)


def task_of(picked: Selection) -> Task:
    state, choices, cursor = picked.state, picked.choices, picked.cursor
    here = "" if cursor is None or cursor not in picked.legal() else state.board.territories[cursor].name
    if picked.hint:
        return ("Hint: ", Words(move_text(state, picked.hint.move)), "."), (offer("do it", Do.CONFIRM), _BACK)
    if choices.must_trade:
        text = f"With {len(state.position.hands[picked.seat])} cards you must trade a set."
        trade = offer(f"trade for {armies(set_value(state, choices.sets[0]))}", Do.CONFIRM)
        return (text,), (trade, offer("choose the cards", Do.CARDS))
    match choices.phase:
        case Phase.CLAIM:
            return ("Tap a free territory to claim it.",), ()
        case Phase.CAPITAL:
            return ("Tap your land to choose a secret capital.",), (
                offer(f"choose {here}", Do.CONFIRM),
            ) * bool(here)
        case Phase.DEPLOY | Phase.REINFORCE:
            some = picked.amount if picked.has_own_amount else "one"
            reminder = " You have a set to trade." * bool(choices.sets)
            task = (
                Words(f"{armies(choices.to_place)} to place."),
                f" Tap your land to put {some} there.{reminder}",
            )
            return task, (offer(f"put {picked.amount} on {here}", Do.CONFIRM),) * bool(here)
        case Phase.ATTACK:
            return _attacking(picked)
        case Phase.MOVE_IN:
            least = offer(f"only {choices.move_in[0]}", Do.LEAST)
            return _moving(picked), (
                offer(f"move {picked.amount} in", Do.CONFIRM),
                *[least] * (len(choices.move_in) > 1),
            )
    if picked.target is not None:
        ends = " and end turn" * (state.settings.fortify is not FortifyMode.UNLIMITED)
        return _moving(picked), (offer(f"move {picked.amount}{ends}", Do.CONFIRM), _BACK)
    if picked.source is not None:
        return ("From ", Land(picked.source, with_armies=True), ": tap where to send them."), (
            offer("cancel", Do.BACK),
        )
    nothing_picked = (
        "Fortify: tap the land to move armies from, or end your turn."
        if picked.legal()
        else "No army can move.",
    )
    return nothing_picked, (offer("end turn", Do.END),)


def _attacking(picked: Selection) -> Task:
    source, target, path = picked.source, picked.target, picked.path
    if source is None and not picked.choices.attacks:
        return ("Nothing can attack.",), (offer("go on to fortify", Do.END),)
    if source is None:
        return (Words("Attack:"), " tap one of your territories, or the one that you want."), ()
    if picked.limiting:
        fewer = range(1, picked.choices.most_dice(source)) if target is not None else ()
        rolls = (offer(f"roll {count(n, 'die', 'dice')}", Do.BACK, Amount(n), Do.LEAST) for n in fewer)
        return ("Stop after losing ", Words(armies(picked.amount))), (offer("set", Do.CONFIRM), *rolls, _BACK)
    start = Land(source, with_armies=True)
    if path:
        steps = (piece for step in path for piece in (" → ", Land(step)))
        route = (start, *steps) if len(path) < 4 else (start, f" → {len(path)} steps to ", Land(path[-1]))
        return route, (offer("launch", Do.CONFIRM), offer("step back", Do.ERASE), offer("cancel", Do.BACK))
    if path is not None:
        return ("Tap each territory of a path from ", start, "."), (offer("cancel", Do.BACK),)
    if target is None:
        return ("From ", start, ": tap a target."), ()
    blitz = offer(f"blitz to {picked.floor}" if picked.floor > 1 else "blitz", Do.CONFIRM)
    buttons = blitz, offer("roll once", Do.LEAST), offer("limit", Do.LIMIT), _PLAN
    return (start, " → ", Land(target, with_armies=True)), buttons


def _moving(picked: Selection) -> Wording:
    assert picked.source is not None and picked.target is not None
    stay = picked.state.position.armies_on(picked.source) - picked.amount
    return (
        "Move ",
        Words(str(picked.amount)),
        " to ",
        Land(picked.target),
        f", leaving {stay} in ",
        Land(picked.source),
        ".",
    )


def pickable(picked: Selection) -> list[int]:
    """The territories on which a tap does something."""
    if picked.choices.must_trade or picked.choices.phase in (None, Phase.MOVE_IN):
        return []
    return sorted({*picked.targets(), *(picked.legal() if picked.path is None else ())})
