"""The options that a table agrees on before the game starts. Each is declared here, and only here."""

from enum import StrEnum
from typing import TypeVar

from attrs import field, fields, frozen

from warlog.rules.options import Number, OneOf, Option

T = TypeVar("T")


class Mode(StrEnum):
    WORLD = "world"
    MISSION = "mission"
    CAPITAL = "capital"


class Setup(StrEnum):
    DEAL = "deal"
    AUTO = "auto"
    DRAFT = "draft"


class Deal(StrEnum):
    FAIR = "fair"
    RANDOM = "random"


class CardMode(StrEnum):
    ESCALATING = "escalating"
    RISING = "rising"
    FIXED = "fixed"
    NONE = "none"


class FortifyMode(StrEnum):
    CONNECTED = "connected"
    ADJACENT = "adjacent"
    UNLIMITED = "unlimited"


class CombatMode(StrEnum):
    CLASSIC = "classic"
    ARMELLO = "armello"


class Fog(StrEnum):
    OFF = "off"
    LIGHT = "light"
    FULL = "full"


class BotLevel(StrEnum):
    RANDOM = "random"
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"
    EXPERT = "expert"


def option(default: T, declared: Option) -> T:
    return field(default=default, metadata={Option: declared})


@frozen
class Settings:
    """A new option goes last: logs that lack it are read as played with it off."""

    mode: Mode = option(
        Mode.WORLD,
        OneOf(
            "Goal",
            "How the game is won.",
            {
                Mode.WORLD: "The last player left wins.",
                Mode.MISSION: "Everyone has a secret mission. It takes 3 or more players.",
                Mode.CAPITAL: "Hold every capital to win.",
            },
            summary="{} mode",
        ),
    )
    setup: Setup = option(
        Setup.DEAL,
        OneOf(
            "Setup",
            "How the land is shared out.",
            {
                Setup.DEAL: "Land is dealt, and you place your armies.",
                Setup.AUTO: "Land and armies are dealt: the quickest start.",
                Setup.DRAFT: "You take turns to claim land.",
            },
            summary="{} setup",
        ),
    )
    cards: CardMode = option(
        CardMode.ESCALATING,
        OneOf(
            "Cards",
            "What a set is worth.",
            {
                CardMode.ESCALATING: "Sets are worth 4, 6, 8, 10, 12, 15, then 5 more each.",
                CardMode.RISING: "Sets are worth 4, 5, 6 and so on.",
                CardMode.FIXED: "Sets are worth 4, 6, 8 or 10, by their symbols.",
                CardMode.NONE: "No cards.",
            },
            summary="{} cards",
        ),
    )
    fortify: FortifyMode = option(
        FortifyMode.CONNECTED,
        OneOf(
            "Fortify",
            "How armies move at the end of a turn.",
            {
                FortifyMode.CONNECTED: "One move, along any chain of your land.",
                FortifyMode.ADJACENT: "One move, to a neighbour.",
                FortifyMode.UNLIMITED: "Any number of moves.",
            },
            summary="{} fortifying",
        ),
    )
    combat: CombatMode = option(
        CombatMode.CLASSIC,
        OneOf(
            "Dice",
            "Which dice are rolled.",
            {
                CombatMode.CLASSIC: "Highest against highest; ties go to the defender.",
                CombatMode.ARMELLO: "Swords, shields and exploding dice.",
            },
            summary="{} dice",
        ),
    )
    max_rounds: int | None = option(
        None,
        Number(
            "Rounds",
            "After this round, the most territories win.",
            {None: "Play until someone wins."},
            {None: "no limit"},
            summary="{} round{s}",
            means="After round {}, the most territories win.",
            least=1,
            most=100_000,
            offered=(None, 5, 10, 15, 20, 30, 50),
            refusal="The round limit must be from {least} to {most:,}.",
        ),
    )
    turn_seconds: int | None = option(
        None,
        Number(
            "Turn clock",
            "A clock for each turn. When it runs out, the turn is finished without attacks.",
            {None: "Take all the time you like."},
            {900: "15 min", 3_600: "1 hour", 28_800: "8 hours", 86_400: "1 day"},
            summary="{shown} a turn",
            means="When time is up, the turn ends without attacks.",
            in_arena=False,
            unit=" s",
            least=1,
            most=86_400,
            offered=(None, 30, 60, 90, 120, 180, 300, 900, 3_600, 28_800, 86_400),
            refusal="A turn must last from {least} to {most:,} seconds.",
        ),
    )
    bot_delay_ms: int = option(
        500,
        Number(
            "Bot pace",
            "Seconds between a bot's moves; 0 is flat out.",
            names={1000: "slow", 500: "normal", 200: "quick", 0: "flat out"},
            means="{} s between a bot's moves.",
            flag="bot-delay",
            in_arena=False,
            unit=" ms",
            scale=1000,
            least=0,
            most=60_000,
            offered=(1000, 500, 200, 0),
            refusal="The bot delay must be from {least} to {most} seconds.",
        ),
    )
    hints: bool = option(
        False,
        Option(
            "Hints",
            "Let players ask what the expert bot would do. Always on when you play alone.",
            {False: "No advice.", True: "Anyone may ask the expert bot."},
            in_arena=False,
        ),
    )
    teams: int | None = option(
        None,
        Number(
            "Teams",
            "Play in this many equal teams: 2 with four, six or eight players, 3 with six, 4 with eight.",
            {
                None: "Everyone plays alone.",
                2: "Two teams. It takes 4, 6 or 8 players.",
                3: "Three teams of two. It takes 6 players.",
                4: "Four teams of two. It takes 8 players.",
            },
            summary="{} teams",
            least=2,
            most=4,
            offered=(None, 2, 3, 4),
            refusal="There can be {least} to {most} teams.",
        ),
    )
    fog: Fog = option(
        Fog.OFF,
        OneOf(
            "Fog",
            "What is hidden beyond your borders: the armies (light), or the owners too (full).",
            {
                Fog.OFF: "Everyone sees the whole board.",
                Fog.LIGHT: "Beyond your borders you see owners, but no armies.",
                Fog.FULL: "Beyond your borders you see nothing.",
            },
            summary="{} fog",
        ),
    )
    open_spectating: bool = option(
        False,
        Option(
            "Spectators",
            "Under fog, show the whole board to spectators and to players who are out.",
            {
                False: "Under fog, spectators see only what is public.",
                True: "Spectators, and players who are out, see through the fog.",
            },
            {False: "fogged", True: "see all"},
            summary="open spectating",
            in_arena=False,
        ),
    )
    land_to_win: int | None = option(
        None,
        Number(
            "Land to win",
            "Whoever holds this percentage of the territories wins at once.",
            {None: "No share of the land wins by itself."},
            summary="{}% of the land wins",
            means="Whoever holds {}% of the territories wins at once.",
            unit="%",
            least=51,
            most=100,
            offered=(None, 60, 70, 80, 90),
            refusal="The land to win must be from {least} to {most} percent.",
        ),
    )
    # A resigned teammate's land and cards pass on. No table chooses this: only older games lack it.
    inheritance: bool = True
    deal: Deal = option(
        Deal.FAIR,
        OneOf(
            "Deal",
            "How dealt land is mixed: an even share of each continent (fair), or any share (random).",
            {
                Deal.FAIR: "Everyone gets an even share of each continent.",
                Deal.RANDOM: "Pure chance: someone may start with a continent.",
            },
            summary="{} deal",
        ),
    )
    card_cap: int | None = option(
        None,
        Number(
            "Card cap",
            "No set is worth more than this many armies.",
            {None: "No limit on what a set is worth."},
            summary="sets capped at {}",
            means="No set is worth more than {} armies.",
            least=4,
            most=1_000,
            offered=(None, 10, 15, 20, 25, 30, 50),
            refusal="The card cap must be from {least} to {most:,} armies.",
        ),
    )
    trench: bool = option(
        False,
        Option(
            "Trench",
            "Attack only from territories that you held when your turn began.",
            {
                False: "An army may attack on from land that it takes.",
                True: "Land taken in a turn cannot attack until the next.",
            },
        ),
    )

    @property
    def has_fog(self) -> bool:
        return self.fog is not Fog.OFF


OPTIONS: dict[str, Option] = {each.name: each.metadata[Option] for each in fields(Settings) if each.metadata}
FLAGS = {declared.flag or name.replace("_", "-"): name for name, declared in OPTIONS.items()}


def fewest_players(settings: Settings) -> int:
    return 3 if settings.mode is Mode.MISSION else 2


def settings_fault(settings: Settings) -> str | None:
    if settings.teams and settings.mode is Mode.MISSION:
        return "Missions cannot be combined with teams. Change the goal or the teams."
    faults = (declared.fault(getattr(settings, name)) for name, declared in OPTIONS.items())
    return next(filter(None, faults), None)


def options_text(settings: Settings) -> str:
    parts = (declared.summed_up(getattr(settings, name)) for name, declared in OPTIONS.items())
    no_heirs = "no heirs" if settings.teams and not settings.inheritance else ""
    return ", ".join(filter(None, (*parts, no_heirs)))
