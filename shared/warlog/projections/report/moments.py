"""A game's key moments: exits, continents, large trades and upsets."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import partial

from attrs import evolve as replace, frozen

from warlog.log.timeline import Entry
from warlog.projections.report.upsets import FoughtBattle, battle_of, least_likely
from warlog.projections.report.walk import walk
from warlog.rules import events as e
from warlog.rules.state import Ending, State
from warlog.rules.teams import side_name
from warlog.rules.text import count

BIG_TRADE = 10  # armies, and at least this share of what the player has on the board
BIG_TRADE_SHARE = 0.25
HIGHLIGHTS_OF_A_KIND = 3


class MomentKind(StrEnum):
    ELIMINATION = "elimination"
    RESIGNATION = "resignation"
    TAKEOVER = "takeover"
    CONTINENT_TAKEN = "continent_taken"
    CONTINENT_BROKEN = "continent_broken"
    TRADE = "trade"
    UPSET = "upset"
    END = "end"


@frozen
class Moment:
    seq: int
    round: int
    kind: MomentKind
    seat: int | None  # whose moment it is
    text: str
    size: float = 0  # ranks moments of one kind


def key_moments(records: Iterable[Entry]) -> list[Moment]:
    """In the order of the log, which may be redacted and unfinished."""
    moves: list[Moment] = []  # these can be taken back
    lasting: list[Moment] = []
    battles: list[FoughtBattle] = []
    for before, events, after in walk(records):
        name, moment = after.name_of, partial(Moment, after.seq, after.position.round)
        side = partial(side_name, after)
        for event in events:
            match event:
                case e.Attacked():
                    _add_rolls(battles, battle_of(before, event, after))
                case e.Conquered(seat, conquest):
                    index = after.board.territories[conquest.target].continent
                    continent, members = after.board.continents[index], after.board.members[index]
                    loser = before.position.owners[conquest.target]
                    if loser is not None and _holds(before, loser, members):
                        where = after.board.territories[conquest.target].name
                        text = f"{name(seat)} broke {side(loser)}'s hold on {continent.name} at {where}."
                        moves.append(moment(MomentKind.CONTINENT_BROKEN, seat, text, continent.bonus))
                    if _holds(after, seat, members):
                        text = f"{side(seat)} took all of {continent.name} ({continent.bonus:+} a turn)."
                        moves.append(moment(MomentKind.CONTINENT_TAKEN, seat, text, continent.bonus))
                case e.CardsTraded(seat, _, armies):
                    standing = before.position.army_total(seat)
                    if armies >= max(BIG_TRADE, BIG_TRADE_SHARE * standing.seen):
                        text = f"{name(seat)} traded for {armies:,} armies, with {standing:,} on the board."
                        moves.append(moment(MomentKind.TRADE, seat, text, armies))
                case e.Eliminated(seat, by, cards):
                    spoils = f" and took {count(len(cards), 'card')}" if cards else ""
                    text = f"{name(by)} eliminated {name(seat)}{spoils}."
                    moves.append(moment(MomentKind.ELIMINATION, by, text))
                case e.Resigned(seat):
                    lasting.append(moment(MomentKind.RESIGNATION, seat, f"{name(seat)} resigned."))
                case e.SeatTakenOver(seat):
                    text = f"{name(seat)} took over from {before.name_of(seat)}."
                    lasting.append(moment(MomentKind.TAKEOVER, seat, text))
                case e.GameEnded(outcome):
                    lasting.append(moment(MomentKind.END, outcome.winner, result_text(after)))
                case e.Undone(_, to) | e.Rewound(_, to):
                    while moves and moves[-1].seq > to:
                        moves.pop()
                    while battles and battles[-1].seq > to:
                        battles.pop()
    upsets = [
        Moment(battle.seq, battle.round, MomentKind.UPSET, battle.victor, battle.sentence(chance), 1 - chance)
        for battle, chance in least_likely(battles)
    ]
    return sorted([*upsets, *moves, *lasting], key=lambda moment: moment.seq)


def _holds(state: State, seat: int, territories: Sequence[int]) -> bool:
    return all(state.position.owners[territory] in state.side_of(seat) for territory in territories)


def _add_rolls(battles: list[FoughtBattle], battle: FoughtBattle) -> None:
    if battles and battle.continues(battles[-1]):
        start = battles.pop()
        battle = replace(battle, attackers=start.attackers, defenders=start.defenders)
    battles.append(battle)


def result_text(state: State) -> str:
    """How the game ended, or that it has not."""
    outcome, round_ = state.outcome, state.position.round
    when = f"in round {round_:,}" if round_ else "before the first round"
    if outcome is None:
        return f"The game is unfinished, {when}."
    if outcome.ending is Ending.ABANDONED:
        return f"The game was abandoned {when}."
    if outcome.winner is None:
        return f"The game was drawn {when}."
    how = {
        Ending.LAST_PLAYER: f"as the last {'team' if state.settings.teams else 'player'} standing",
        Ending.MISSION: "by completing a secret mission",
        Ending.CAPITALS: "by holding every capital",
        Ending.ROUND_LIMIT: "by leading when the rounds ran out",
        Ending.LAND: f"by holding {state.settings.land_to_win}% of the land",
    }[outcome.ending]
    return f"{side_name(state, outcome.winner)} won {when} {how}."


def highlights(moments: Sequence[Moment]) -> list[Moment]:
    """A short list: every exit and takeover, and the few largest moments of every other kind."""
    chosen: set[Moment] = set()
    for kind in MomentKind:
        ranked = sorted((m for m in moments if m.kind is kind), key=lambda m: -m.size)
        if kind in (MomentKind.ELIMINATION, MomentKind.RESIGNATION, MomentKind.TAKEOVER):
            chosen.update(ranked)
        else:
            # A continent that changes hands every round is listed once.
            firsts = {moment.text: moment for moment in reversed(ranked)}
            chosen.update(
                [moment for moment in ranked if firsts[moment.text] is moment][:HIGHLIGHTS_OF_A_KIND]
            )
    return [moment for moment in moments if moment in chosen]
