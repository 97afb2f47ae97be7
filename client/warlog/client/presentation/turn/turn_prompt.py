"""The prompt on the viewer's own turn. Each step is worded for a keyboard and for a touch screen."""

from attrs import evolve as replace

from warlog.client.presentation.core.actions import (
    ARROWS,
    DIGITS,
    LEFT,
    RIGHT,
    Amount,
    Control,
    Do,
    Nth,
    offer,
)
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.core.wording import Land, Prompt, Slider, Who, Wording, Words
from warlog.client.presentation.text.hints import hints_allowed
from warlog.client.presentation.text.narration import move_text
from warlog.client.presentation.text.setup import is_setting_up
from warlog.client.presentation.turn.prompts import PLACE_THE_REST, TABLE_CONTROLS
from warlog.client.presentation.turn.selection import TARGET_LETTERS, Selection
from warlog.rules.cards import set_value
from warlog.rules.commands import Move
from warlog.rules.settings import FortifyMode, Mode
from warlog.rules.state import Phase, known
from warlog.rules.text import armies, count

_MOVE, _NEXT, _BACK = offer("move", *ARROWS), offer("next", Do.NEXT), offer("back", Do.BACK)
_TYPE_NUMBER, _SLIDE = offer("how many", *DIGITS), offer("how many", LEFT, RIGHT, *DIGITS)
_CANCEL, _END_ATTACKS = offer("cancel", Do.BACK), offer("end attacks", Do.END)
_LIMIT, _PLAN = offer("loss limit", Do.LIMIT), offer("plan a path", Do.PLAN)
_STOP, _TO = Words("."), Words(" → ")


def turn_prompt(view: GameView, picked: Selection) -> Prompt:
    state, choices, prompt = view.state, picked.choices, _next_step(picked)
    controls = list(prompt.controls)
    if choices.may_undo:
        controls.insert(min(2, len(controls)), offer("undo", Do.UNDO))
    if choices.sets and not choices.must_trade:
        controls.insert(0, offer(f"trade +{set_value(state, choices.sets[0])}", Do.CARDS))
    if is_setting_up(state):
        controls.insert(0, PLACE_THE_REST)
    if hints_allowed(state):
        controls.append(offer("hint", Do.HINT))
    if not choices.sets:
        has_only_mission = state.settings.mode is Mode.MISSION and not state.position.round
        controls.append(offer("mission" if has_only_mission else "cards", Do.CARDS))
    whose = (Who(picked.seat, 9), ": ") if view.me is None else ()  # at a shared keyboard nobody is "you"
    return replace(
        prompt,
        wordings=tuple((*whose, *wording) for wording in prompt.wordings),
        controls=(*controls, *TABLE_CONTROLS),
        colour=picked.seat,
        task=(*whose, *prompt.task),
    )


def _next_step(picked: Selection) -> Prompt:
    if picked.hint:
        return _hinted(picked, picked.hint.move)
    if picked.choices.must_trade:
        return _trading(picked)
    match picked.choices.phase:
        case Phase.CLAIM | Phase.CAPITAL:
            return _choosing_land(picked)
        case Phase.DEPLOY | Phase.REINFORCE:
            return _placing(picked)
        case Phase.ATTACK:
            return _attacking(picked)
        case Phase.MOVE_IN:
            allowed = picked.choices.move_in
            controls = offer("move in", Do.CONFIRM), offer("fewest", Do.LEAST), _SLIDE
            most, least = offer(f"move {picked.amount} in", Do.CONFIRM), offer(f"only {allowed[0]}", Do.LEAST)
            return _moving(picked, "MOVE IN", controls, (most, least) if len(allowed) > 1 else (most,))
    return _fortifying(picked)


def _hinted(picked: Selection, move: Move) -> Prompt:
    advised = Words(move_text(picked.state, move)), "."
    controls, buttons = ((offer(label, Do.CONFIRM), _BACK) for label in ("follow the hint", "do it"))
    return Prompt(
        "HINT", ((Do.CONFIRM, " to ", *advised),), controls, task=("Hint: ", *advised), buttons=buttons
    )


def _trading(picked: Selection) -> Prompt:
    must = f"With {len(picked.state.position.hands[picked.seat])} cards you must trade"
    worth, choose = set_value(picked.state, picked.choices.sets[0]), offer("choose the cards", Do.CARDS)
    return Prompt(
        "TRADE",
        ((f"{must}. ", Do.CONFIRM, " takes the best set: ", Words(f"+{worth}")),),
        (offer("trade", Do.CONFIRM), choose),
        task=(f"{must} a set.",),
        buttons=(offer(f"trade for {armies(worth)}", Do.CONFIRM), choose),
    )


def _legal_cursor(picked: Selection) -> int | None:
    return picked.cursor if picked.cursor in picked.legal() else None


def _at_cursor(picked: Selection, verb: str, otherwise: str, width: int = 30) -> Wording:
    cursor = _legal_cursor(picked)
    return (Do.NEXT, otherwise) if cursor is None else (Do.CONFIRM, f" {verb} ", Land(cursor, width))


def _cursor_button(picked: Selection, label: str) -> tuple[Control, ...]:
    if (cursor := _legal_cursor(picked)) is None:
        return ()
    return (offer(f"{label} {picked.state.board.territories[cursor].name}", Do.CONFIRM),)


def _choosing_land(picked: Selection) -> Prompt:
    controls = _NEXT, _MOVE, offer("find", Do.FIND)
    if picked.choices.phase is Phase.CLAIM:
        text = "Take a free territory. ", *_at_cursor(picked, "claims", " goes to one.")
        return Prompt("CLAIM", (text,), controls, task=("Tap a free territory to claim it.",))
    text = "Choose your secret capital. ", *_at_cursor(picked, "takes", " goes to one.")
    task = ("Tap your land to choose a secret capital.",)
    return Prompt("CAPITAL", (text,), controls, task=task, buttons=_cursor_button(picked, "choose"))


def _placing(picked: Selection) -> Prompt:
    to_place = Words(f"{armies(picked.choices.to_place)} to place.")
    per_tap = picked.amount if picked.has_own_amount else "one"
    reminder = " You have a set to trade." if picked.choices.sets else ""
    return Prompt(
        "PLACE" if picked.state.position.round else "SET UP",
        tuple((to_place, *keys) for keys in _keys_for_placing(picked)),
        (_NEXT, _MOVE, _TYPE_NUMBER),
        task=(to_place, f" Tap your land to put {per_tap} there.{reminder}"),
        buttons=_cursor_button(picked, f"put {picked.amount} on"),
    )


def _keys_for_placing(picked: Selection) -> list[Wording]:
    left, sets, cursor = picked.choices.to_place, picked.choices.sets, picked.cursor
    if cursor is None or cursor not in picked.choices.placements:
        return [(" Click your own land, or ", Do.NEXT, " goes to it.")]
    some = str(picked.amount) if picked.has_own_amount or left == 1 else "all"
    long, short = ((" ", Do.CONFIRM, f" puts {some} on ", Land(cursor, width)) for width in (30, 9))
    one = ", ", Do.LEAST, " one."
    if sets:
        trade = " ", Do.CARDS, f" trades a set: +{set_value(picked.state, sets[0])}."
        return [(*trade, *long, *one), (*trade, *short)]
    more = known(picked.state.position.reserves[picked.seat]) - left
    full = f" {more} more follow." if more else "", *long, *one
    return [(*full, " Or click your land."), full, (*long, *one), (*short, *one)]


def _attacking(picked: Selection) -> Prompt:
    source, target = picked.source, picked.target
    if source is None and not picked.choices.attacks:
        return Prompt(
            "ATTACK",
            (("Nothing can attack. ", Do.END, " goes on to fortify."),),
            (_END_ATTACKS,),
            task=("Nothing can attack.",),
            buttons=(offer("go on to fortify", Do.END),),
        )
    if source is None:
        return Prompt(
            "ATTACK",
            (_asking_source(picked, "Attack from where? ", "stops"),),
            (_END_ATTACKS, _NEXT, _MOVE),
            task=(Words("Attack:"), " tap one of your territories, or the one that you want."),
        )
    if picked.limiting:
        return _limiting(picked, source)
    targets = tuple(map(Nth, range(min(len(picked.targets()), len(TARGET_LETTERS)))))
    if picked.path is not None:
        return _planning(picked, source, picked.path, targets)
    if target is not None:
        return _aimed(picked, source, target, targets)
    start = Land(source, with_armies=True)
    text = start, _STOP, " Click a target, or press ", Control(targets)
    return Prompt(
        "ATTACK",
        ((*text, ". ", Do.NEXT, " changes the source."), text),
        (_END_ATTACKS, offer("other source", Do.NEXT), _PLAN, _LIMIT, _BACK, _MOVE),
        task=("From ", start, ": tap a target."),
    )


def _asking_source(picked: Selection, question: str, ending: str) -> Wording:
    return question, *_at_cursor(picked, "picks", " finds one", 18), "; ", Do.END, f" {ending}."


def _aimed(picked: Selection, source: int, target: int, targets: tuple[Nth, ...]) -> Prompt:
    floor = f" down to {picked.floor}" if picked.floor > 1 else ""
    roll = f" rolls {picked.amount}" if picked.has_own_amount else " for one roll"
    keys = _STOP, " ", Do.CONFIRM, f" to blitz{floor}, ", Do.LEAST, roll
    long, short = ((Land(source, n, True), _TO, Land(target, n, True), *keys) for n in (30, 9))
    blitz = offer(f"blitz to {picked.floor}" if floor else "blitz", Do.CONFIRM)
    return Prompt(
        "ATTACK",
        ((*long, ", or pick another target."), long, short),
        (Control(targets, "target"), _END_ATTACKS, _LIMIT, _PLAN, _BACK, _MOVE),
        task=(Land(source, with_armies=True), " → ", Land(target, with_armies=True)),
        buttons=(blitz, offer("roll once", Do.LEAST), offer("limit", Do.LIMIT), offer("plan", Do.PLAN)),
    )


def _limiting(picked: Selection, source: int) -> Prompt:
    bar = Slider(picked.amounts(), picked.amount, 24)
    fewer_dice = range(1, picked.choices.most_dice(source)) if picked.target is not None else ()
    rolls = (offer(f"roll {count(n, 'die', 'dice')}", Do.BACK, Amount(n), Do.LEAST) for n in fewer_dice)
    return Prompt(
        "LIMIT",
        (("Lose at most ", Words(f"{picked.amount:<3}"), " ", bar, "  ", Do.CONFIRM, " sets it"),),
        (_SLIDE, _BACK),
        task=("Stop after losing ", Words(armies(picked.amount))),
        buttons=(offer("set", Do.CONFIRM), *rolls, _BACK),
    )


def _planning(picked: Selection, source: int, path: list[int], targets: tuple[Nth, ...]) -> Prompt:
    adding = [Control(targets, "add a step")] if targets else []
    controls, start = (*adding, offer("remove", Do.ERASE), _CANCEL), Land(source, with_armies=True)
    if not path:
        text = "Mark a path from ", Land(source), ": click, or press ", Control(targets)
        task = "Tap each territory of a path from ", start, "."
        return Prompt("PLAN", (text,), controls, task=task, buttons=(_CANCEL,))

    def steps(arrow: str | Words, width: int) -> Wording:
        return tuple(piece for step in path for piece in (arrow, Land(step, width)))

    keys = ". ", Do.CONFIRM, " adds a step." if picked.cursor in picked.targets() else " launches it."
    length, end, launch = f"{len(path)} steps to ", Land(path[-1]), offer("launch", Do.CONFIRM)
    return Prompt(
        "PLAN",
        (*((Land(source, n), *steps(_TO, n), *keys) for n in (30, 4)), (Words(length), end, *keys)),
        (launch, *controls),
        task=(start, *steps(" → ", 30)) if len(path) < 4 else (start, f" → {length}", end),
        buttons=(launch, offer("step back", Do.ERASE), _CANCEL),
    )


def _moving(
    picked: Selection, title: str, controls: tuple[Control, ...], buttons: tuple[Control, ...]
) -> Prompt:
    source, target, amount, allowed = (
        known(picked.source),
        known(picked.target),
        picked.amount,
        picked.amounts(),
    )
    stay = f", leaving {picked.state.position.armies_on(source) - amount}"
    bar = (Slider(allowed, amount, 22), " ") if len(allowed) > 1 else ()
    moves = *bar, Do.CONFIRM, " moves ", Words(f"{amount:>{len(str(allowed[-1]))}}"), " to "
    long = *moves, Land(target), stay
    return Prompt(
        title,
        ((*long, " in ", Land(source)), long, (*moves, Land(target, 9), stay)),
        controls,
        task=("Move ", Words(str(amount)), " to ", Land(target), f"{stay} in ", Land(source), "."),
        buttons=buttons,
    )


def _fortifying(picked: Selection) -> Prompt:
    end = offer("end turn", Do.END)
    if picked.target is not None:
        ends = "" if picked.state.settings.fortify is FortifyMode.UNLIMITED else " and end turn"
        controls = offer(f"move{ends}", Do.CONFIRM), _TYPE_NUMBER, _NEXT, _BACK
        return _moving(picked, "FORTIFY", controls, (offer(f"move {picked.amount}{ends}", Do.CONFIRM), _BACK))
    if picked.source is not None:
        start = "From ", Land(picked.source, with_armies=True)
        return Prompt(
            "FORTIFY",
            ((*start, " to where? ", Do.NEXT, ", arrows or a click."),),
            (_NEXT, _MOVE, _BACK, end),
            task=(*start, ": tap where to send them."),
            buttons=(_CANCEL,),
        )
    if not picked.choices.fortify_sources:
        text = "No army can move. ", Do.END, " ends your turn."
        return Prompt("FORTIFY", (text,), (end,), task=("No army can move.",), buttons=(end,))
    return Prompt(
        "FORTIFY",
        (_asking_source(picked, "Fortify from where? ", "ends your turn"),),
        (end, _NEXT, _MOVE),
        task=("Fortify: tap the land to move armies from, or end your turn.",),
        buttons=(end,),
    )
