import pytest


@pytest.fixture(autouse=True)
def patient_timing(monkeypatch):
    """A test says where its typist pauses, however long a loaded machine takes between two keys."""
    monkeypatch.setattr("warlog.client.tui.typist.PAUSE", 600)
    monkeypatch.setattr("warlog.client.tui.screens.door.LONGEST_WAIT", 30)
    monkeypatch.setattr("warlog.client.tui.screens.handover.DEAF_SECONDS", 0)
    monkeypatch.setattr("warlog.client.tui.screens.presented.TOAST_SECONDS", 600)
