"""Turns a presenter into the screen that its page shows."""

from functools import lru_cache

from attrs import evolve as replace

from warlog.client.presentation.core.presenter import Presenter
from warlog.client.presentation.core.scene import Scene
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.replay.graph import Graph
from warlog.client.presentation.text.chat import EARLIER_TALK_WITHHELD, IN_THE_REPLAY
from warlog.client.presentation.turn.comparison import SecondTryNotice
from warlog.client.presentation.turn.live import LivePresenter
from warlog.client.presentation.turn.player import Player
from warlog.client.presentation.turn.recapping import Recapping
from warlog.client.presentation.turn.resuming import picks_of
from warlog.client.presentation.turn.spectator import Spectator
from warlog.client.web import schema, table
from warlog.client.web.lobby import lobby_screen
from warlog.client.web.pictured_lobby import PicturedLobby
from warlog.client.web.text import feed_line, prompt_json


def screen_of(presenter: Presenter) -> schema.Screen:
    if isinstance(presenter, PicturedLobby):
        return lobby_screen(presenter)
    assert isinstance(presenter, LivePresenter)
    view = presenter.view()
    scene = presenter.scene(view)
    if isinstance(role := presenter.role, Spectator):
        screen = table.table(view, scene, role.playback.win_chances) | _timeline(role)
        screen["hasGameMenu"] = presenter.player is not None or presenter.menu.has_more_than_leaving
    else:
        screen = table.table(view, scene, None)
        if presenter.seats.is_shared:
            screen["speaker"] = "" if view.holder is None else view.state.name_of(view.holder)
        screen |= {"hasGameMenu": True, "resume": {"at": role.pacer.at, "picks": picks_of(role.picked)}}
        if not presenter.recap.is_rerunning:
            screen["header"]["mine"] = view.state.to_move() == role.seat
            screen |= _selection(role, view, scene)
    if view.state.seq != presenter.seats.pacer.at:  # the chat does not go back with the board
        screen["chat"] = table.chat(replace(view, state=presenter.seats.pacer.state))
    return screen | {
        "page": "table",
        "recap": _recap(presenter.recap, view),
        "secondTry": _second_try(presenter.comparison, view),
        "isRerun": presenter.recap.is_rerunning,
        "continents": table.continents(view),
        "prompt": prompt_json(view, presenter.prompt(view)),
        "audiences": {"offered": presenter.audiences(), "note": IN_THE_REPLAY},
        "withheldTalk": EARLIER_TALK_WITHHELD if presenter.link.is_earlier_talk_withheld else None,
    }


def _second_try(comparison: SecondTryNotice, view: GameView) -> schema.SecondTry | None:
    if not (parent := view.state.parent) or not parent.first_try:
        return None
    # A fork that is not private was made by `warlog fork`, perhaps from a file.
    game = parent.game if view.state.is_private else ""
    return {
        "parent": game,
        "seq": parent.seq,
        "isFirstTurn": comparison.is_first_turn,
        "text": comparison.text,
        "isDue": comparison.is_due,
    }


def _recap(recapping: Recapping, view: GameView) -> schema.Recap | None:
    if (recap := recapping.current()) is None:
        return None
    return {
        "lines": [feed_line(view, line) for line in recap.lines],
        "lost": recapping.lost,
        "mayRerun": bool(recap.moves),
        "isDue": recapping.is_due,
        "isOld": recap.is_old,
        "occasion": str(recapping.occasion),
    }


def _selection(player: Player, view: GameView, scene: Scene) -> schema.Screen:
    picked, outlook = player.picked, player.attack_odds()
    chances = {row.territory: row.chance for row in outlook.rows} if outlook else {}
    tags = dict.fromkeys((territory for territory, _ in scene.targets), "") | chances
    if (picked.choices.to_place or picked.choices.capitals) and picked.cursor is not None:
        tags = {picked.cursor: f"+{picked.amount}" if picked.choices.to_place else "capital"}
    allowed = picked.amounts() if picked.has_slider or picked.choices.to_place > 3 else range(0)
    return {
        "picked": {
            "legal": picked.pickable(),
            "source": scene.source,
            "target": scene.chosen,
            "targets": [{"territory": territory, "tag": tag} for territory, tag in tags.items()],
            "path": scene.path,
        },
        "slider": {"least": allowed[0], "most": allowed[-1], "value": picked.amount} if allowed[1:] else None,
        "odds": table.odds(view, outlook) if outlook else None,
    }


def _timeline(spectator: Spectator) -> schema.Screen:
    playback = spectator.playback
    return {
        "resume": None if spectator.following else {"at": playback.at, "picks": None},
        "graph": _shares(playback.win_chances.graph),
        "graphTitle": playback.win_chances.graph.title,
        "timeline": {
            "first": playback.timeline.first_move,
            "at": playback.at,
            "last": playback.timeline.last,
            "playing": playback.playing,
            "live": spectator.following,
        },
    }


@lru_cache(maxsize=8)
def _shares(graph: Graph) -> schema.Shares:
    return {seq: [round(share, 3) for share in shares] for seq, shares in graph.shares.items()}
