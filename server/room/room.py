"""A room: members join and leave, and play one match after another.

lobby --all ready, and the draft is over--> playing --a majority reports the end--> ended
  ^------------------ remake ------------------'                                      |
  '------------------------------- rematch, or a newcomer ----------------------------'
"""

import logging
from collections.abc import Callable

from msgspec import Struct, field

from game.protocol.codec import encode
from game.protocol.handshake import Join, Refusal, Refused
from game.protocol.limits import SyncScheme
from game.protocol.messages import Notice, NoticeKind, RoomPhase
from game.version import TICK_RATE
from server.log.journal import Journal, JournalQueue
from server.match.match import Match
from server.referee.client import RefereeClient, RefereeSession
from server.room.lobby import Lobby
from server.room.room_data import RoomData
from server.room.seating import MATCH_IS_OVER, is_ejected
from server.session.peer import NO_MATCH, Peer
from server.session.roster import Member
from server.simulation.pool import WorkerPool
from server.sync.match_host import MatchHost
from server.sync.optimistic import OptimisticHost
from server.sync.state import StateHost
from server.sync.turn_based import TurnBasedHost

PEER_TIMEOUT_S = 30.0  # a client that comes back later repeats the handshake by itself
BROADCAST_S = 0.15  # between two room states, however fast somebody clicks
ABANDON_S = 600  # a match with everyone gone waits this long
KEEP_ALIVE_TICKS = 10 * TICK_RATE
MAX_LOBBY_RECORDS = 256  # in a journal, before a new one replaces it
REMATCH_WAIT_TICKS = 10 * TICK_RATE  # for a player who has yet to see the match end
EJECTED_TEXT = "your game kept going out of step with the others, so a bot has your hero"

log = logging.getLogger(__name__)


class RelayDeps(Struct, frozen=True):
    """What every room of a relay shares."""

    random_bytes: Callable[[int], bytes]
    referee: RefereeClient = field(default_factory=RefereeClient)
    sync: SyncScheme = "optimistic"  # unless whoever opens the room chooses
    workers: WorkerPool = field(default_factory=WorkerPool)


class Room(RoomData, dict=True, eq=False):
    """Admits members, and moves between lobby and match. Their messages go to `member_requests`."""

    def __post_init__(self) -> None:
        self.closed = self.journal_failing = False
        self._ticks = self._empty_s = 0
        self._broadcast_at = -BROADCAST_S

    def attach(self, deps: RelayDeps, journals: JournalQueue, journal: Journal) -> None:
        """Called once, before anything else."""
        self.deps, self._journals, self.journal = deps, journals, journal
        if self.match:
            self._attach_match(self.match)
        if self.roster.members and self.lobby.sync == "state" and deps.workers.workers:
            deps.workers.rooms.add(self)  # a resumed room, even past the limit

    def save(self) -> None:
        """Journal the room if it has changed. That is written before anyone is told."""
        if not self.closed:
            self.journal.save_room(encode(self))

    def on_journal_status(self, error: OSError | None) -> None:
        self.journal_failing = error is not None
        if error:
            log.error("room %r goes on without its journal: %s", self.name, error.strerror)
        else:
            log.info("room %r: its journal has caught up", self.name)
        if self.match:
            kind = NoticeKind.JOURNAL_FAILED if error else NoticeKind.JOURNAL_RECOVERED
            self.roster.broadcast(Notice(kind))

    def broadcast_state(self, now: float) -> None:
        self.roster.broadcast(self.state())
        self.roster.changed, self._broadcast_at = False, now

    # Joining and leaving

    def admit(self, join: Join, player_key: bytes, peer: Peer, now: float) -> Member | Refused:
        opening = not (self.roster.players or self.match or join.spectate)
        if refused := self.reserve_worker((opening and join.sync) or self.lobby.sync):
            return refused
        known = self.roster.find(player_key, join.seat_id)
        member = known or self._add_newcomer(join, player_key)
        if isinstance(member, Refused):
            return member
        if is_ejected(member, self.match):
            return Refused(Refusal.EJECTED, EJECTED_TEXT)
        between_matches = self.match is None or self.rematch_ticks is not None
        if between_matches and join.returning and not (join.reconnecting or join.spectate):
            return MATCH_IS_OVER
        # A late JOIN from a process that has since crashed opens a connection that stays silent.
        in_use = member.peer is not None and member.peer.codec.received > 0
        if join.reconnecting and in_use and member.process != join.process:
            return Refused(Refusal.REPLACED, "your seat is now played from another window")
        backlog = list(member.backlog)
        self.disconnect(member)
        if member.process != join.process:
            member.process, member.last_line = join.process, 0
        member.peer, member.connected, member.left_on_purpose = peer, True, False
        member.rules_digest = join.rules_digest
        member.send(self.state())
        was_in_match = join.reconnecting and (known or join.spectate)
        if self.match and (was_in_match or self.rematch_ticks is None):
            self.subscribe(member, peer, now)
        for message in backlog:
            member.send(message)
        self.start_if_ready(now)
        self.save()
        return member

    def _add_newcomer(self, join: Join, player_key: bytes) -> Member | Refused:
        member = self.seating.add_newcomer(self.roster, join, player_key, self.match)
        if isinstance(member, Refused):
            return member
        if member.seat is not None:
            self.want_rematch()
            if self.roster.players == [member]:
                options = join.sync or self.lobby.sync, join.bot_level, join.lag_compensation_ms
                self.lobby = Lobby(*options, join.seed, self.lobby.revision)
                self.lobby.set_options(self.roster, join.options)
        member.ready_with = 0 if join.returning else join.players  # that was for its first match
        log.info("room %r: %r joined", self.name, member.name)
        asks = member.wants_seat and not join.choose_seat
        kind = NoticeKind.WANTS_SEAT if asks else NoticeKind.JOINED
        self.roster.broadcast(Notice(kind, member.name))
        return member

    def reserve_worker(self, sync: SyncScheme) -> Refused | None:
        if sync == "state":
            return self.deps.workers.reserve(self, None if self.mod.info else self.rules_digest)
        self.deps.workers.rooms.discard(self)
        return None

    def remove(self, member: Member, now: float, on_purpose: bool) -> None:
        """A seat in a match is kept for its player. Anyone else is forgotten."""
        self.disconnect(member)
        member.left_on_purpose = on_purpose
        if self.match and member.seat is not None:
            self.match.presence.on_leave(member.seat)
        if not self.match or member.seat is None or (self.match.over and on_purpose):
            self.roster.members.remove(member)
        log.info("room %r: %r %s", self.name, member.name, "left" if on_purpose else "timed out")
        if on_purpose or not self.match:
            self.roster.broadcast(Notice(NoticeKind.LEFT, member.name))
        self.start_if_ready(now)
        self.save()

    def disconnect(self, member: Member) -> None:
        self.roster.changed, member.connected = True, False
        member.backlog.clear()
        if member.peer:
            if self.match and member.peer in self.match.subscribers:
                self.match.subscribers.remove(member.peer)
            member.peer.close()
            member.peer = None

    def close(self) -> None:
        for member in self.roster:
            self.disconnect(member)
        if self.match:
            self.host.close()
        self.deps.workers.rooms.discard(self)
        self.journal.discard()
        self.closed = True
        log.info("room %r closed", self.name)

    # Timers

    def tick(self, now: float) -> bool:
        """Called every 1/15 s. True to have `repeat` called before the next tick."""
        if match := self.match:
            self.host.tick(now)
            if match.result:
                self.tally.count(self.matches, match.names, match.result.winner)
            if self.rematch_ticks is not None:
                self.rematch_ticks -= 1
                if self.rematch_ticks <= 0 or match.seen_by_all():
                    self.back_to_lobby(now)
        elif self.lobby.draft:
            self.lobby.draft.tick(self.roster)
            self.start_if_ready(now)
        if not self.mod.complete:
            self.mod.request_from(self.roster.owner)
        self._ticks += 1
        if self._ticks % TICK_RATE == 0:
            self._each_second(now)
        if self.roster.changed:
            self.save()
            if now - self._broadcast_at >= BROADCAST_S:
                self.broadcast_state(now)
        return self.match is not None and self.host.send(now, 0)

    def repeat(self, now: float, number: int) -> bool:
        return self.match is not None and self.host.send(now, number)

    def _each_second(self, now: float) -> None:
        if self.reserve_worker(self.lobby.sync):  # the workers have turned out to have other rules
            for member in [member for member in self.roster if member.peer]:
                self.remove(member, now, on_purpose=False)  # it asks to return, and is told why not
        for member in list(self.roster):
            peer = member.peer
            # A member who is connected and has no peer was last heard before the relay restarted.
            silent_s = now - peer.heard_at if peer else self._ticks / TICK_RATE
            if member.connected and (silent_s > PEER_TIMEOUT_S or (peer and peer.broken)):
                self.remove(member, now, on_purpose=False)
            elif peer and is_ejected(member, self.match):
                log.warning("room %r: %r keeps desyncing, and is ejected", self.name, member.name)
                self.roster.broadcast(Notice(NoticeKind.EJECTED, member.name))
                self.remove(member, now, on_purpose=True)  # it asks to return, and is told why not
            elif member.update_link_status(now):
                self.roster.changed = True
        outdated = (
            self.journal.mod != self.mod.packed or self.journal.room_records > MAX_LOBBY_RECORDS
        )
        if outdated and not self.match:
            self._replace_journal()
        self.save()
        if self._ticks % KEEP_ALIVE_TICKS == 0:
            self.journal.keep_alive()
        self._empty_s = 0 if self.roster.owner else self._empty_s + 1
        if self.phase is RoomPhase.PLAYING:
            if self._empty_s > ABANDON_S:
                self.close()
        elif not any(member.connected for member in self.roster):
            self.close()

    # Matches

    def start_if_ready(self, now: float) -> None:
        if self.match or not self.mod.complete:
            return
        if not (self.lobby.draft or self.mod.is_shared(self.roster, self.rules_digest)):
            return
        begins = self.lobby.advance(self.roster, first_team=self.matches % 2)
        if (begins or self.lobby.draft) and self.journal.mod != self.mod.packed:
            self._replace_journal()
        if not begins:
            return
        header = self.lobby.make_header(self.roster, self.rules_digest, self.deps.random_bytes)
        self.matches, self.lobby.draft, players = self.matches + 1, None, self.roster.players
        self.match = Match(header, self.matches % 256, [seat.name for seat in header.seats])
        if not self.match.lockstep and header.seed == self.lobby.seed:
            self.match.only_team = players[0].team
        self._attach_match(self.match)
        self.save()
        log.info("room %r: a match begins (%s, players: %d)", self.name, header.sync, len(players))
        self.broadcast_state(now)
        for member in self.roster:
            if member.peer:
                self.subscribe(member, member.peer, now)

    def _attach_match(self, match: Match) -> None:
        referee = RefereeSession(self.deps.referee, self.name, match.header, self.mod.data)
        match.attach(self.roster, referee, self.journal)
        self.host = self._host_for(match)

    def _host_for(self, match: Match) -> MatchHost:
        if match.lockstep:
            return (OptimisticHost if match.header.sync == "optimistic" else TurnBasedHost)(match)
        return StateHost(match, self.deps.workers, self.lobby.spectator_delay_s, self.mod.data)

    def subscribe(self, member: Member, peer: Peer, now: float) -> None:
        """One that is subscribed always gets its new seat and view, whatever it has said since."""
        if peer.match_number == NO_MATCH and member.rules_digest != self.rules_digest:
            return  # until it has received the mod
        peer.host = self.host
        self.host.subscribe(peer, member.seat, now)
        if self.journal_failing:
            member.send(Notice(NoticeKind.JOURNAL_FAILED))

    def want_rematch(self) -> None:
        if self.phase is RoomPhase.ENDED and self.rematch_ticks is None:
            self.rematch_ticks = REMATCH_WAIT_TICKS
            self.roster.clear_ready_marks()

    def back_to_lobby(self, now: float) -> None:
        self.host.close()
        del self.host
        self.match = self.rematch_ticks = self.lobby.seed = None
        self.roster.changed = True
        self.roster.remove_disconnected()
        for member in self.roster:
            if member.wants_seat:
                member.seat = self.roster.free_seat()
            member.latecomer, member.asked_seat = False, None
            if member.peer:
                member.peer.unsubscribe()
        self._replace_journal()
        self.start_if_ready(now)

    def _replace_journal(self) -> None:
        """A journal holds one match at most, whose replays are with the players once it is over."""
        self.journal.discard()
        self.journal, self.journal_failing = self._journals.new_journal(self.mod.packed), False
        self.save()
