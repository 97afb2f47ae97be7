"""What may befall an evening. Each episode finds its cast, yields, and then acts."""

import asyncio
from contextlib import suppress

from tests.simulation.devices import Closed
from tests.simulation.steps import (
    device_with_code,
    end_a_game,
    is_hosting,
    is_playing,
    is_seated,
    pry,
    restart,
    switch_off,
    until_seated,
    whisperer,
)
from tests.simulation.visits import Visit, token_for
from warlog.client.net.session import Credentials
from warlog.protocol import messages as m
from warlog.protocol.group import Asking, Role
from warlog.rules import commands as c
from warlog.rules.state import Stage


async def lost_phone(evening):
    """A friend agrees to the new one. The old one may turn up again, and asks "Was that you?"."""
    name = (await whisperer(evening)).name
    old = switch_off(evening, name, silently=evening.rng.random() < 0.3)
    yield
    await until_seated(Visit(evening, name, await evening.friends_device(name)), 30)
    if evening.rng.random() < 0.7:
        Visit(evening, name, old)
        await asyncio.sleep(4)


async def second_device(evening):
    """She agrees to it herself, while the first is still on."""
    name = (await whisperer(evening)).name
    yield
    await until_seated(Visit(evening, name, await evening.friends_device(name)))


async def second_tab(evening):
    first = await evening.find(lambda visit: visit.person is not None)
    yield
    second = Visit(evening, first.name, first.device)
    await asyncio.sleep(10)
    evening.rng.choice([first, second]).stop()


async def lent_phone(evening):
    """Hers is flat, so she plays on a friend's. Its owner tries her seat once he has it back."""
    name = (await whisperer(evening)).name
    lent = (await evening.find(lambda visit: visit.name != name and visit.state)).device
    own = switch_off(evening, name)
    yield
    borrower = Visit(evening, name, lent)
    try:
        await until_seated(borrower)
        await asyncio.sleep(3)
        if borrower.seat is not None:
            game, person = borrower.state.game, borrower.person
            borrower.stop()
            with lent.open(Credentials(game, person=person)) as forgotten, lent.open() as tab:
                await forgotten.until(lambda: forgotten.session.status)
                await tab.ask(m.ForgetPerson, person)
                await whisperer(evening)
                await asyncio.sleep(3)
            await pry(evening, lent)
    finally:
        borrower.stop()
        if not evening.is_calm:
            Visit(evening, name, own)


async def impostor(evening):
    """A friend is fooled while she is away. The impostor lets in another, and then she says No."""
    name = (await whisperer(evening)).name
    own, false = switch_off(evening, name), []
    yield
    try:
        for _ in range(evening.rng.randint(1, 2)):
            await evening.show_invitation(device := evening.new_device())
            false.append(Visit(evening, name, device))
            await until_seated(false[-1], 10)
        evening.impersonated.add(name)
    finally:
        for visit in false:
            visit.device.is_welcome = False
        if not evening.is_calm:
            Visit(evening, name, own)
    await asyncio.sleep(8)
    for visit in false:
        visit.stop()
        await pry(evening, visit.device)
    evening.impersonated.discard(name)


async def false_claim(evening):
    """Someone says "I am Ann" while she is there. She says no or looks away, and a friend says yes."""
    victim = await whisperer(evening)
    friend = await evening.find(lambda visit: visit.name != victim.name and visit.state)
    await evening.show_invitation(device := evening.new_device())
    device.is_welcome = None
    yield
    claimant = Visit(evening, victim.name, device)
    try:
        await asyncio.sleep(3)
        await friend.front.ask(m.AnswerRequest, device.words, Asking.TO_BE_MEMBER, True)
        device.is_welcome = False
        await asyncio.sleep(4)
    finally:
        claimant.stop()


async def namesake(evening):
    """She lets in someone of her own name, who then says "I am Ann". Nobody answers that."""
    ann = await whisperer(evening)
    device = evening.new_device(asking=ann.name)
    device.is_welcome = None
    yield
    with device.open() as tab:
        await tab.until(lambda: device.words)
        await ann.front.ask(m.AnswerRequest, device.words, Asking.TO_COME_IN, True)
        await tab.until(lambda: tab.session.group, 5)
        await tab.ask(m.ClaimName, ann.name)


async def own_code(evening):
    await whisperer(evening)
    issuer = await evening.find(is_seated)
    yield
    device, name, code = await device_with_code(evening, issuer, issuer.seat)
    await until_seated(Visit(evening, name, device, code), 10)


async def hosts_code(evening):
    """For someone who is away, or who is not. It may be kept until the game is over, and is tried twice."""
    await whisperer(evening)
    host = await evening.find(is_hosting)
    others = [index for index, seat in enumerate(host.state.seats) if seat.player and index != host.seat]
    if not others:
        raise Closed("there is nobody else")
    yield
    device, name, code = await device_with_code(evening, host, evening.rng.choice(others))
    if (luck := evening.rng.random()) < 0.6:
        switch_off(evening, name)
    if luck < 0.2:
        await end_a_game(evening)
    device.is_welcome = luck < 0.6
    visit = Visit(evening, name, device, code)
    await until_seated(visit, 6)
    await pry(evening, device)
    await evening.show_invitation(another := evening.new_device())
    with suppress(Closed), another.open() as tab:
        await tab.ask(m.RedeemCode, code, token_for(code))
    if not device.is_welcome:
        visit.stop()


async def host_leaves(evening):
    host = await evening.find(is_hosting)
    yield
    if host.state:
        await host.table.submit(c.Leave() if host.state.stage is Stage.LOBBY else c.StepDown())
    switch_off(evening, host.name)
    await asyncio.sleep(5)


async def host_vanishes(evening):
    """Someone stands in, and tries to abandon the game. The host may come back."""
    name = (await evening.find(is_hosting)).name
    device = switch_off(evening, name, silently=evening.rng.random() < 0.3)
    yield
    if evening.rng.random() < 0.6:
        stand_in = await evening.find(is_hosting, 90)
        await stand_in.table.submit(c.Abandon())
        Visit(evening, name, device)
        await asyncio.sleep(4)


async def strangers(evening):
    """With nothing, with an invitation that is wrong, or with a guess. They ask, and nobody wants them."""
    real = evening.invitation
    forged = real[:-4] + ("aaaa" if not real.endswith("aaaa") else "bbbb")
    attempts = [{}, {"invitation": forged}, {"password": "guess"}, {"code": "ABCD-EFGH"}, {"owner_key": "me"}]
    await evening.find(lambda visit: visit.state)
    yield
    for hello in attempts:
        await pry(evening, evening.new_device(**hello))
    asker = evening.new_device(asking=evening.rng.choice(["Mallory", "Ann"]), invitation=forged)
    asker.is_welcome = False
    await pry(evening, asker)


async def nosy_player(evening):
    """A member who tries the others' seats and names, and the host's powers."""
    nosy = await evening.find(lambda visit: visit.is_playing and not visit.is_host)
    table, other = nosy.table, (nosy.seat + 1) % len(nosy.state.seats)
    yield
    for command in (c.Pause(True), c.TakeHost(False), c.TakeHost(True), c.Abandon()):
        await table.submit(command)
    await table.ask(m.IssueCode, other)
    await pry(evening, nosy.device)


async def late_friend(evening):
    """They ask for a bot's seat, which may have been whispered to."""
    name = evening.rng.choice(["Dee", "Eve"])
    await whisperer(evening)
    yield
    await until_seated(Visit(evening, name, await evening.friends_device(name)))


async def rematch(evening):
    """A member who comes only afterwards wants the last game's log."""
    await evening.find(is_playing)
    yield
    await end_a_game(evening)
    await evening.show_invitation(latecomer := evening.new_device())
    await pry(evening, latecomer)
    await asyncio.sleep(5)


async def second_game(evening):
    """A friend opens another, and one who has a seat in both then loses their phone."""
    maker = await evening.find(is_seated)
    other = await evening.find(lambda visit: visit.name != maker.name and is_seated(visit))
    yield
    await other.sit_down(await evening.make_game(maker, 2))
    switch_off(evening, other.name)
    await until_seated(Visit(evening, other.name, await evening.friends_device(other.name)))


async def guests(evening):
    """The server runs with --open for a while. A guest pries, and is host to a member who then goes."""
    universe = evening.universe
    await end_a_game(evening)
    universe.is_open, universe.password = True, ""
    await restart(universe)
    yield
    guest = Visit(evening, "Gus", evening.new_device())
    guest.device.is_welcome = None
    await evening.show_invitation(claimant := evening.new_device())
    claimant.is_welcome = None
    try:
        await evening.find(lambda visit: visit is guest and visit.person is not None)
        member = await evening.find(lambda visit: visit is not guest and visit.state)
        await member.sit_down(game := await evening.make_game(guest, 2))
        own = switch_off(evening, member.name)
        universe.after(12, lambda: evening.is_calm or Visit(evening, member.name, own))
        with claimant.open() as tab:
            if isinstance(asked := await tab.ask(m.ClaimName, member.name), m.Asked):
                claimant.words = asked.words
                await pry(evening, guest.device)
                await tab.ask(m.ClaimName, member.name)
        with guest.device.open(Credentials(game, None, guest.device.host_tokens[game])) as tab:
            for seat in (0, 1):
                if isinstance(issued := await tab.ask(m.IssueCode, seat), m.Code):
                    with evening.new_device().open() as other:
                        await other.ask(m.RedeemCode, issued.code, token_for(issued.code))
    finally:
        guest.stop()
    universe.is_open = False
    universe.crash()
    await pry(evening, guest.device)


async def television(evening):
    """It follows tonight's game while a spectator chats, and tries to let a stranger in."""
    await whisperer(evening)
    device = await evening.friends_device("Television")
    device.hello["role"] = Role.TELEVISION
    stranger = evening.new_device(asking="Mallory")
    stranger.is_welcome = None
    yield
    with device.open() as front:
        await front.until(lambda: front.session.group and front.session.group.tonight)
        tonight = Credentials(front.session.group.tonight)
        await evening.show_invitation(phone := evening.new_device())
        with device.open(tonight), stranger.open(), phone.open(tonight) as spectator:
            await spectator.until(lambda: spectator.session.status)
            await spectator.submit(c.SpectatorSay("Sam", "not for the players"))
            await asyncio.sleep(1)
            await pry(evening, device)
            await asyncio.sleep(2)


async def removal(evening):
    """Their device stays on, and keeps trying its key and the invitation that it had."""
    removed = await evening.find(is_seated)
    await evening.show_invitation(removed.device)
    removed.device.is_welcome = False
    yield
    await evening.as_owner(m.RemoveMember, removed.name)
    await asyncio.sleep(6)
    switch_off(evening, removed.name)
    await pry(evening, removed.device)


async def removed_accomplice(evening):
    """A friend agrees to a false claim, and is removed before the claimant has made use of it."""
    name = (await whisperer(evening)).name
    accomplice = await evening.find(lambda visit: visit.name != name and visit.state)
    await evening.show_invitation(device := evening.new_device())
    device.is_welcome, own = None, switch_off(evening, name)
    evening.universe.after(10, lambda: evening.is_calm or Visit(evening, name, own))
    yield
    with device.open() as tab:
        if isinstance(asked := await tab.ask(m.ClaimName, name), m.Asked):
            await accomplice.front.ask(m.AnswerRequest, asked.words, Asking.TO_BE_MEMBER, True)
            await evening.as_owner(m.RemoveMember, accomplice.name)
            await tab.ask(m.ClaimName, name)


async def next_day(evening):
    """At the server's new address every browser has forgotten all. The first back has nobody to ask."""
    await whisperer(evening)
    names, expired = sorted({visit.name for visit in evening.visits}), evening.invitation
    for name in names:
        switch_off(evening, name)
    await restart(evening.universe, hours_off=evening.rng.choice([13, 30]))
    yield
    await pry(evening, evening.new_device(invitation=expired))
    for name in evening.rng.sample(names, len(names)):
        await until_seated(Visit(evening, name, await evening.friends_device(name)), 6)


EPISODES = (
    lost_phone,
    second_device,
    second_tab,
    lent_phone,
    impostor,
    false_claim,
    namesake,
    own_code,
    hosts_code,
    host_leaves,
    host_vanishes,
    strangers,
    nosy_player,
    late_friend,
    rematch,
    second_game,
    guests,
    television,
    removal,
    removed_accomplice,
    next_day,
)
