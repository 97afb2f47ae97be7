"""Every word of format 1, as release 1.0 knows them. They never change: any other word is a feature.

A word is a tag, a field that has a default, or a value of an enum. A field without a default is part of
its class from the start, and needs no word.
"""

import re
from functools import cache

_COMMANDS = """
    claim place choose_capital trade attack blitz move_in end_attacks fortify end_turn undo ask_rewind
    answer_rewind set_defence resign say set_ready choose_colour leave configure add_seat add_bot clear_seat
    start pause hand_to_bot abandon create join take_back time_out spectator_say
"""
_EVENTS = """
    game_created configured seat_added seat_removed player_joined bot_seated seat_opened ready_changed
    colour_changed game_started said spectator_said withheld pause_changed stand_in_changed defence_changed
    resigned timed_out rewind_asked rewind_answered game_ended armies_granted territories_dealt
    armies_scattered mission_dealt turn_started phase_changed territory_claimed armies_placed capital_chosen
    capitals_revealed cards_traded card_bonus_placed attacked conquered eliminated moved_in fortified
    deck_refilled card_drawn undone rewound
"""
_MESSAGES = """
    hello list_games new_game join_game redeem_code follow submit issue_code rematch export refused games
    game_found following committed code exported welcome records status goodbye
"""
_FIELDS_WITH_DEFAULTS = """
    blitz.floor configure.board settings.mode settings.setup settings.cards settings.fortify settings.combat
    settings.max_rounds settings.turn_seconds settings.bot_delay_ms settings.hints board.drawing
    territory.position card.territory mission.continents mission.continent_count mission.territories
    mission.armies mission.target create.starts_when_full create.seed create.parent create.position
    seat.player seat.bot seat.nonce seat.ready seat.one_die_defence seat.resigned position.order
    position.round position.turn position.phase position.reserves position.to_place position.hands
    position.discards position.retired_cards position.sets_traded position.attacked position.conquered
    position.card_bonus_taken position.conquest position.eliminated_by position.missions position.capitals
    position.capitals_revealed position.raised position.fallen hello.version hello.password
    list_games.prefix new_game.starts_when_full follow.token follow.host_token follow.seq follow.hash
    export.start summary.host_present summary.damaged status.connected status.spectators status.clock_ms
    status.clock_running status.trouble status.rematch goodbye.retry
"""
_ENUM_VALUES = """
    mode.world mode.mission mode.capital setup.deal setup.auto setup.draft card_mode.escalating
    card_mode.fixed card_mode.none fortify_mode.connected fortify_mode.adjacent fortify_mode.unlimited
    combat_mode.classic combat_mode.armello symbol.infantry symbol.cavalry symbol.artillery symbol.wild
    bot_level.random bot_level.easy bot_level.normal bot_level.hard phase.claim phase.deploy phase.capital
    phase.reinforce phase.attack phase.move_in phase.fortify ending.last_player ending.mission
    ending.capitals ending.round_limit ending.abandoned grant.setup grant.income stage.lobby stage.playing
    stage.over
"""

FORMAT_1 = frozenset(f"{_COMMANDS} {_EVENTS} {_MESSAGES} {_FIELDS_WITH_DEFAULTS} {_ENUM_VALUES}".split())


@cache
def word_for(kind: type, part: str = "") -> str:
    """Such as "blitz", "settings.hints" or "bot_level.hard". So a class's name is part of the format."""
    name = getattr(kind, "tag", None) or re.sub(r"(?<=.)(?=[A-Z])", "_", kind.__name__).lower()
    return f"{name}.{part}" if part else name


def is_new(word: str) -> bool:
    return word not in FORMAT_1
