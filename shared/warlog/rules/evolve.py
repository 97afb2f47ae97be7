"""What each event does to the state. There are no rules here: whatever an event says, happened.

A number that the fog hides stays unknown, whatever is added to it.
"""

from collections.abc import Iterable, Sequence
from typing import assert_never

from attrs import evolve as replace

from warlog.rules import events as e
from warlog.rules.state import (
    Hand,
    Host,
    Position,
    Seat,
    SeatRequest,
    Stage,
    State,
    Takeover,
    empty_position,
    with_item,
)
from warlog.rules.update import updated


def evolve(state: State | None, event: e.Event) -> State:
    if state is None:
        return _create(event)
    p, seats = state.position, state.seats
    match event:
        # A turn. Dice, cards and turns are counted outside the position: going back reuses none of them.
        case e.PhaseChanged(phase):
            p = updated(p, phase=phase)
        case e.Attacked(rolls=rolls):
            p = _fight(p, event)
            dice = sum(len(roll.attack) + len(roll.defence) for roll in rolls)
            state = updated(state, dice_rolled=_plus(state.dice_rolled, dice))
        case e.Conquered(seat, conquest):
            owners = with_item(p.owners, conquest.target, seat)
            dug_in = (*p.dug_in, conquest.target) if state.settings.trench else ()
            p = updated(p, owners=owners, conquest=conquest, conquered=True, dug_in=dug_in)
        case e.MovedIn(_, source, target, armies) | e.Fortified(_, source, target, armies):
            p = updated(p, armies=_added(_added(p.armies, source, -armies), target, armies), conquest=None)
        case e.ArmiesPlaced(seat, territory, armies):
            placed, reserves = _added(p.armies, territory, armies), _added(p.reserves, seat, -armies)
            p = updated(p, armies=placed, reserves=reserves, to_place=_plus(p.to_place, -armies))
        case e.TurnStarted(seat, round_, phase, to_place):
            p = _nothing_done_yet(updated(p, turn=seat, round=round_, phase=phase, to_place=to_place))
            state = updated(state, turns=state.turns + 1)
        case e.ArmiesGranted(seat, armies):
            p = _grant(p, seat, armies)
        case e.Eliminated(seat, by, cards):
            p = updated(_hand_over(p, seat, by, cards), eliminated_by=with_item(p.eliminated_by, seat, by))
        case e.Inherited(seat, heir, cards):
            owners = tuple(heir if owner == seat else owner for owner in p.owners)
            p = updated(_hand_over(p, seat, heir, cards), owners=owners, passed_on=(*p.passed_on, seat))

        # Cards
        case e.CardDrawn(seat, card):
            p = updated(p, hands=with_item(p.hands, seat, (*p.hands[seat], card)))
            state = updated(state, cards_drawn=state.cards_drawn + 1)
        case e.CardsTraded(seat, cards, armies):
            hands = with_item(p.hands, seat, _without(p.hands[seat], cards))
            p = updated(p, hands=hands, discards=p.discards + cards, sets_traded=p.sets_traded + 1)
            p = updated(_grant(p, seat, armies), to_place=_plus(p.to_place, armies))
        case e.CardBonusPlaced(_, territory, armies):
            placed = _added(p.armies, territory, armies)
            p = updated(p, armies=placed, raised=_plus(p.raised, armies), card_bonus_taken=True)
        case e.DeckRefilled():
            p = updated(p, discards=())

        # Setting up
        case e.GameStarted(order):
            p = updated(p, order=order)
            state = updated(state, stage=Stage.PLAYING, turns=state.turns + 1)
        case e.TerritoryClaimed(seat, territory):
            p = _settle(p, seat, [territory])
        case e.TerritoriesDealt(seat, territories):
            p = _settle(p, seat, territories)
        case e.ArmiesScattered(seat, territories):
            p = _scatter(p, seat, territories)
        case e.MissionDealt(seat, mission):
            p = updated(p, missions=with_item(p.missions, seat, mission))
        case e.CapitalChosen(seat, capital):
            p = updated(p, capitals=with_item(p.capitals, seat, capital))
        case e.CapitalsRevealed(capitals, retired):
            p = updated(p, capitals=capitals, capitals_revealed=True, retired_cards=retired)

        # Through fog
        case e.LandRevealed(lands) | e.LandHidden(lands) | e.LandChanged(lands):
            p = _with_lands(p, lands)
        case e.Surveyed(position, dice_rolled):
            p, state = position, updated(state, dice_rolled=dice_rolled)

        # Around the board
        case e.Said() | e.Whispered() | e.SaidToTeam() | e.SpectatorSaid():
            pass
        case e.Withheld() | e.TimedOut() | e.SeatMoved():
            pass
        case e.Undone(_, to) | e.Rewound(_, to):
            return _go_back(state, to)
        case e.RewindAsked(seat):
            state = updated(state, rewind_votes=(seat,))
        case e.RewindAnswered(seat, agree):
            state = updated(state, rewind_votes=(*state.rewind_votes, seat) if agree else ())
        case e.PauseChanged(paused, is_unattended):
            state = updated(state, paused=paused, is_unattended=is_unattended)
        case e.SeatBound(seat, person):
            seats = with_item(seats, seat, replace(seats[seat], person=person))
        case e.HostNamed(person, name):
            state = updated(state, host=Host(person, name), acting_host=None)
        case e.ActingHostNamed(person, name):
            state = updated(state, acting_host=Host(person, name))
        case e.HostLeft():
            state = updated(state, host=state.host and replace(state.host, has_left=True))
        case e.HostReturned():
            state = updated(state, host=state.host and replace(state.host, has_left=False), acting_host=None)
        case e.StandInChanged(seat, level):
            seats = with_item(seats, seat, replace(seats[seat], bot=level))
        case e.DefenceChanged(seat, one_die):
            seats = with_item(seats, seat, replace(seats[seat], one_die_defence=one_die))
        case e.HintsChanged(seat, hints):
            seats = with_item(seats, seat, replace(seats[seat], hints=hints))
        case e.Resigned(seat):
            seats = with_item(seats, seat, replace(seats[seat], resigned=True))
        case e.SeatRequested(seat, name, player, person):
            request = SeatRequest(player, name, seat, person)
            state = updated(state, seat_requests=(*state.seat_requests, request))
        case e.SeatRefused(asker):
            state = _answered(state, asker)
        case e.SeatTakenOver(seat, asker, name):
            takeover = Takeover(seat, state.seq + 1, name, asker, seats[seat])
            person = next((each.person for each in state.seat_requests if each.player == asker), None)
            state = updated(_answered(state, asker), takeovers=(*state.takeovers, takeover))
            taken = replace(seats[seat], name=name, player=asker, person=person, hints=False)
            seats = with_item(seats, seat, taken)
        case e.LastRoundCalled(round_):
            state = updated(state, last_round=round_)
        case e.GameEnded(outcome):
            state = updated(state, stage=Stage.OVER, outcome=outcome, paused=False, is_unattended=False)
            state = updated(state, rewind_votes=(), seat_requests=())

        # The lobby
        case e.Configured(settings, board):
            p = empty_position(board, len(seats)) if board else p
            state = updated(state, settings=settings, board=board or state.board)
        case e.StartDeferred():
            state = updated(state, starts_when_full=False)
        case e.SeatAdded(colour):
            seats = (*seats, Seat("", colour))
            p = empty_position(state.board, len(seats))
        case e.SeatRemoved(seat):
            seats = seats[:seat] + seats[seat + 1 :]
            p = empty_position(state.board, len(seats))
        case e.PlayerJoined(seat, name, player, nonce, person):
            hints = seats[seat].hints and seats[seat].name == name  # a rematch keeps them for that person
            taken = replace(seats[seat], name=name, player=player, nonce=nonce, person=person, hints=hints)
            seats = with_item(seats, seat, taken)
        case e.BotSeated(seat, name, level):
            seats = with_item(seats, seat, replace(seats[seat], name=name, bot=level, hints=False))
        case e.SeatOpened(seat):
            opened = replace(seats[seat], name="", player=None, bot=None, nonce=b"", ready=False, person=None)
            seats = with_item(seats, seat, replace(opened, hints=False))
        case e.SeatHeld(seat, name, person):
            seats = with_item(seats, seat, replace(seats[seat], name=name, held=True, person=person))
        case e.SeatReleased(seat):
            seats = with_item(seats, seat, replace(seats[seat], held=False, person=None))
        case e.ReadyChanged(seat, ready):
            seats = with_item(seats, seat, replace(seats[seat], ready=ready))
        case e.ColourChanged(seat, colour):
            seats = with_item(seats, seat, replace(seats[seat], colour=colour))
        case e.TeamChanged(seat, team):
            seats = with_item(seats, seat, replace(seats[seat], team=team))
        case e.TeamsFormed(teams):
            seats = tuple(replace(seat, team=team) for seat, team in zip(seats, teams, strict=True))
        case e.GameCreated():
            raise ValueError("a game is created only once")
        case _:
            assert_never(event)
    return updated(state, position=p if p.to_place is not None else from_outside(p), seats=seats)


def from_outside(p: Position) -> Position:
    """How far another side's turn has got is not known under fog, even to one who has seen a part of it."""
    return _nothing_done_yet(updated(p, phase=None if p.round else p.phase, to_place=None, conquest=None))


def _nothing_done_yet(p: Position) -> Position:
    """Without all that a position notes about the turn in progress."""
    return updated(p, attacked=False, conquered=False, card_bonus_taken=False, dug_in=())


def _create(event: e.Event) -> State:
    if not isinstance(event, e.GameCreated):
        raise ValueError("a log must begin by creating a game")
    return State(
        game=event.game,
        board=event.board,
        settings=event.settings,
        seats=event.seats,
        position=event.position or empty_position(event.board, len(event.seats)),
        commitment=event.commitment,
        starts_when_full=event.starts_when_full,
        seed=event.seed,
        parent=event.parent,
        is_private=event.is_private,
    )


def _go_back(state: State, seq: int) -> State:
    for point in (*state.undo_points, state.turn_start):
        if point is not None and point.seq == seq:
            earlier = tuple(other for other in state.undo_points if other.seq < seq)
            return updated(state, position=point.position, undo_points=earlier, rewind_votes=())
    raise ValueError(f"record {seq} is not a point that the game can return to")


def _fight(p: Position, event: e.Attacked) -> Position:
    armies, ours, theirs = list(p.armies), 0, 0
    for roll in event.rolls:
        ours += roll.attacker_losses
        theirs += roll.defender_losses
    armies[event.source] = _plus(armies[event.source], -ours)
    armies[event.target] = _plus(armies[event.target], -theirs)
    return updated(p, armies=tuple(armies), fallen=_plus(p.fallen, ours + theirs), attacked=True)


def _hand_over(p: Position, giver: int, taker: int, cards: Hand) -> Position:
    return updated(p, hands=with_item(with_item(p.hands, taker, p.hands[taker] + cards), giver, ()))


def _grant(p: Position, seat: int, armies: int) -> Position:
    return updated(p, reserves=_added(p.reserves, seat, armies), raised=_plus(p.raised, armies))


def _scatter(p: Position, seat: int, territories: Sequence[int]) -> Position:
    armies = list(p.armies)
    for territory in territories:
        armies[territory] = _plus(armies[territory], 1)
    return updated(p, armies=tuple(armies), reserves=_added(p.reserves, seat, -len(territories)))


def _settle(p: Position, seat: int, territories: Sequence[int]) -> Position:
    owners = list(p.owners)
    for territory in territories:
        owners[territory] = seat
    return updated(_scatter(p, seat, territories), owners=tuple(owners))


def _with_lands(p: Position, lands: Iterable[e.Land]) -> Position:
    owners, armies = list(p.owners), list(p.armies)
    for land in lands:
        owners[land.territory], armies[land.territory] = land.owner, land.armies
    return updated(p, owners=tuple(owners), armies=tuple(armies))


def _answered(state: State, asker: int) -> State:
    return updated(state, seat_requests=tuple(r for r in state.seat_requests if r.player != asker))


def _plus(number: int | None, more: int) -> int | None:
    return None if number is None else number + more


def _added(numbers: tuple[int | None, ...], index: int, more: int) -> tuple[int | None, ...]:
    number = numbers[index]
    return numbers if number is None else with_item(numbers, index, number + more)


def _without(hand: Hand, cards: Iterable[int]) -> Hand:
    left = list(hand)
    for card in cards:
        left.remove(card if card in left else None)
    return tuple(left)
