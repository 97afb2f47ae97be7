"""The board and its panels as JSON."""

from warlog.client.presentation.core.actions import Pick
from warlog.client.presentation.core.feed import Fight
from warlog.client.presentation.core.hand import CardChoice
from warlog.client.presentation.core.results import Results, fate, ranking
from warlog.client.presentation.core.scene import Scene
from warlog.client.presentation.core.view import STEPS, GameView
from warlog.client.presentation.core.wording import Who, quiet
from warlog.client.presentation.replay.graph import WinChances
from warlog.client.presentation.text.continents import continent_standings
from warlog.client.presentation.text.mission import mission_progress
from warlog.client.presentation.text.narration import clock_text, figure, time_of_day, who
from warlog.client.presentation.text.rules_help import rules_of
from warlog.client.presentation.turn.odds import AttackOdds, completed_by, survival, survivor_bars
from warlog.client.web import schema
from warlog.client.web.intents import intent_of
from warlog.client.web.text import button, feed_line, feed_lines, rich_text
from warlog.rules.cards import CARD_BONUS, next_set_value, set_value
from warlog.rules.goals import describe_mission
from warlog.rules.settings import options_text

FEED_RECORDS = 40
CHAT_LINES = 60
_MAX_BARS = 14


def table(view: GameView, scene: Scene, win_chances: WinChances | None) -> schema.Screen:
    """The keys that a player, a spectator and a replay have in common."""
    state, position = view.state, view.state.position
    fight, left = view.feed.last_fight(state.seq), view.seconds_left
    return {
        "about": {"game": state.game, "text": f"{state.board.name}: {options_text(state.settings)}."},
        "rules": rules_of(state.settings),
        "sides": [_side(view, owner) for owner in range(position.nobody + 1)],
        "owners": position.owners,
        "armies": position.armies,
        "moved": {"flash": scene.flash, "move": state.moved_at},
        "capitals": scene.capitals,
        "holders": [view.continent_holder(continent) for continent in range(len(state.board.continents))],
        "header": _header(view),
        "clock": None if left is None else {"text": clock_text(left), "isShort": view.is_short_of_time},
        "players": [_player(view, seat, win_chances) for seat in position.order],
        "dice": _dice(view, fight) if fight else None,
        "hand": hand(view),
        "feed": feed_lines(view, range(max(0, state.seq - FEED_RECORDS), state.seq + 1)),
        "chat": chat(view),
    }


def chat(view: GameView) -> schema.FeedLines:
    return feed_lines(view, view.feed.spoken(view.state.seq, CHAT_LINES))


def _side(view: GameView, owner: int) -> schema.Named | None:
    if len(view.state.seats) <= owner < view.state.position.nobody - 1:
        return None
    return {"name": view.state.name_of(owner), "colour": view.colour_number(owner)}


def _header(view: GameView) -> schema.Header:
    state, position = view.state, view.state.position
    return {
        "round": view.round_text,
        "notes": [note for note in (view.label, view.land_goal_text, _spectators_note(view)) if note],
        "sky": time_of_day(state),
        "steps": STEPS,
        "step": view.step,
        "colour": view.colour_number(position.turn),
        "mover": None if state.outcome else rich_text(view, (Who(position.turn),)),
        "nextSet": None if view.step is None else next_set_value(state.settings, position.sets_traded),
        "mine": False,
    }


def _spectators_note(view: GameView) -> str:
    if view.is_watched_openly:
        return "Spectators see all"
    return "Spectators are in the fog too" if view.me is None and view.state.position.is_fogged else ""


def _player(view: GameView, seat: int, win_chances: WinChances | None) -> schema.Player:
    state, standing = view.state, view.totals(seat)
    notes = {
        "out": not state.is_active(seat),
        "resigned": seat in state.position.passed_on,
        "a bot stands in": view.has_stand_in(seat),
        "away": view.is_away(seat) and state.is_active(seat) and not view.has_stand_in(seat),
        "corrupted": view.is_corrupted(seat),
    }
    return {
        "name": who(state, seat, view.me),
        "colour": view.colour_number(seat),
        "team": view.team(seat),
        "moving": state.to_move() == seat,
        "role": view.host_role(seat),
        "hints": state.seats[seat].hints and state.is_active(seat),
        "notes": [note for note, holds in notes.items() if holds],
        "land": str(standing.land),
        "armies": str(standing.armies),
        "income": figure(standing.income),
        "cards": standing.cards,
        "chance": win_chances.chance(state, seat) if win_chances else "",
    }


def _dice(view: GameView, fight: Fight) -> schema.Dice:
    owners = fight.attack.seat, fight.attack.defender
    sides: list[schema.Throw] = [
        {
            "colour": view.colour_number(owner),
            "name": who(view.state, owner, view.me),
            "faces": faces,
            "lost": lost,
        }
        for owner, faces, lost in zip(owners, fight.faces(), fight.last_losses, strict=True)
    ]
    caption, rolls = view.state.board.territories[fight.attack.target].name, len(fight.attack.rolls)
    if rolls > 1:
        caption += ": last of {} rolls. Lost in all: {} v {}".format(rolls, *fight.losses)
    return {"seq": fight.seq, "caption": caption, "sides": sides}


def continents(view: GameView) -> list[schema.ContinentRow]:
    seat = view.me if view.holder is None else view.holder
    is_playing = seat is not None and view.state.is_active(seat)
    return [
        {
            "name": each.name,
            "bonus": f"{each.bonus:+}",
            "colour": None if each.holder is None else view.colour_number(each.holder),
            "text": each.text,
            "places": each.places,
        }
        for each in continent_standings(view.state, seat if is_playing else None)
    ]


def hand(view: GameView) -> schema.Hand:
    mission = view.mission
    progress = [] if view.holder is None else mission_progress(view.state, view.holder)
    return {
        "cards": [_card(view, card) for card in view.hand] if view.has_cards else None,
        "worth": set_value(view.state, view.best_set) if view.best_set else None,
        "mission": describe_mission(view.state, mission) if mission else None,
        "progress": [feed_line(view, line) for line in progress],
    }


def _card(view: GameView, card: int) -> schema.Card:
    board, face = view.state.board, view.state.board.cards[card]
    own = face.territory is not None and view.state.position.owners[face.territory] == view.holder
    land = "" if face.territory is None else board.territories[face.territory].name
    return {"symbol": face.symbol.value, "land": land, "bonus": CARD_BONUS if own else 0}


def card_choice(choice: CardChoice) -> schema.DialogContent:
    view, trade = choice.view, choice.trade
    return {
        "title": "Cards",
        "lines": [rich_text(view, choice.verdict()), *([line] for line in choice.teammates())],
        "hand": hand(view),
        "picked": [card in choice.picked for card in view.hand],
        "buttons": [{"label": "Trade", "intents": [intent_of(trade)]}] if trade else [],
    }


def odds(view: GameView, seen: AttackOdds) -> schema.Odds:
    names, position = view.state.board.territories, view.state.position
    rows: list[schema.TargetOdds] = [
        {
            "name": names[row.territory].name,
            "colour": view.colour_on(row.territory),
            "armies": position.armies[row.territory],
            "chance": row.chance,
            "intents": [intent_of(Pick(row.territory, confirms=False))],
        }
        for row in seen.rows
    ]
    chosen: schema.AttackOdds | None = None
    if seen.chosen:
        exact = seen.chosen.odds
        notes = [survival(exact)[0] if exact else "", completed_by(view.state, seen)]
        chosen = {
            "chance": seen.chosen.chance(),
            "note": ". ".join(filter(None, notes)),
            "lose": round(exact.survivors[0], 4) if exact else 0,
            "bars": [(left, round(chance, 4)) for left, chance in survivor_bars(exact, _MAX_BARS)]
            if exact
            else [],
        }
    return {"rows": rows, "chosen": chosen}


def ranking_json(view: GameView) -> list[tuple[schema.RichText, schema.RichText]]:
    return [
        (rich_text(view, (quiet(f"{place}. "), Who(seat))), rich_text(view, fate(view, seat)))
        for place, seat in ranking(view)
    ]


def results_json(results: Results) -> schema.Results:
    view, winner = results.view, results.outcome.winner
    return {
        "title": results.title,
        "colour": None if winner is None else view.colour_number(winner),
        "summary": rich_text(view, results.summary()),
        "comparison": results.comparison,
        "ranking": ranking_json(view),
        "proof": [rich_text(view, line) for line in results.proof()],
        "rematch": button(rematch) if (rematch := results.rematch()) else None,
        "changedRematch": button(changed) if (changed := results.changed_rematch()) else None,
        "isLeftOut": results.is_left_out,
        "leavingNote": results.leaving_note(),
        "next": results.next_game,
    }
