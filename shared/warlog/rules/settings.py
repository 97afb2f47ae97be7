"""The options that a table agrees on before the game starts."""

from enum import StrEnum

from attrs import frozen

MAX_ROUNDS = 100_000
MAX_TURN_SECONDS = 86_400
MAX_BOT_DELAY_MS = 60_000


class Mode(StrEnum):
    WORLD = "world"
    MISSION = "mission"
    CAPITAL = "capital"


class Setup(StrEnum):
    DEAL = "deal"
    AUTO = "auto"
    DRAFT = "draft"


class CardMode(StrEnum):
    ESCALATING = "escalating"
    FIXED = "fixed"
    NONE = "none"


class FortifyMode(StrEnum):
    CONNECTED = "connected"
    ADJACENT = "adjacent"
    UNLIMITED = "unlimited"


class CombatMode(StrEnum):
    CLASSIC = "classic"
    ARMELLO = "armello"


class BotLevel(StrEnum):
    RANDOM = "random"
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"


@frozen
class Settings:
    mode: Mode = Mode.WORLD
    setup: Setup = Setup.DEAL
    cards: CardMode = CardMode.ESCALATING
    fortify: FortifyMode = FortifyMode.CONNECTED
    combat: CombatMode = CombatMode.CLASSIC
    max_rounds: int | None = None
    turn_seconds: int | None = None
    bot_delay_ms: int = 500
    hints: bool = False


def fewest_players(settings: Settings) -> int:
    return 3 if settings.mode is Mode.MISSION else 2


def settings_fault(settings: Settings) -> str | None:
    if settings.max_rounds is not None and not 1 <= settings.max_rounds <= MAX_ROUNDS:
        return f"The round limit must be from 1 to {MAX_ROUNDS:,}."
    if settings.turn_seconds is not None and not 1 <= settings.turn_seconds <= MAX_TURN_SECONDS:
        return f"A turn must last from 1 to {MAX_TURN_SECONDS:,} seconds."
    if not 0 <= settings.bot_delay_ms <= MAX_BOT_DELAY_MS:
        return f"The bot delay must be from 0 to {MAX_BOT_DELAY_MS // 1000} seconds."
    return None
