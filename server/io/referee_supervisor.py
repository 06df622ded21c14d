"""Keeps a referee's process running. Only threads touch its pipes, so the relay never blocks."""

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
from server.referee.messages import FromReferee, ToReferee, next_packed, pack_message

MAX_UNSENT_BYTES = 64 << 20  # a referee that leaves this much unread is stuck, and is replaced
FIRST_REST_S, LONGEST_REST_S = 1.0, 60.0  # before a restart, doubled each time that it dies young

log = logging.getLogger(__name__)
_decode: Decoder[FromReferee] = Decoder(FromReferee)


def _launch(rules: Path | None) -> "subprocess.Popen[bytes]":
    folder, pipe = [str(rules.absolute())] if rules else [], subprocess.PIPE
    return launch("server.referee", *folder, stdin=pipe, stderr=pipe, low_priority=True)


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
    def __init__(self, referee_client: RefereeClient, rules: Path | None) -> None:
        self.news: deque[FromReferee | None] = deque()  # None for a death; `attend` takes them
        self.process: subprocess.Popen[bytes] | None = None
        self._referee_client, self._rules = referee_client, rules
        self._unsent: SimpleQueue[bytes] = SimpleQueue()
        self._queued_bytes = self._written_bytes = 0  # each is changed by one thread only
        self._stopping, self._buried = threading.Event(), threading.Event()
        referee_client.send = self._send
        threading.Thread(target=self._keep_running, name="referee", daemon=True).start()

    def attend(self) -> None:
        """For the relay's own thread, whenever there is news."""
        while self.news:
            if (answer := self.news.popleft()) is None:
                self._referee_client.lost()
                self._unsent, self._queued_bytes = SimpleQueue(), self._written_bytes
                self._buried.set()
            else:
                self._referee_client.hear(answer)

    def stop(self) -> None:
        self._stopping.set()
        if self.process:
            self.process.kill()

    def _send(self, paper: ToReferee) -> None:
        if self._queued_bytes - self._written_bytes <= MAX_UNSENT_BYTES:
            data = pack_message(paper)
            self._queued_bytes += len(data)
            self._unsent.put(data)
        elif self.process:
            self.process.kill()

    def _keep_running(self) -> None:
        rest_s = FIRST_REST_S / 2
        while True:
            began = perf_counter()
            try:
                cause = f"exit status {self._run_one()}"
            except OSError as error:
                cause = str(error)
            if self._stopping.is_set():
                return
            died_young = perf_counter() - began < LONGEST_REST_S
            rest_s = min(2 * rest_s, LONGEST_REST_S) if died_young else FIRST_REST_S
            log.error("the referee stopped (%s), and starts again in %.0f s", cause, rest_s)
            self._buried.clear()
            self.news.append(None)
            self._buried.wait()  # so that the next one gets nothing meant for the last
            if self._stopping.wait(rest_s):
                return

    def _run_one(self) -> int:
        process = self.process = _launch(self._rules)
        threading.Thread(target=_pass_on_log, args=(process,), daemon=True).start()
        assert process.stdout
        writer = threading.Thread(target=self._write, args=(process,), daemon=True)
        writer.start()
        with process.stdout:
            while (answer := _decode(next_packed(process.stdout))) is not None:
                self.news.append(answer)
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
