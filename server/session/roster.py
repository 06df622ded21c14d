"""Who is in a room, and in which seat."""

import hashlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field

from game.protocol.limits import MAX_NAME, name_key
from game.protocol.messages import MemberInfo, ToClient
from game.version import SEATS, TEAM_SIZE
from server.session.peer import Peer
from server.session.token_bucket import TokenBucket

MAX_SPECTATORS = 10
LAGGING_RTT_MS = 180
LAGGING_LOSS_PERCENT = 12
LAGGING_SILENCE_S = 1.5  # a healthy client says something at least once a second


def fingerprint(secret: bytes) -> bytes:
    """What the relay keeps of a seat secret or a room key: enough to know it, not to use it."""
    return hashlib.blake2b(secret, digest_size=16).digest() if secret else b""


@dataclass(slots=True, eq=False)
class Member:
    id: int
    name: str
    secret_print: bytes
    seat: int | None
    hero: str
    ready: bool = False
    ready_with: int = 0  # ready anyway once so many are seated
    peer: Peer | None = None
    process: bytes = b""
    said_goodbye: bool = False
    talk: TokenBucket = field(default_factory=lambda: TokenBucket(per_s=1, burst=8))
    shown_rtt_ms: int = 0
    lagging: bool = False

    @property
    def team(self) -> int | None:
        return None if self.seat is None else self.seat // TEAM_SIZE

    def tell(self, message: ToClient) -> None:
        if self.peer:
            self.peer.tell(message)

    def review_link(self, now: float) -> bool:
        """Update what the others see of this link. True if it changed enough to tell them."""
        peer = self.peer
        rtt_ms = peer.rtt_ms if peer else 0
        lagging = (
            peer is None
            or now - peer.heard_at > LAGGING_SILENCE_S
            or rtt_ms > LAGGING_RTT_MS
            or peer.loss_percent > LAGGING_LOSS_PERCENT
        )
        if lagging == self.lagging and abs(rtt_ms - self.shown_rtt_ms) <= 8 + rtt_ms // 3:
            return False
        self.shown_rtt_ms, self.lagging = rtt_ms, lagging
        return True

    def shown(self, present: bool) -> MemberInfo:
        link = self.shown_rtt_ms, self.lagging
        return MemberInfo(self.id, self.name, self.seat, self.hero, self.ready, present, *link)


class Roster:
    def __init__(self) -> None:
        self.people: list[Member] = []  # in the order that they came
        self._last_id = 0

    def __iter__(self) -> Iterator[Member]:
        return iter(self.people)

    @property
    def players(self) -> list[Member]:
        return [person for person in self.people if person.seat is not None]

    @property
    def owner(self) -> Member | None:
        """The earliest player who is still connected."""
        return next((player for player in self.players if player.peer), None)

    def with_secret(self, secret: bytes) -> Member | None:
        wanted = fingerprint(secret)
        return next((person for person in self.people if person.secret_print == wanted), None)

    def in_seat(self, seat: int) -> Member | None:
        return next((person for person in self.people if person.seat == seat), None)

    def free_seat(self, team: int | None = None) -> int | None:
        """The first free seat of `team`, or else of the team with fewer people."""
        taken = {player.seat for player in self.players}
        free = [seat for seat in range(SEATS) if seat not in taken]
        by_team = [[seat for seat in free if seat // TEAM_SIZE == side] for side in (0, 1)]
        seats = max(by_team, key=len) if team is None else by_team[team]
        return seats[0] if seats else None

    def ready(self) -> bool:
        """All are, or as many are seated as the first of them was waiting for."""
        players = self.players
        enough = [0 < player.ready_with <= len(players) for player in players]
        return bool(players) and (
            enough[0] or all(p.ready or e for p, e in zip(players, enough, strict=True))
        )

    def forget_the_gone(self) -> None:
        self.people[:] = [person for person in self.people if person.peer]

    def has_room_to_watch(self) -> bool:
        return len(self.people) - len(self.players) < MAX_SPECTATORS

    def add(self, name: str, secret_print: bytes, seat: int | None, hero: str) -> Member:
        self._last_id += 1
        person = Member(self._last_id, self._unique(name), secret_print, seat, hero)
        self.people.append(person)
        return person

    def tell_all(self, message: ToClient) -> None:
        for person in self.people:
            person.tell(message)

    def tell_team(self, team: int | None, message: ToClient) -> None:
        """Spectators are a team of their own, so nothing said in private reaches them."""
        for person in self.people:
            if person.team == team:
                person.tell(message)

    def _unique(self, name: str) -> str:
        taken = {name_key(person.name) for person in self.people}
        numbered = (f"{name[: MAX_NAME - 3]} {number}" for number in itertools.count(2))
        return next(n for n in itertools.chain([name], numbered) if name_key(n) not in taken)
