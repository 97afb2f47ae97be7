"""Bugs to plant in the server. Each is marked with the episode that should meet it, and the verdict due."""

from attrs import evolve as replace

from tests.simulation import episodes
from warlog.rules import commands as c, lobby
from warlog.server.game.checks import CommandChecks
from warlog.server.game.host import HostRole
from warlog.server.game.journal import Journal
from warlog.server.group import decide, events as e
from warlog.server.group.keys import Invitations
from warlog.server.sessions import people
from warlog.server.sessions.code_requests import CodeRequests
from warlog.server.sessions.consent import Consent
from warlog.server.sessions.entry_requests import EntryRequests
from warlog.server.sessions.group_status import GroupStatuses
from warlog.server.sessions.members import Members
from warlog.server.sessions.seating import Seating

BUGS = []


def bug(verdict, episode):
    return lambda plant: BUGS.append((plant, episode, verdict))


def wrap(patch, owner, name, wrapper):
    """`wrapper` is given the real function, and then its arguments."""
    real = getattr(owner, name)
    patch.setattr(owner, name, lambda *arguments, **named: wrapper(real, *arguments, **named))


@bug("two seats", episodes.second_tab)
def seat_every_tap(patch):
    def unless_joining(real, self, peer, table, token, person):
        return None if token == "" else real(self, peer, table, token, person)

    def never_for_a_join(real, self, submission):
        return None if isinstance(submission.command, c.Join) else real(self, submission)

    wrap(patch, Seating, "_player_of", unless_joining)
    wrap(patch, CommandChecks, "first_answer", never_for_a_join)
    patch.setattr(lobby, "check_unseated", lambda *_: None)


@bug("two seats", episodes.second_device)
def number_a_known_name_instead_of_asking(patch):
    wrap(
        patch,
        people.People,
        "introduce",
        lambda real, self, peer, it: real(self, peer, replace(it, numbered=True)),
    )


@bug("two seats", episodes.rematch)
def overlook_whose_seat_is_held(patch):
    def as_a_newcomer(real, decision, name, nonce, person):
        held = [
            index for index, seat in enumerate(decision.state.seats) if seat.held and seat.person == person
        ]
        if not held:
            return real(decision, name, nonce, person)
        lobby._add_seat(decision)
        index = len(decision.state.seats) - 1
        return decision.emit(lobby.e.PlayerJoined(index, name, decision.state.seq + 1, nonce, person))

    wrap(patch, lobby, "_join", as_a_newcomer)


@bug("stuck", episodes.host_vanishes)
def wait_for_the_host_for_ever(patch):
    patch.setattr(HostRole, "vacancy", lambda _: None)


@bug("stuck", episodes.host_leaves)
def give_the_powers_only_to_the_device_that_made_the_game(patch):
    patch.setattr(HostRole, "is_held_by", lambda _, follower: follower.has_host_token)


@bug("stuck", episodes.next_day)
def wait_for_a_yes_though_nobody_is_there(patch):
    patch.setattr(Consent, "needs_nobody", lambda *_: False)


@bug("intruder", episodes.strangers)
def take_any_invitation(patch):
    patch.setattr(Invitations, "is_good", lambda _, invitation, number: bool(invitation))


@bug("intruder", episodes.next_day)
def let_no_invitation_expire(patch):
    patch.setattr("warlog.protocol.limits.INVITATION_HOURS", 1000)


@bug("intruder", episodes.removal)
def keep_the_invitation_after_a_removal(patch):
    wrap(patch, decide, "_events", lambda real, *on: (it for it in real(*on) if it != e.InvitationReplaced()))


@bug("intruder", episodes.strangers)
def take_a_no_for_a_yes(patch):
    wrap(patch, EntryRequests, "answer", lambda real, *arguments: real(*arguments[:-1], True))


@bug("no consent", episodes.namesake)
def take_a_yes_at_the_door_for_a_yes_to_the_name(patch):
    patch.setattr(EntryRequests, "use_up", lambda *_: None)


@bug("leak", episodes.television)
def let_a_television_answer_the_door(patch):
    patch.setattr(Members, "people_screens", lambda self: [peer for peer in self.screens if not peer.closing])


@bug("leak", episodes.strangers)
def tell_a_stranger_who_said_no(patch):
    patch.setattr("warlog.server.sessions.entry_requests._told_to", lambda _, refusal: refusal)


@bug("leak", episodes.nosy_player)
def give_a_seat_to_whoever_names_its_person(patch):
    patch.setattr(Seating, "_player_of", lambda self, peer, table, _, person: table.state.player_of(person))


@bug("leak", episodes.lost_phone)
def give_a_new_device_the_earlier_whispers(patch):
    patch.setattr(Seating, "_first_talk", lambda *_: 0)


@bug("leak", episodes.impostor)
def give_them_to_an_impostors_second_device(patch):
    def all_talk(group, event):
        return (
            replace(event, talk_from=())
            if isinstance(event, e.DeviceBound) and event.agreed_by == group.people[event.person]
            else event
        )

    wrap(patch, decide, "_bind", lambda real, group, bind: (all_talk(group, x) for x in real(group, bind)))


@bug("leak", episodes.rematch)
def give_every_member_the_whole_log(patch):
    patch.setattr("warlog.server.storage.store.Store.holds_private_talk", lambda *_, **__: False)


@bug("leak", episodes.guests)
def show_a_guest_the_invitation(patch):
    wrap(
        patch,
        GroupStatuses,
        "_status",
        lambda real, self, peer, facts: replace(real(self, peer, facts), invitation=facts.invitation),
    )


@bug("leak", episodes.guests)
def show_a_guest_finished_games(patch):
    patch.setattr(Members, "may_see", lambda *_: True)


@bug("leak", episodes.television)
def send_a_television_the_spectators_chat(patch):
    wrap(
        patch,
        Journal,
        "_for_seat",
        lambda real, self, seq, seat, talk: real(self, seq, seat, talk) if seat >= 0 else self._shown[seq],
    )


@bug("leak", episodes.removal)
def leave_a_removed_device_connected(patch):
    patch.setattr(Members, "_cut_off", lambda *_: None)


@bug("leak", episodes.lent_phone)
def leave_a_seat_on_a_phone_that_was_given_back(patch):
    wrap(
        patch,
        Members,
        "_cut_off",
        lambda real, self, old: old.devices.keys() <= self.group.devices.keys() or real(self, old),
    )


@bug("no consent", episodes.false_claim)
def let_a_friend_agree_while_she_is_there(patch):
    patch.setattr(Consent, "may_agree", lambda *_: lambda approver: True)


@bug("no consent", episodes.lost_phone)
def ask_nobody_though_friends_are_there(patch):
    patch.setattr(Consent, "needs_nobody", lambda self, _, name: not self.is_connected(name))


@bug("no consent", episodes.hosts_code)
def let_the_hosts_code_move_a_player_who_is_there(patch):
    patch.setattr(CodeRequests, "_check_movable", lambda *_: None)


@bug("no consent", episodes.removed_accomplice)
def keep_a_removed_devices_yes(patch):
    patch.setattr(EntryRequests, "void_agreements_of", lambda *_: None)


@bug("unseen move", episodes.second_game)
def note_a_move_in_only_one_game(patch):
    wrap(patch, Consent, "seats_of", lambda real, *of: real(*of)[:1])


@bug("unseen move", episodes.lost_phone)
def note_every_move_as_her_own_choice(patch):
    def as_hers(real, table, command):
        return real(
            table, replace(command, by_own_choice=True) if isinstance(command, c.MoveSeat) else command
        )

    wrap(patch, people, "_unless_gone", as_hers)


@bug("unseen move", episodes.impostor)
def never_ask_was_that_you(patch):
    patch.setattr("warlog.server.sessions.group_status.new_devices", lambda *_: ())


@bug("not removed", episodes.impostor)
def ignore_that_was_not_me(patch):
    patch.setattr(decide, "_disown", lambda *_: ())


@bug("usurped", episodes.nosy_player)
def let_anyone_act_as_host(patch):
    patch.setattr(HostRole, "check", lambda *_: None)


@bug("usurped", episodes.nosy_player)
def let_anyone_stand_in_for_a_host_who_is_there(patch):
    patch.setattr(HostRole, "check_may_take", lambda *_: None)


@bug("usurped", episodes.host_vanishes)
def let_a_stand_in_abandon_at_once(patch):
    patch.setattr(HostRole, "check_may_abandon", lambda *_: None)
