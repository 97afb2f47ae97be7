"""What each viewer may see, worked out from the stored log by the manual alone. It imports no warlog."""

from copy import copy

NEUTRAL = 6
PRIVATE_FIELDS = {"mission_dealt": "mission", "capital_chosen": "territory"}
FOR_OWN_SIDE = {"armies_granted", "territories_dealt", "armies_scattered", "undone"}


class Truth:
    """As much of the game after one record as it takes to say who sees what."""

    def __init__(self, created):
        self.settings = created["settings"]
        self.borders = [territory["neighbours"] for territory in created["board"]["territories"]]
        self.seats = len(created["seats"])
        nobody = 7 if self.seats <= 6 else 9
        self.owners, self.armies = [nobody] * len(self.borders), [0] * len(self.borders)
        self.teams, self.out = None, set()
        self.turn, self.drafting, self.playing = None, False, False
        self._boards = {}

    def after(self, record, earlier):
        new = copy(self)
        new.owners, new.armies, new.out = list(self.owners), list(self.armies), set(self.out)
        new._boards = {}
        for event in record["events"]:
            new._book(event, earlier)
        return new

    def _book(self, event, earlier):
        match event:
            case {"type": "game_started" | "game_ended" as kind}:
                self.playing = kind == "game_started"
            case {"type": "teams_formed", "teams": teams}:
                self.teams = teams
            case {"type": "turn_started", "seat": seat, "phase": phase}:
                self.turn, self.drafting = seat, phase == "claim"
            case {"type": "resigned" | "eliminated", "seat": seat}:
                self.out.add(seat)
            case {"type": "inherited", "seat": seat, "heir": heir}:
                self.owners = [heir if owner == seat else owner for owner in self.owners]
            case {"type": "territories_dealt" | "armies_scattered" | "territory_claimed", "seat": seat}:
                for territory in event.get("territories", [event.get("territory")]):
                    self.owners[territory] = seat
                    self.armies[territory] += 1
            case {"type": "armies_placed" | "card_bonus_placed", "territory": territory, "armies": armies}:
                self.armies[territory] += armies
            case {"type": "attacked", "source": source, "target": target, "rolls": rolls}:
                self.armies[source] -= sum(roll["attacker_losses"] for roll in rolls)
                self.armies[target] -= sum(roll["defender_losses"] for roll in rolls)
            case {"type": "conquered", "seat": seat, "conquest": conquest}:
                self.owners[conquest["target"]] = seat
            case {"type": "moved_in" | "fortified", "source": source, "target": target, "armies": armies}:
                self.armies[source] -= armies
                self.armies[target] += armies
            case {"type": "undone" | "rewound", "to": to, "seat": _}:
                self.owners, self.armies = list(earlier[to].owners), list(earlier[to].armies)

    def team(self, seat):
        if seat is None or not self.teams:
            return {seat} - {None}
        return {other for other, team in enumerate(self.teams) if team == self.teams[seat]}

    def eyes(self, seat):
        """The seats through which this one looks, or None if there is no fog for it."""
        still_in = self.team(seat) - self.out
        if self.settings["fog"] == "off" or not self.playing:
            return None
        return self.team(seat) if still_in else None if self.settings["open_spectating"] else set()

    def sees_armies(self, seat, territory):
        is_neutral = self.seats == 2 and self.owners[territory] == NEUTRAL
        if (eyes := self.eyes(seat)) is None or (self.drafting and not is_neutral):
            return True
        near = {territory, *self.borders[territory]}
        near |= {other for other, ends in enumerate(self.borders) if territory in ends}
        return any(self.owners[other] in eyes for other in near)

    def board(self, seat):
        """[owner, armies] for each territory."""
        if seat not in self._boards:
            self._boards[seat] = self._board(seat)
        return self._boards[seat]

    def _board(self, seat):
        every_owner = self.drafting or self.settings["fog"] == "light"
        return [
            [owner, armies] if self.sees_armies(seat, territory) else [owner if every_owner else None, None]
            for territory, (owner, armies) in enumerate(zip(self.owners, self.armies, strict=True))
        ]


def truths(log):
    found = [Truth(log[0]["events"][0])]
    for record in log[1:]:
        found.append(found[-1].after(record, found))
    return found


def allowed(event, seat, truth, has_seat_yet):
    """The most of an event that this seat may learn, or None. `truth` is what it looks with."""
    kind, eyes = event["type"], truth.eyes(seat)
    if kind in PRIVATE_FIELDS and event["seat"] != seat:
        return event | {PRIVATE_FIELDS[kind]: None}
    if kind == "card_drawn" and event["seat"] not in truth.team(seat):
        return event | {"card": None}
    if kind in ("eliminated", "inherited") and event.get("by", event.get("heir")) not in truth.team(seat):
        return event | {"cards": [None] * len(event["cards"])}
    if kind == "spectator_said":
        return event if seat is None else None
    if kind in ("whispered", "said_to_team"):
        hearers = {event["seat"], event["listener"]} if kind == "whispered" else truth.team(event["seat"])
        return event if seat in hearers and has_seat_yet else None
    if eyes is None:
        return event
    if kind in FOR_OWN_SIDE or kind == "phase_changed":
        return event if event.get("seat", truth.turn) in eyes else None
    if kind == "turn_started" and event["seat"] not in eyes:
        return event | {"to_place": None} | ({"phase": None} if event["round"] else {})
    if kind in ("armies_placed", "card_bonus_placed", "attacked", "conquered", "moved_in", "fortified"):
        ends = [event.get("conquest", event).get(key) for key in ("territory", "source", "target")]
        return event if all(end is None or truth.sees_armies(seat, end) for end in ends) else None
    return event


def fog_event_is_allowed(event, seat, before, after):
    """For the events, in compact form, that only viewers get."""
    board, eyes = after.board(seat), after.eyes(seat)
    if event[0] != "surveyed":
        return all(seen == board[land] != before.board(seat)[land] for land, *seen in event[1])
    position, dice_rolled = event[1:]
    owners, armies, _, _, turn, _, reserves, to_place, hands, *_, raised, fallen, dug_in, _ = position
    counts = [] if eyes is None else [raised, fallen, dice_rolled, None if turn in eyes else to_place]
    counts += [] if eyes is None or turn in eyes else dug_in
    counts += [reserve for other, reserve in enumerate(reserves) if eyes is not None and other not in eyes]
    counts += [card for other, hand in enumerate(hands) if other not in after.team(seat) for card in hand]
    is_due = before.eyes(seat) != eyes
    return is_due and [*map(list, zip(owners, armies, strict=True))] == board and set(counts) <= {None}
