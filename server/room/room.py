"""A room: members join and leave, and play one match after another.

lobby --all ready, or enough seated--> playing --a majority reports the end--> ended
  ^------------------------------- rematch, or a newcomer ----------------------'
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field

from game.protocol import messages as m
from game.protocol.discovery import RoomListing
from game.protocol.handshake import Join, Refusal, Refused
from game.protocol.limits import SyncScheme
from game.protocol.log import Header
from game.protocol.messages import Notice, NoticeKind, RoomPhase
from game.version import TICK_RATE
from server.log.journal import Journal, JournalWrite, SavedMatch
from server.match.match import Match
from server.referee.client import RefereeClient, RefereeSession
from server.room import chat, persistence
from server.room.lobby import Lobby
from server.room.seating import Seating, is_ejected
from server.session.peer import NO_MATCH, Peer
from server.session.roster import Member, Roster
from server.sync.match_host import MatchHost
from server.sync.optimistic import OptimisticHost
from server.sync.turn_based import TurnBasedHost

PEER_TIMEOUT_S = 30.0  # a client that comes back later repeats the handshake by itself
BROADCAST_S = 0.15  # between two room states, however fast somebody clicks
REMATCH_WAIT_S = 10.0  # for a player who has yet to see the match end
EJECTED_TEXT = "your game kept going out of step with the others, so a bot has your hero"
_FOR_THE_MATCH = m.StateReport | m.Pause

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class RelayDeps:
    """What every room of a relay shares."""

    random_bytes: Callable[[int], bytes]
    referee: RefereeClient = field(default_factory=RefereeClient)
    sync: SyncScheme = "optimistic"  # unless whoever opens the room chooses
    journal_writes: list[JournalWrite] = field(default_factory=list)  # until the next `poll`


class Room:
    """Moves between lobby and match, and routes each member's messages to the part they are for."""

    host: MatchHost  # while there is a match

    def __init__(self, name: str, key_hash: bytes, rules_digest: bytes, deps: RelayDeps) -> None:
        self.name, self.rules_digest = name, rules_digest
        self.key_hash = key_hash  # empty without a password
        self.roster = Roster()
        self.match: Match | None = None
        self.closed = False
        self.opened_by = ""  # an IP address
        self._deps = deps
        self._lobby = Lobby(self.roster, deps.sync)
        self._seating = Seating(name, self.roster)
        self._rematch_by: float | None = None  # wanted, and put off for those yet to see the end
        self._matches = self._ticks = 0
        self._broadcast_at = -BROADCAST_S
        self._occupied_at: float | None = None

    def resume(self, saved: SavedMatch) -> None:
        self._lobby.configure(saved.header.bot_level, saved.header.sync)
        self._seating.spectators = saved.seating.spectators
        persistence.restore(self._open_match(saved.header), saved)
        self._save()

    @property
    def phase(self) -> RoomPhase:
        if self.match is None:
            return RoomPhase.LOBBY
        return RoomPhase.ENDED if self.match.over else RoomPhase.PLAYING

    @property
    def abandoned(self) -> bool:
        """Every player has left the match on purpose."""
        return self.match is not None and all(p.left_on_purpose for p in self.roster.players)

    def listing(self) -> RoomListing:
        owner = self.roster.owner
        players, locked = len(self.roster.players), bool(self.key_hash)
        name = owner.name if owner else ""
        return RoomListing(self.name, name, players, self.phase, locked, self._seating.spectators)

    # Joining and leaving

    def admit(self, join: Join, peer: Peer, now: float) -> Member | Refused:
        member = self.roster.with_secret(join.secret) or self._add_newcomer(join, now)
        if isinstance(member, Refused):
            return member
        if is_ejected(member, self.match):
            return Refused(Refusal.EJECTED, EJECTED_TEXT)
        # A late JOIN from a process that has since crashed opens a connection that stays silent.
        in_use = member.peer is not None and member.peer.codec.received > 0
        if join.reconnecting and in_use and member.process != join.process:
            return Refused(Refusal.REPLACED, "your seat is now played from another window")
        self._disconnect(member)
        member.peer, member.process, member.left_on_purpose = peer, join.process, False
        member.send(self._state())
        if self.match and (join.reconnecting or self._rematch_by is None):
            self.host.subscribe(peer, member.seat, now)
        self._start_if_ready(now)
        return member

    def _add_newcomer(self, join: Join, now: float) -> Member | Refused:
        member = self._seating.add_newcomer(join, self.match)
        if isinstance(member, Refused):
            return member
        if member.seat is not None:
            self._want_rematch(now)
            if self.roster.players == [member]:
                self._lobby.seed = join.seed
                self._lobby.configure(join.bot_level, join.sync)
            self._save()
        member.ready_with = join.players
        log.info("room %r: %r joined", self.name, member.name)
        self.roster.broadcast(Notice(NoticeKind.JOINED, member.name))
        return member

    def remove(self, member: Member, now: float, on_purpose: bool) -> None:
        """A seat in a match is kept for its player. Anyone else is forgotten."""
        self._disconnect(member)
        member.left_on_purpose = on_purpose
        if self.match and member.seat is not None:
            self.match.present_until[member.seat] = 0.0
        if not self.match or member.seat is None or (self.match.over and on_purpose):
            self.roster.members.remove(member)
        log.info("room %r: %r %s", self.name, member.name, "left" if on_purpose else "timed out")
        if on_purpose or not self.match:
            self.roster.broadcast(Notice(NoticeKind.LEFT, member.name))
        self._start_if_ready(now)

    def _disconnect(self, member: Member) -> None:
        self.roster.changed = True
        if member.peer:
            if self.match and member.peer in self.match.subscribers:
                self.match.subscribers.remove(member.peer)
            member.peer.close()
            member.peer = None

    def close(self) -> None:
        for member in self.roster:
            self._disconnect(member)
        if self.match:
            self.match.close()
        self.closed = True
        log.info("room %r closed", self.name)

    # Timers

    def tick(self, now: float) -> bool:
        """Called every 1/15 s. True to have `repeat` called before the next tick."""
        if match := self.match:
            self.host.tick(now)
            if self._rematch_by is not None and (now >= self._rematch_by or match.seen_by_all()):
                self._back_to_lobby(match, now)
        if self.roster.changed and now - self._broadcast_at >= BROADCAST_S:
            self._save()
            self._broadcast_state(now)
        self._ticks += 1
        if self._ticks % TICK_RATE == 0:
            self._each_second(now)
        return self.match is not None and self.host.send(now, 0)

    def repeat(self, now: float, number: int) -> bool:
        return self.match is not None and self.host.send(now, number)

    def _each_second(self, now: float) -> None:
        for member in list(self.roster):
            peer = member.peer
            if peer and (now - peer.heard_at > PEER_TIMEOUT_S or peer.channel.broken):
                self.remove(member, now, on_purpose=False)
            elif peer and is_ejected(member, self.match):
                log.warning("room %r: %r keeps desyncing, and is ejected", self.name, member.name)
                self.roster.broadcast(Notice(NoticeKind.EJECTED, member.name))
                self.remove(member, now, on_purpose=True)  # it asks to return, and is told why not
            elif member.update_link_status(now):
                self.roster.changed = True
        if self.roster.owner or self._occupied_at is None:
            self._occupied_at = now
        if self.phase is RoomPhase.PLAYING:
            if now - self._occupied_at > persistence.ABANDON_S:
                self.close()
        elif not any(member.peer for member in self.roster):
            self.close()

    # Messages

    def on_message(self, member: Member, message: m.ToRelay, now: float) -> None:
        match message:
            case _ if isinstance(message, _FOR_THE_MATCH):
                if self.match and member.seat is not None:
                    self.match.on_message(member, message, now)
            case m.Pick() if not self.match and member.seat is not None:
                self._lobby.pick(member, message)
                self._start_if_ready(now)
            case m.Say() | m.MapPing() if member.chat_budget.take(now):
                chat.forward(self.roster, member, message, self.phase is RoomPhase.PLAYING)
            case m.Configure() if member is self.roster.owner:
                self._configure(message, now)
            case m.Kick() if member is self.roster.owner and message.member != member.id:
                self._kick(message.member, now)
            case m.Rematch() if member.seat is not None:
                self._want_rematch(now)

    def _configure(self, wanted: m.Configure, now: float) -> None:
        if not self.match:
            self._lobby.configure(wanted.bot_level, wanted.sync)
        self._seating.spectators, self.roster.changed = wanted.spectators, True
        if not wanted.spectators:
            for spectator in [member for member in self.roster if member.seat is None]:
                self.remove(spectator, now, on_purpose=True)

    def _kick(self, member_id: int, now: float) -> None:
        """Nobody loses a seat in the middle of a match."""
        for member in list(self.roster):
            if member.id == member_id and (not self.match or member.seat is None):
                self._seating.kicked.append(member.secret_hash)
                self.remove(member, now, on_purpose=True)

    def _state(self) -> m.RoomState:
        match, owner, lobby = self.match, self.roster.owner, self._lobby
        members = tuple(
            p.info(match.frames.present[p.seat] if match and p.seat is not None else True)
            for p in self.roster
        )
        paused_by = match.pauses.by.name if match and match.pauses.by else ""
        options = lobby.bot_level, self._seating.spectators, bool(self.key_hash)
        head = self.name, self.phase, members, owner.id if owner else 0
        return m.RoomState(*head, *options, paused_by, lobby.sync)

    def _broadcast_state(self, now: float) -> None:
        self.roster.broadcast(self._state())
        self.roster.changed, self._broadcast_at = False, now

    # Matches

    def _start_if_ready(self, now: float) -> None:
        if self.match or not self._lobby.ready():
            return
        header = self._lobby.make_header(self.rules_digest, self._deps.random_bytes)
        self._matches += 1
        self._open_match(header).journal.create()
        self._save()
        players = len(self.roster.players)
        log.info("room %r: a match of %d players begins, %s", self.name, players, header.sync)
        self._broadcast_state(now)
        for member in self.roster:
            if member.peer:
                self.host.subscribe(member.peer, member.seat, now)

    def _open_match(self, header: Header) -> Match:
        referee = RefereeSession(self._deps.referee, self.name, header)
        journal = Journal(header, self._deps.journal_writes)
        match = self.match = Match(header, self._matches % 256, self.roster, referee, journal)
        self.host = OptimisticHost(match) if header.sync == "optimistic" else TurnBasedHost(match)
        return match

    def _save(self) -> None:
        if self.match:
            persistence.save(self.match, self.key_hash, self._seating.spectators)

    def _want_rematch(self, now: float) -> None:
        if self.phase is RoomPhase.ENDED and self._rematch_by is None:
            self._rematch_by = now + REMATCH_WAIT_S
            for member in self.roster:
                member.ready, member.ready_with = False, 0

    def _back_to_lobby(self, match: Match, now: float) -> None:
        match.close()
        del self.host
        self.match, self._rematch_by, self._lobby.seed, self.roster.changed = None, None, None, True
        self.roster.remove_disconnected()
        for member in self.roster:
            assert member.peer
            member.peer.match_number = NO_MATCH
        self._start_if_ready(now)
