"""The local player's commands, from being issued until a frame holds them."""

from collections import deque
from typing import NamedTuple

from game.logic.model.commands import Command, CommandKind, encode
from game.protocol.wire import COMMAND_WINDOW

MAX_HELD = 16  # waiting for a place in the window; older ones would be too stale to matter
# Each of these replaces the one before.
_ORDERS = CommandKind.MOVE, CommandKind.ATTACK, CommandKind.ATTACK_MOVE, CommandKind.STOP


class IssuedCommand(NamedTuple):
    """An encoded command, and when it was given."""

    data: bytes
    at: float
    replaceable: bool  # like a move, it means nothing once the next such command is given
    tick: int = 0  # that state sync stamps it for


def issued_command(command: Command, seen_tick: int, now: float) -> IssuedCommand:
    return IssuedCommand(encode(command, seen_tick), now, command.kind in _ORDERS)


class CommandQueue:
    """The send window for commands. One counts as delivered only when it comes back in a frame.

    There is no other acknowledgement, so a relay that dies with it in memory loses nothing.
    """

    def __init__(self, first: int) -> None:
        self.first = first  # the seat's number for the oldest one in flight
        self.in_flight: deque[IssuedCommand] = deque()
        self.held: deque[IssuedCommand] = deque(maxlen=MAX_HELD)

    def add(self, command: IssuedCommand) -> None:
        if command.replaceable and self.held and self.held[-1].replaceable:
            self.held.pop()
        self.held.append(command)

    def release(self) -> bool:
        """Give held commands their numbers, as far as the window allows. True if any got one."""
        before = len(self.in_flight)
        while self.held and len(self.in_flight) < COMMAND_WINDOW:
            self.in_flight.append(self.held.popleft())
        return len(self.in_flight) > before

    def confirm(self) -> None:
        self.first += 1
        if self.in_flight:
            self.in_flight.popleft()
