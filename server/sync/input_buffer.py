"""The input buffer of state sync: a command waits here for the tick that it is stamped with.

The client predicted its own hero as if the command ran on that tick, so running it then leaves
nothing to correct. `game.client.sync.command_clock` stamps commands just far enough ahead.
"""

from collections import deque
from typing import NamedTuple

from game.protocol.updates import STAMP, signed_16
from game.protocol.wire import COMMAND_WINDOW, COMMANDS_PER_FRAME
from game.version import TICK_RATE

MAX_HOLD_TICKS = TICK_RATE  # whatever the stamp says


class HeldCommand(NamedTuple):
    """A command without its stamp."""

    tick: int
    data: bytes
    received_at: float


class InputBuffer:
    """One seat's commands, each taken exactly once and in order, by counting."""

    def __init__(self, taken: int) -> None:
        self._taken = taken  # those in the log, and those held
        self._held: deque[HeldCommand] = deque()

    def take(self, first: int, stamped: list[bytes], open_tick: int, now: float) -> None:
        """From a run that starts at the seat's command number `first`. A repeat is skipped."""
        for number, command in enumerate(stamped, first):
            fits = len(self._held) < COMMAND_WINDOW and len(command) > STAMP.size
            if number == self._taken and fits:
                ahead = signed_16(STAMP.unpack_from(command)[0] - open_tick)
                tick = open_tick + min(ahead, MAX_HOLD_TICKS)
                self._held.append(HeldCommand(tick, command[STAMP.size :], now))
                self._taken += 1

    def release(self, tick: int) -> list[HeldCommand]:
        """The commands for that tick's frame, late ones included."""
        due: list[HeldCommand] = []
        while self._held and self._held[0].tick <= tick and len(due) < COMMANDS_PER_FRAME:
            due.append(self._held.popleft())
        return due
