"""The own commands, from being issued until a frame holds them."""

from collections import deque
from typing import NamedTuple

from game.protocol.wire import COMMAND_WINDOW

MOST_HELD = 16  # waiting for a place in the window; older ones would be too stale to matter


class IssuedCommand(NamedTuple):
    data: bytes
    at: float
    replaceable: bool  # like a move, it means nothing once the next such command is given


class CommandQueue:
    """A command counts as delivered only when it comes back in a frame.

    There is no other acknowledgement, so a relay that dies with it in memory loses nothing.
    """

    def __init__(self, first: int) -> None:
        self.first = first  # the seat's number for the oldest one in flight
        self.in_flight: deque[IssuedCommand] = deque()
        self.held: deque[IssuedCommand] = deque(maxlen=MOST_HELD)
        self.sent = 0
        self.latencies_s: list[float] = []  # of every one that came back

    def add(self, command: IssuedCommand) -> None:
        if command.replaceable and self.held and self.held[-1].replaceable:
            self.held.pop()
        self.held.append(command)

    def release(self) -> bool:
        """Give held commands their numbers, as far as the window allows. True if any got one."""
        before = self.sent
        while self.held and len(self.in_flight) < COMMAND_WINDOW:
            self.in_flight.append(self.held.popleft())
            self.sent += 1
        return self.sent > before

    def confirm(self, now: float) -> None:
        self.first += 1
        if self.in_flight:
            self.latencies_s.append(now - self.in_flight.popleft().at)
