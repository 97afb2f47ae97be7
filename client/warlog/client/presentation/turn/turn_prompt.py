"""The prompt on the viewer's own turn, and the controls that go with it."""

from attrs import frozen

from warlog.client.presentation.core.actions import ARROWS, DIGITS, LEFT, RIGHT, Control, Do, Nth, offer
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.core.wording import Land, Prompt, Slider, Who, Wording, Words
from warlog.client.presentation.text.hints import hints_allowed
from warlog.client.presentation.text.narration import move_text
from warlog.client.presentation.turn.buttons import task_of
from warlog.client.presentation.turn.prompts import PLACE_THE_REST, TABLE_CONTROLS
from warlog.client.presentation.turn.selection import TARGET_LETTERS, Selection
from warlog.client.presentation.turn.setup import is_setting_up
from warlog.rules.cards import set_value
from warlog.rules.settings import FortifyMode, Mode
from warlog.rules.state import Phase, known
from warlog.rules.text import armies

_MOVE, _NEXT, _BACK = offer("move", *ARROWS), offer("next", Do.NEXT), offer("back", Do.BACK)
_TYPE_NUMBER, _SLIDE = offer("how many", *DIGITS), offer("how many", LEFT, RIGHT, *DIGITS)
_STOP, _TO = Words("."), Words(" → ")


def turn_prompt(view: GameView, picked: Selection) -> Prompt:
    state, choices, prompt = view.state, picked.choices, _Prompter(picked).prompt()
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
        setting_out = state.settings.mode is Mode.MISSION and not state.position.round
        controls.append(offer("mission" if setting_out else "cards", Do.CARDS))
    whose = (Who(picked.seat, 9), ": ") * (view.me is None)  # at a shared keyboard nobody is "you"
    wordings = tuple((*whose, *wording) for wording in prompt.wordings)
    task, buttons = task_of(picked)
    return Prompt(
        prompt.title,
        wordings,
        (*controls, *TABLE_CONTROLS),
        picked.seat,
        task=(*whose, *task),
        buttons=buttons,
    )


@frozen
class _Prompter:
    picked: Selection

    def prompt(self) -> Prompt:
        picked, choices = self.picked, self.picked.choices
        if picked.hint:
            advised = Do.CONFIRM, " to ", Words(move_text(picked.state, picked.hint.move)), "."
            return Prompt("HINT", (advised,), (offer("follow the hint", Do.CONFIRM), _BACK))
        if choices.must_trade:
            held, worth = (
                len(picked.state.position.hands[picked.seat]),
                set_value(picked.state, choices.sets[0]),
            )
            text = (
                f"With {held} cards you must trade. ",
                Do.CONFIRM,
                " takes the best set: ",
                Words(f"+{worth}"),
            )
            return Prompt("TRADE", (text,), (offer("trade", Do.CONFIRM), offer("choose the cards", Do.CARDS)))
        match choices.phase:
            case Phase.CLAIM:
                return self.choosing("CLAIM", "Take a free territory.", "claims")
            case Phase.CAPITAL:
                return self.choosing("CAPITAL", "Choose your secret capital.", "takes")
            case Phase.DEPLOY | Phase.REINFORCE:
                return self.placing()
            case Phase.ATTACK:
                return self.attacking()
            case Phase.MOVE_IN:
                return self.moving("MOVE IN", offer("move in", Do.CONFIRM), offer("fewest", Do.LEAST), _SLIDE)
        return self.fortifying()

    def at_cursor(self, verb: str, otherwise: str, width: int = 30) -> Wording:
        if (cursor := self.picked.cursor) is not None and cursor in self.picked.legal():
            return Do.CONFIRM, f" {verb} ", Land(cursor, width)
        return Do.NEXT, otherwise

    def choosing(self, title: str, task: str, verb: str) -> Prompt:
        text = (task, " ", *self.at_cursor(verb, " goes to one."))
        return Prompt(title, (text,), (_NEXT, _MOVE, offer("find", Do.FIND)))

    def placing(self) -> Prompt:
        picked, position, sets = self.picked, self.picked.state.position, self.picked.choices.sets
        left, cursor = picked.choices.to_place, picked.cursor
        title, controls = "PLACE" if position.round else "SET UP", (_NEXT, _MOVE, _TYPE_NUMBER)
        task = Words(f"{armies(left)} to place.")
        if cursor is None or cursor not in picked.choices.placements:
            return Prompt(title, ((task, " Click your own land, or ", Do.NEXT, " goes to it."),), controls)
        some = str(picked.amount) if picked.has_own_amount or left == 1 else "all"
        long, short = ((" ", Do.CONFIRM, f" puts {some} on ", Land(cursor, width)) for width in (30, 9))
        one = ", ", Do.LEAST, " one."
        if sets:
            trade = (task, " ", Do.CARDS, f" trades a set: +{set_value(picked.state, sets[0])}.")
            return Prompt(title, ((*trade, *long, *one), (*trade, *short)), controls)
        later = f" {more} more follow." if (more := known(position.reserves[picked.seat]) - left) else ""
        full = (task, later, *long, *one)
        wordings = (*full, " Or click your land."), full, (task, *long, *one), (task, *short, *one)
        return Prompt(title, wordings, controls)

    def attacking(self) -> Prompt:
        picked, end = self.picked, offer("end attacks", Do.END)
        source, target = picked.source, picked.target
        if source is None and not picked.choices.attacks:
            return Prompt("ATTACK", (("Nothing can attack. ", Do.END, " goes on to fortify."),), (end,))
        if source is None:
            return Prompt("ATTACK", (self.starting("Attack from where? ", "stops"),), (end, _NEXT, _MOVE))
        if picked.limiting:
            bar = Slider(picked.amounts(), picked.amount, 24)
            text = "Lose at most ", Words(f"{picked.amount:<3}"), " ", bar, "  ", Do.CONFIRM, " sets it"
            return Prompt("LIMIT", (text,), (_SLIDE, _BACK))
        targets = tuple(map(Nth, range(min(len(picked.targets()), len(TARGET_LETTERS)))))
        if picked.path is not None:
            return self.planning(source, picked.path, targets)
        limit, plan = offer("loss limit", Do.LIMIT), offer("plan a path", Do.PLAN)
        if target is None:
            start = Land(source, with_armies=True), _STOP, " Click a target, or press ", Control(targets)
            controls = end, offer("other source", Do.NEXT), plan, limit, _BACK, _MOVE
            return Prompt("ATTACK", ((*start, ". ", Do.NEXT, " changes the source."), start), controls)
        floor = f" down to {picked.floor}" if picked.floor > 1 else ""
        roll = f" rolls {picked.amount}" if picked.has_own_amount else " for one roll"
        act = _STOP, " ", Do.CONFIRM, f" to blitz{floor}, ", Do.LEAST, roll
        long, short = ((Land(source, n, True), _TO, Land(target, n, True), *act) for n in (30, 9))
        controls = Control(targets, "target"), end, limit, plan, _BACK, _MOVE
        return Prompt("ATTACK", ((*long, ", or pick another target."), long, short), controls)

    def starting(self, question: str, ending: str) -> Wording:
        return question, *self.at_cursor("picks", " finds one", 18), "; ", Do.END, f" {ending}."

    def planning(self, source: int, path: list[int], targets: tuple[Nth, ...]) -> Prompt:
        adding = [Control(targets, "add a step")] * bool(targets)
        controls = (*adding, offer("remove", Do.ERASE), offer("cancel", Do.BACK))
        if not path:
            text = "Mark a path from ", Land(source), ": click, or press ", Control(targets)
            return Prompt("PLAN", (text,), controls)
        act = (
            ". ",
            Do.CONFIRM,
            " adds a step." if self.picked.cursor in self.picked.targets() else " launches it.",
        )
        routes: list[Wording] = [
            (Land(source, n), *(piece for step in path for piece in (_TO, Land(step, n)))) for n in (30, 4)
        ]
        routes.append((Words(f"{len(path)} steps to "), Land(path[-1])))
        return Prompt(
            "PLAN", tuple((*route, *act) for route in routes), (offer("launch", Do.CONFIRM), *controls)
        )

    def moving(self, title: str, *controls: Control) -> Prompt:
        picked, source, target = self.picked, self.picked.source, self.picked.target
        assert source is not None and target is not None
        allowed, stay = (
            picked.amounts(),
            f", leaving {picked.state.position.armies_on(source) - picked.amount}",
        )
        bar = (Slider(allowed, picked.amount, 22), " ") * (len(allowed) > 1)
        moves = (*bar, Do.CONFIRM, " moves ", Words(f"{picked.amount:>{len(str(allowed[-1]))}}"), " to ")
        long = (*moves, Land(target), stay)
        return Prompt(title, ((*long, " in ", Land(source)), long, (*moves, Land(target, 9), stay)), controls)

    def fortifying(self) -> Prompt:
        picked, end = self.picked, offer("end turn", Do.END)
        if picked.target is not None:
            last = picked.state.settings.fortify is not FortifyMode.UNLIMITED
            confirm = offer("move and end turn" if last else "move", Do.CONFIRM)
            return self.moving("FORTIFY", confirm, _TYPE_NUMBER, _NEXT, _BACK)
        if picked.source is not None:
            text = (
                "From ",
                Land(picked.source, with_armies=True),
                " to where? ",
                Do.NEXT,
                ", arrows or a click.",
            )
            return Prompt("FORTIFY", (text,), (_NEXT, _MOVE, _BACK, end))
        if not picked.choices.fortify_sources:
            return Prompt("FORTIFY", (("No army can move. ", Do.END, " ends your turn."),), (end,))
        return Prompt(
            "FORTIFY", (self.starting("Fortify from where? ", "ends your turn"),), (end, _NEXT, _MOVE)
        )
