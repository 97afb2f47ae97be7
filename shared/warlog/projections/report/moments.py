"""The places where a game turned."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import partial

from attrs import evolve as replace, frozen

from warlog.log.timeline import Entry
from warlog.projections.report.upsets import Siege, least_likely, siege_after
from warlog.projections.report.walk import walk
from warlog.rules import events as e
from warlog.rules.state import Ending, State
from warlog.rules.teams import side_name
from warlog.rules.text import count

BIG_TRADE = 10  # armies, and at least this share of what the player has on the board
BIG_TRADE_SHARE = 0.25


class Kind(StrEnum):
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
    kind: Kind
    seat: int | None  # whose moment it is
    text: str
    size: float = 0  # ranks moments of one kind


def key_moments(records: Iterable[Entry]) -> list[Moment]:
    """In the order of the log, which may be redacted and unfinished."""
    moves: list[Moment] = []  # these can be taken back
    lasting: list[Moment] = []
    sieges: list[Siege] = []
    for before, events, after in walk(records):
        name, moment = after.name_of, partial(Moment, after.seq, after.position.round)
        side = partial(side_name, after)
        for event in events:
            match event:
                case e.Attacked():
                    _add_fight(sieges, siege_after(before, event, after))
                case e.Conquered(seat, conquest):
                    index = after.board.territories[conquest.target].continent
                    continent, members = after.board.continents[index], after.board.members[index]
                    loser = before.position.owners[conquest.target]
                    if loser is not None and _holds(before, loser, members):
                        where = after.board.territories[conquest.target].name
                        text = f"{name(seat)} broke {side(loser)}'s hold on {continent.name} at {where}."
                        moves.append(moment(Kind.CONTINENT_BROKEN, seat, text, continent.bonus))
                    if _holds(after, seat, members):
                        text = f"{side(seat)} took all of {continent.name} ({continent.bonus:+} a turn)."
                        moves.append(moment(Kind.CONTINENT_TAKEN, seat, text, continent.bonus))
                case e.CardsTraded(seat, _, armies):
                    standing = before.position.army_total(seat)
                    if armies >= max(BIG_TRADE, BIG_TRADE_SHARE * standing.seen):
                        text = f"{name(seat)} traded for {armies:,} armies, with {standing:,} on the board."
                        moves.append(moment(Kind.TRADE, seat, text, armies))
                case e.Eliminated(seat, by, cards):
                    spoils = f" and took {count(len(cards), 'card')}" if cards else ""
                    text = f"{name(by)} eliminated {name(seat)}{spoils}."
                    moves.append(moment(Kind.ELIMINATION, by, text))
                case e.Resigned(seat):
                    lasting.append(moment(Kind.RESIGNATION, seat, f"{name(seat)} resigned."))
                case e.SeatTakenOver(seat):
                    text = f"{name(seat)} took over from {before.name_of(seat)}."
                    lasting.append(moment(Kind.TAKEOVER, seat, text))
                case e.GameEnded(outcome):
                    lasting.append(moment(Kind.END, outcome.winner, result(after)))
                case e.Undone(_, to) | e.Rewound(_, to):
                    while moves and moves[-1].seq > to:
                        moves.pop()
                    while sieges and sieges[-1].seq > to:
                        sieges.pop()
    upsets = [
        Moment(siege.seq, siege.round, Kind.UPSET, siege.victor, siege.told(chance), 1 - chance)
        for siege, chance in least_likely(sieges)
    ]
    return sorted([*upsets, *moves, *lasting], key=lambda moment: moment.seq)


def _holds(state: State, seat: int, territories: Sequence[int]) -> bool:
    return all(state.position.owners[territory] in state.side_of(seat) for territory in territories)


def _add_fight(sieges: list[Siege], siege: Siege) -> None:
    if sieges and siege.continues(sieges[-1]):
        start = sieges.pop()
        siege = replace(siege, attackers=start.attackers, defenders=start.defenders)
    sieges.append(siege)


def result(state: State) -> str:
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


def highlights(moments: Sequence[Moment], each: int = 3) -> list[Moment]:
    """Few enough to read: every exit from the game, and the greatest of each other kind."""
    chosen: set[Moment] = set()
    for kind in Kind:
        ranked = sorted((m for m in moments if m.kind is kind), key=lambda m: -m.size)
        if kind in (Kind.ELIMINATION, Kind.RESIGNATION, Kind.TAKEOVER):
            chosen.update(ranked)
        else:
            # A continent that changes hands every round is told once.
            firsts = {moment.text: moment for moment in reversed(ranked)}
            chosen.update([moment for moment in ranked if firsts[moment.text] is moment][:each])
    return [moment for moment in moments if moment in chosen]
