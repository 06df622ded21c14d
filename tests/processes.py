"""Scaffolding for tests that start real `lanestep` processes, on loopback."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent


class Processes(contextlib.ExitStack):
    def __init__(self, home, python=(sys.executable,), executable=()):
        """With `executable`, a bundle's command runs in place of `python -m tools`."""
        super().__init__()
        self.home, self.python, self.executable = home, python, executable

    def start(self, *arguments, module="tools", stderr=subprocess.PIPE):
        program = *(self.executable or self.python), "-m", module
        if self.executable and module == "tools":
            program = self.executable
        process = subprocess.Popen(
            [*program, *map(str, arguments)],
            cwd=ROOT,
            env=os.environ | {"LANESTEP_HOME": str(self.home), "PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=stderr,
            encoding="utf-8",
        )
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def run(self, *arguments):
        process = self.start(*arguments)
        out, errors = process.communicate(timeout=90)
        return process.returncode, out, errors

    def server(self, *options, port=0):
        process = self.start(
            "--bind", "127.0.0.1", "--port", port, "--json", *options, module="server"
        )
        return process, json.loads(process.stdout.readline())["port"]

    def join(self, port, name, *options, report=None):
        report = self.home / f"{report or name}.json"
        arguments = "--name", name, "--headless", "--autoplay", "--report", report, *options
        return self.start("join", f"127.0.0.1:{port}", *arguments), report


def report_of(joined):
    process, report = joined
    _, errors = process.communicate(timeout=90)
    assert (process.returncode, errors) == (0, "")
    return json.loads(report.read_text(encoding="utf-8"))


def wait_for_log(server, text):
    lines, watchdog = [], threading.Timer(60, server.kill)
    watchdog.start()
    try:
        for line in server.stderr:
            lines.append(line)
            if text in line:
                return
    finally:
        watchdog.cancel()
    raise AssertionError(f"the server never logged {text!r}: {lines}")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextlib.contextmanager
def virtual_display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            yield f":{xvfb.stdout.readline().strip()}"
        finally:
            xvfb.terminate()


def free_port():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
