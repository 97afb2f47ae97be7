"""All that a page shows of one presenter."""

from functools import lru_cache

from warlog.client.presentation.actions import Adjust, Unseat
from warlog.client.presentation.lobby.lobby import Lobby
from warlog.client.presentation.presenter import Presenter
from warlog.client.presentation.replay.graph import Graph
from warlog.client.presentation.text.chat import IN_THE_REPLAY
from warlog.client.presentation.text.rules_help import rules_of
from warlog.client.presentation.turn.buttons import pickable
from warlog.client.presentation.turn.playing import Playing
from warlog.client.presentation.turn.resuming import picks_of
from warlog.client.presentation.turn.watching import Watching
from warlog.client.web import table
from warlog.client.web.intents import intent_of
from warlog.client.web.words import Json, prompt_json, words


def screen_of(presenter: Presenter) -> Json:
    if isinstance(presenter, Lobby):
        return _lobby(presenter)
    assert isinstance(presenter, Playing | Watching)
    view = presenter.view()
    scene = presenter.scene(view)
    is_playing = isinstance(presenter, Playing) and not presenter.is_out
    screen = table.table(view, scene, None if is_playing else presenter.playback.fortunes)
    screen |= {"page": "table", "prompt": prompt_json(view, presenter.prompt(view))}
    screen["audiences"] = {"offered": presenter.audiences(), "note": IN_THE_REPLAY}
    if not isinstance(presenter, Playing) or presenter.is_out:
        playback, timeline = presenter.playback, presenter.playback.timeline
        screen |= {"graph": _shares(playback.fortunes.graph), "graphTitle": playback.fortunes.graph.title}
        screen["timeline"] = {
            "first": timeline.first_move,
            "at": playback.at,
            "last": timeline.last,
            "playing": playback.playing,
            "live": presenter.following,
        }
    else:
        picked, seen = presenter.picked, presenter.outlook()
        chances = {row.territory: row.chance for row in seen.rows} if seen else {}
        targets = dict.fromkeys((territory for territory, _ in scene.targets), "") | chances
        if (picked.choices.to_place or picked.choices.capitals) and picked.cursor is not None:
            targets = {picked.cursor: f"+{picked.amount}" if picked.choices.to_place else "capital"}
        allowed = picked.amounts() if picked.has_slider or picked.choices.to_place > 3 else range(0)
        screen |= {
            "picked": {
                "legal": pickable(picked),
                "source": scene.source,
                "target": scene.chosen,
                "targets": [{"territory": territory, "tag": tag} for territory, tag in targets.items()],
                "path": scene.path,
            },
            "slider": {"least": allowed[0], "most": allowed[-1], "value": picked.amount}
            if allowed[1:]
            else None,
            "odds": seen and table.odds(view, seen),
            "resume": {"at": presenter.pacer.at, "picks": picks_of(picked)},
        }
    return screen


@lru_cache(maxsize=8)
def _shares(graph: Graph) -> Json:
    """By record, so that a page is sent only the new ones."""
    return {str(seq): [round(share, 3) for share in shares] for seq, shares in graph.shares.items()}


def _lobby(lobby: Lobby) -> Json:
    view, values = lobby.view(), lobby.values()
    seats = [
        {
            "name": seat.name if view.state.parent or not seat.is_open else "",
            "open": seat.is_open,
            "colour": seat.colour,
            "team": lobby.teams().get(index, ""),
            "mine": index == lobby.link.seat,
            "note": words(view, (lobby.seat_note(index),)),
            "remove": [intent_of(Unseat(index))] if lobby.may_unseat(index) else None,
        }
        for index, seat in enumerate(view.state.seats)
    ]
    options = []
    for name, field in lobby.fields.items():
        steps, value = list(field.steps()), values[name]
        here = steps.index(value) if value in steps else -1
        choices = [
            {"label": field.shown(step), "intents": [intent_of(Adjust(name, index - here))]}
            for index, step in enumerate(steps)
        ]
        shown = {"label": field.label, "value": field.shown(value), "meaning": field.meaning(value)}
        options.append(shown | {"choices": choices if lobby.may_configure else None})
    return {
        "page": "lobby",
        "rules": rules_of(view.state.settings),
        "seats": seats,
        "tonight": lobby.tonight,
        "options": options,
        "prompt": prompt_json(view, lobby.prompt(view)),
        "chat": table.chat(view),
    }
