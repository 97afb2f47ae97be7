"""The rules of one game in a few paragraphs."""

from warlog.rules.settings import OPTIONS, CardMode, CombatMode, Settings, Setup

_TEAMS = (
    "A team wins together. You see your teammates' cards and cannot attack them. You may place on their "
    "land and fortify into it, and those armies become theirs. A continent that you hold together pays "
    "whoever has the most of it."
)
_HEIRS = (
    "If you resign, your land, its armies and your cards go to your next teammate when the turn in progress "
    "ends. An heir with five cards or more trades down at the start of their own turn."
)
_TRENCH = (
    "You attack only from land that you held when your turn began. Armies that move into a conquest cannot "
    "attack again until your next turn, so there are no paths of attacks. They can still fortify."
)
_BATTLES = {
    CombatMode.CLASSIC: "You roll up to 3 dice and the defender up to 2. Highest meets highest, second meets "
    "second, and ties go to the defender. Each comparison costs one army.",
    CombatMode.ARMELLO: "Both sides roll up to 3 dice and lose the other's hits less their own shields. "
    "Swords hit; Suns hit by day (odd rounds) and Moons by night. Wyld hits and explodes into one more die. "
    "Whoever has eliminated a player is corrupted, and explodes on Rot instead.",
}


def rules_of(settings: Settings) -> list[tuple[str, str]]:
    meaning = {name: option.meaning(getattr(settings, name)) for name, option in OPTIONS.items()}
    limit = "".join(f" {meaning[name]}" for name in ("land_to_win", "max_rounds") if getattr(settings, name))
    cap = f" {meaning['card_cap']}" if settings.card_cap else ""
    shared = "" if settings.cards is CardMode.FIXED else " The sets of all players count."
    cards = (
        "A turn with a conquest earns a card. Trade three alike, one of each, or two and a wild before you "
        f"attack; with five you must. {meaning['cards']}{shared}{cap} "
        "A card of your own land puts 2 more there. Eliminate a player and you take their cards."
    )
    aims = [("Goal", meaning["mode"] + limit)]
    if settings.teams:
        aims.append(("Teams", _TEAMS))
    if settings.teams and settings.inheritance:
        aims.append(("Heirs", _HEIRS))
    if settings.has_fog:
        aims.append(("Fog", f"{meaning['fog']} {meaning['open_spectating']} It lifts at the end."))
    deal = "" if settings.setup is Setup.DRAFT else f" {meaning['deal']}"
    return [
        *aims,
        ("Setup", meaning["setup"] + deal),
        (
            "1 Place",
            "You get a third of your territories as armies, at least 3, and the bonus of each continent "
            "that you hold.",
        ),
        (
            "2 Attack",
            "As often as you like, from land with 2 or more armies to a neighbour. "
            f"{_BATTLES[settings.combat]} A blitz rolls until the territory falls or you run out.",
        ),
        *([("Trench", _TRENCH)] if settings.trench else []),
        ("3 Fortify", f"{meaning['fortify']} One army always stays."),
        ("Cards", meaning["cards"] if settings.cards is CardMode.NONE else cards),
        ("Undo", "Moves can be undone back to the last roll, draw or trade."),
    ]
