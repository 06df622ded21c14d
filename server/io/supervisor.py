"""Starts a child process of the relay, and restarts it whenever it ends."""

import contextlib
import logging
import subprocess
import threading
from collections import deque
from pathlib import Path
from queue import SimpleQueue
from time import perf_counter
from typing import NamedTuple

from game.errors import LanestepError
from game.io.child_process import last_error_line, launch
from game.protocol.codec import Decoder
from server.ipc import ChildClient, PipeMessage, pack_message, read_message
from server.referee.messages import FromReferee
from server.simulation.messages import FromWorker

MAX_UNSENT_BYTES = 64 << 20  # a child that leaves this much unread is stuck, and is replaced

log = logging.getLogger(__name__)


class ChildKind(NamedTuple):
    """How one kind of child is run. Its backoff before a restart doubles after each short run."""

    name: str
    module: str
    decode: Decoder[PipeMessage]
    low_priority: bool
    first_backoff_s: float
    longest_backoff_s: float  # a run is short if it lasts less than this


REFEREE = ChildKind("the referee", "server.io.referee_process", Decoder(FromReferee), True, 1, 60)
# Players wait for a worker, so it is replaced at once.
WORKER = ChildKind(
    "a simulation worker", "server.io.worker_process", Decoder(FromWorker), False, 0.02, 5
)


def _launch(kind: ChildKind, rules: Path | None) -> "subprocess.Popen[bytes]":
    folder, pipe = [str(rules.absolute())] if rules else [], subprocess.PIPE
    return launch(kind.module, *folder, stdin=pipe, stderr=pipe, low_priority=kind.low_priority)


def check_rules(rules: Path) -> None:
    """The relay cannot read rules, so it has a referee try."""
    trial = _launch(REFEREE, rules)
    _, errors = trial.communicate()
    if trial.returncode:
        raise LanestepError(last_error_line(errors))


def _pass_on_log(process: "subprocess.Popen[bytes]") -> None:
    """It has no terminal of its own. Each of its log lines starts with a level's name."""
    assert process.stderr
    levels = logging.getLevelNamesMapping()
    with process.stderr:
        for raw in process.stderr:
            line = raw.decode(errors="replace").rstrip()
            level, _, message = line.partition(" ")
            log.log(levels.get(level, logging.ERROR), "%s", message if level in levels else line)


class Supervisor:
    """Connects a `ChildClient` to its process. Only threads use the pipes, so nothing blocks."""

    def __init__(self, kind: ChildKind, client: ChildClient, rules: Path | None) -> None:
        self.answers: deque[PipeMessage | None] = deque()  # None when the process has ended
        self.name = kind.name
        self.process: subprocess.Popen[bytes] | None = None
        self._kind, self._client, self._rules = kind, client, rules
        self._unsent: SimpleQueue[bytes] = SimpleQueue()
        self._queued_bytes = self._written_bytes = 0  # each is changed by one thread only
        self._stopping, self._exit_handled = threading.Event(), threading.Event()
        client.send = self._send
        threading.Thread(target=self._keep_running, name=kind.name, daemon=True).start()

    def deliver_answers(self) -> None:
        """For the relay's own thread, whenever `answers` has any."""
        while self.answers:
            if (answer := self.answers.popleft()) is None:
                try:
                    self._client.on_exit()
                finally:
                    self._unsent, self._queued_bytes = SimpleQueue(), self._written_bytes
                    self._exit_handled.set()
            else:
                self._client.on_message(answer)

    def stop(self) -> None:
        self._stopping.set()
        self.kill()

    def kill(self) -> None:
        """Another process then takes its place."""
        if self.process:
            self.process.kill()

    def _send(self, request: PipeMessage) -> None:
        if self._queued_bytes - self._written_bytes <= MAX_UNSENT_BYTES:
            data = pack_message(request)
            self._queued_bytes += len(data)
            self._unsent.put(data)
        else:
            self.kill()

    def _keep_running(self) -> None:
        first_s, longest_s = self._kind.first_backoff_s, self._kind.longest_backoff_s
        backoff_s = first_s / 2
        while True:
            began = perf_counter()
            try:
                cause = f"exit status {self._run_one()}"
            except OSError as error:
                cause = str(error)
            if self._stopping.is_set():
                return
            short_lived = perf_counter() - began < longest_s
            backoff_s = min(2 * backoff_s, longest_s) if short_lived else first_s
            log.error(
                "%s stopped (%s), and starts again in %g s", self._kind.name, cause, backoff_s
            )
            self._exit_handled.clear()
            self.answers.append(None)
            self._exit_handled.wait()  # so that the next one gets nothing meant for the last
            if self._stopping.wait(backoff_s):
                return

    def _run_one(self) -> int:
        process = self.process = _launch(self._kind, self._rules)
        threading.Thread(target=_pass_on_log, args=(process,), daemon=True).start()
        assert process.stdout
        writer = threading.Thread(target=self._write, args=(process,), daemon=True)
        writer.start()
        with process.stdout:
            while (answer := self._kind.decode(read_message(process.stdout))) is not None:
                self.answers.append(answer)
        process.kill()
        self._unsent.put(b"")
        writer.join()
        return process.wait()

    def _write(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin
        with contextlib.suppress(OSError), process.stdin:
            while data := self._unsent.get():
                process.stdin.write(data)
                process.stdin.flush()
                self._written_bytes += len(data)
