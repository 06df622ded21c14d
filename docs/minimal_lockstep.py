"""Deterministic lockstep (frame sync) in one file: a relay, and two clients that move squares.

Clients send only commands. The relay puts them into numbered frames, and each client runs the same
frames through the same logic, so both reach the same state. Every peer is trusted.

    pip install pygame-ce msgpack
    python minimal_lockstep.py          the relay and both windows, until Ctrl+C
    python minimal_lockstep.py PART     relay, blue or red alone; a closed window rejoins this way
"""

import argparse
import hashlib
import math
import os
import random
import select
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from time import perf_counter

import msgpack
import pygame

TICK_RATE = 15  # frames a second. A frame is one tick's input, and not a drawn picture
BUFFER_TICKS = 2  # the picture trails by this much, so one lost datagram does not show
MAX_BATCH = 64  # frames or commands in a datagram, which keeps it under 1,200 bytes
SPEED = 12  # pixels a tick
SEATS = ("blue", "red")

Address = tuple[str, int]
Point = tuple[int, int]  # a command is the point that was clicked
Frame = tuple[Point | None, ...]  # each seat's command, if it has one
State = tuple[tuple[Point, Point], ...]  # each seat's position and target
START: State = (((100, 200), (100, 200)), ((300, 200), (300, 200)))


# 1. Deterministic logic. It uses integers and its arguments only, so every machine agrees.
def step(state: State, frame: Frame) -> State:
    squares = []
    for ((x, y), target), command in zip(state, frame, strict=True):
        target = command or target
        x += max(-SPEED, min(target[0] - x, SPEED))
        y += max(-SPEED, min(target[1] - y, SPEED))
        squares.append(((x, y), target))
    return tuple(squares)


def state_hash(state: State) -> str:
    """Clients whose hashes differ at the same tick have desynced."""
    return hashlib.blake2b(msgpack.packb(state), digest_size=3).hexdigest()


# 2. The relay. It orders the commands into a log of frames, and never calls `step`.
class Relay:
    def __init__(self, now: float) -> None:
        self.origin = now  # ticks are counted from here, so lateness never adds up to drift
        self.log: list[Frame] = []
        self.peers: dict[int, tuple[Address, int]] = {}  # by seat: its address and acked tick
        self.received = [0 for _ in SEATS]  # how many commands have come from each seat
        self.queues: list[list[Point]] = [[] for _ in SEATS]  # those not yet in a frame

    def receive(self, datagram: bytes, address: Address) -> None:
        seat, ack, first, commands = msgpack.unpackb(datagram, use_list=False)
        self.peers[seat] = address, ack
        for number, command in enumerate(commands, first):
            if number == self.received[seat]:  # only the next in the count, so exactly once
                self.queues[seat].append(command)
                self.received[seat] += 1

    def update(self, now: float) -> list[tuple[bytes, Address]]:
        """Close the frames that are due, and wait for nobody: a late command joins a later one."""
        tick = int((now - self.origin) * TICK_RATE)
        if tick == len(self.log):
            return []
        while len(self.log) < tick:
            self.log.append(tuple(queue.pop(0) if queue else None for queue in self.queues))
        return [self.datagram(seat) for seat in self.peers]

    # 3. Redundant sending. A datagram repeats all that is unacknowledged, here and in
    # `Client.datagram`. So the next one makes up for a loss, and nobody waits for a timeout.
    def datagram(self, seat: int) -> tuple[bytes, Address]:
        address, first = self.peers[seat]
        frames = self.log[first : first + MAX_BATCH]
        return msgpack.packb((self.received[seat], first, frames)), address


# 4. The client. Only frames change its state: even its own commands go by way of the relay.
class Client:
    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.tick = 0  # how many frames it has run, which is also its acknowledgement
        self.states = [START]  # by tick
        self.acked = 0  # how many of this seat's commands the relay has
        self.unacked: list[Point] = []
        self.live = False  # it has caught up with the relay
        self.playout_tick = 0.0  # the moment that is drawn

    def command(self, target: Point) -> None:
        if self.live:  # input is discarded during fast-forward
            self.unacked.append(target)

    def datagram(self) -> bytes:
        return bytes(msgpack.packb((self.seat, self.tick, self.acked, self.unacked[:MAX_BATCH])))

    def receive(self, datagram: bytes) -> None:
        ack, first, frames = msgpack.unpackb(datagram, use_list=False)
        if ack > self.acked:
            del self.unacked[: ack - self.acked]
            self.acked = ack
        for number, frame in enumerate(frames, first):
            if number == self.tick:  # each frame runs once, and in order
                self.states.append(step(self.states[-1], frame))
                self.tick += 1
        # 5. Rejoin. A restarted client acknowledges tick 0, so it is sent the whole log, and the
        # loop above fast-forwards through it. A batch that is not full holds the log's end.
        if first <= self.tick and len(frames) < MAX_BATCH:
            self.live = True

    # 6. The jitter buffer. Frames arrive unevenly, so the picture follows a playout clock that
    # trails the newest tick. The clock runs a little fast or slow to keep that distance.
    def advance_playout(self, elapsed_s: float) -> None:
        excess = self.tick - self.playout_tick - BUFFER_TICKS
        tick = self.playout_tick + elapsed_s * TICK_RATE * (1 + excess / 20)
        oldest = self.tick - TICK_RATE  # a backlog of over a second is skipped
        self.playout_tick = max(oldest, min(tick, self.tick))

    # 7. Interpolation between two ticks. Floats are safe here, as none is fed back to the logic.
    def positions(self) -> list[pygame.Vector2]:
        before = self.states[math.floor(self.playout_tick)]
        after = self.states[math.ceil(self.playout_tick)]
        return [
            pygame.Vector2(old).lerp(new, self.playout_tick % 1)
            for (old, _), (new, _) in zip(before, after, strict=True)
        ]


# 8. Input and output. Sockets, the real clock and the window appear only from here on.
def incoming(sock: socket.socket, wait_s: float = 0) -> Iterator[tuple[bytes, Address]]:
    while select.select([sock], [], [], wait_s)[0]:
        with suppress(ConnectionResetError):  # how Windows reports that a peer's port has closed
            yield sock.recvfrom(1200)
        wait_s = 0


def run_relay(sock: socket.socket, until: float) -> None:
    relay = Relay(perf_counter())
    while perf_counter() < until:
        for datagram, address in incoming(sock, wait_s=0.002):
            relay.receive(datagram, address)
        for datagram, address in relay.update(perf_counter()):
            sock.sendto(datagram, address)


def run_client(sock: socket.socket, relay: Address, seat: int, until: float) -> None:
    os.environ["SDL_VIDEO_WINDOW_POS"] = f"{60 + 420 * seat},100"
    os.environ["SDL_MOUSE_FOCUS_CLICKTHROUGH"] = "1"  # the click that focuses a window counts
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption(SEATS[seat])
    screen, font = pygame.display.set_mode((400, 400)), pygame.font.Font(None, 24)
    client, clock, loss = Client(seat), pygame.time.Clock(), 0.0
    while perf_counter() < until:
        for event in pygame.event.get():
            if event.type == pygame.MOUSEBUTTONDOWN:
                client.command(event.pos)
            elif event.type == pygame.KEYDOWN and event.key == pygame.K_SPACE:
                loss = (loss + 0.25) % 1.25  # simulated, in both directions
            elif event.type == pygame.QUIT:
                until = perf_counter()
        if random.random() >= loss:
            sock.sendto(client.datagram(), relay)
        for datagram, _ in incoming(sock):
            if random.random() >= loss:
                client.receive(datagram)
        client.advance_playout(clock.tick(60) / 1000)
        draw(screen, font, client, loss)
    print(status(client))


def draw(screen: pygame.Surface, font: pygame.font.Font, client: Client, loss: float) -> None:
    screen.fill("gray90")
    for colour, position in zip(SEATS, client.positions(), strict=True):
        pygame.draw.rect(screen, colour, (position - (15, 15), (30, 30)))
    screen.blit(font.render(status(client), True, SEATS[client.seat]), (10, 10))
    screen.blit(font.render(f"Click to move. Space: {loss:.0%} loss", True, "gray30"), (10, 375))
    pygame.display.flip()


def status(client: Client) -> str:
    held = client.tick - client.tick % TICK_RATE  # changes once a second, to compare by eye
    note = "" if client.live else " (joining)"
    return f"Tick {client.tick}. Hash at {held}: {state_hash(client.states[held])}{note}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Deterministic lockstep in one file.")
    parser.add_argument("part", nargs="?", choices=("relay", *SEATS))
    parser.add_argument("--host", default="127.0.0.1", help="the relay's address")
    parser.add_argument("--port", type=int, default=15150, help="the relay's UDP port")
    parser.add_argument("--seconds", type=float, default=math.inf, help="stop after this long")
    args = parser.parse_args()
    relay, until = (args.host, args.port), perf_counter() + args.seconds
    with socket.socket(type=socket.SOCK_DGRAM) as sock, suppress(KeyboardInterrupt):
        if args.part in SEATS:
            run_client(sock, relay, SEATS.index(args.part), until)
        else:
            sock.bind(relay)
            if args.part is None:
                for seat in SEATS:
                    subprocess.Popen([sys.executable, *sys.argv, seat])
            run_relay(sock, until)


if __name__ == "__main__":
    main()
