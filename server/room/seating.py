"""Seating: whether a newcomer may play or watch, and in which seat."""

from msgspec import Struct, field

from game.protocol.handshake import Join, Refusal, Refused
from game.protocol.limits import plain_text
from game.version import SEATS
from server.match.match import Match
from server.session.roster import Member, Roster

MAX_SPECTATORS = 10
MAX_KICKED = 64  # that are remembered
MATCH_IS_OVER = Refused(Refusal.NO_ROOM, "that match is over")


class Seating(Struct):
    """Gives out one room's seats, and remembers who was kicked."""

    spectators: bool = True  # are allowed
    kicked: list[bytes] = field(default_factory=list)  # players' keys

    def kick(self, member: Member) -> None:
        self.kicked = [*self.kicked, member.player_key][-MAX_KICKED:]

    def add_newcomer(
        self, roster: Roster, join: Join, player_key: bytes, match: Match | None
    ) -> Member | Refused:
        room, seat = f"room {join.room!r}", None
        if player_key in self.kicked:
            return Refused(Refusal.KICKED, "the room's owner removed you")
        if join.spectate:
            if not self.spectators:
                return Refused(Refusal.NO_SPECTATORS, f"{room} allows no spectators")
            if len(roster.members) - len(roster.players) >= MAX_SPECTATORS:
                return Refused(Refusal.FULL, f"{room} has no place for another spectator")
        elif join.returning:
            return MATCH_IS_OVER
        elif (seat := _free_seat(roster, match)) is None:
            return Refused(Refusal.FULL, f"{room} is full: all {SEATS} seats are taken")
        member = roster.add(plain_text(join.name), player_key, join.seat_id, seat, join.hero)
        if match and not match.over and seat is not None:
            member.hero, member.latecomer = match.header.seats[seat].hero, True
            match.names[seat] = member.name
        return member


def is_ejected(member: Member, match: Match | None) -> bool:
    """A bot has the hero for the rest of the match, after too many desyncs."""
    return match is not None and member.seat in match.desync_history.ejected and not match.over


def _free_seat(roster: Roster, match: Match | None) -> int | None:
    """A free one, or else one that began with a bot and that a latecomer has left again."""
    if match and match.over:
        roster.remove_disconnected()
    if match and roster.free_seat() is None:
        bots = {seat for seat, began in enumerate(match.header.seats) if not began.name}
        playable = bots - match.forfeited - match.desync_history.ejected
        if left := next((p for p in roster if p.seat in playable and p.left_on_purpose), None):
            roster.members.remove(left)
    return roster.free_seat()
