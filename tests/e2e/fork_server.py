"""Starts `warlog` processes on Linux by forking one that has imported everything.

Imports are nine tenths of a command's start. A forked process is a real one in all else: it has its own
id, streams, environment, namespaces, signals and exit status. Its clock can be put forward.
"""

import ctypes
import gc
import json
import mmap
import os
import pkgutil
import selectors
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from functools import cache
from importlib import import_module
from pathlib import Path

PR_SET_PDEATHSIG = 1
CLOCK_CHECK_SECONDS = 0.02
ASKING = threading.Lock()


class ForkedProcess:
    """The part of `subprocess.Popen` that the tests use."""

    def __init__(self, arguments, stdin, stdout, stderr, namespaces, clock):
        self.args, self.stdin, self.returncode = arguments, None, None
        with ExitStack() as opened:
            if stdin == subprocess.PIPE:
                reading, writing = os.pipe()
                stdin, self.stdin = opened.enter_context(os.fdopen(reading, "rb")), os.fdopen(writing, "wb")
            elif stdin == subprocess.DEVNULL:
                stdin = opened.enter_context(Path(os.devnull).open("rb"))
            streams = [stream.fileno() for stream in (stdin, stdout, stderr)]
            self.pid = ask([arguments, dict(os.environ), namespaces, str(clock)], streams)

    def poll(self):
        if self.returncode is None:
            self.returncode = ask(self.pid)
        return self.returncode

    def wait(self, timeout):
        deadline = time.monotonic() + timeout
        while self.poll() is None:
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired(self.args, timeout)
            time.sleep(0.005)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:  # until it is reaped, its id cannot go to another process
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def ask(request, descriptors=()):
    """A list starts a process and returns its id. An id returns that process's exit status, or None."""
    _, connection = fork_server()
    with ASKING:
        socket.send_fds(connection, [json.dumps(request).encode()], descriptors)
        return json.loads(connection.recv(64))


@cache
def fork_server():
    """The process and a socket to it. It ends when the socket closes, and its children end with it."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        command = [sys.executable, "-P", __file__, str(theirs.fileno())]
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        server = subprocess.Popen(command, pass_fds=[theirs.fileno()], **streams)
    ours.settimeout(120)
    return server, ours


def serve(tests):
    """Returns only in a child, with what that child is to run."""
    while True:
        message, streams, _, _ = socket.recv_fds(tests, 2**20, 3)
        if not message:
            os._exit(0)
        request = json.loads(message)
        if isinstance(request, int):
            ended, status = os.waitpid(request, os.WNOHANG)
            answer = os.waitstatus_to_exitcode(status) if ended else None
        elif (answer := os.fork()) == 0:
            tests.close()
            return streams, *request
        for descriptor in streams:
            os.close(descriptor)
        tests.send(json.dumps(answer).encode())


def run_command(streams, arguments, environment, namespaces, clock):
    from warlog.cli.main import main

    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
        os.close(descriptor)
    sys.stdout.reconfigure(line_buffering=sys.stdout.isatty())
    libc = ctypes.CDLL(None, use_errno=True)
    for file in [Path(namespace).open("rb") for namespace in namespaces]:  # noqa: SIM115
        with file:
            if libc.setns(file.fileno(), 0):
                raise OSError(ctypes.get_errno(), "a namespace cannot be entered", file.name)
    libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    os.environ.clear()
    os.environ.update(environment)
    follow_clock(clock)
    sys.argv = ["warlog", *arguments]
    main()


def shared_seconds(path):
    """A float in a file, as item 0. Every process that maps the file sees it change."""
    with Path(path).open("r+b") as file:
        return memoryview(mmap.mmap(file.fileno(), 0)).cast("d")


def follow_clock(path):
    """Adds the seconds that the test has skipped to this process's clocks."""
    skipped, select = shared_seconds(path), selectors.DefaultSelector.select
    monotonic, time_ns = time.monotonic, time.time_ns

    def select_briefly(selector, timeout=None):
        """A skip can make a timer due at any moment. With no timer there is nothing to check."""
        return select(selector, timeout and min(timeout, CLOCK_CHECK_SECONDS))

    time.monotonic = lambda: monotonic() + skipped[0]
    time.time_ns = lambda: time_ns() + round(skipped[0] * 1e9)
    time.time = lambda: time.time_ns() / 1e9
    selectors.DefaultSelector.select = select_briefly


def import_everything():
    import warlog

    for module in pkgutil.walk_packages(warlog.__path__, "warlog."):
        import_module(module.name)
    import_module("zeroconf.asyncio")


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a test run in the background ignores it
    gc.disable()
    import_everything()
    gc.freeze()
    gc.enable()
    run_command(*serve(socket.socket(fileno=int(sys.argv[1]))))
