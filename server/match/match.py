"""One match on the relay, whatever its sync scheme: who is present, and when it is over."""

import logging

from msgspec import Struct, field
from msgspec.structs import replace

from game.protocol import messages as m
from game.protocol import wire
from game.protocol.log import MAX_LOG_BYTES, Header
from game.protocol.messages import HASH_TICKS, Notice, NoticeKind
from game.version import SEATS, TEAM_SIZE, TICK_RATE
from server.desync.detector import DesyncDetector, DesyncHistory
from server.desync.result_vote import ResultVote
from server.log.frame_log import FrameLog
from server.log.journal import CHECKPOINT_TICKS, Journal
from server.match.latency_meter import LatencyMeter
from server.match.pauses import Pauses
from server.match.presence import Presence
from server.referee.client import RefereeSession
from server.rejoin.keyframes import Keyframes
from server.session.peer import Peer
from server.session.roster import Member, Roster

LOG_RESERVE_BYTES = 64 << 10  # for the frames until the limit is noticed, and after the end
AFTER_END_TICKS = 2 * TICK_RATE  # frames go on after the end, for the commands still in flight
_PRESENCE_WORDS = {
    NoticeKind.ABSENT: "is absent",
    NoticeKind.RETURNED: "is back",
    NoticeKind.TOOK_OVER: "takes over from a bot",
}

log = logging.getLogger(__name__)


class _MatchSlots:
    __slots__ = (
        "_journal",
        "_referee",
        "desyncs",
        "empty",
        "frames",
        "keyframes",
        "latency",
        "presence",
        "room",
        "roster",
        "subscribers",
    )


class Match(_MatchSlots, Struct, eq=False):
    """The log and all that follows from it. A `MatchHost` decides when each frame closes."""

    header: Header
    number: int  # tells this match's datagrams from the last one's
    names: list[str]  # by seat: who last played it, or "" for a bot
    pauses: Pauses = field(default_factory=Pauses)
    desync_history: DesyncHistory = field(default_factory=DesyncHistory)
    result_vote: ResultVote = field(default_factory=ResultVote)
    forfeited: frozenset[int] = frozenset()  # seats caught cheating in a turn
    restarts: tuple[m.Restart, ...] = ()
    last_tick: int | None = None  # set when the match is over
    result: m.Finished | None = None  # stays None if the players never agree on one
    log_full: bool = False
    only_team: int | None = (
        None  # that people may join, as a player chose the seed under state sync
    )

    def attach(self, roster: Roster, referee: RefereeSession, journal: Journal) -> None:
        """Add all that is not stored with the room: see `server.room.persistence`."""
        self.roster, self.room, self._referee = roster, referee.room, referee
        self._journal = journal
        self.frames = FrameLog([bool(seat.name) for seat in self.header.seats])
        self.keyframes = Keyframes()
        parts = self.frames, referee, self.result_vote, self.keyframes.uncontested
        self.desyncs = DesyncDetector(self.desync_history, roster, *parts)
        self.subscribers: list[Peer] = []
        self.latency = LatencyMeter() if self.header.lag_compensation_ms else None
        self.presence = Presence()
        self.empty = True  # no frame closes while nobody at all is playing

    @property
    def over(self) -> bool:
        return self.last_tick is not None

    @property
    def lockstep(self) -> bool:
        """Clients run the match. If not, they are sent nothing of it and have no say in it."""
        return self.header.sync != "state"

    def admits(self, seat: int) -> bool:
        """Whoever knows the seed could run the other team's bots, so that team stays all bots."""
        return self.only_team in (None, seat // TEAM_SIZE)

    @property
    def halted(self) -> bool:
        return self.pauses.by != "" or self.frames.tick == self.last_tick

    def start(self, seat: int | None, team: int | None = None) -> m.MatchStart:
        frames = self.frames
        commands = 0 if seat is None else frames.rewind_seat(seat)
        where = frames.tick, len(frames.data), commands, self.restarts
        offer = self.keyframes.offer if self.lockstep else None
        return m.MatchStart(self.header, self.number, seat, *where, offer, team)

    def subscribe(self, peer: Peer, seat: int | None, team: int | None = None) -> None:
        """The seed would let a client run the enemy's bots, and the log's size counts commands."""
        start = self.start(seat, team)
        if peer in self.subscribers:  # its view changes, so it must tell the two streams apart
            start = replace(start, number=peer.match_number ^ 0x80)
        else:
            self.subscribers.append(peer)
        peer.seat = seat
        if seat is not None:
            self.presence.on_subscribe(seat, peer)
        peer.match_number, peer.acked, peer.live = start.number, len(self.frames.data), False
        if not self.lockstep:
            header = replace(self.header, seed=0)
            start = replace(start, header=header, log_size=0, restarts=())
        peer.send(start)

    def download(self, source: int) -> bytes | bytearray:
        """What a FETCH names: the log, or the keyframe of a tick."""
        if not (self.lockstep or self.over):
            return b""
        return self.frames.data if source == wire.LOG_SOURCE else self.keyframes.packed(source)

    def begin_tick(self, now: float) -> bool:
        """False if the match stands still: it is paused or over, or nobody is playing."""
        if self.pauses.by:
            self.pauses.tick(self.roster)
        if self.empty and self.result_vote.ruled:
            self.end(self.result_vote.ruled)
        if self.latency:
            self.latency.tick(self.subscribers, now)
        return not self.halted and (not self.empty or self._start_if_anyone_plays(now))

    def close_frame(self, present: list[bool], now: float) -> None:
        """`present` says, by seat, whether a person plays it from this frame on."""
        frames = self.frames
        if present != frames.present:
            for seat in range(SEATS):
                if present[seat] != frames.present[seat]:
                    self._set_present(seat, present[seat])
        self.empty = True not in present
        self._journal.append_frame(frames.close_frame())
        if self.latency:
            self.latency.on_frame(now)
        if frames.tick % HASH_TICKS == 0:
            self._each_second()
        elif self.empty and self.lockstep:  # no more may close, and the end may be among these
            self._referee.each_second(frames)

    def on_message(self, player: Member, message: m.StateReport | m.Pause, now: float) -> None:
        assert player.seat is not None
        match message:
            case m.Pause():
                if not self.over and player.pause_budget.take(now):
                    self.pauses.on_request(self.roster, player, message.paused)
            case _ if not self.lockstep:
                if self.over and isinstance(message, m.Finished):
                    self.result_vote.votes[player.seat] = message
            case m.Snapshot() | m.SnapshotHistory() | m.ResyncDone():
                self.desyncs.on_message(player.seat, message)
            case m.Keyframe():
                self.keyframes.on_upload(player.seat, message)
            case m.Finished() if message.tick <= self.frames.tick:
                self.result_vote.votes[player.seat] = message
                self._end_if_agreed()

    def seen_by_all(self) -> bool:
        """Every player who is subscribed, or is expected to be, has run the match to its end."""
        watching = [None, *self.subscribers]
        players = [p for p in self.roster.players if p.connected and p.peer in watching]
        return self.log_full or all(player.seat in self.result_vote.votes for player in players)

    def checkpoint(self) -> None:
        self._journal.checkpoint(self.frames, self.keyframes.newest)

    def close(self) -> None:
        self._referee.close()

    def _start_if_anyone_plays(self, now: float) -> bool:
        live = (p.seat for p in self.roster if p.peer and p.peer.live)
        if not any(seat is not None and self.presence.seats(now)[seat] for seat in live):
            return False
        self.empty = False
        for seat, present in enumerate(self.frames.present):
            if present:  # everyone gets the full time to arrive
                self.presence.extend(seat, now)
        return True

    def _set_present(self, seat: int, present: bool) -> None:
        self.frames.set_present(seat, present)
        self.roster.changed = True
        if (player := self.roster.in_seat(seat)) and not self.over:
            kind = NoticeKind.RETURNED if present else NoticeKind.ABSENT
            if present and player.latecomer:
                kind, player.latecomer = NoticeKind.TOOK_OVER, False
            log.info("room %r: %r %s", self.room, player.name, _PRESENCE_WORDS[kind])
            self.roster.broadcast(Notice(kind, player.name))

    def _each_second(self) -> None:
        frames = self.frames
        if self.lockstep:
            self._check_clients()
        if not self.over and len(frames.data) > MAX_LOG_BYTES - LOG_RESERVE_BYTES:
            log.warning("room %r: the match has outgrown its log and stops here", self.room)
            self.log_full = True
            self.end(None)
        if frames.tick % CHECKPOINT_TICKS == 0:
            self.checkpoint()

    def _check_clients(self) -> None:
        frames, desyncs = self.frames, self.desyncs
        self._referee.each_second(frames)
        desyncs.each_second()
        if not self.over:
            playing = [p for p in self.roster if p.seat is not None and frames.present[p.seat]]
            self.keyframes.each_second(frames, desyncs.votes, playing)
            self._end_if_agreed()  # those who had yet to vote may have left
        if not self.over and self.result_vote.deadlocked(frames.present, bool(desyncs.mismatches)):
            self.roster.broadcast(Notice(NoticeKind.NO_RESULT))
            self.end(None)

    def _end_if_agreed(self) -> None:
        """While a live referee keeps up, only it can end the match."""
        result = self.result_vote.ruled
        if not (result or self._referee.keeps_up(self.frames.tick)):
            result = self.result_vote.agreed(self.frames.present)
        if result:
            self.end(result)

    def end(self, result: m.Finished | None) -> None:
        if self.over:
            return
        outcome = f"team {result.winner} won at tick {result.tick}" if result else "no result"
        log.info("room %r: %s", self.room, outcome)
        self.result, self.last_tick = result, self.frames.tick + AFTER_END_TICKS
        self.pauses, self.roster.changed = Pauses(), True
        if self.lockstep:
            self._referee.audit(self.frames, result)
