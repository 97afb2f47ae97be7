"""Debian's Firefox and WebKit, each with the few things that a game by taps needs."""

import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory

from marionette_driver.marionette import Marionette
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder

WIDTH, HEIGHT = 500, 900
PATIENCE_SECONDS = 60


def until(what, check):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := check()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}.")
        time.sleep(0.1)
    return found


@contextmanager
def _listening(port, *command):
    """The ports are fixed, since the network namespace is empty."""

    def answers():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            until(command[0], answers)
            yield port
        finally:
            process.terminate()


class Firefox:
    def __init__(self, marionette):
        self._marionette = marionette
        self.version = marionette.session_capabilities["browserVersion"]
        self.open = marionette.navigate

    def run(self, script, *arguments):
        return self._marionette.execute_script(script, arguments, sandbox=None)

    def tap(self, x, y):
        finger = self._marionette.actions.sequence("pointer", "finger", {"pointerType": "touch"})
        finger.pointer_move(x, y).pointer_down().pointer_up().perform()

    def type(self, text):
        self._marionette.actions.sequence("key", "keyboard").send_keys(text).perform()

    def picture(self):
        return self._marionette.screenshot(format="binary", full=False)


class WebKit:
    """Its driver has a mouse, but no finger."""

    def __init__(self, driver):
        self._driver = driver
        self.version = driver.capabilities["browserVersion"]
        self.open, self.run, self.picture = driver.get, driver.execute_script, driver.get_screenshot_as_png

    def tap(self, x, y):
        actions = ActionBuilder(self._driver, duration=0)
        actions.pointer_action.move_to_location(x, y).click()
        actions.perform()

    def type(self, text):
        self._driver.switch_to.active_element.send_keys(text)


@contextmanager
def firefox():
    with (
        TemporaryDirectory() as profile,
        _listening(2828, "firefox-esr", "--marionette", "--no-remote", "--profile", profile) as port,
    ):
        marionette = Marionette("127.0.0.1", port)
        marionette.start_session()
        marionette.set_window_rect(width=WIDTH, height=HEIGHT)
        try:
            yield Firefox(marionette)
        finally:
            marionette.delete_session()


@contextmanager
def webkit():
    with (
        _listening(4444, "WebKitWebDriver", "--port=4444") as port,
        webdriver.Remote(f"http://127.0.0.1:{port}", options=webdriver.WebKitGTKOptions()) as driver,
    ):
        driver.set_window_size(WIDTH, HEIGHT)
        yield WebKit(driver)


BROWSERS = {"firefox": firefox, "webkit": webkit}
