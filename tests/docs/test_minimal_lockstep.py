"""The one-file example: on a virtual clock and network, and then as real processes."""

import ast
import heapq
import os
import random
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from itertools import count, pairwise
from pathlib import Path
from unittest.mock import Mock

import pytest

from docs import minimal_lockstep as example
from docs.minimal_lockstep import MAX_BATCH, SPEED, START, TICK_RATE, Client, Relay, state_hash

FILE = Path(example.__file__)
PICTURE_S = 1 / 60
RELAY = ("relay", 0)


class Match:
    """A relay and two clients. Each copy of a datagram draws its own delay, which reorders them."""

    def __init__(self, seed=0, loss=0.0, duplication=0.0, jitter_s=0.0):
        self.random = random.Random(seed)
        self.loss, self.duplication, self.jitter_s = loss, duplication, jitter_s
        self.now = 0.0
        self.relay = Relay(self.now)
        self.clients = {}  # by address
        self.given = [[], []]  # each seat's commands
        self.in_flight = []
        self.serial = count()
        self.largest = 0
        self.blue, self.red = self.start(0), self.start(1)

    def start(self, seat):
        client = self.clients["client", next(self.serial)] = Client(seat)
        return client

    def close(self, client):
        self.clients = {address: it for address, it in self.clients.items() if it is not client}

    def click(self, client):
        target = self.random.randrange(400), self.random.randrange(400)
        client.command(target)
        self.given[client.seat].append(target)

    def send(self, datagram, source, destination):
        self.largest = max(self.largest, len(datagram))
        for _ in range(1 + (self.random.random() < self.duplication)):
            if self.random.random() >= self.loss:
                due = self.now + self.random.uniform(0, self.jitter_s)
                heapq.heappush(self.in_flight, (due, datagram, source, destination))

    def run(self, seconds, clicks_per_s=0):
        for _ in range(round(seconds / PICTURE_S)):
            self.now += PICTURE_S
            while self.in_flight and self.in_flight[0][0] <= self.now:
                _, datagram, source, destination = heapq.heappop(self.in_flight)
                if destination == RELAY:
                    self.relay.receive(datagram, source)
                elif destination in self.clients:
                    self.clients[destination].receive(datagram)
            for datagram, address in self.relay.update(self.now):
                self.send(datagram, RELAY, address)
            for address, client in self.clients.items():
                if client.live and self.random.random() < clicks_per_s * PICTURE_S:
                    self.click(client)
                self.send(client.datagram(), address, RELAY)
                client.advance_playout(PICTURE_S)

    def assert_settles(self):
        """Once the link is good, all have one history, with each command in it exactly once."""
        self.loss = self.jitter_s = 0
        self.run(10)
        log = self.relay.log
        assert [[frame[seat] for frame in log if frame[seat]] for seat in (0, 1)] == self.given
        states = [START]
        for frame in log:
            states.append(example.step(states[-1], frame))
        for client in self.clients.values():
            assert client.tick >= len(log) - 1
            assert client.states == states[: client.tick + 1]
            assert client.states[-1] == tuple((given[-1], given[-1]) for given in self.given)
            assert not client.unacked


@pytest.mark.parametrize("seed", range(5))
def test_loss_duplication_and_reordering_leave_equal_states(seed):
    match = Match(seed, loss=0.6, duplication=0.3, jitter_s=0.4)
    match.run(20, clicks_per_s=8)
    assert min(map(len, match.given)) > 100
    match.assert_settles()


def test_the_relay_keeps_its_rate_with_nobody_there_and_however_it_is_called():
    relay, dice, now = Relay(100.0), random.Random(0), 100.0
    while now < 160:
        now += dice.uniform(0, 0.2)
        assert relay.update(now) == []
    relay.update(161.01)
    assert relay.log == [(None, None)] * 61 * TICK_RATE


def test_datagrams_stay_small_after_an_outage_full_of_clicks():
    match = Match()
    match.run(1)
    match.loss = 1
    match.run(5, clicks_per_s=20)
    assert len(match.blue.unacked) > MAX_BATCH
    match.assert_settles()
    assert match.largest <= 1200


def test_the_fullest_datagrams_fit():
    relay, client, corner = Relay(0), Client(0), (399, 399)
    relay.log, client.unacked = [(corner, corner)] * 1000, [corner] * 1000
    relay.receive(client.datagram(), ("client", 0))
    assert max(len(client.datagram()), len(relay.datagram(0)[0])) <= 1200


@pytest.mark.parametrize("seed", range(5))
def test_a_restarted_client_catches_up_and_goes_on_commanding(seed):
    match = Match(seed, loss=0.3, duplication=0.3, jitter_s=0.2)
    match.run(30, clicks_per_s=4)
    while match.red.unacked:  # what the relay never got is lost with the window
        match.run(PICTURE_S)
    match.close(match.red)
    match.run(2, clicks_per_s=4)

    before, red = len(match.given[1]), match.start(1)
    while not red.live:
        red.command((1, 1))  # discarded
        match.run(PICTURE_S)
        assert match.now < 40
    assert red.tick > 32 * TICK_RATE
    assert red.playout_tick >= red.tick - TICK_RATE
    match.run(5, clicks_per_s=4)
    assert len(match.given[1]) > before
    match.assert_settles()


def test_a_restarted_client_ignores_frames_that_were_meant_for_the_closed_one():
    match, red = Match(), Client(1)
    match.run(2)
    red.receive(match.relay.update(match.now + 0.2)[1][0])
    assert (red.tick, red.live) == (0, False)


def drawn_walk(match):
    """Blue's x in each picture of a long walk to the right, as red draws it."""
    match.run(5)
    match.blue.command((5000, 200))
    match.run(2)
    for _ in range(600):
        match.run(PICTURE_S)
        yield match.red.positions()[0].x


def test_drawn_positions_never_go_back_and_lie_between_two_ticks():
    match, drawn = Match(loss=0.5, duplication=0.3, jitter_s=0.3), []
    for x in drawn_walk(match):
        red = match.red
        assert red.playout_tick <= red.tick
        (before, _), _ = red.states[int(red.playout_tick)][0]
        assert x == pytest.approx(before + SPEED * (red.playout_tick % 1))
        drawn.append(x)
    assert drawn == sorted(drawn)
    assert len(set(drawn)) > 3 * 10 * TICK_RATE


def test_the_jitter_buffer_keeps_the_drawn_speed_even():
    steps = [b - a for a, b in pairwise(drawn_walk(Match(jitter_s=0.08)))]
    assert steps == pytest.approx([SPEED * TICK_RATE * PICTURE_S] * len(steps), rel=0.12)


def test_a_connection_reset_on_windows_is_skipped(monkeypatch):
    sock = Mock(**{"recvfrom.side_effect": [ConnectionResetError, (b"next", RELAY)]})
    readable = [([sock], [], []), ([sock], [], []), ([], [], [])]
    monkeypatch.setattr(example, "select", Mock(**{"select.side_effect": readable}))
    assert list(example.incoming(sock)) == [(b"next", RELAY)]


def test_it_is_short_and_needs_only_pygame_and_msgpack():
    source = FILE.read_text("utf-8")
    nodes = list(ast.walk(ast.parse(source)))
    modules = {it.name for node in nodes if isinstance(node, ast.Import) for it in node.names}
    modules |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert {name.split(".")[0] for name in modules} - sys.stdlib_module_names == {
        "msgpack",
        "pygame",
    }
    assert len(source.splitlines()) <= 220


# Real processes

# Runs the file while a timer clicks on one point.
CLICKING = """
import pygame, runpy
pygame.init()
pygame.time.set_timer(pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos={target}), 50)
runpy.run_path({file!r}, run_name="__main__")
"""


@pytest.fixture
def port():
    with socket.socket(type=socket.SOCK_DGRAM) as sock:
        sock.bind(("127.0.0.1", 0))
        return sock.getsockname()[1]


@contextmanager
def python(*arguments, port, seconds):
    command = [sys.executable, *map(str, (*arguments, "--port", port, "--seconds", seconds))]
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def last_hashes(process):
    """What each window showed as it closed, if it was live and past the first second."""
    output, _ = process.communicate(timeout=30)
    assert process.returncode == 0
    return re.findall(r"Hash at [1-9]\d*: (\w{6})(?! \(joining)", output)


def test_one_command_starts_the_relay_and_both_windows(port):
    with python(FILE, port=port, seconds=3) as everything:
        assert last_hashes(everything) == [state_hash(START)] * 2


def test_parts_that_run_alone_agree_on_each_others_clicks(port):
    targets = (110, 190), (290, 220)
    blue_code, red_code = (CLICKING.format(target=it, file=str(FILE)) for it in targets)
    with (
        python(FILE, "relay", port=port, seconds=30),
        python("-c", blue_code, "blue", port=port, seconds=3) as blue,
        python("-c", red_code, "red", port=port, seconds=3) as red,
    ):
        arrived = tuple((target, target) for target in targets)
        assert last_hashes(blue) == last_hashes(red) == [state_hash(arrived)]
