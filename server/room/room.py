"""A room's life: people come and go, talk, and play one match after another.

lobby --all ready, or enough seated--> playing --a majority reports the end--> ended
  ^------------------------------- rematch, or a newcomer ----------------------'
"""

import hmac
import logging
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from game.protocol import messages as m
from game.protocol.discovery import RoomListing
from game.protocol.handshake import Join, Refusal, Refused
from game.protocol.limits import BotLevel, SyncScheme, plain_text
from game.protocol.log import Header, SeatHeader
from game.protocol.messages import Notice, NoticeKind, RoomPhase
from game.version import LOGIC_VERSION, SEATS
from server.log.journal import JournalStore, SavedMatch, SeatedPlayer, Seating
from server.match.match import Match
from server.referee.client import RefereeClient
from server.session.peer import NO_MATCH, Peer
from server.session.roster import Member, Roster, fingerprint
from server.sync.turn_based import TurnBasedHost

FORGET_PEER_S = 30.0  # a client that comes back later shakes hands again, by itself
ABANDON_S = 600.0  # a match with everyone gone waits this long
ANNOUNCE_S = 0.15  # between two room states, however fast somebody clicks
STRAGGLER_S = 10.0  # a rematch waits this long for a player who has yet to see the match end
BENCHED_TEXT = "your game kept going out of step with the others, so a bot has your hero"
_FOR_THE_MATCH = m.StateReport | m.Pause

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class RelayDeps:
    """What a room needs from outside."""

    random_bytes: Callable[[int], bytes]
    store: JournalStore | None
    referee_client: RefereeClient = field(default_factory=RefereeClient)
    sync: SyncScheme = "optimistic"  # unless whoever opens the room chooses


class Room:
    def __init__(self, name: str, key_print: bytes, rules: bytes, deps: RelayDeps) -> None:
        self.name = name
        self.key_print = key_print
        self.rules_digest = rules
        self.roster = Roster()
        self.match: Match | None = None
        self.closed = False
        self.opened_by = ""  # an IP address
        self._deps = deps
        self._bot_level: BotLevel = "normal"
        self._sync = deps.sync
        self._spectators = True
        self._rematch_by: float | None = None  # wanted, and put off for those yet to see the end
        self._seed: int | None = None
        self._matches = 0
        self._kicked: deque[bytes] = deque(maxlen=64)
        self._saved_seating: Seating | None = None
        self._changed = False
        self._announced_at = -ANNOUNCE_S
        self._attended_at: float | None = None

    @classmethod
    def resume(cls, saved: SavedMatch, deps: RelayDeps) -> "Room":
        seating = saved.seating
        room = cls(seating.room, seating.key_print, saved.header.rules_digest, deps)
        room._bot_level, room._spectators = saved.header.bot_level, seating.spectators
        for player in seating.players:
            person = room.roster.add(player.name, player.secret_print, player.seat, player.hero)
            person.said_goodbye = saved.idle_s > ABANDON_S  # so an old match makes way for a new
        room._sync = saved.header.sync
        room.match = room._new_match(saved.header)
        room.match.forfeited = seating.forfeited
        room.match.resume(saved.log, seating.resumed_sizes)
        room.match.journal = saved.journal
        room._save_seating()
        return room

    @property
    def phase(self) -> RoomPhase:
        if self.match is None:
            return RoomPhase.LOBBY
        return RoomPhase.ENDED if self.match.over else RoomPhase.PLAYING

    @property
    def given_up(self) -> bool:
        """Every player has left on purpose."""
        return self.match is not None and all(p.said_goodbye for p in self.roster.players)

    def listing(self) -> RoomListing:
        owner = self.roster.owner
        players, locked = len(self.roster.players), bool(self.key_print)
        name = owner.name if owner else ""
        return RoomListing(self.name, name, players, self.phase, locked, self._spectators)

    def opens_to(self, join: Join) -> bool:
        return not self.key_print or hmac.compare_digest(self.key_print, fingerprint(join.room_key))

    # Coming and going

    def admit(self, join: Join, peer: Peer, now: float) -> Member | Refused:
        person = self.roster.with_secret(join.secret) or self._newcomer(join, now)
        if isinstance(person, Refused):
            return person
        if self._ejected(person):
            return Refused(Refusal.DIVERGED, BENCHED_TEXT)
        # A late JOIN from a process that has since crashed opens a connection that never speaks.
        in_use = person.peer is not None and person.peer.arrivals.count > 0
        if join.reconnecting and in_use and person.process != join.process:
            return Refused(Refusal.REPLACED, "your seat is now played from another window")
        self._disconnect(person)
        person.peer, person.process, person.said_goodbye = peer, join.process, False
        self._announce(now, [person])
        if self.match and (join.reconnecting or self._rematch_by is None):
            self.match.follow(peer, person.seat, now)
        self._start_if_ready(now)
        return person

    def _newcomer(self, join: Join, now: float) -> Member | Refused:
        if fingerprint(join.secret) in self._kicked:
            return Refused(Refusal.KICKED, "the room's owner removed you")
        if join.returning and not join.spectate:
            return Refused(Refusal.NO_ROOM, "that match is over")
        if join.spectate and not self._spectators:
            return Refused(Refusal.NO_SPECTATORS, f"room {self.name!r} allows no spectators")
        if join.spectate and not self.roster.has_room_to_watch():
            return Refused(Refusal.FULL, f"room {self.name!r} has no place for another spectator")
        seat = None if join.spectate else self._seat_for_newcomer()
        if seat is None and not join.spectate:
            return Refused(Refusal.FULL, f"room {self.name!r} is full: all {SEATS} seats are taken")
        if seat is not None and self.phase is RoomPhase.ENDED:
            self._want_rematch(now)
        if seat is not None and not self.roster.players:
            self._seed, self._bot_level = join.seed, join.bot_level
            self._sync = join.sync or self._sync
        hero = join.hero
        if self.match and not self.match.over and seat is not None:
            hero = self.match.header.seats[seat].hero
        person = self.roster.add(plain_text(join.name), fingerprint(join.secret), seat, hero)
        person.ready_with = join.players
        log.info("room %r: %r joined", self.name, person.name)
        self.roster.tell_all(Notice(NoticeKind.JOINED, person.name))
        if seat is not None:
            self._save_seating()
        return person

    def _seat_for_newcomer(self) -> int | None:
        """A free one, or else one that a bot began with and a visitor has left again."""
        if self.phase is RoomPhase.ENDED:
            self.roster.forget_the_gone()
        if self.match and self.roster.free_seat() is None:
            bots = [seat for seat, began in enumerate(self.match.header.seats) if not began.name]
            left = (p for p in self.roster if p.seat in bots and p.said_goodbye)
            if visitor := next((p for p in left if not self._ejected(p)), None):
                self.roster.people.remove(visitor)
        return self.roster.free_seat()

    def part(self, person: Member, now: float, on_purpose: bool) -> None:
        """A seat in a match is kept for its player. Anyone else is forgotten."""
        self._disconnect(person)
        person.said_goodbye = on_purpose
        if self.match and person.seat is not None:
            self.match.present_until[person.seat] = 0.0
        if not self.match or person.seat is None or (self.match.over and on_purpose):
            self.roster.people.remove(person)
        log.info("room %r: %r %s", self.name, person.name, "left" if on_purpose else "timed out")
        if on_purpose or not self.match:
            self.roster.tell_all(Notice(NoticeKind.LEFT, person.name))
        self._start_if_ready(now)

    def _ejected(self, person: Member) -> bool:
        match = self.match
        return match is not None and person.seat in match.desyncs.ejected and not match.over

    def _disconnect(self, person: Member) -> None:
        self._changed = True
        if person.peer:
            if self.match and person.peer in self.match.followers:
                self.match.followers.remove(person.peer)
            person.peer.close()
            person.peer = None

    def close(self) -> None:
        for person in self.roster:
            self._disconnect(person)
        if self.match:
            self.match.close()
        self.closed = True
        log.info("room %r closed", self.name)

    # Time

    def beat(self, now: float) -> None:
        if match := self.match:
            match.beat(now)
            if match.changed:
                self._changed, match.changed = True, False
            if self._rematch_by is not None and (now >= self._rematch_by or match.seen_by_all()):
                self._back_to_lobby(now)
        if self._changed and now - self._announced_at >= ANNOUNCE_S:
            self._save_seating()
            self._announce(now, self.roster.people)

    def tidy(self, now: float) -> None:
        """Called about once a second."""
        for person in list(self.roster):
            peer = person.peer
            if peer and (now - peer.heard_at > FORGET_PEER_S or peer.channel.broken):
                self.part(person, now, on_purpose=False)
            elif peer and self._ejected(person):
                log.warning("room %r: %r keeps diverging, and is benched", self.name, person.name)
                self.roster.tell_all(Notice(NoticeKind.EJECTED, person.name))
                self.part(person, now, on_purpose=True)  # it asks to return, and is told why not
            elif person.review_link(now):
                self._changed = True
        if self.roster.owner or self._attended_at is None:
            self._attended_at = now
        if self.phase is RoomPhase.PLAYING:
            if now - self._attended_at > ABANDON_S:
                self.close()
        elif not any(person.peer for person in self.roster):
            self.close()

    # Messages

    def hear(self, person: Member, message: m.ToRelay, now: float) -> None:
        match message:
            case _ if isinstance(message, _FOR_THE_MATCH):
                if self.match and person.seat is not None:
                    self.match.hear(person, message, now)
            case m.Pick() if not self.match and person.seat is not None:
                self._pick(person, message, now)
            case m.Say() if person.talk.take(now):
                self._say(person, message)
            case m.MapPing() if person.seat is not None and person.talk.take(now):
                self.roster.tell_team(person.team, m.MapPinged(person.seat, message))
            case m.Configure() if person is self.roster.owner:
                self._configure(message, now)
            case m.Kick() if person is self.roster.owner:
                self._kick([p for p in self.roster if p.id == message.member != person.id], now)
            case m.Rematch() if self.phase is RoomPhase.ENDED and person.seat is not None:
                self._want_rematch(now)

    def _pick(self, person: Member, pick: m.Pick, now: float) -> None:
        if pick.team != person.team and (seat := self.roster.free_seat(pick.team)) is not None:
            person.seat = seat
        person.hero, person.ready, self._changed = pick.hero, pick.ready, True
        self._start_if_ready(now)

    def _say(self, person: Member, say: m.Say) -> None:
        if text := plain_text(say.text):
            # A spectator sees through the fog, so players do not hear one during a match.
            private = say.team_only or (person.seat is None and self.phase is RoomPhase.PLAYING)
            said = m.Said(person.name, person.seat, text, private)
            if private:
                self.roster.tell_team(person.team, said)
            else:
                self.roster.tell_all(said)

    def _configure(self, wanted: m.Configure, now: float) -> None:
        if not self.match:
            self._bot_level, self._sync = wanted.bot_level, wanted.sync or self._sync
        self._spectators, self._changed = wanted.spectators, True
        if not wanted.spectators:
            for spectator in [person for person in self.roster if person.seat is None]:
                self.part(spectator, now, on_purpose=True)

    def _kick(self, people: list[Member], now: float) -> None:
        """Nobody loses a seat in the middle of a match."""
        for person in people:
            if not self.match or person.seat is None:
                self._kicked.append(person.secret_print)
                self.part(person, now, on_purpose=True)

    def _announce(self, now: float, audience: list[Member]) -> None:
        match, owner = self.match, self.roster.owner
        members = tuple(
            p.shown(match.frames.present[p.seat] if match and p.seat is not None else True)
            for p in self.roster
        )
        paused_by = match.pauses.by.name if match and match.pauses.by else ""
        settings = self._bot_level, self._spectators, bool(self.key_print), paused_by, self._sync
        state = m.RoomState(self.name, self.phase, members, owner.id if owner else 0, *settings)
        for person in audience:
            person.tell(state)
        if audience is self.roster.people:
            self._changed, self._announced_at = False, now

    # Matches

    def _start_if_ready(self, now: float) -> None:
        players = self.roster.players
        if self.match or not self.roster.ready():
            return
        random_bytes = self._deps.random_bytes
        seed = int.from_bytes(random_bytes(4)) if self._seed is None else self._seed
        seated = (self.roster.in_seat(seat) for seat in range(SEATS))
        seats = tuple(SeatHeader(p.name, p.hero) if p else SeatHeader("", "") for p in seated)
        versions = LOGIC_VERSION, self.rules_digest
        header = Header(random_bytes(8), seed, seats, self._bot_level, *versions, self._sync)
        self._matches, self._saved_seating = self._matches + 1, None
        self.match = self._new_match(header)
        log.info("room %r: a match of %d players begins, %s", self.name, len(players), self._sync)
        self._announce(now, self.roster.people)
        for person in self.roster:
            if person.peer:
                self.match.follow(person.peer, person.seat, now)
        if store := self._deps.store:
            try:
                self.match.journal = store.open(header)
            except OSError as error:
                self.match.report_no_journal(error)
            self.match.write(lambda journal: journal.begin(header))
            self._save_seating()

    def _new_match(self, header: Header) -> Match:
        kind = Match if header.sync == "optimistic" else TurnBasedHost
        return kind(self.name, self.roster, header, self._matches % 256, self._deps.referee_client)

    def _save_seating(self) -> None:
        if match := self.match:
            players = tuple(
                SeatedPlayer(p.name, p.secret_print, p.seat, p.hero)
                for p in self.roster
                if p.seat is not None
            )
            history = match.resumed_sizes, match.forfeited
            seating = Seating(self.name, self.key_print, self._spectators, players, *history)
            if seating != self._saved_seating:
                self._saved_seating = seating
                match.write(lambda journal: journal.save_seating(seating))

    def _want_rematch(self, now: float) -> None:
        if self._rematch_by is None:
            self._rematch_by = now + STRAGGLER_S
            for person in self.roster:
                person.ready, person.ready_with = False, 0

    def _back_to_lobby(self, now: float) -> None:
        assert self.match
        self.match.close()
        self.match, self._rematch_by, self._seed, self._changed = None, None, None, True
        self.roster.forget_the_gone()
        for person in self.roster:
            assert person.peer
            person.peer.match_number = NO_MATCH
        self._start_if_ready(now)
