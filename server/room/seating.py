"""Seating: whether a newcomer may play or watch, and in which seat."""

from collections import deque

from game.protocol.handshake import Join, Refusal, Refused
from game.protocol.limits import plain_text
from game.version import SEATS
from server.match.match import Match
from server.session.roster import Member, Roster, fingerprint

MAX_SPECTATORS = 10


class Seating:
    """Gives out one room's seats, and remembers who was kicked."""

    def __init__(self, room: str, roster: Roster) -> None:
        self.spectators = True  # are allowed
        self.kicked: deque[bytes] = deque(maxlen=64)  # hashes of seat secrets
        self._room, self._roster = room, roster

    def add_newcomer(self, join: Join, match: Match | None) -> Member | Refused:
        roster, room = self._roster, f"room {self._room!r}"
        seat, hero = None, join.hero
        if fingerprint(join.secret) in self.kicked:
            return Refused(Refusal.KICKED, "the room's owner removed you")
        if join.spectate:
            if not self.spectators:
                return Refused(Refusal.NO_SPECTATORS, f"{room} allows no spectators")
            if len(roster.members) - len(roster.players) >= MAX_SPECTATORS:
                return Refused(Refusal.FULL, f"{room} has no place for another spectator")
        elif join.returning:
            return Refused(Refusal.NO_ROOM, "that match is over")
        elif (seat := self._free_seat(match)) is None:
            return Refused(Refusal.FULL, f"{room} is full: all {SEATS} seats are taken")
        elif match and not match.over:
            hero = match.header.seats[seat].hero
        return roster.add(plain_text(join.name), fingerprint(join.secret), seat, hero)

    def _free_seat(self, match: Match | None) -> int | None:
        """A free one, or else one that began with a bot and that a latecomer has left again."""
        roster = self._roster
        if match and match.over:
            roster.remove_disconnected()
        if match and roster.free_seat() is None:
            bots = [seat for seat, began in enumerate(match.header.seats) if not began.name]
            left = (p for p in roster if p.seat in bots and p.left_on_purpose)
            if latecomer := next((p for p in left if not is_ejected(p, match)), None):
                roster.members.remove(latecomer)
        return roster.free_seat()


def is_ejected(member: Member, match: Match | None) -> bool:
    """A bot has the hero for the rest of the match, after too many desyncs."""
    return match is not None and member.seat in match.desyncs.ejected and not match.over
