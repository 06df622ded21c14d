"""Who is in a room, and in which seat."""

import itertools
from collections import deque
from collections.abc import Iterator
from random import Random

from msgspec import Struct, field

from game.protocol.limits import MAX_NAME, Key, Name, Seat, name_key
from game.protocol.messages import MemberInfo, RoomState, ToClient
from game.protocol.wire import MAX_SEND_RATE
from game.version import SEATS, TEAM_SIZE
from server.session.peer import Peer
from server.session.token_bucket import TokenBucket

LAGGING_RTT_MS = 180
LAGGING_LOSS_PERCENT = 12
LAGGING_SILENCE_S = 1.5  # a healthy client says something at least once a second
# Each change sends everyone the room's state. On a narrow link that changes the round trip again.
NARROW_STATUS_S = 20.0
SHUFFLE_TRIES = 20  # for other teams than before, which two players cannot have


class _MemberSlots:
    __slots__ = (
        "_shown_at",
        "backlog",
        "chat_budget",
        "journal_budget",
        "lagging",
        "pause_budget",
        "peer",
        "shown_rtt_ms",
    )


class Member(_MemberSlots, Struct, eq=False):
    """A player or spectator in a room. A player stays a member while disconnected from a match."""

    id: int
    name: Name
    player_key: bytes  # public
    seat_id: bytes  # tells apart the clients of one player
    seat: Seat | None
    hero: str
    ready: bool = False
    ready_with: int = 0  # ready anyway once so many are seated
    connected: bool = False  # after a restart of the relay, it is expected to connect again
    left_on_purpose: bool = False
    process: bytes = b""
    last_line: int = 0  # the number of that process's latest line of chat
    latecomer: bool = False  # who has yet to take the bot's hero
    shared_by: int | None = None  # the id of the player whose team's view this spectator gets
    asked_seat: Seat | None = None  # that this latecomer waits to be let into
    skipped: bool = False  # the owner has started without waiting for this player
    rules_digest: bytes = b""  # of the rules that its client has
    spell: Key = ""

    def __post_init__(self) -> None:
        self.peer: Peer | None = None
        self.backlog: deque[ToClient] = deque(maxlen=64)  # until it has connected again
        self.chat_budget = TokenBucket(per_s=1, burst=8)
        self.journal_budget = TokenBucket(per_s=5, burst=30)
        self.pause_budget = TokenBucket(per_s=1, burst=8)
        self.shown_rtt_ms, self.lagging, self._shown_at = 0, False, 0.0

    @property
    def team(self) -> int | None:
        return None if self.seat is None else self.seat // TEAM_SIZE

    @property
    def wants_seat(self) -> bool:
        """A latecomer who has yet to choose a seat, or under state sync to be let in."""
        return self.latecomer and self.seat is None

    def send(self, message: ToClient) -> None:
        if self.peer:
            self.peer.send(message)
        elif self.connected and not isinstance(message, RoomState):
            self.backlog.append(message)

    def update_link_status(self, now: float) -> bool:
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
        narrow = peer is not None and peer.send_rate < MAX_SEND_RATE
        if narrow and self.lagging and now - self._shown_at < NARROW_STATUS_S:
            return False
        self.shown_rtt_ms, self.lagging, self._shown_at = rtt_ms, lagging, now
        return True

    def info(self, present: bool, view: int | None, rules_digest: bytes) -> MemberInfo:
        lobby = self.id, self.name, self.seat, self.hero, self.ready
        link = present, self.shown_rtt_ms, self.lagging
        return MemberInfo(
            *lobby,
            *link,
            view,
            self.wants_seat,
            self.asked_seat,
            self.spell,
            self.rules_digest != rules_digest,
        )


class Roster(Struct, dict=True, eq=False):
    """A room's members, and the way to send a message to all of them."""

    members: list[Member] = field(default_factory=list)  # in the order that they came
    last_id: int = 0
    open_seats: list[Seat] = field(default_factory=lambda: list(range(SEATS)))

    def __post_init__(self) -> None:
        self.changed = False  # something in the room's state has yet to be broadcast

    def __iter__(self) -> Iterator[Member]:
        return iter(self.members)

    @property
    def players(self) -> list[Member]:
        return [member for member in self.members if member.seat is not None]

    @property
    def owner(self) -> Member | None:
        """The earliest player who is still connected."""
        return next((it for it in self.members if it.connected and it.seat is not None), None)

    def find(self, player_key: bytes, seat_id: bytes) -> Member | None:
        wanted = player_key, seat_id
        return next((it for it in self.members if (it.player_key, it.seat_id) == wanted), None)

    def in_seat(self, seat: int) -> Member | None:
        return next((member for member in self.members if member.seat == seat), None)

    def free_seat(self, team: int | None = None) -> int | None:
        """The first free seat of `team`, or else of the team with fewer players."""
        taken = {player.seat for player in self.players}
        sides = [player.team for player in self.players]
        free = [s for s in self.open_seats if s not in taken and team in (None, s // TEAM_SIZE)]
        return min(free, key=lambda seat: sides.count(seat // TEAM_SIZE), default=None)

    def set_open_seats(self, seats: list[int]) -> None:
        """A player whose seat closes gets another, in the same team if that has one."""
        self.open_seats = seats
        for player in self.players:
            if player.seat not in seats:
                seat = self.free_seat(player.team)
                player.seat, self.changed = self.free_seat() if seat is None else seat, True

    def shuffle(self, random: Random) -> None:
        """Splits the players as evenly as the open seats allow, and differently from before."""
        players, before = self.players, self._teams()
        for _ in range(SHUFFLE_TRIES):
            for player in players:
                player.seat = None
            first = random.randrange(2)  # the team that gets an odd player
            for number, player in enumerate(random.sample(players, len(players))):
                seat = self.free_seat((first + number) % 2)
                player.seat = self.free_seat() if seat is None else seat
            if self._teams() != before:
                break
        self.changed = True

    def clear_ready_marks(self) -> None:
        for member in self.members:
            member.ready, member.ready_with, member.skipped = False, 0, False
        self.changed = True

    def remove_disconnected(self) -> None:
        self.members[:] = [member for member in self.members if member.connected]

    def add(
        self, name: str, player_key: bytes, seat_id: bytes, seat: int | None, hero: str
    ) -> Member:
        self.last_id += 1
        member = Member(self.last_id, self._unique(name), player_key, seat_id, seat, hero)
        self.members.append(member)
        return member

    def broadcast(self, message: ToClient) -> None:
        for member in self.members:
            member.send(message)

    def send_to_team(self, team: int | None, message: ToClient) -> None:
        """Spectators are a team of their own, so nothing said in private reaches them."""
        for member in self.members:
            if member.team == team:
                member.send(message)

    def _teams(self) -> set[frozenset[int]]:
        return {frozenset(it.id for it in self.members if it.team == team) for team in (0, 1)}

    def _unique(self, name: str) -> str:
        taken = {name_key(member.name) for member in self.members}
        numbered = (f"{name[: MAX_NAME - 3]} {number}" for number in itertools.count(2))
        return next(n for n in itertools.chain([name], numbered) if name_key(n) not in taken)
