"""Reads the window's events, and keeps the connection alive for as long as that blocks.

While the title bar or a border is held or the window's menu is open, Windows runs a modal loop
inside SDL's event call, as macOS does during a resize. The relay would hear nothing, and give the
hero to a bot. pygame has no callback from that loop, so a thread serves the connection meanwhile.
It runs only while the main thread is inside the call, so the client needs no locks of its own.
"""

import threading
from typing import Protocol

import pygame

BLOCKED_S = 0.05  # a call that has lasted this long is in a modal loop
KEEP_ALIVE_S = 0.005  # well within a tick, since a turn-based room waits for every player
_PLACEHOLDER = pygame.Event(pygame.USEREVENT, placeholder=True)


class Pumped(Protocol):
    """What `EventReader` needs of a connection."""

    def pump(self) -> None:
        """Called in the main thread, so it may change screens."""

    def keep_alive(self) -> None:
        """Only the network and the logic. It is called in another thread: no pygame."""


class EventReader:
    """`pygame.event.get`, with a thread that takes over the connection while it blocks."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._session: Pumped | None = None  # set only during the event call
        self._calls = 0
        self._blocked = False
        self._error: Exception | None = None
        self._closed = threading.Event()
        threading.Thread(target=self._watch, name="keep-alive", daemon=True).start()

    def read(self, session: Pumped | None) -> list[pygame.Event]:
        # Only `wait` releases the GIL, and with an event queued it returns as soon as `get` would.
        pygame.event.post(_PLACEHOLDER)
        with self._lock:
            self._session, self._calls = session, self._calls + 1
        try:
            first = pygame.event.wait(timeout=1)
        finally:
            with self._lock:
                blocked, error = self._blocked, self._error
                self._session, self._blocked, self._error = None, False, None
        events = first, *pygame.event.get(pump=False)
        if error:
            raise error
        if session and blocked:
            session.pump()  # the room may have moved on, and its screen must follow before input
        return [event for event in events if event != _PLACEHOLDER]

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        seen_call = 0
        while not self._closed.wait(KEEP_ALIVE_S if self._blocked else BLOCKED_S):
            with self._lock:
                if self._session and self._calls == seen_call and not self._error:
                    self._blocked = True
                    try:
                        self._session.keep_alive()
                    except Exception as error:  # raised again by `read`, in the main thread
                        self._error = error
                seen_call = self._calls
