"""Seating: whether a newcomer may play or watch, and in which seat."""

from msgspec import Struct, field

from game.protocol.handshake import Join, Refusal, Refused
from game.protocol.limits import plain_text
from game.protocol.messages import Notice, NoticeKind
from game.version import TEAM_SIZE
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
        elif join.returning and not join.reconnecting:
            return MATCH_IS_OVER
        elif (seat := _free_seat(roster, match)) is None:
            count = len(roster.open_seats)
            return Refused(Refusal.FULL, f"{room} is full: all {count} seats are taken")
        elif running and join.choose_seat and self._may_choose(roster, running):
            seat = None
        elif running and not running.lockstep:
            seats = map(roster.free_seat, open_teams(roster, player_key))
            seat = next((free for free in seats if free is not None and running.admits(free)), None)
            if seat is None and self._no_place_to_watch(roster, room):
                cause = "a latecomer watches until a player lets them in, and it has no place to"
                return Refused(Refusal.BEGUN, f"{room} is playing under state sync: {cause} watch")
        member = roster.add(plain_text(join.name), player_key, join.seat_id, seat, join.hero)
        member.spell = join.spell
        member.latecomer = running is not None and not join.spectate
        if running and seat is not None:
            _take_over(member, seat, running)
        return member

    def _may_choose(self, roster: Roster, match: Match) -> bool:
        """Choosing takes a view of the match. Under state sync that is a spectator's."""
        has_place = _has_place(roster) and (self.spectators or match.lockstep)
        return has_place and len(bot_seats(roster, match)) > 1

    def _no_place_to_watch(self, roster: Roster, room: str) -> Refused | None:
        if not self.spectators:
            return Refused(Refusal.NO_SPECTATORS, f"{room} allows no spectators")
        if not _has_place(roster):
            return Refused(Refusal.FULL, f"{room} has no place for another spectator")
        return None


def _has_place(roster: Roster) -> bool:
    return len(roster.members) - len(roster.players) < MAX_SPECTATORS


def take_seat(roster: Roster, latecomer: Member, seat: int, match: Match) -> bool:
    """True if they have it. Under state sync a team with people in it is asked instead."""
    team, seen = seat // TEAM_SIZE, view_of(roster, latecomer)
    if seat not in bot_seats(roster, match) or seen not in (None, team):
        return False
    if match.lockstep or team in open_teams(roster, latecomer.player_key):
        roster.changed = True
        _vacate(roster, seat)
        _take_over(latecomer, seat, match)
        return True
    if seat != latecomer.asked_seat:
        latecomer.asked_seat, roster.changed = seat, True
        roster.send_to_team(team, Notice(NoticeKind.WANTS_SEAT, latecomer.name))
    return False


def share_view(
    roster: Roster, player: Member, member_id: int, match: Match | None
) -> Member | None:
    """The spectator or latecomer who now gets the player's view, if they had no team's yet."""
    guest = next((member for member in roster if member.id == member_id), None)
    if guest is None or view_of(roster, guest) is not None:
        return None
    if guest.asked_seat is not None and guest.asked_seat // TEAM_SIZE != player.team:
        return None
    guest.shared_by, roster.changed = player.id, True
    if view_of(roster, guest) is None:  # it plays on the other team, in another window
        guest.shared_by = None
        return None
    seat = roster.free_seat(player.team)
    if match and guest.asked_seat in bot_seats(roster, match):
        seat = guest.asked_seat
    if guest.wants_seat and match and seat is not None:
        _vacate(roster, seat)
        _take_over(guest, seat, match)
    else:
        roster.send_to_team(player.team, Notice(NoticeKind.VIEW_SHARED, guest.name))
    return guest


def _take_over(latecomer: Member, seat: int, match: Match) -> None:
    latecomer.seat, latecomer.hero = seat, match.header.seats[seat].hero
    latecomer.asked_seat, match.names[seat] = None, latecomer.name


def _vacate(roster: Roster, seat: int) -> None:
    if left := roster.in_seat(seat):
        roster.members.remove(left)


def is_ejected(member: Member, match: Match | None) -> bool:
    """A bot has the hero for the rest of the match, after too many desyncs."""
    return match is not None and member.seat in match.desync_history.ejected and not match.over


def bot_seats(roster: Roster, match: Match) -> tuple[int, ...]:
    """The free ones, and those that began with a bot and that a latecomer has left again."""
    bots = {seat for seat, began in enumerate(match.header.seats) if not began.name}
    playable = bots - match.forfeited - match.desync_history.ejected
    held = {p.seat for p in roster.players if not (p.seat in playable and p.left_on_purpose)}
    return tuple(seat for seat in roster.open_seats if seat not in held and match.admits(seat))


def _free_seat(roster: Roster, match: Match | None) -> int | None:
    """A seat that a latecomer has left is given away last, since they may return."""
    if match and match.over:
        roster.remove_disconnected()
    if match and roster.free_seat() is None and (seats := bot_seats(roster, match)):
        _vacate(roster, seats[0])
    return roster.free_seat()
