"""The lobby as JSON."""

from warlog.client.presentation.core.actions import Do, SetOption, Unseat
from warlog.client.presentation.lobby.buttons import LobbyButton, main_button, seat_buttons, teams_by_seat
from warlog.client.presentation.lobby.headcount import map_warning
from warlog.client.presentation.lobby.lobby import Lobby
from warlog.client.presentation.lobby.presets import options_summary
from warlog.client.presentation.text.rules_help import rules_of
from warlog.client.web import schema, table
from warlog.client.web.intents import intent_of
from warlog.client.web.pictured_lobby import PicturedLobby
from warlog.client.web.text import prompt_json, rich_text
from warlog.maps.players import players_text
from warlog.protocol.maps import ListedMap


def lobby_screen(lobby: PicturedLobby) -> schema.Screen:
    view = lobby.view()
    teams = teams_by_seat(view.state)
    seats: list[schema.Seat] = [
        {
            "name": seat.name if view.state.parent or not seat.is_open else "",
            "open": seat.is_open,
            "colour": seat.colour,
            "team": teams.get(index, ""),
            "mine": index == lobby.link.seat,
            "note": rich_text(view, (lobby.seat_note(index),)),
            "remove": [intent_of(Unseat(seat.colour))] if lobby.may_unseat(index) else None,
        }
        for index, seat in enumerate(view.state.seats)
    ]
    values, chosen = lobby.options.values(view.state), lobby.maps.listed(view.state.board)
    offered = lobby.options.choices("map", chosen) if lobby.may_configure else []
    return {
        "page": "lobby",
        "rules": rules_of(view.state.settings),
        "label": view.label,
        "seats": seats,
        "tonight": lobby.tonight,
        "chosenMap": _map(lobby, chosen, chosen),
        "maps": [_map(lobby, each, chosen) for each in offered],
        "mapWarning": map_warning(view.state),
        "options": [_option(lobby, name, value) for name, value in values.items() if name != "preset"],
        "optionsSummary": _summary(lobby),
        "lobbyButtons": _buttons(lobby),
        "prompt": prompt_json(view, lobby.prompt(view)),
        "chat": table.chat(view),
    }


def _map(lobby: PicturedLobby, listed: ListedMap, chosen: ListedMap) -> schema.MapCard:
    return {
        "label": listed.title,
        "intents": [] if listed == chosen else [intent_of(SetOption("map", listed.name))],
        "name": listed.name,
        "size": f"{listed.territories:,} territories",
        "players": f"best for {players_text(listed.territories)}",
        "picture": lobby.picture_of(listed),
        "chosen": listed == chosen,
    }


def _option(lobby: Lobby, name: str, value: object) -> schema.Option:
    field = lobby.options.fields[name]
    choices: list[schema.Button] = [
        {"label": field.shown(choice), "intents": [intent_of(SetOption(name, field.typed(choice)))]}
        for choice in lobby.options.choices(name, value)
    ]
    return {
        "label": field.label,
        "value": field.shown(value),
        "meaning": field.meaning(value),
        "choices": choices if lobby.may_configure else None,
    }


def _summary(lobby: Lobby) -> schema.OptionsSummary:
    state = lobby.link.state
    in_force = lobby.options.preset_in_force(state)
    return {
        "title": in_force.label if in_force else "Custom",
        "text": options_summary(state),
        "presets": [
            {
                "label": preset.label,
                "note": preset.note,
                "intents": [intent_of(SetOption("preset", preset.name))],
                "chosen": preset.is_in_force(state),
            }
            for preset in (lobby.options.presets if lobby.may_configure else ())
        ],
    }


def _buttons(lobby: Lobby) -> schema.LobbyButtons:
    link, main = lobby.link, main_button(lobby.link)
    return {
        "main": _button(main) if main else None,
        "seats": list(map(_button, seat_buttons(link))),
        "rare": [{"label": "Call off", "intents": [intent_of(Do.CALL_OFF)]}] if link.is_host else [],
    }


def _button(button: LobbyButton) -> schema.LobbyButton:
    return {
        "label": button.label,
        "intents": [intent_of(button.action)],
        "enabled": button.is_on,
        "whyNot": "" if button.is_on else button.why_not,
    }
