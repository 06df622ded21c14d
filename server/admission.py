"""Admission control: the checks and rate limits that a join must pass to reach a room."""

import hmac
from collections import Counter
from dataclasses import dataclass

from game.protocol.handshake import Join, Refusal, Refused, rules_differ
from game.protocol.limits import SyncScheme, name_key, plain_text
from game.version import LOGIC_VERSION
from server.room.lobby import Lobby
from server.room.room import Room
from server.room.room_mod import RoomMod
from server.room.seating import MATCH_IS_OVER
from server.session.handshakes import Applicant
from server.session.token_bucket import TokenBucket

WRONG_PASSWORDS = 5  # from one address, and then one every GUESS_S
GUESS_S = 5.0
VISITS, VISIT_S = 30, 5.0  # to one room from one address: each brings a new budget for chat


@dataclass(frozen=True)
class Limits:
    """The operator's limits on one relay."""

    max_rooms: int = 500
    max_per_address: int = 40  # connections from one IP address: several rooms behind one netem


class Admission:
    """Finds or opens the room for a join, or says why not."""

    def __init__(self, rooms: dict[str, Room], limits: Limits, default_sync: SyncScheme) -> None:
        self._rooms = rooms
        self.connections: Counter[str] = Counter()  # by the IP address that opened them
        self._limits = limits
        self._default_sync = default_sync
        self._joins: dict[str, TokenBucket] = {}
        self._guesses: dict[str, TokenBucket] = {}
        self._visits: dict[str, TokenBucket] = {}

    def allow_handshake(self, ip: str, now: float) -> bool:
        """False for an address that begins too many. An honest client just asks again."""
        most = self._limits.max_per_address
        return self._joins.setdefault(ip, TokenBucket(per_s=most / 8, burst=most)).take(now)

    def verifier_of(self, name: str) -> bytes:
        room = self._rooms.get(name_key(name))
        return room.verifier if room and not room.closed else b""

    def room_for(self, applicant: Applicant, now: float) -> Room | Refused:
        """A room that the applicant may try, or a new one that the relay has yet to add."""
        join, ip = applicant.join, applicant.address[0]
        name = plain_text(join.room)
        if join.logic_version != LOGIC_VERSION:
            versions = f"yours is {join.logic_version}, the server's is {LOGIC_VERSION}"
            return Refused(Refusal.VERSION, f"the game's logic versions differ: {versions}")
        if (name, plain_text(join.name)) != (join.room, join.name):
            return Refused(Refusal.BAD_NAME, "a name must be one line of visible characters")
        room = self._rooms.get(name_key(name))
        known = (
            room is not None and room.roster.find(applicant.player_key, join.seat_id) is not None
        )
        if not known and self.connections[ip] >= self._limits.max_per_address:
            return Refused(Refusal.BUSY, "the server has too many connections from your address")
        unwanted = room and room.abandoned and not (known or join.spectate)
        if room is None or room.closed or unwanted:
            return self._new_room(join, ip, room)
        if refused := self._check_password(room, applicant, known, now):
            return refused
        visits = self._visits.setdefault(f"{ip} {room.name}", TokenBucket(1 / VISIT_S, VISITS))
        if not (known or visits.take(now)):
            return Refused(Refusal.BUSY, "too many visits: wait a moment")
        # A room with a mod offers it. Whoever was here before may have missed a change of rules.
        may_differ = room.mod.info or known or join.reconnecting
        if join.rules_digest != room.rules_digest and not may_differ:
            return Refused(Refusal.RULES, rules_differ(join.rules_digest, room.rules_digest))
        return room

    def forget_idle(self, now: float) -> None:
        for buckets in (self._joins, self._guesses, self._visits):
            for ip in [ip for ip, bucket in buckets.items() if bucket.full(now)]:
                del buckets[ip]

    def _check_password(
        self, room: Room, applicant: Applicant, known: bool, now: float
    ) -> Refused | None:
        """A member needs none. One who gives it expects the relay's proof, so it must be right."""
        name, has_password = f"room {room.name!r}", applicant.join.has_password
        if not room.verifier:
            not_locked = Refused(Refusal.NOT_LOCKED, f"{name} has no password: join it without one")
            return not_locked if has_password else None
        if not has_password:
            return None if known else Refused(Refusal.PASSWORD, f"{name} needs a password")
        ip = applicant.address[0]
        guesses = self._guesses.setdefault(ip, TokenBucket(1 / GUESS_S, WRONG_PASSWORDS))
        if not (known or guesses.available(now)):
            return Refused(Refusal.PASSWORD, "too many wrong passwords: wait a few seconds")
        if hmac.compare_digest(room.verifier, applicant.verifier):
            return None
        guesses.take(now)
        return Refused(Refusal.PASSWORD, f"wrong password for {name}")

    def _new_room(self, join: Join, ip: str, namesake: Room | None) -> Room | Refused:
        """At a limit, the oldest match that everyone has left on purpose makes way."""
        if join.returning:
            return MATCH_IS_OVER
        if join.has_password and not join.verifier:
            advice = "wait for whoever opens it, or open it yourself with --create"
            return Refused(Refusal.NOT_LOCKED, f"there is no locked room {join.room!r}: {advice}")
        if namesake and not namesake.closed:
            namesake.close()
        rooms = [room for room in self._rooms.values() if not room.closed]
        own = [room for room in rooms if room.opened_by == ip]
        for counted, most, whose in (
            (own, self._limits.max_per_address, "your address"),
            (rooms, self._limits.max_rooms, "the server"),
        ):
            if len(counted) >= most:
                if (unwanted := next((room for room in counted if room.abandoned), None)) is None:
                    return Refused(Refusal.BUSY, f"{whose} is at its limit of {most} rooms")
                unwanted.close()
                break
        lobby, mod = Lobby(self._default_sync), RoomMod(join.mod)
        return Room(join.room, join.verifier, join.rules_digest, lobby, ip, mod=mod)
