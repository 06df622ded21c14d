"""What a running server does between the relay's turns: its referee, its status, and stopping."""

from server.io.referee_supervisor import RefereeSupervisor
from server.io.status import DatagramCounts, take_status
from server.relay import Relay

FIRST_GUEST_S = 30.0  # a relay that the game started waits this long for it to connect
STATUS_S = 1.0


class ServerLoop:
    def __init__(
        self, relay: Relay, referee: RefereeSupervisor | None, exit_when_empty: bool, now: float
    ) -> None:
        self.traffic = DatagramCounts()
        self.status = take_status(relay, self.traffic)
        self._relay, self._referee, self._exit_when_empty = relay, referee, exit_when_empty
        self._stopping = False
        self._wait_until = now + FIRST_GUEST_S

    def stop(self, *_: object) -> None:
        """For a signal, which may come at any moment: the turn in hand is finished first."""
        self._stopping = True

    def carry_on(self, now: float) -> bool:
        if self._referee and self._referee.news:
            self._referee.attend()
        if now - self.status.at_s >= STATUS_S:
            self.status = take_status(self._relay, self.traffic)
        return not (self._stopping or (self._exit_when_empty and self._close_if_empty(now)))

    def _close_if_empty(self, now: float) -> bool:
        if self._relay.guests:
            self._wait_until = now
            return False
        rooms = self._relay.admission.rooms.values()
        if now < self._wait_until or not all(room.given_up for room in rooms):
            return False
        for room in rooms:
            room.close()
        return True
