"""The relay's client for its simulation workers. Requests never block.

A worker holds nothing that the relay cannot give to another: a `SimulationSession` keeps the newest
keyframe, and the match keeps its log.
"""

import itertools
import logging
from collections.abc import Callable

from game.protocol.handshake import Refusal, Refused
from game.protocol.log import Header
from game.version import TICK_RATE
from server.ipc import Ready
from server.log.frame_log import FrameLog
from server.simulation import messages as w

ROOMS_PER_WORKER = 40  # leaves time to recover from a kill: see `lanestep bench state --rooms`
STUCK_TICKS = 3 * TICK_RATE  # a worker that has work and says nothing for so long is replaced

log = logging.getLogger(__name__)


class WorkerClient:
    """One worker. Whoever runs it sets `send` and `kill`."""

    def __init__(self, pool: "WorkerPool") -> None:
        self.send: Callable[[w.ToWorker], None] = lambda _: None
        self.kill: Callable[[], None] = lambda: None
        self.rules_digest: bytes | None = None  # while it is ready
        self.sessions: dict[int, SimulationSession] = {}
        self.answers = 0
        self._pool = pool

    def on_message(self, answer: w.FromWorker) -> None:
        self.answers += 1
        if isinstance(answer, Ready):
            self.rules_digest = self._pool.rules_digest = answer.rules_digest
            log.info("a simulation worker is ready, with rules %s", answer.rules_digest[:4].hex())
        elif session := self.sessions.get(answer.session):
            session.on_message(answer)

    def on_exit(self) -> None:
        self.rules_digest = None
        while self.sessions:
            self.sessions.popitem()[1].on_worker_exit()


class WorkerPool:
    """All of a relay's workers, and the rooms that have a claim on them."""

    def __init__(self, workers: int = 0, rooms_per_worker: int = ROOMS_PER_WORKER) -> None:
        self.workers = [WorkerClient(self) for _ in range(workers)]
        self.capacity = workers * rooms_per_worker
        self.rules_digest: bytes | None = None  # once any worker has been ready
        self.rooms: set[object] = set()  # lobbies too, so that a match can always start
        self.awaited: set[SimulationSession] = set()  # those that a worker owes an answer
        self.session_ids = itertools.count()

    def reserve(self, room: object, rules_digest: bytes | None) -> Refused | None:
        """Count the room as one that uses state sync, or say why it cannot.

        `rules_digest` is None for a room with a mod, which any worker can be given.
        """
        if rules_digest and self.rules_digest not in (None, rules_digest):
            text = "under state sync the server runs the match, and it has other rules than yours"
            return Refused(Refusal.WORKER_RULES, f"{text}: start it with --rules FOLDER")
        if room not in self.rooms and len(self.rooms) >= self.capacity:
            text = f"the server's simulation workers are at their limit of {self.capacity} rooms"
            cause = text if self.workers else "the server runs no simulation workers"
            return Refused(Refusal.NO_WORKER, f"{cause}: choose another scheme than state sync")
        self.rooms.add(room)
        return None

    def least_loaded(self, rules_digest: bytes | None) -> WorkerClient | None:
        started = (worker for worker in self.workers if worker.rules_digest)
        ready = (worker for worker in started if rules_digest in (None, worker.rules_digest))
        return min(ready, key=lambda worker: len(worker.sessions), default=None)


class SimulationSession:
    """One run of a match, on whichever worker is there to do it.

    Each worker starts with full views of `tick`, so a tick's updates may come twice.
    """

    def __init__(
        self,
        pool: WorkerPool,
        room: str,
        header: Header,
        frames: FrameLog,
        teams: tuple[int | None, ...],
        keyframe: w.PackedKeyframe | None,
        tick: int,
        on_answer: Callable[[w.SessionAnswer], None],
        mod: bytes = b"",
    ) -> None:
        self.teams = teams
        self.tick = tick  # of the latest updates, or of the first while there are none
        self.ended = False  # no later tick will come
        self._pool, self._room, self._header, self._frames = pool, room, header, frames
        self._keyframe, self._on_answer, self._mod = keyframe, on_answer, mod
        self._id = next(pool.session_ids)
        self._worker: WorkerClient | None = None
        self._wanted_tick = self._sent_size = 0
        self._full_views_wanted: set[int | None] = set()
        self._started = self._failed = False  # the worker has sent updates; or its logic failed
        self._may_restart = True  # once: the log is the truth, and a keyframe only a short cut
        self._answers_seen = self._silent_ticks = 0

    def run_until(self, tick: int) -> None:
        """Called on every tick of the room, whether the match has moved or not."""
        opened = self._worker is None and self._open()
        if (worker := self._worker) is None:
            return
        if opened or (tick > self._wanted_tick and not self.ended):
            data = self._frames.data
            worker.send(w.Advance(self._id, bytes(data[self._sent_size :]), tick))
            self._wanted_tick, self._sent_size = tick, len(data)
            self._pool.awaited.add(self)
        silent = self in self._pool.awaited and worker.answers == self._answers_seen
        self._answers_seen, self._silent_ticks = worker.answers, (self._silent_ticks + 1) * silent
        if self._silent_ticks == STUCK_TICKS:
            log.error("room %r: its simulation worker does not answer", self._room)
            worker.kill()

    def request_full_view(self, team: int | None) -> None:
        """It is lost with the worker, so ask again on every tick until it has come."""
        if self._worker and team not in self._full_views_wanted:
            self._full_views_wanted.add(team)
            self._worker.send(w.FullViewRequest(self._id, team))
            self._pool.awaited.add(self)

    def close(self) -> None:
        if worker := self._worker:
            worker.send(w.CloseSession(self._id))
            del worker.sessions[self._id]
            self.on_worker_exit()

    def on_message(self, answer: w.SessionAnswer) -> None:
        match answer:
            case w.TickUpdates():
                self.tick, self._started = answer.tick, True
            case w.FullView():
                self._full_views_wanted.discard(answer.team)
            case w.WorkerKeyframe():
                self._keyframe = answer.keyframe
            case w.MatchOutcome():
                self.ended = True
            case w.SessionFailed() if self._keyframe and self._may_restart and not self._started:
                log.warning("room %r: its keyframe failed, so it runs from tick 0", self._room)
                self._keyframe, self._may_restart = None, False
                self.close()
                return
            case w.SessionFailed():
                self.ended = self._failed = True
                self.close()
        caught_up = self._started and (self.ended or self.tick >= self._wanted_tick)
        if caught_up and not self._full_views_wanted:
            self._pool.awaited.discard(self)
        self._on_answer(answer)

    def on_worker_exit(self) -> None:
        self._worker, self._started = None, False
        self._full_views_wanted.clear()
        self._pool.awaited.discard(self)

    def _open(self) -> bool:
        needed = None if self._mod else self._header.rules_digest
        worker = None if self._failed else self._pool.least_loaded(needed)
        if worker:
            self._worker, worker.sessions[self._id] = worker, self
            self._sent_size = self._keyframe[0].offset if self._keyframe else 0
            about = self._room, self._header, self.teams
            worker.send(w.OpenSession(self._id, *about, self._keyframe, self.tick, self._mod))
        return worker is not None
