"""What a legal move does."""

from itertools import count
from typing import assert_never

from warlog.rules import commands as c, events as e
from warlog.rules.cards import CAPTURE_LIMIT, CARD_BONUS, bonus_territory, deck, set_value
from warlog.rules.combat import COMBATS, FACES, Battle, Die, Side
from warlog.rules.decision import Decision
from warlog.rules.dice import Dice, Purpose
from warlog.rules.flow import end_if_won, pass_turn
from warlog.rules.settings import CardMode, FortifyMode
from warlog.rules.state import Conquest, Phase, Stage, State, known


def battle_between(state: State, attacker: int, defender: int) -> Battle:
    position = state.position
    return Battle(
        COMBATS[state.settings.combat],
        Side(position.is_day, position.is_corrupted(attacker)),
        Side(position.is_day, position.is_corrupted(defender)),
        one_die_defence=state.is_seat(defender) and state.seats[defender].one_die_defence,
    )


def die_for(state: State, dice: Dice) -> Die:
    """Each call is the game's next die."""
    counter = count(known(state.dice_rolled))
    return lambda: FACES[dice.draw(Purpose.ROLL, next(counter), len(FACES))]


def make_move(d: Decision, move: c.Move) -> None:
    seat = d.position.turn
    match move:
        case c.Claim(territory):
            if not d.position.reserves[seat]:  # others resigned, and left more land than armies
                d.emit(e.ArmiesGranted(seat, 1, e.Grant.SETUP))
            d.emit(e.TerritoryClaimed(seat, territory))
            pass_turn(d)
        case c.ChooseCapital(territory):
            d.emit(e.CapitalChosen(seat, territory))
            pass_turn(d)
        case c.Place(territory, armies):
            d.emit(e.ArmiesPlaced(seat, territory, armies))
            if not d.position.to_place and d.position.phase is Phase.DEPLOY:
                pass_turn(d)
            elif not d.position.to_place:
                _enter(d, Phase.ATTACK)
        case c.Trade(cards):
            d.emit(e.CardsTraded(seat, cards, set_value(d.state, cards)))
            if (shown := bonus_territory(d.state, seat, cards)) is not None:
                d.emit(e.CardBonusPlaced(seat, shown, CARD_BONUS))
            _enter(d, Phase.REINFORCE)
        case c.Attack() | c.Blitz():
            _attack(d, seat, move)
        case c.MoveIn(armies):
            assert d.position.conquest is not None
            d.emit(e.MovedIn(seat, d.position.conquest.source, d.position.conquest.target, armies))
            _enter(d, Phase.REINFORCE if len(d.position.hands[seat]) >= CAPTURE_LIMIT else Phase.ATTACK)
        case c.EndAttacks():
            _enter(d, Phase.FORTIFY)
        case c.Fortify(source, target, armies):
            _enter(d, Phase.FORTIFY)
            d.emit(e.Fortified(seat, source, target, armies))
            end_if_won(d)
            if d.state.stage is Stage.PLAYING and d.state.settings.fortify is not FortifyMode.UNLIMITED:
                _end_turn(d, seat)
        case c.EndTurn():
            _end_turn(d, seat)
        case c.Undo():
            d.emit(e.Undone(seat, d.state.undo_points[-1].seq))
        case _:
            assert_never(move)
    end_if_won(d)


def _enter(d: Decision, phase: Phase) -> None:
    if d.position.phase is not phase:
        d.emit(e.PhaseChanged(phase))


def _attack(d: Decision, seat: int, move: c.Attack | c.Blitz) -> None:
    source, target = move.source, move.target
    defender = known(d.position.owners[target])
    battle = battle_between(d.state, seat, defender)
    attackers, defenders = d.position.armies_on(source) - 1, d.position.armies_on(target)
    die = die_for(d.state, d.dice)
    if isinstance(move, c.Blitz):
        rolls, floor = tuple(battle.blitz(attackers, defenders, die, move.floor)), move.floor
    else:
        rolls, floor = (battle.roll(attackers, defenders, move.dice, die),), None
    settle(d, e.Attacked(seat, defender, source, target, rolls, floor))


def settle(d: Decision, attack: e.Attacked) -> None:
    """The dice have fallen."""
    seat, defender, source, target = attack.seat, attack.defender, attack.source, attack.target
    d.emit(attack)
    if d.position.armies[target]:
        return
    least = min(attack.rolls[-1].attack_dice, d.position.armies_on(source) - 1)
    d.emit(e.Conquered(seat, Conquest(source, target, least)), e.PhaseChanged(Phase.MOVE_IN))
    if d.state.is_seat(defender) and defender not in d.position.owners:
        d.emit(e.Eliminated(defender, seat, d.position.hands[defender]))


def _end_turn(d: Decision, seat: int) -> None:
    if d.position.conquered and d.state.settings.cards is not CardMode.NONE:
        if d.position.discards and not deck(d.state.board, d.position):
            d.emit(e.DeckRefilled())
        if cards := deck(d.state.board, d.position):
            d.emit(e.CardDrawn(seat, cards[d.dice.draw(Purpose.CARD, d.state.cards_drawn, len(cards))]))
    pass_turn(d)
