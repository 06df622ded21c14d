"""The server's event loop, which gives a relay its sockets, its disk and the time."""

import logging
import socket
from collections.abc import Sequence
from time import perf_counter

from game.io import udp
from game.io.key_file import KeyFile
from server.io.journal_store import JournalStore
from server.io.status import take_status
from server.io.supervisor import Supervisor
from server.relay import IDLE_S, Output, Relay
from server.scheduler import RoomFailed
from server.session.handshakes import HandshakeFailed
from server.simulation.pool import WorkerPool

BATCH = 1024  # datagrams read before the timers run again: a few milliseconds of work
FIRST_JOIN_S = 30.0  # a relay that the game started waits this long for it to connect
STATUS_S = 1.0

log = logging.getLogger(__name__)


class ServerLoop:
    """Reads datagrams in batches between short sleeps, so one core serves hundreds of rooms."""

    def __init__(
        self,
        relay: Relay,
        sockets: list[socket.socket],
        store: JournalStore | None = None,
        children: Sequence[Supervisor] = (),
        workers: WorkerPool | None = None,
        key_file: KeyFile | None = None,
    ) -> None:
        self.status = take_status(relay, 0, 0)  # replaced once a second, for other threads to read
        self._relay, self._store, self._children = relay, store, children
        self._workers = workers or WorkerPool()
        self._key_file = key_file
        self._sockets = {len(opened.getsockname()): opened for opened in sockets}  # by family
        self._received = self._sent = 0
        self._stopping = False
        self._wait_until = perf_counter() + FIRST_JOIN_S

    def stop(self, *_: object) -> None:
        """Safe in a signal handler: the loop finishes its current pass first."""
        self._stopping = True

    def run(self, exit_when_empty: bool = False) -> None:
        relay, receive, sockets = self._relay, self._relay.receive, list(self._sockets.values())
        while not (self._stopping or (exit_when_empty and self._close_if_empty())):
            now = perf_counter()
            if now - self.status.at_s >= STATUS_S:
                self.status = take_status(relay, self._received, self._sent)
                if self._key_file:
                    self._key_file.retry()
            relay.advance(now)
            batch = udp.drain(sockets[0], BATCH)
            for opened in sockets[1:]:
                batch += udp.drain(opened, BATCH)
            self._received += len(batch)
            for data, address in batch:
                try:
                    receive(data, address)
                except Exception:  # a fault that one client can reach must not stop every room
                    log.exception("a datagram from %s met an error, and is dropped", address[0])
            for child in self._children:
                if child.answers:
                    _deliver_answers(child)
            relay.advance(perf_counter())
            self._poll()
            if len(batch) < BATCH:
                # A worker's answer wakes no socket, so the loop polls while one is on its way.
                longest_s = udp.SHORTEST_SLEEP_S if self._workers.awaited else IDLE_S
                udp.wait(sockets, min(relay.due - perf_counter(), longest_s))
        self._write_and_send(relay.stop())

    def _poll(self) -> None:
        try:
            self._write_and_send(self._relay.poll())
        except RoomFailed as failure:
            log.exception("room %r met an error, and is closed", failure.room.name)
            self._relay.drop(failure.room)
        except HandshakeFailed as failure:
            log.exception("a handshake from %s met an error, and is dropped", failure)

    def _write_and_send(self, output: Output) -> None:
        writes, datagrams = output
        if self._store and writes:
            self._store.write(writes, self._relay)
        self._sent += len(datagrams)
        several = len(self._sockets) > 1
        for size, opened in self._sockets.items():
            ours = [it for it in datagrams if len(it[1]) == size] if several else datagrams
            udp.send_all(opened, ours)

    def _close_if_empty(self) -> bool:
        now, rooms = perf_counter(), self._relay.rooms.values()
        if self._relay.sessions:
            self._wait_until = now
            return False
        if now < self._wait_until or not all(room.abandoned for room in rooms):
            return False
        for room in rooms:
            room.close()
        return True


def _deliver_answers(child: Supervisor) -> None:
    """Those behind one that fails are delivered on the next pass."""
    try:
        child.deliver_answers()
    except Exception:
        log.exception("an answer from %s met an error, and is dropped", child.name)
