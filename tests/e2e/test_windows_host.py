"""A Windows host under Wine, with Linux clients. `.ci/windows` sets it up and runs this."""

import json
import os
import re

import pytest

from tests.e2e.machines import eventually

WINDOWS_PYTHON = os.environ.get("WARLOG_WINDOWS_PYTHON")
pytestmark = pytest.mark.skipif(not WINDOWS_PYTHON, reason="`.ci/windows` runs it, on the Linux side")


def host_on_windows(town, machine, *arguments):
    # Through a pipe, because Python dies while starting if Wine hands it a Linux file to write to.
    piped = ["bash", "-c", 'exec "$@" > >(cat) 2>&1', "bash", "wine", WINDOWS_PYTHON]
    return town.spawn(
        [*piped, "-m", "warlog.cli", *map(str, arguments), "--data", f"Z:{machine.data}"], "host"
    )


def play_out(people):
    """Each places on the first of their lands and ends the turn, until the game is over."""
    turns = dict.fromkeys(people, 0)

    def is_over():
        for person in people:
            offers = re.findall(r"  You: [^[]+\[(\w+)\](?s:.*?)Your turn, ", person.out)
            for land in offers[turns[person] :]:
                person.type(f"place {land}", "end turn")
            turns[person] = len(offers)
        return all("The audit" in person.out for person in people)

    eventually(is_over, lambda: "".join(person.out[-1500:] for person in people))


def test_a_game_with_a_windows_host_outlives_a_crash_and_passes_every_audit(town, cli):
    home, guest, bot, sam = map(town.machine, ("home", "guest", "bot", "sam"))
    port = 7777  # in a network namespace of its own
    address, table = f"127.0.0.1:{port}", ["--players", 3, "--setup", "auto", "--max-rounds", 3]
    host = host_on_windows(
        town, home, "host", "--bind", "127.0.0.1", "--port", port, "--name", "Łucja李", *table
    )
    game = host.says(r"Game (\w+)\.")[1]
    bob, robot = guest.start("join", address, "--name", "Bob"), bot.start("bot", "easy", address)
    spectator = sam.start("watch", address, "--json")
    for process in (host, bob):
        process.says("Turn order")
    spectator.says('"seq": 1')
    host.type("say Cześć")
    bob.says("Łucja李: Cześć")

    host.kill()
    bob.says("Reconnecting")
    host = host_on_windows(town, home, "resume")
    host.says("Turn order")

    play_out([host, bob])
    for process in (host, bob, robot):
        process.says("The audit passed")
        process.ends()
    spectator.ends()
    audits = [json.loads(cli("audit", game, "--json", "--data", each.data)[1]) for each in (home, guest, bot)]
    assert {(audit["ok"], audit["head"]) for audit in audits} == {(True, audits[0]["head"])}
