"""A simulation worker under load: its CPU time, and as a real process its lateness and a kill."""

import time
from collections import deque
from functools import partial
from typing import Any

from game.client.report import spread
from game.logic.rules import load_rules
from game.protocol.log import Header, SeatHeader
from game.version import LOGIC_VERSION, SEATS, TICK_RATE, TICK_S
from server.io.child_loop import collect_rarely
from server.io.supervisor import WORKER, Supervisor
from server.log.frame_log import FrameLog
from server.simulation import messages as w
from server.simulation.match_simulation import MatchSimulation
from server.simulation.pool import SimulationSession, WorkerPool
from server.simulation.worker import SimulationWorker
from server.sync.state import MAX_WORKER_LAG_TICKS

LATE_TICK = 20 * 60 * TICK_RATE
SETTLE_S, GIVE_UP_S = 3.0, 15.0


class _Room:
    """A match of bots, whose frames are all empty. It stands still for a late worker."""

    def __init__(self, pool: WorkerPool, header: Header, keyframe: w.PackedKeyframe) -> None:
        self.frames, self.waits_s = FrameLog([False] * SEATS), list[float]()
        self.frames.reload(bytearray(keyframe[0].tick))
        self._closed_at: deque[tuple[int, float]] = deque()
        new_session = partial(SimulationSession, pool, "bench", header, self.frames, (0, 1))
        self.session = new_session(keyframe, self.frames.tick, self._on_answer)

    def tick(self) -> None:
        if self.frames.tick - self.session.tick < MAX_WORKER_LAG_TICKS:
            self.frames.close_frame()
            self._closed_at.append((self.frames.tick, time.perf_counter()))
        self.session.run_until(self.frames.tick)

    def _on_answer(self, _: w.SessionAnswer) -> None:
        while self._closed_at and self._closed_at[0][0] <= self.session.tick:
            self.waits_s.append(time.perf_counter() - self._closed_at.popleft()[1])


def measure(room_count: int, seconds: int, seed: int) -> dict[str, Any]:
    """The first room is at minute 20, and the others are spread over a whole match."""
    header = _header(seed)
    keyframes = _keyframes(header, endless=False)
    last_tick = keyframes[-1][0].tick - (seconds + SETTLE_S + GIVE_UP_S) * TICK_RATE
    usable = [it for it in keyframes if it[0].tick <= last_tick] or keyframes[:1]
    pool = WorkerPool(1)
    starts = [usable[number * len(usable) // room_count] for number in range(1, room_count)]
    starts.insert(0, _keyframes(header, endless=True)[-1])
    rooms_per_core = _rooms_per_core(header, starts, seconds)
    rooms = [_Room(pool, header, it) for it in starts]
    supervisor = Supervisor(WORKER, pool.workers[0], None)
    try:
        _run(supervisor, rooms, SETTLE_S)
        for room in rooms:
            room.waits_s.clear()
        _run(supervisor, rooms, seconds)
        waits_s = [wait_s for room in rooms for wait_s in room.waits_s]
        resumed_s = _resume_after_kill(supervisor, rooms)
    finally:
        supervisor.stop()
    return {
        "rooms_per_core": rooms_per_core,
        "tick_hz": round(len(waits_s) / room_count / seconds, 1),
        "frame_to_update_ms": spread(waits_s, 1000),
        "resumed_after_kill_s": resumed_s,
    }


def _resume_after_kill(supervisor: Supervisor, rooms: list[_Room]) -> float | None:
    """Seconds until every room has a new tick. None if some never do, as on an overloaded core."""
    supervisor.kill()
    killed_at, ticks = time.perf_counter(), [room.frames.tick for room in rooms]
    while any(room.session.tick <= tick for room, tick in zip(rooms, ticks, strict=True)):
        if time.perf_counter() - killed_at > GIVE_UP_S:
            return None
        _run(supervisor, rooms, TICK_S)
    return round(time.perf_counter() - killed_at, 2)


def _rooms_per_core(header: Header, starts: list[w.PackedKeyframe], seconds: int) -> int:
    """By CPU time, without the pipes. The rooms take turns, so each finds the CPU's cache cold."""
    worker = SimulationWorker(load_rules())
    collect_rarely()  # as a worker's process does
    for room, keyframe in enumerate(starts):
        worker.on_message(w.OpenSession(room, "", header, (0, 1), keyframe, keyframe[0].tick))
        worker.work()
    began_s = time.process_time()
    for ticks in range(1, seconds * TICK_RATE + 1):
        for room, (offer, _) in enumerate(starts):
            worker.on_message(w.Advance(room, bytes(1), offer.tick + ticks))
            worker.work()
            worker.take_answers()
    return int(len(starts) * seconds / max(time.process_time() - began_s, 1e-3))


def _header(seed: int) -> Header:
    seats = (SeatHeader("", ""),) * SEATS
    return Header(b"bench", seed, seats, "normal", LOGIC_VERSION, load_rules().digest, "state")


def _keyframes(header: Header, endless: bool) -> list[w.PackedKeyframe]:
    """Most matches end before minute 20, so in an endless one the structures keep healing."""
    simulation = MatchSimulation(w.OpenSession(0, "", header, (), None, LATE_TICK), load_rules())
    simulation.advance(w.Advance(0, bytes(LATE_TICK), LATE_TICK))
    answers: list[w.SessionAnswer] = []
    while simulation.backlog:
        for structure in simulation.world.structures if endless else ():
            structure.health = structure.max_health if structure.alive else 0
        answers += simulation.work()
    return [answer.keyframe for answer in answers if isinstance(answer, w.WorkerKeyframe)]


def _run(supervisor: Supervisor, rooms: list[_Room], seconds: float) -> None:
    """The rooms tick evenly out of phase, as a relay's do."""
    began = time.perf_counter()
    for turn in range(round(seconds * TICK_RATE) * len(rooms)):
        rooms[turn % len(rooms)].tick()
        supervisor.deliver_answers()
        while time.perf_counter() < began + (turn + 1) * TICK_S / len(rooms):
            time.sleep(0.001)
            supervisor.deliver_answers()
