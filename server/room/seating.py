"""Seating: whether a newcomer may play or watch, and in which seat."""

from msgspec import Struct, field

from game.protocol.handshake import Join, Refusal, Refused
from game.protocol.limits import plain_text
from game.protocol.messages import Notice, NoticeKind
from server.match.match import Match
from server.match.view_access import open_teams, view_of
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
        running = match if match and not match.over else None
        if join.spectate:
            if refused := self._no_place_to_watch(roster, room):
                return refused
        elif join.returning:
            return MATCH_IS_OVER
        elif (seat := _free_seat(roster, match)) is None:
            count = len(roster.open_seats)
            return Refused(Refusal.FULL, f"{room} is full: all {count} seats are taken")
        elif running and not running.lockstep:
            seats = map(roster.free_seat, open_teams(roster, player_key))
            seat = next((free for free in seats if free is not None), None)
            if seat is None and self._no_place_to_watch(roster, room):
                cause = "a latecomer watches until a player lets them in, and it has no place to"
                return Refused(Refusal.BEGUN, f"{room} is playing under state sync: {cause} watch")
        member = roster.add(plain_text(join.name), player_key, join.seat_id, seat, join.hero)
        member.latecomer = running is not None and not join.spectate
        if running and seat is not None:
            _take_over(member, seat, running)
        return member

    def _no_place_to_watch(self, roster: Roster, room: str) -> Refused | None:
        if not self.spectators:
            return Refused(Refusal.NO_SPECTATORS, f"{room} allows no spectators")
        if len(roster.members) - len(roster.players) >= MAX_SPECTATORS:
            return Refused(Refusal.FULL, f"{room} has no place for another spectator")
        return None


def share_view(
    roster: Roster, player: Member, member_id: int, match: Match | None
) -> Member | None:
    """The spectator or latecomer who now gets the player's view, if they had no team's yet."""
    guest = next((member for member in roster if member.id == member_id), None)
    if guest is None or view_of(roster, guest) is not None:
        return None
    guest.shared_by, roster.changed = player.id, True
    if view_of(roster, guest) is None:  # it plays on the other team, in another window
        guest.shared_by = None
        return None
    seat = roster.free_seat(player.team)
    if guest.wants_seat and match and seat is not None:
        _take_over(guest, seat, match)
    else:
        roster.send_to_team(player.team, Notice(NoticeKind.VIEW_SHARED, guest.name))
    return guest


def _take_over(latecomer: Member, seat: int, match: Match) -> None:
    latecomer.seat, latecomer.hero = seat, match.header.seats[seat].hero
    match.names[seat] = latecomer.name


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
