"""The bots' games that the win-chance model learns from and is tried on. Each follows from its number."""

import pickle
from random import Random

from attrs import asdict, evolve as replace, frozen

from tests.bots.sparring import Hunter, Raider
from tests.training.boards import invented_board
from warlog.bots.api import View, state_in
from warlog.bots.expert.bot import EXPERT_WEIGHTS, ExpertBot
from warlog.bots.hard.bot import HARD_WEIGHTS, HardBot
from warlog.bots.hard.weights import Weights
from warlog.bots.match import ask, derive_seed
from warlog.bots.normal import NormalBot, _Turn
from warlog.bots.roster import builtin
from warlog.maps.loading import classic, load_map
from warlog.rules import commands as c
from warlog.rules.board import Board
from warlog.rules.decide import decide
from warlog.rules.dice import CommittedDice, commit, secret_from_seed
from warlog.rules.fold import apply
from warlog.rules.settings import (
    BotLevel,
    CardMode,
    CombatMode,
    Deal,
    Fog,
    FortifyMode,
    Mode,
    Settings,
    Setup,
)
from warlog.rules.state import Phase, Seat, State
from warlog.rules.update import updated

RANDOM, EASY, NORMAL, HARD = BotLevel.RANDOM, BotLevel.EASY, BotLevel.NORMAL, BotLevel.HARD
ROUND_CAP = 100
CAPS = (6, 10, 15, 20, 25, 30, 50)


class Stacker(NormalBot):
    """Opens as `normal` did in release 1.0, and as many people do: one great army, and no restraint."""

    def choose(self, view):
        turn = _Turn(view)
        if not view.round and view.choices.to_place:
            return turn.place()
        if view.round == 1 and view.phase is Phase.ATTACK and not view.choices.sets:
            return turn.best_attack() or turn.fortify()
        return super().choose(view)


class Rash(NormalBot):
    """Throws its largest army at the largest beside it."""

    def choose(self, view):
        source = max(filter(view.enemies, view.territories()), key=view.armies.__getitem__, default=None)
        if view.choices.must_trade or view.conquest or source is None:
            return super().choose(view)
        if view.choices.to_place:
            return c.Place(source, view.choices.to_place)
        if view.armies[source] > 1 and not state_in(view).position.attacked:
            return c.Blitz(source, max(view.enemies(source), key=view.armies.__getitem__))
        return view.choices.passive()


def with_a_giant(state, rng):
    """Beside the mover's largest army. Bots never let that happen, but people do."""
    position, near = state.position, state.board.neighbours
    side, armies = state.side_of(position.turn), list(position.armies)
    fronts = [(s, t) for s in position.territories_of(position.turn) for t in near[s]]
    fronts = [(armies[s], rng.random(), t) for s, t in fronts if position.owners[t] not in side]
    size, _, post = max(fronts, default=(0, 0, 0))
    armies[post] = max(armies[post], round((size + position.to_place) * rng.uniform(0.8, 3)))
    return updated(state, position=updated(position, armies=tuple(armies)))


STACKER, RAIDER, HUNTER, VARIED, PUPIL = "stacker", "raider", "hunter", "varied", "pupil"


def varied(weights, seed, seat):
    """A style of its own for each seat, so that the games show what other choices lead to."""
    rng = Random(derive_seed("style", seed, seat))
    values = {name: value * rng.lognormvariate(0, 0.35) for name, value in asdict(weights).items()}
    chances = {name: min(0.9, values[name]) for name in ("elimination_risk", "capital")}
    return Weights(**values | chances | {"invader_carry_over": rng.uniform(0.72, 0.92)})


def bot_for(level, seed, seat):
    if level == VARIED:
        return HardBot(varied(HARD_WEIGHTS, seed, seat))
    if level == PUPIL:
        rng = Random(derive_seed("pupil", seed, seat))
        return ExpertBot(varied(EXPERT_WEIGHTS, seed, seat), rng.uniform(0.55, 1))
    others = {STACKER: Stacker, RAIDER: Raider, HUNTER: Hunter}
    return others[level]() if level in others else builtin(level)


@frozen
class Table:
    board: Board
    settings: Settings
    levels: tuple[BotLevel, ...]
    slips: float = 0.0  # the share of turns played at random or not at all, so that it sees what that costs
    giant_in_round: int = 0  # the game counts only from there


@frozen
class Game:
    turns: list[State]  # at the start of each, after the setup
    winners: tuple[int, ...]


def four(level, board=None, **options):
    return Table(board or classic(), Settings(**options), (level,) * 4)


def any_table(rng, levels, largest=120):
    """Any map, options and number of players."""

    def rarely(chance, *values):
        return rng.choice(values) if rng.random() < chance else None

    name = rng.choice(["classic"] * 4 + ["isles", "isles"] + [None] * 4)  # realms is kept for the trial
    size = round(12 * (largest / 12) ** rng.random())
    board = load_map(name).board if name else invented_board(size, rng.randrange(10**6))
    players = rng.choice([2, 3, 3, 4, 4, 4, 5, 6, 7, 8, 8])
    teams = rarely(0.25, 2, players // 2) if players in (4, 6, 8) else None
    modes = [Mode.WORLD, Mode.WORLD, Mode.CAPITAL] + [Mode.MISSION] * (players > 2 and not teams)
    options = {
        "mode": rng.choice(modes),
        "setup": rng.choice([Setup.DEAL, Setup.DEAL, Setup.AUTO, Setup.AUTO, Setup.DRAFT]),
        "cards": rarely(0.4, CardMode.FIXED, CardMode.FIXED, CardMode.RISING, CardMode.RISING, CardMode.NONE),
        "fortify": rarely(0.1, FortifyMode.ADJACENT, FortifyMode.UNLIMITED),
        "combat": rarely(0.15, CombatMode.ARMELLO),
        "max_rounds": rarely(0.15, 3, 5, 8, 10, 15),
        "teams": teams,
        "fog": rarely(0.12, Fog.LIGHT, Fog.FULL),
        "land_to_win": rarely(0.1, 55, 60, 70, 80),
        "deal": rarely(0.3, Deal.RANDOM),
        "card_cap": rarely(0.15, *CAPS),
        "trench": rarely(0.2, True),
    }
    settings = Settings(**{name: value for name, value in options.items() if value})
    return Table(board, settings, tuple(rng.choice(levels) for _ in range(players)), rarely(0.4, 0.1) or 0.0)


def house_table(rng, levels):
    """The classic board with a house rule, or with many players."""
    cap, rising = {"card_cap": rng.choice(CAPS)}, {"cards": CardMode.RISING}
    rules = rng.choice([{}, cap, rising, {"trench": True}, {"trench": True}, {"trench": True} | cap])
    players = rng.choice([4, 4, 4, 6, 8] if rules else [7, 8, 8])
    return Table(classic(), Settings(**rules), tuple(rng.choice(levels) for _ in range(players)))


def table_for(series, rng):
    match series:
        case "house":
            return replace(house_table(rng, [NORMAL]), slips=rng.choice([0, 0, 0, 0.08]))
        case "house-hard":
            return house_table(rng, [VARIED])
        case "normal-capitals":
            return four(NORMAL, mode=Mode.CAPITAL)
        case "normal":
            return replace(four(NORMAL), slips=rng.choice([0, 0, 0, 0.08]))
        case "giants":
            table = rng.choice([four(NORMAL), four(NORMAL), any_table(rng, [NORMAL], 60)])
            return replace(table, giant_in_round=rng.randint(1, 5))
        case "stacker":
            return four(STACKER)
        case "hard":
            return four(VARIED)
        case "hard-missions":
            return four(VARIED, mode=Mode.MISSION)
        case "hard-fixed":
            return four(VARIED, cards=CardMode.FIXED)
        case "pupils":
            rivals = rng.choices([HARD, VARIED, NORMAL, RAIDER, HUNTER], [12, 5, 1, 1, 1], k=2)
            rules = rng.choices([{}, {"mode": Mode.MISSION}, {"cards": CardMode.FIXED}], [16, 3, 1])[0]
            return Table(classic(), Settings(**rules), (PUPIL, PUPIL, *rivals))
        case "any":
            return any_table(rng, rng.choice([[NORMAL]] * 8 + [[EASY, NORMAL], [EASY]]))
        case "any-hard":
            return any_table(
                rng, rng.choice([[VARIED], [VARIED], [NORMAL, VARIED], [EASY, NORMAL, VARIED]]), 60
            )


def play(table, seed):
    secret, rng = secret_from_seed(seed), Random(seed)
    dice, state = CommittedDice(secret, ()), None

    def submit(seat, command):
        return apply(state, decide(state, seat, command, dice))

    seats = tuple(Seat("", colour) for colour in range(len(table.levels)))
    state = submit(None, c.Create("0" * 12, table.board, table.settings, seats, commit(secret), seed=seed))
    for seat in range(len(seats)):
        state = submit(None, c.Join(f"Bot {seat}", b""))
    state = submit(None, c.Start())

    bots, turns = [bot_for(level, seed, seat) for seat, level in enumerate(table.levels)], []
    while (seat := state.to_move()) is not None and state.position.round <= ROUND_CAP:
        bot, turn = bots[seat], state.turns
        if state.position.round:
            turns.append(updated(state, undo_points=(), turn_start=None))
            if rng.random() < table.slips:
                bot = rng.choice([builtin(RANDOM), builtin(EASY), None])
            if state.position.round == table.giant_in_round and rng.random() < 0.5:
                state, turns, table = with_a_giant(state, rng), [], replace(table, giant_in_round=0)
                bot = rng.choice([Rash(), Rash(), None, bot])
        while state.turns == turn and state.outcome is None:
            view = View(state, seat, rng)
            state = submit(seat, ask(bot, view) if bot else view.choices.passive())
    return Game(turns, state.winners)


def games(series, count, folder, table=None):
    """Those that someone won. Each is kept in `folder`, and so is played only once."""
    (folder / series).mkdir(parents=True, exist_ok=True)
    for number in range(count):
        path, seed = folder / series / f"{number}.pickle", derive_seed("chances", series, number)
        if not path.exists():
            chosen = table(number) if table else table_for(series, Random(seed))
            path.with_suffix(".new").write_bytes(pickle.dumps(play(chosen, seed)))
            path.with_suffix(".new").replace(path)
        if (game := pickle.loads(path.read_bytes())).winners and game.turns:
            yield game
