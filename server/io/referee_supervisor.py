"""Starts the referee's process, and restarts it whenever it ends."""

import contextlib
import logging
import subprocess
import threading
from collections import deque
from pathlib import Path
from queue import SimpleQueue
from time import perf_counter

from game.errors import LanestepError
from game.io.child_process import last_error_line, launch
from game.protocol.codec import Decoder
from server.referee.client import RefereeClient
from server.referee.messages import FromReferee, ToReferee, pack_message, read_message

MAX_UNSENT_BYTES = 64 << 20  # a referee that leaves this much unread is stuck, and is replaced
FIRST_BACKOFF_S, LONGEST_BACKOFF_S = 1.0, 60.0  # before a restart; doubled after each short run

log = logging.getLogger(__name__)
_decode: Decoder[FromReferee] = Decoder(FromReferee)


def _launch(rules: Path | None) -> "subprocess.Popen[bytes]":
    folder, pipe = [str(rules.absolute())] if rules else [], subprocess.PIPE
    return launch("server.io.referee_process", *folder, stdin=pipe, stderr=pipe, low_priority=True)


def check_rules(rules: Path) -> None:
    """The relay cannot read rules, so it has a referee try."""
    trial = _launch(rules)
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


class RefereeSupervisor:
    """Connects a `RefereeClient` to the process. Only threads use the pipes, so nothing blocks."""

    def __init__(self, referee_client: RefereeClient, rules: Path | None) -> None:
        self.answers: deque[FromReferee | None] = deque()  # None when the process has ended
        self.process: subprocess.Popen[bytes] | None = None
        self._referee_client, self._rules = referee_client, rules
        self._unsent: SimpleQueue[bytes] = SimpleQueue()
        self._queued_bytes = self._written_bytes = 0  # each is changed by one thread only
        self._stopping, self._exit_handled = threading.Event(), threading.Event()
        referee_client.send = self._send
        threading.Thread(target=self._keep_running, name="referee", daemon=True).start()

    def deliver_answers(self) -> None:
        """For the relay's own thread, whenever `answers` has any."""
        while self.answers:
            if (answer := self.answers.popleft()) is None:
                self._referee_client.on_exit()
                self._unsent, self._queued_bytes = SimpleQueue(), self._written_bytes
                self._exit_handled.set()
            else:
                self._referee_client.on_message(answer)

    def stop(self) -> None:
        self._stopping.set()
        if self.process:
            self.process.kill()

    def _send(self, request: ToReferee) -> None:
        if self._queued_bytes - self._written_bytes <= MAX_UNSENT_BYTES:
            data = pack_message(request)
            self._queued_bytes += len(data)
            self._unsent.put(data)
        elif self.process:
            self.process.kill()

    def _keep_running(self) -> None:
        backoff_s = FIRST_BACKOFF_S / 2
        while True:
            began = perf_counter()
            try:
                cause = f"exit status {self._run_one()}"
            except OSError as error:
                cause = str(error)
            if self._stopping.is_set():
                return
            short_lived = perf_counter() - began < LONGEST_BACKOFF_S
            backoff_s = min(2 * backoff_s, LONGEST_BACKOFF_S) if short_lived else FIRST_BACKOFF_S
            log.error("the referee stopped (%s), and starts again in %.0f s", cause, backoff_s)
            self._exit_handled.clear()
            self.answers.append(None)
            self._exit_handled.wait()  # so that the next one gets nothing meant for the last
            if self._stopping.wait(backoff_s):
                return

    def _run_one(self) -> int:
        process = self.process = _launch(self._rules)
        threading.Thread(target=_pass_on_log, args=(process,), daemon=True).start()
        assert process.stdout
        writer = threading.Thread(target=self._write, args=(process,), daemon=True)
        writer.start()
        with process.stdout:
            while (answer := _decode(read_message(process.stdout))) is not None:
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
