"""Admission control: the checks and rate limits that a join must pass to reach a room."""

import hmac
from collections import Counter
from dataclasses import dataclass

from game.protocol.handshake import Join, Refusal, Refused
from game.protocol.limits import SyncScheme, name_key, plain_text
from game.version import LOGIC_VERSION
from server.room.lobby import Lobby
from server.room.room import Room
from server.room.seating import MATCH_IS_OVER
from server.session.roster import fingerprint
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

    def allow_join(self, ip: str, now: float) -> bool:
        """False for an address that joins too often. An honest client just asks again."""
        most = self._limits.max_per_address
        return self._joins.setdefault(ip, TokenBucket(per_s=most / 8, burst=most)).take(now)

    def room_for(self, join: Join, ip: str, now: float) -> Room | Refused:
        """An existing room that `join` may try, or a new one that the relay has yet to add."""
        name = plain_text(join.room)
        if join.logic_version != LOGIC_VERSION:
            versions = f"yours is {join.logic_version}, the server's is {LOGIC_VERSION}"
            return Refused(Refusal.VERSION, f"the game's logic versions differ: {versions}")
        if (name, plain_text(join.name)) != (join.room, join.name):
            return Refused(Refusal.BAD_NAME, "a name must be one line of visible characters")
        room = self._rooms.get(name_key(name))
        known = room is not None and room.roster.with_secret(join.secret) is not None
        if not known and self.connections[ip] >= self._limits.max_per_address:
            return Refused(Refusal.BUSY, "the server has too many connections from your address")
        if room and not known and room.abandoned and not (join.spectate or join.returning):
            room.close()
        if room is None or room.closed:
            return self._new_room(join, ip)
        if not known and (refused := self._check_newcomer(room, join, ip, now)):
            return refused
        if join.rules_digest != room.rules_digest:
            digests = (
                f"yours are {join.rules_digest[:4].hex()}, the room's {room.rules_digest[:4].hex()}"
            )
            return Refused(Refusal.RULES, f"the rules differ: {digests}; use the same rule files")
        return room

    def forget_idle(self, now: float) -> None:
        for buckets in (self._joins, self._guesses, self._visits):
            for ip in [ip for ip, bucket in buckets.items() if bucket.full(now)]:
                del buckets[ip]

    def _check_newcomer(self, room: Room, join: Join, ip: str, now: float) -> Refused | None:
        if refused := self._check_password(room, join, ip, now):
            return refused
        visits = self._visits.setdefault(f"{ip} {room.name}", TokenBucket(1 / VISIT_S, VISITS))
        return None if visits.take(now) else Refused(Refusal.BUSY, "too many visits: wait a moment")

    def _check_password(self, room: Room, join: Join, ip: str, now: float) -> Refused | None:
        if not room.key_hash:
            return None
        if not join.room_key:
            return Refused(Refusal.PASSWORD, f"room {room.name!r} needs a password")
        guesses = self._guesses.setdefault(ip, TokenBucket(1 / GUESS_S, WRONG_PASSWORDS))
        if not guesses.available(now):
            return Refused(Refusal.PASSWORD, "too many wrong passwords: wait a few seconds")
        if hmac.compare_digest(room.key_hash, fingerprint(join.room_key)):
            return None
        guesses.take(now)
        return Refused(Refusal.PASSWORD, f"wrong password for room {room.name!r}")

    def _new_room(self, join: Join, ip: str) -> Room | Refused:
        """At a limit, the oldest match that everyone has left on purpose makes way."""
        if join.returning:
            return MATCH_IS_OVER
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
        key_hash = fingerprint(join.room_key)
        return Room(join.room, key_hash, join.rules_digest, Lobby(self._default_sync), ip)
