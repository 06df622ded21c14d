"""The event call is made to block here. tests/windows holds a real window's title bar."""

import contextlib
import threading
from types import SimpleNamespace

import pygame
import pytest

from game.ui.event_reader import EventReader
from game.ui.window import open_window


@pytest.fixture
def reader():
    window = open_window((960, 540))
    pygame.event.clear()
    with contextlib.closing(EventReader()) as opened:
        yield opened
    window.destroy()


@pytest.fixture
def release(monkeypatch):
    """The event call blocks until this is set."""
    released, wait = threading.Event(), pygame.event.wait
    monkeypatch.setattr(pygame.event, "wait", lambda **it: released.wait(20) and wait(**it))
    return released


def test_events_come_once_and_in_order(reader):
    for count in (0, 1, 300):
        posted = [pygame.Event(pygame.USEREVENT, number=number) for number in range(count)]
        for event in posted:
            pygame.event.post(event)
        assert reader.read(None) == posted


def test_a_blocked_call_keeps_the_session_alive_and_then_pumps_it(reader, release):
    calls = []

    def keep_alive():
        calls.append("keep alive")
        if len(calls) == 3:
            release.set()

    reader.read(SimpleNamespace(keep_alive=keep_alive, pump=lambda: calls.append("pump")))
    assert calls == [*max(3, len(calls) - 1) * ["keep alive"], "pump"]


def test_an_error_meanwhile_is_raised_in_the_main_thread(reader, release):
    def keep_alive():
        release.set()
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        reader.read(SimpleNamespace(keep_alive=keep_alive))
    assert reader.read(None) == []
