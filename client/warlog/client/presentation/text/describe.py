"""A position in sentences."""

from collections.abc import Sequence

from warlog.client.presentation.text import trench, typed, typed_answers, typed_lobby, typed_pages
from warlog.client.presentation.text.attack_path import odds_query
from warlog.client.presentation.text.hosts import host_role
from warlog.client.presentation.text.narration import card_name, counted, figure, has_day_and_night, who
from warlog.protocol.messages import Status
from warlog.rules.cards import set_value, sets_in_hand, sets_owed
from warlog.rules.choices import Choices
from warlog.rules.goals import current_mission, describe_mission, income_of, land_needed
from warlog.rules.latecomers import seats_on_offer
from warlog.rules.state import Phase, Stage, State
from warlog.rules.teams import TEAM_NAMES
from warlog.rules.text import armies, count, listing

_LISTED_ATTACKS = 12
_AUTO = " Or type auto to have the rest placed for you."


def help_text() -> str:
    usage = typed.USAGE | typed_pages.USAGE | typed_answers.USAGE | typed_lobby.USAGE
    width = max(map(len, usage))
    lines = [f"{form:<{width}}  {meaning}" for form, meaning in usage.items()]
    return "\n".join([*lines, "Give a territory by its name, its code or the start of its name."])


def land(state: State, territory: int) -> str:
    place, position = state.board.territories[territory], state.position
    capital = " (capital)" if territory in position.capitals else ""
    return f"{place.name} [{place.code}] {figure(position.armies[territory])}{capital}"


def board_text(state: State, me: int | None, lost: Sequence[int] = ()) -> str:
    def marked(territory: int) -> str:
        return land(state, territory) + (" (just lost)" if territory in lost else "")

    lines = []
    for continent, members in zip(state.board.continents, state.board.members, strict=True):
        lines.append(f"{continent.name}, bonus {continent.bonus}:")
        seen = {owner for t in members if (owner := state.position.owners[t]) is not None}
        for owner in sorted(seen, key=lambda seat: (seat != me, seat)):
            held = [marked(t) for t in members if state.position.owners[t] == owner]
            lines.append(f"  {who(state, owner, me)}: {', '.join(held)}")
        if hidden := [marked(t) for t in members if state.position.owners[t] is None]:
            lines.append(f"  In the fog: {', '.join(hidden)}")
    return "\n".join(lines)


def look_text(state: State, territory: int, me: int | None) -> str:
    def owned(index: int) -> str:
        owner = state.position.owners[index]
        return f"{land(state, index)} ({'in the fog' if owner is None else who(state, owner, me)})"

    continent = state.board.continents[state.board.territories[territory].continent].name
    neighbours = listing([owned(index) for index in state.board.neighbours[territory]])
    return f"{owned(territory)}, in {continent}, borders {neighbours}."


def players_text(state: State, me: int | None, status: Status | None = None) -> str:
    position, lines = state.position, []
    for index in position.order if state.turns else range(len(state.seats)):
        seat = state.seats[index]
        if seat.is_open:
            lines.append(f"An open seat, kept for {seat.name}." if seat.held else "An open seat.")
            continue
        facts = [f"{seat.bot} bot"] if seat.bot else []
        if role := host_role(state, index):
            facts.append(role)
        if seat.team is not None:
            facts.append(TEAM_NAMES[seat.team])
        if seat.hints:
            facts.append("has hints")
        if status and seat.player is not None:
            facts.append("connected" if index in status.connected else "away")
        if not state.turns:
            facts.append(typed_lobby.COLOURS[seat.colour])
            if seat.ready:
                facts.append("ready")
        elif position.eliminated_by[index] is not None:
            facts.append("eliminated")
        elif index in position.passed_on:
            facts.append("resigned, and a teammate inherited")
        else:
            earns = income_of(state, index)
            facts += [
                counted(position.land_total(index), "territory", "territories"),
                counted(position.army_total(index), "army", "armies"),
                "resigned" if seat.resigned else f"income {'hidden' if earns is None else earns}",
                count(len(position.hands[index]), "card"),
            ]
            if has_day_and_night(state) and position.is_corrupted(index):
                facts.append("corrupted")
        lines.append(f"{seat.name}{' (you)' if index == me else ''}: {', '.join(facts)}.")
    if state.stage is Stage.LOBBY:
        lines.append(typed_lobby.table_text(state))
    if needed := land_needed(state.settings, state.board):
        lines.append(f"{needed} territories win at once.")
    if state.last_round:
        lines.append(f"Round {state.last_round} is the last.")
    return "\n".join(lines)


def cards_text(state: State, seat: int, *, covers_mission: bool = False) -> str:
    hand = [card for card in state.position.hands[seat] if card is not None]
    cards = ", ".join(f"{number} {card_name(state.board, card)}" for number, card in enumerate(hand, 1))
    sentences = [f"Cards: {cards or 'none'}."]
    if sets := sets_in_hand(state, seat):
        numbers = " ".join(str(hand.index(card) + 1) for card in sets[0])
        sentences.append(f"The best set is {numbers}, worth {set_value(state, sets[0])}.")
    if mission := current_mission(state.position, seat):
        told = 'type "mission" to see it' if covers_mission else describe_mission(state, mission)
        sentences.append(f"Mission: {told}.")
    return " ".join([*sentences, *teammates_cards(state, seat)])


def teammates_cards(state: State, seat: int) -> list[str]:
    hands = {mate: state.position.hands[mate] for mate in state.side_of(seat) if mate != seat}
    names = {mate: [card_name(state.board, c) for c in hand if c is not None] for mate, hand in hands.items()}
    return [f"{state.name_of(mate)} holds {listing(cards)}." for mate, cards in names.items() if cards]


def odds_text(state: State, path: Sequence[int], limit: int | None = None) -> str:
    from warlog.odds import percent

    odds = odds_query(state, path, limit).solve()
    steps = [
        f"{state.board.territories[t].name} {percent(p)}" for t, p in zip(path[1:], odds.reach, strict=True)
    ]
    kept = f" A win leaves {odds.mean / odds.win:.1f} armies there on average." if odds.win else ""
    return f"Chance to take {', then '.join(steps)}.{kept}"


def prompt_text(state: State, seat: int, *, covers_mission: bool = False) -> str:
    """What the player to move can do next."""
    hint = " For advice, type hint." if state.seats[seat].hints else ""
    return _next_step_text(state, seat, covers_mission) + hint


def _next_step_text(state: State, seat: int, covers_mission: bool) -> str:
    choices = Choices(state, seat)
    if choices.must_trade:
        owed = sets_owed(len(state.position.hands[seat]))
        must = (
            f"You must trade {owed} sets: type trade for each." if owed > 1 else "You must trade: type trade."
        )
        return f"{cards_text(state, seat, covers_mission=covers_mission)} {must}"
    trade = f" Or type trade, for {set_value(state, choices.sets[0])} more." if choices.sets else ""
    match choices.phase:
        case Phase.CLAIM:
            free = ", ".join(state.board.territories[t].name for t in choices.claims)
            return f"Free: {free}.\nClaim a territory: claim LAND.{_AUTO}"
        case Phase.CAPITAL:
            return "Choose your secret capital: capital LAND."
        case Phase.DEPLOY:
            return f"Place {armies(choices.to_place)}: place LAND [N].{_AUTO}"
        case Phase.REINFORCE:
            return f"Place {armies(choices.to_place)}: place LAND [N].{trade}"
        case Phase.ATTACK:
            return f"{_attacks_text(state, choices)}\nAttack: attack FROM TO, roll FROM TO, or end.{trade}"
        case Phase.MOVE_IN:
            stuck = f" {trench.MOVING_IN}" if state.settings.trench else ""
            return f"Move {choices.move_in[0]} to {choices.move_in[-1]} armies in: move [N].{stuck}"
    return "Fortify: fortify FROM TO [N], or end."


def _attacks_text(state: State, choices: Choices) -> str:
    strength = state.position.armies_on
    pairs = [(source, target) for source, targets in choices.attacks.items() for target in targets]
    pairs.sort(key=lambda pair: strength(pair[1]) / strength(pair[0]))
    listed: dict[int, list[str]] = {}
    for source, target in pairs[:_LISTED_ATTACKS]:
        listed.setdefault(source, []).append(
            f"{land(state, target)} {_chance(state, source, target)}".strip()
        )
    lines = [f"From {land(state, source)}: {', '.join(targets)}." for source, targets in listed.items()]
    if len(pairs) > _LISTED_ATTACKS:
        lines.append(f"And {count(len(pairs) - _LISTED_ATTACKS, 'weaker attack')}.")
    lines = lines or ["No attack is possible."]
    if dug_in := state.position.dug_in:
        lines.append(trench.dug_in_text(state, dug_in))
    return "\n".join(lines)


def _chance(state: State, source: int, target: int) -> str:
    from warlog.odds import MAX_ARMIES, percent

    if max(map(state.position.armies_on, (source, target))) > MAX_ARMIES:
        return ""
    return f"(win {percent(odds_query(state, (source, target)).solve().win)})"


def seats_for_latecomers(state: State) -> dict[int, str]:
    def land_of(seat: int) -> str:
        total = state.position.land_total(seat)
        return f" ({counted(total, 'territory', 'territories')})" if total.seen else ""

    return {seat: f"Ask for {state.name_of(seat)}'s seat{land_of(seat)}" for seat in seats_on_offer(state)}
