"""Who may pause the match, for how long, and the countdown before it goes on."""

from msgspec import Struct, field

from game.protocol.messages import Notice, NoticeKind, PauseInfo
from game.version import SEATS, TICK_RATE
from server.session.roster import Member, Roster

PAUSES_EACH = 3
LONGEST_TICKS = 120 * TICK_RATE  # with the countdown
PROTECTED_TICKS = 5 * TICK_RATE  # after this anyone may resume, so no one player blocks the room
COUNTDOWN_TICKS = 3 * TICK_RATE


class Pauses(Struct):
    """A match's pauses. The limits protect other players, so someone alone with bots has none."""

    by: str = ""  # the name of whoever paused, and empty while the match runs
    ticks: int = 0  # that this pause has lasted
    countdown_ticks: int = 0  # that are left, once someone has resumed
    used: list[int] = field(default_factory=lambda: [0] * SEATS)

    def on_request(self, roster: Roster, player: Member, paused: bool) -> None:
        assert player.seat is not None
        alone, standing = len(roster.players) == 1, self.by and not self.countdown_ticks
        if paused and not standing:
            if alone or self.used[player.seat] < PAUSES_EACH:
                self.used[player.seat] += not alone
                self.by, self.ticks, self.countdown_ticks = player.name, 0, 0
                roster.broadcast(Notice(NoticeKind.PAUSED, player.name))
                roster.changed = True
            else:
                player.send(Notice(NoticeKind.NO_PAUSES_LEFT, player.name))
        elif standing and not paused:
            if player.name == self.by or self.ticks >= PROTECTED_TICKS:
                self._resume(roster, player.name, alone)
            else:
                player.send(Notice(NoticeKind.TOO_SOON_TO_RESUME, self.by))

    def tick(self, roster: Roster) -> None:
        """Called on each tick of a pause."""
        if self.countdown_ticks:
            self.countdown_ticks -= 1
            self.by = self.by if self.countdown_ticks else ""
            roster.changed |= self.countdown_ticks % TICK_RATE == 0
        elif len(roster.players) > 1:
            self.ticks += 1
            roster.changed |= self.ticks % TICK_RATE == 0
            if self.ticks >= LONGEST_TICKS - COUNTDOWN_TICKS:
                self._resume(roster, "", alone=False)

    def info(self, roster: Roster) -> PauseInfo | None:
        if not self.by:
            return None
        left_s = _seconds(LONGEST_TICKS - self.ticks) if len(roster.players) > 1 else None
        protected_s = _seconds(PROTECTED_TICKS - self.ticks)
        return PauseInfo(self.by, left_s, protected_s, _seconds(self.countdown_ticks))

    def _resume(self, roster: Roster, name: str, alone: bool) -> None:
        self.by, self.countdown_ticks = ("", 0) if alone else (self.by, COUNTDOWN_TICKS)
        roster.broadcast(Notice(NoticeKind.RESUMED, name))
        roster.changed = True


def _seconds(ticks: int) -> int:
    return max(-(-ticks // TICK_RATE), 0)
