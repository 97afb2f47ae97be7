"""All packets of a game between three network namespaces: a host, a terminal and a real browser."""

import json
import re
import shlex
import sys

from tests.e2e.machines import Town, eventually
from tests.e2e.namespaces import Lan
from tests.e2e.recorder import Recorder
from tests.web.conftest import FLAGS, IN_BROWSER, SCREENS
from tests.web.fingers import press, sees, sit_down
from warlog.client.data.device import device_key
from warlog.client.data.folder import Home
from warlog.protocol.certificates import stored_fingerprint

pytestmark = IN_BROWSER

HOST, AT_TERMINAL, ON_PHONE = "Hildegard", "Thaddeus", "Philomena"
PASSWORD, CHAT, WHISPER = "open-sesame-4711", "greetings from the sofa", "let us gang up"
# The control: a client that does without encryption, as release 1.1 did.
UNENCRYPTED = """
import msgpack
from websockets.sync.client import connect
with connect("ws://10.1.0.1:7475/", proxy=None, compression=None) as socket:
    socket.send(msgpack.packb({"type": "hello", "protocol": 2, "password": "sent in the clear"}))
    print(msgpack.unpackb(socket.recv(60))["code"])
"""
LAST_PACKET = "import socket; socket.socket(type=socket.SOCK_DGRAM).sendto(b'the end', ('10.1.0.1', 9))"


async def browser_on(machine, playwright, chromium):
    launcher = machine.town.folder / "chromium"
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join([*machine.prefix, chromium])} "$@"\n', encoding="utf-8")
    launcher.chmod(0o700)
    return await playwright.chromium.launch(executable_path=launcher, args=FLAGS)


async def test_no_name_key_or_chat_can_be_read_off_the_network(tmp_path, playwright, chromium):
    with Town(tmp_path) as town:
        lan = Lan(town, ["wifi"])
        den, laptop, phone = (
            lan.machine(name, wifi=f"10.1.0.{number}") for number, name in enumerate(("den", "lap", "ph"), 1)
        )
        recorder = Recorder(den, "wifi")
        host = den.start("host", "--name", HOST, "--setup", "auto", "--password", PASSWORD)
        host.says(r"Game \w+\.")
        link = json.loads(den.run("invite", "--json").out)["link"]
        terminal = laptop.start("join", link, "--name", AT_TERMINAL)
        control = town.spawn([*laptop.prefix, sys.executable, "-c", UNENCRYPTED], "control")
        assert control.ends().out == "tls_required\n"
        host.says(AT_TERMINAL)

        async with await browser_on(phone, playwright, chromium) as browser:
            page = await browser.new_page(**SCREENS["phone"])
            await sit_down(page, link, ON_PHONE)
            host.says(ON_PHONE)
            await page.get_by_label("Message").fill(CHAT)
            await page.keyboard.press("Enter")
            terminal.says(CHAT)
            host.type("start")
            terminal.says("Turn order")
            terminal.type(f"/w {ON_PHONE} {WHISPER}")
            await press(page, "^Chat")
            await sees(page, WHISPER)
            terminal.type("resign")
            host.type("resign")
            assert "The audit passed" in terminal.ends().out
            await sees(page, re.compile("You w[io]n"))
            page_key = await page.evaluate("localStorage['warlog-device']")

        town.spawn([*laptop.prefix, sys.executable, "-Sc", LAST_PACKET], "last").ends()
        eventually(lambda: any(packet.endswith(b"the end") for packet in recorder.packets()))
        heard = recorder.readable()

    store = Home(den.data).server_store
    secrets = [HOST, AT_TERMINAL, ON_PHONE, PASSWORD, CHAT, WHISPER, page_key]
    secrets += [link.partition("key=")[2].partition("&")[0], store.with_suffix(".owner").read_text()]
    secrets += [device_key(Home(laptop.data), stored_fingerprint(store))]
    assert all(len(secret) >= 8 for secret in secrets)
    assert [secret for secret in secrets if secret.encode() in heard] == []
    public = [
        b"sent in the clear",
        b"Upgrade warlog",
        b"class Cipher",
        b"GET /web ",
        b"warlog.invalid",
        b"_warlog",
    ]
    assert [text for text in public if text not in heard] == []
