"""Verifies the chain and the dice of a .warlog file by docs/log-format.md alone. It imports no warlog.

Usage: python verify_from_docs.py FILE...
"""

import hmac
import sys
from collections import defaultdict
from hashlib import sha256
from itertools import count
from pathlib import Path

import msgpack

NEUTRAL = 6


def require(condition, what):
    if not condition:
        raise SystemExit(f"bad {what}")


def read_chain(data):
    require(data[:8] == b"\x89WARLOG\n" and int.from_bytes(data[8:10]) in (1, 2, 3), "header")
    records, head, at = [], bytes(32), 10
    while at < len(data):
        end = at + 4 + int.from_bytes(data[at : at + 4])
        body, stored_hash, at = data[at + 4 : end], data[end : end + 32], end + 32
        require(sha256(body).digest() == stored_hash, f"hash in record {len(records)}")
        record = msgpack.unpackb(body)
        require((record["seq"], record["prev"]) == (len(records), head), f"link in record {len(records)}")
        require(record["command"]["type"] != "withhold", "log: it is a copy without its private talk")
        records.append(record)
        head = stored_hash
    require(records and records[-1]["events"][-1]["type"] == "game_ended", "ending")
    require(all(record.get("format", 1) <= int.from_bytes(data[8:10]) for record in records), "version")
    return records, head


def dice_key(secret, nonces):
    return sha256(b"warlog dice" + secret + b"".join(bytes([len(n)]) + n for n in nonces if n)).digest()


def draw(key, purpose, counter, n):
    for attempt in count():
        message = purpose.encode() + b"\0" + counter.to_bytes(8) + attempt.to_bytes(4)
        x = int.from_bytes(hmac.digest(key, message, "sha256")[:8])
        if x < 2**64 - 2**64 % n:
            break
    return x % n


class Game:
    """Follows just enough of a game to repeat its draws. Each event is handled by the method of its name."""

    def __init__(self, secret):
        self.secret = secret
        self.counters = defaultdict(count)
        self.dealt, self.teams = {}, None
        self.cards = {"held": frozenset(), "discards": frozenset(), "retired": frozenset()}
        self.cards_after = []  # by record, for going back

    def pick(self, purpose, items):
        return items[draw(self.key, purpose, next(self.counters[purpose]), len(items))]

    def shuffle(self, purpose, items, counter=None, most=None):
        left, counter = list(items), counter or count()
        return [left.pop(draw(self.key, purpose, next(counter), len(left))) for _ in left[:most]]

    def game_created(self, board, settings, seats, commitment, position, **_):
        self.position, self.nonces = position, [seat["nonce"] for seat in seats]
        self.configured(board, settings)
        if position:
            self.cards["held"] = frozenset(card for hand in position["hands"] for card in hand)
            self.cards["discards"] = frozenset(position["discards"])
            self.cards["retired"] = frozenset(position["retired_cards"])
        require(sha256(b"warlog commitment" + self.secret).digest() == commitment, "secret")

    def configured(self, board, settings):
        self.board, self.is_fair = board or self.board, settings.get("deal") == "fair"

    def seat_added(self, **_):
        self.nonces.append(b"")

    def seat_removed(self, seat):
        del self.nonces[seat]

    def player_joined(self, seat, nonce, **_):
        self.nonces[seat] = nonce

    def seat_opened(self, seat, **_):
        self.nonces[seat] = b""

    def teams_formed(self, teams):
        self.teams = teams

    def game_started(self, order):
        self.key, self.order = dice_key(self.secret, self.nonces), order
        due = self.position["order"] if self.position else self.shuffle("order", range(len(self.nonces)))
        if self.teams:
            in_order = dict.fromkeys(self.teams[seat] for seat in due)
            members = [[seat for seat in due if self.teams[seat] == team] for team in in_order]
            due = [seat for row in zip(*members, strict=True) for seat in row]
        require(order == due, "order")

    def pile(self):
        homes, counter = [territory["continent"] for territory in self.board["territories"]], count()
        if not self.is_fair:
            return self.shuffle("deal", range(len(homes)))
        continents = self.shuffle("deal", range(len(self.board["continents"])), counter)
        members = ([t for t, home in enumerate(homes) if home == continent] for continent in continents)
        return [t for each in members for t in self.shuffle("deal", each, counter)]

    def territories_dealt(self, seat, territories):
        takers = self.order[::-1] + [NEUTRAL] * (len(self.order) == 2)
        require(territories == sorted(self.pile()[takers.index(seat) :: len(takers)]), "deal")
        self.dealt[seat] = territories

    def armies_scattered(self, seat, territories):
        own = self.dealt[seat]
        if self.is_fair:
            each, left_over = divmod(len(territories), len(own))
            due = own * each + self.shuffle("scatter", own, self.counters["scatter"], left_over)
        else:
            due = [self.pick("scatter", own) for _ in territories]
        require(territories == due, "scatter")

    def mission_dealt(self, seat, mission):
        possible = [m for m in self.board["missions"] if m["target"] is None or m["target"] in self.order]
        require(
            mission == self.shuffle("mission", possible)[self.order.index(seat) % len(possible)], "mission"
        )

    def attacked(self, rolls, **_):
        faces = [face for roll in rolls for face in roll["attack"] + roll["defence"]]
        require(faces == [self.pick("roll", range(1, 7)) for _ in faces], "roll")

    def card_drawn(self, card, **_):
        deck = sorted(set(range(len(self.board["cards"]))).difference(*self.cards.values()))
        require(card == self.pick("card", deck), "card")
        self.cards["held"] |= {card}

    def cards_traded(self, cards, **_):
        self.cards["held"] -= set(cards)
        self.cards["discards"] |= set(cards)

    def deck_refilled(self):
        self.cards["discards"] = frozenset()

    def capitals_revealed(self, retired_cards, **_):
        self.cards["retired"] = frozenset(retired_cards)

    def rewound(self, to, **_):
        self.cards = dict(self.cards_after[to])

    undone = rewound


def verify(data):
    records, head = read_chain(data)
    game = Game(records[-1]["events"][-1]["outcome"]["secret"])
    for record in records:
        salt = hmac.digest(game.secret, b"salt\0" + record["seq"].to_bytes(8), "sha256")[:16]
        require(record["salt"] == salt, "salt")
        for event in record["events"]:
            if follow := getattr(game, event.pop("type"), None):
                follow(**event)
        game.cards_after.append(dict(game.cards))
    return head.hex()


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(verify(Path(name).read_bytes()))
