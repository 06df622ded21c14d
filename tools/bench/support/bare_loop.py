"""What moving and sealing datagrams costs with no relay: the floor for `bench relay`.

It has a key in each direction for each player, and uses the relay's socket calls.
"""

import itertools
import multiprocessing
import socket
from multiprocessing.connection import Connection
from time import perf_counter, process_time, sleep
from typing import NamedTuple

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from game.io import udp
from game.protocol.address import Address
from game.protocol.datagram import HEADER_SIZE, SEALED_OVERHEAD
from server.io.loop import BATCH
from server.io.sockets import open_sockets


class Traffic(NamedTuple):
    """What the relay moved."""

    players: int
    in_per_s: float
    out_per_s: float
    in_size: int  # the mean, in bytes
    out_size: int


def _keys(players: int) -> dict[bytes, AESGCM]:
    """By header."""
    return {n.to_bytes(HEADER_SIZE): AESGCM(n.to_bytes(32)) for n in range(players)}


def _move(pipe: Connection, peer: Address, traffic: Traffic, seconds: float) -> None:
    (opened,) = open_sockets("127.0.0.1", 0)
    decrypts = {header: key.decrypt for header, key in _keys(traffic.players).items()}
    encrypts = itertools.cycle([(it, key.encrypt) for it, key in _keys(traffic.players).items()])
    body = bytes(traffic.out_size - SEALED_OVERHEAD)
    pipe.send(opened.getsockname())
    began, began_cpu, sent = perf_counter(), process_time(), 0
    while (elapsed := perf_counter() - began) < seconds:
        received = udp.drain(opened, BATCH)
        for data, _ in received:
            header = data[:HEADER_SIZE]
            decrypts[header](header[1:], data[HEADER_SIZE:], header)
        due = itertools.islice(encrypts, round(elapsed * traffic.out_per_s) - sent)
        sealed = [(header + encrypt(header[1:], body, header), peer) for header, encrypt in due]
        udp.send_all(opened, sealed)
        sent += len(sealed)
        if len(received) < BATCH:
            sleep(max(udp.SHORTEST_SLEEP_S, min(50 / traffic.out_per_s, 0.01)))
    pipe.send((process_time() - began_cpu) / elapsed)


def bare_loop_cores(traffic: Traffic, seconds: float) -> float:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    body, keys = bytes(traffic.in_size - SEALED_OVERHEAD), _keys(traffic.players)
    inputs = itertools.cycle([it + key.encrypt(it[1:], body, it) for it, key in keys.items()])
    opened: socket.socket
    with open_sockets("127.0.0.1", 0)[0] as opened:
        arguments = theirs, opened.getsockname(), traffic, seconds
        loop = context.Process(target=_move, args=arguments, daemon=True)
        loop.start()
        address, began, sent = ours.recv(), perf_counter(), 0
        while (elapsed := perf_counter() - began) < seconds:
            udp.drain(opened, 4 * BATCH)
            while sent < elapsed * traffic.in_per_s:
                udp.send(opened, next(inputs), address)
                sent += 1
            sleep(udp.SHORTEST_SLEEP_S)
        cores: float = ours.recv()
        loop.join()
    return cores
