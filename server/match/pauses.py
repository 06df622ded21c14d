"""Who may pause the match, and for how long."""

from collections import Counter

from game.protocol.messages import Notice, NoticeKind
from server.session.roster import Member, Roster

PAUSES_EACH = 3
LONGEST_S = 120.0
PROTECTED_S = 5.0  # after this anyone may resume, so no one player can block the room


class Pauses:
    """A match's pauses. The limits protect other players, so someone alone with bots has none."""

    def __init__(self, roster: Roster) -> None:
        self.by: Member | None = None
        self._roster = roster
        self._since = 0.0
        self._used: Counter[int | None] = Counter()  # by seat

    def on_request(self, player: Member, paused: bool, now: float) -> None:
        alone = len(self._roster.players) == 1
        if self.by:
            if not paused and (player is self.by or now - self._since >= PROTECTED_S):
                self._set(None, Notice(NoticeKind.RESUMED, player.name))
        elif paused and (alone or self._used[player.seat] < PAUSES_EACH):
            self._used[player.seat] += not alone
            self._since = now
            self._set(player, Notice(NoticeKind.PAUSED, player.name))
        elif paused:
            player.send(Notice(NoticeKind.NO_PAUSES_LEFT, player.name))

    def end_if_overdue(self, now: float) -> None:
        if now - self._since >= LONGEST_S and len(self._roster.players) != 1:
            self._set(None, Notice(NoticeKind.RESUMED))

    def _set(self, by: Member | None, notice: Notice) -> None:
        self.by, self._roster.changed = by, True
        self._roster.broadcast(notice)
