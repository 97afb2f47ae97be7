"""Linux namespaces without names. Each lives only as long as a process of the test holds it."""

import shutil
import subprocess
import sys

import pytest

from tests.e2e.machines import PATIENCE, eventually

NAMESPACE_FILES = {"--user": "user", "--net": "net", "--uts": "uts", "--mount": "mnt"}


def hold(town, options, inside=()):
    """The id of a process that sits in new namespaces until the test ends or dies."""
    if missing := [tool for tool in ("unshare", "nsenter") if not shutil.which(tool)]:
        pytest.skip(f"namespaces need {missing[0]}")
    holder = town.spawn([*inside, "unshare", *options, "sh", "-c", "echo made; exec cat"], "holder")
    eventually(lambda: holder.out or holder.popen.poll() is not None)
    if not holder.out:
        pytest.skip(f"namespaces cannot be made here: {holder.err.strip()}")
    return holder.popen.pid


class entering(list):
    """The words that run a command in a process's namespaces. `files` names the same namespaces."""

    def __init__(self, pid, *kinds):
        super().__init__(["nsenter", "--target", str(pid), "--user", "--preserve-credentials", *kinds])
        self.files = [f"/proc/{pid}/ns/{NAMESPACE_FILES[kind]}" for kind in ("--user", *kinds)]


def set_up(command, what):
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False)
    if done.returncode:
        pytest.skip(f"{what} cannot be made here: {done.stderr.strip()}")


class Lan:
    """Switches and machines that share no interface with the computer that runs the test."""

    def __init__(self, town, switches):
        if not shutil.which("ip"):
            pytest.skip("network namespaces need iproute2")
        self._town = town
        self._closet = entering(hold(town, ["--map-root-user", "--net"]), "--net")
        for switch in switches:
            set_up([*self._closet, "ip", "link", "add", switch, "up", "type", "bridge"], "a bridge")

    def machine(self, name, **addresses):
        """One interface for each switch that is named, with its address."""
        pid = hold(self._town, ["--net", "--uts"], self._closet)
        machine = self._town.machine(name, entering(pid, "--net", "--uts"))
        set_up(
            [*machine.prefix, sys.executable, "-Sc", f"import socket; socket.sethostname({name!r})"], "a name"
        )
        ip(machine.prefix, "link set lo up")
        for switch, address in addresses.items():
            cable = f"link add {name}-{switch} type veth peer name to-{switch} netns {pid}"
            set_up([*self._closet, "ip", *cable.split()], "a veth pair")
            ip(self._closet, f"link set {name}-{switch} master {switch} up")
            ip(machine.prefix, f"link set to-{switch} up")
            self.give_address(machine, switch, address)
        return machine

    def give_address(self, machine, switch, address):
        ip(machine.prefix, f"address flush dev to-{switch}")
        ip(machine.prefix, f"address add {address}/24 dev to-{switch}")

    def cut(self, machine, switch):
        """Packets vanish, and neither end is told."""
        ip(self._closet, f"link set {machine.name}-{switch} nomaster")

    def restore(self, machine, switch):
        ip(self._closet, f"link set {machine.name}-{switch} master {switch}")


def ip(prefix, words):
    subprocess.run([*prefix, "ip", *words.split()], timeout=PATIENCE, check=True)
