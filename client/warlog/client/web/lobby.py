"""The lobby as JSON."""

from warlog.client.presentation.core.actions import Adjust, Unseat
from warlog.client.presentation.lobby.lobby import Lobby
from warlog.client.presentation.text.rules_help import rules_of
from warlog.client.web import schema, table
from warlog.client.web.intents import intent_of
from warlog.client.web.text import prompt_json, rich_text


def lobby_screen(lobby: Lobby) -> schema.Screen:
    view, values = lobby.view(), lobby.values()
    seats: list[schema.Seat] = [
        {
            "name": seat.name if view.state.parent or not seat.is_open else "",
            "open": seat.is_open,
            "colour": seat.colour,
            "team": lobby.teams().get(index, ""),
            "mine": index == lobby.link.seat,
            "note": rich_text(view, (lobby.seat_note(index),)),
            "remove": [intent_of(Unseat(index))] if lobby.may_unseat(index) else None,
        }
        for index, seat in enumerate(view.state.seats)
    ]
    options: list[schema.Option] = []
    for name, field in lobby.fields.items():
        steps, value = list(field.steps()), values[name]
        current = steps.index(value) if value in steps else -1
        choices: list[schema.Button] = [
            {"label": field.shown(step), "intents": [intent_of(Adjust(name, index - current))]}
            for index, step in enumerate(steps)
        ]
        options.append(
            {
                "label": field.label,
                "value": field.shown(value),
                "meaning": field.meaning(value),
                "choices": choices if lobby.may_configure else None,
            }
        )
    return {
        "page": "lobby",
        "rules": rules_of(view.state.settings),
        "label": view.label,
        "seats": seats,
        "tonight": lobby.tonight,
        "options": options,
        "prompt": prompt_json(view, lobby.prompt(view)),
        "chat": table.chat(view),
    }
