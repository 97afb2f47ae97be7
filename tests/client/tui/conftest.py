from functools import cache

import pytest
from textual.css import stylesheet
from textual.css.tokenize import tokenize_values

from tests.client.tui.fast_clock import speed_up_waits

_parsed_css = {}


@cache
def _tokens_of(variables):
    return tokenize_values(dict(variables))


@pytest.fixture(autouse=True)
def fast_clock(monkeypatch):
    speed_up_waits(monkeypatch)


@pytest.fixture(autouse=True)
def css_parsed_once(monkeypatch):
    """Textual caches parsed CSS for one app only, and each test has its own app."""
    parse = stylesheet.parse

    def cached(scope, css, read_from, *, variable_tokens, **options):
        key = scope, css, read_from, *options.items()
        known = _parsed_css.setdefault(key, [])
        for tokens, rules in known:
            if tokens == variable_tokens:
                return rules
        rules = list(parse(scope, css, read_from, variable_tokens=variable_tokens, **options))
        known.append((variable_tokens, rules))
        return rules

    monkeypatch.setattr(stylesheet, "parse", cached)
    monkeypatch.setattr(stylesheet, "tokenize_values", lambda variables: _tokens_of(tuple(variables.items())))


@pytest.fixture(autouse=True)
def patient_timing(monkeypatch):
    """A test says where its typist pauses, however long a loaded machine takes between two keys."""
    monkeypatch.setattr("warlog.client.tui.typist.PAUSE", 600)
    monkeypatch.setattr("warlog.client.tui.screens.key_routing.LONGEST_WAIT", 30)
    monkeypatch.setattr("warlog.client.tui.screens.handover.IGNORE_INPUT_SECONDS", 0)
    monkeypatch.setattr("warlog.client.tui.screens.presented.TOAST_SECONDS", 600)
