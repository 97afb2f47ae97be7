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
from warlog.client.presentation.text import trench
from warlog.client.presentation.text.attack_path import floor_for
from warlog.client.presentation.text.hints import hints_allowed
from warlog.client.presentation.text.narration import move_text
from warlog.client.presentation.text.setup import is_setting_up
from warlog.client.presentation.turn.loss_limit import LIMIT_REACHED
from warlog.client.presentation.turn.prompts import PLACE_THE_REST, TABLE_CONTROLS
from warlog.client.presentation.turn.selection import Selection
from warlog.client.presentation.turn.target_keys import target_actions
from warlog.rules.cards import set_value, sets_owed
from warlog.rules.commands import Attack, Blitz, Fortify, Move
from warlog.rules.settings import FortifyMode, Mode
from warlog.rules.state import Phase, known
from warlog.rules.text import armies, count

_MOVE, _NEXT, _BACK = offer("move", *ARROWS), offer("next", Do.NEXT), offer("back", Do.BACK)
_TYPE_NUMBER, _SLIDE = offer("how many", *DIGITS), offer("how many", LEFT, RIGHT, *DIGITS)
_CANCEL, _END_ATTACKS = offer("cancel", Do.BACK), offer("end attacks", Do.END)
_LIMIT, _PLAN = offer("loss limit", Do.LIMIT), offer("plan a path", Do.PLAN)
_STOP, _TO = Words("."), Words(" → ")
_LONGEST_NAME = 22  # on a button


def turn_prompt(view: GameView, picked: Selection) -> Prompt:
    state, choices, prompt = view.state, picked.choices, _next_step(picked)
    if state.settings.trench:
        prompt = _without_planning(prompt)
    controls = list(prompt.controls)
    if choices.may_undo:
        controls.insert(min(2, len(controls)), offer("undo", Do.UNDO))
    if choices.sets and not choices.must_trade:
        controls.insert(0, offer(f"trade +{set_value(state, choices.sets[0])}", Do.CARDS))
    if is_setting_up(state):
        controls.insert(0, PLACE_THE_REST)
    if hints_allowed(state, state.position.turn):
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


def _without_planning(prompt: Prompt) -> Prompt:
    def others(controls: tuple[Control, ...]) -> tuple[Control, ...]:
        return tuple(control for control in controls if Do.PLAN not in control.actions)

    return replace(prompt, controls=others(prompt.controls), buttons=others(prompt.buttons))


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
            return _moving_in(picked)
    return _fortifying(picked)


def _hinted(picked: Selection, move: Move) -> Prompt:
    if isinstance(move, Attack | Blitz) and picked.limit == 0:
        return _at_the_limit()
    limit = _limit_note(picked) if isinstance(move, Attack | Blitz) else ()
    advised = Words(move_text(picked.state, move)), ".", *limit
    controls, buttons = ((offer(label, Do.CONFIRM), _BACK) for label in ("follow the hint", "do it"))
    return Prompt(
        "HINT", ((Do.CONFIRM, " to ", *advised),), controls, task=("Hint: ", *advised), buttons=buttons
    )


def _trading(picked: Selection) -> Prompt:
    must = f"With {len(picked.state.position.hands[picked.seat])} cards you must trade"
    sets = f" {owed} sets" if (owed := sets_owed(len(picked.state.position.hands[picked.seat]))) > 1 else ""
    worth, choose = set_value(picked.state, picked.choices.sets[0]), offer("choose the cards", Do.CARDS)
    return Prompt(
        "TRADE",
        ((f"{must}{sets}. ", Do.CONFIRM, " takes the best set: ", Words(f"+{worth}")),),
        (offer("trade", Do.CONFIRM), choose),
        task=(f"{must}{sets or ' a set'}.",),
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
    name = picked.state.board.territories[cursor].name
    short = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1].rstrip()}…"
    return (offer(f"{label} {short}", Do.CONFIRM),)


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
        nothing = (
            "Trench: new land cannot attack yet." if picked.state.position.dug_in else "Nothing can attack."
        )
        return Prompt(
            "ATTACK",
            ((f"{nothing} ", Do.END, " goes on to fortify."),),
            (_END_ATTACKS,),
            task=(f"{nothing} End your attacks to go on.",),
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
    targets = target_actions(picked.targets())
    if picked.limit == 0:
        return _at_the_limit()
    if picked.path is not None:
        return _planning(picked, source, picked.path, targets)
    if target is not None:
        return _aimed(picked, source, target, targets)
    start = Land(source, with_armies=True)
    text = start, _STOP, *_limit_note(picked), " Click a target, or press ", Control(targets)
    return Prompt(
        "ATTACK",
        ((*text, ". ", Do.NEXT, " changes the source."), text, (Land(source, 9, True), *text[1:])),
        (_END_ATTACKS, offer("other source", Do.NEXT), _PLAN, _LIMIT, _BACK, _MOVE),
        task=("From ", start, ": tap a target.", *_limit_note(picked)),
    )


def _asking_source(picked: Selection, question: str, ending: str) -> Wording:
    return question, *_at_cursor(picked, "picks", " finds one", 18), "; ", Do.END, f" {ending}."


def _limit_note(picked: Selection) -> Wording:
    return (" Limit: ", Words(count(picked.limit, "loss", "losses")), ".") if picked.limit else ()


def _dice(number: int) -> str:
    return count(number, "die", "dice")


def _at_the_limit() -> Prompt:
    """A stray tap can land on these buttons, so neither attacks or changes the limit."""
    return Prompt(
        "ATTACK",
        ((Words(LIMIT_REACHED), " ", Do.LIMIT, " changes it; ", Do.END, " ends attacks."),),
        (_END_ATTACKS, _LIMIT, _BACK, _MOVE),
        task=(Words(LIMIT_REACHED),),
        buttons=(offer("stop here", Do.BACK, Do.BACK), offer("new limit", Do.LIMIT)),
    )


def _attack_label(picked: Selection, source: int, limit: int | None) -> str:
    """What confirming does."""
    if picked.path:
        return f"launch, limit {limit}" if limit else "launch"
    if picked.fewer_dice:
        return f"roll {_dice(picked.dice(source, known(picked.target)))}"
    floor = floor_for(picked.state, source, limit)
    return f"blitz to {floor}" if floor > 1 else "blitz"


def _aimed(picked: Selection, source: int, target: int, targets: tuple[Nth, ...]) -> Prompt:
    floor, dice = floor_for(picked.state, source, picked.limit), picked.dice(source, target)
    has_all_dice = dice == picked.choices.most_dice(source)
    keys: Wording
    if picked.fewer_dice:
        keys, once = (Do.CONFIRM, f" rolls {_dice(dice)}, ", Do.BACK, " for all"), []
    else:
        blitz = f" to blitz down to {floor}, " if floor > 1 else " to blitz, "
        keys = Do.CONFIRM, blitz, Do.LEAST, " for one roll" if has_all_dice else f" rolls {dice}"
        once = [offer("roll once" if has_all_dice else f"roll {_dice(dice)}", Do.LEAST)]
    long, short = ((Land(source, n, True), _TO, Land(target, n, True), _STOP, " ", *keys) for n in (30, 9))
    shortest = Land(source, 4, True), _TO, Land(target, 4, True), _STOP, " ", *keys
    attack, limit = offer(_attack_label(picked, source, picked.limit), Do.CONFIRM), _limit_note(picked)
    fight = Land(source, with_armies=True), " → ", Land(target, with_armies=True)
    return Prompt(
        "ATTACK",
        ((*long, ", or pick another target."), long, short, shortest),
        (Control(targets, "target"), _END_ATTACKS, _LIMIT, _PLAN, _BACK, _MOVE),
        task=(*fight, ".", *limit) if limit else fight,
        buttons=(attack, *once, offer("limit", Do.LIMIT), offer("plan", Do.PLAN)),
    )


def _limiting(picked: Selection, source: int) -> Prompt:
    """The slider needs no Set, whose place Blitz would take. Only the first button attacks."""
    amount, bar = picked.amount, Slider(picked.amounts(), picked.amount, 24)
    limit = None if picked.limit is None else amount if picked.limit == 0 else picked.limit
    buttons = [offer("done", Do.CONFIRM)]
    if picked.path or picked.target is not None:
        buttons = [offer(_attack_label(picked, source, limit), Do.CONFIRM, Do.CONFIRM), _BACK]
    if picked.target is not None:
        dice = _dice(picked.fewer_dice or picked.choices.most_dice(source))
        fewer = [offer(dice, Do.LEAST)] if picked.choices.most_dice(source) > 1 else []
        buttons[1:1] = [*fewer, offer("plan", Do.PLAN)]
    text = "Stop after losing ", Words(f"{'all' if limit is None else limit:<3}"), " ", bar
    unlimited = Words("No limit."), " Slide to stop sooner."
    return Prompt(
        "LIMIT",
        ((*text, "  ", Do.CONFIRM, " sets it"),),
        (_SLIDE, offer("no limit", Do.ERASE), _BACK),
        task=unlimited if limit is None else ("Stop after losing ", Words(armies(limit))),
        buttons=tuple(buttons),
    )


def _planning(picked: Selection, source: int, path: list[int], targets: tuple[Nth, ...]) -> Prompt:
    adding, limit = [Control(targets, "add a step")] if targets else [], _limit_note(picked)
    controls, start = (*adding, offer("remove", Do.ERASE), _LIMIT, _CANCEL), Land(source, with_armies=True)
    if not path:
        how = ": click, or press ", Control(targets)
        texts = tuple(("Mark a path from ", Land(source, n), *how) for n in (30, 9))
        task = "Tap each territory of a path from ", start, ".", *limit
        return Prompt("PLAN", texts, controls, task=task, buttons=(_CANCEL,))

    def steps(arrow: str | Words, width: int) -> Wording:
        return tuple(piece for step in path for piece in (arrow, Land(step, width)))

    does = " adds a step." if picked.cursor in picked.targets() else " launches it."
    keys, length = (".", *limit, " ", Do.CONFIRM, does), f"{len(path)} steps to "
    whole = [(Land(source, n), *steps(_TO, n), *keys) for n in (30, 4)]
    route = (start, *steps(" → ", 30)) if len(path) < 4 else (start, f" → {length}", Land(path[-1]))
    notes = (*limit, " A plan rolls all its dice.") if picked.fewer_dice else limit
    launch = offer(_attack_label(picked, source, picked.limit), Do.CONFIRM)
    limiting = () if limit else (offer("limit", Do.LIMIT),)  # a small phone has no room for both
    return Prompt(
        "PLAN",
        (*whole, *((Words(length), Land(path[-1], n), *keys) for n in (30, 9))),
        (offer("launch", Do.CONFIRM), *controls),
        task=(*route, ".", *notes) if notes else route,
        buttons=(launch, offer("back", Do.ERASE), _CANCEL, *limiting),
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


def _moving_in(picked: Selection) -> Prompt:
    allowed = picked.choices.move_in
    controls = offer("move in", Do.CONFIRM), offer("fewest", Do.LEAST), _SLIDE
    chosen, least = offer(f"move {picked.amount} in", Do.CONFIRM), offer(f"only {allowed[0]}", Do.LEAST)
    prompt = _moving(picked, "MOVE IN", controls, (chosen, least) if allowed[1:] else (chosen,))
    if not (picked.state.settings.trench and allowed[1:]):
        return prompt
    everyone = offer(f"all {allowed[-1]}", Amount(allowed[-1]), Do.CONFIRM)
    task = *prompt.task, f" {trench.MOVING_IN}"
    return replace(prompt, task=task, buttons=(*prompt.buttons, everyone))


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
            task=(*start, ": tap where to send them, or tap it again to cancel."),
        )
    # End turn never takes the place of the button that was just pressed. It is among the tools instead.
    ending = () if isinstance(picked.just_made, Fortify) else (end,)
    if not picked.choices.fortify_sources:
        text = "No army can move. ", Do.END, " ends your turn."
        return Prompt("FORTIFY", (text,), (end,), task=("No army can move.",), buttons=ending)
    return Prompt(
        "FORTIFY",
        (_asking_source(picked, "Fortify from where? ", "ends your turn"),),
        (end, _NEXT, _MOVE),
        task=("Fortify: tap the land to move armies from, or end your turn.",),
        buttons=ending,
    )
