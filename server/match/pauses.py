"""Who may stop the match, and for how long."""

from collections import Counter

from server.session.roster import Member

PAUSES_EACH = 3
LONGEST_S = 120.0
PROTECTED_S = 5.0  # after this anyone may resume, so nobody can hold a room hostage


class Pauses:
    """The limits protect other players, so someone who is alone with bots has none."""

    def __init__(self) -> None:
        self.by: Member | None = None
        self._since = 0.0
        self._used: Counter[int | None] = Counter()

    def begin(self, player: Member, now: float, alone: bool) -> bool:
        if not alone:
            if self._used[player.seat] >= PAUSES_EACH:
                return False
            self._used[player.seat] += 1
        self.by, self._since = player, now
        return True

    def may_end(self, player: Member, now: float) -> bool:
        return player is self.by or now - self._since >= PROTECTED_S

    def overdue(self, now: float, alone: bool) -> bool:
        return not alone and now - self._since >= LONGEST_S
