"""What moving and sealing datagrams costs with no relay: the floor for `bench relay`.

It has each player's keys and numbers, and uses the relay's socket calls. As at a relay, datagrams
come from the players in no order.
"""

import itertools
import multiprocessing
import random
import socket
from multiprocessing.connection import Connection
from time import perf_counter, process_time, sleep
from typing import NamedTuple

from game.io import udp
from game.protocol.address import Address
from game.protocol.datagram import SEALED_OVERHEAD, TOKEN_SIZE, DatagramCodec, kind_and_token
from game.protocol.wire import FRAMES, INPUT
from server.io.loop import BATCH
from server.io.sockets import open_sockets


class Traffic(NamedTuple):
    """What the relay moved."""

    players: int
    in_per_s: float
    out_per_s: float
    in_size: int  # the mean, in bytes
    out_size: int


def _codecs(players: int) -> list[DatagramCodec]:
    """One key serves both directions, so these are also the other end."""
    return [
        DatagramCodec(n.to_bytes(TOKEN_SIZE), n.to_bytes(32), n.to_bytes(32))
        for n in range(players)
    ]


def _move(pipe: Connection, peer: Address, traffic: Traffic, seconds: float) -> None:
    (opened,) = open_sockets("127.0.0.1", 0)
    by_token = {codec.token: codec for codec in _codecs(traffic.players)}
    in_turn, body = itertools.cycle(by_token.values()), bytes(traffic.out_size - SEALED_OVERHEAD)
    pipe.send(opened.getsockname())
    began, began_cpu, sent = perf_counter(), process_time(), 0
    while (elapsed := perf_counter() - began) < seconds:
        received = udp.drain(opened, BATCH)
        for data, _ in received:
            by_token[kind_and_token(data)[1]].open(data)
        due = itertools.islice(in_turn, round(elapsed * traffic.out_per_s) - sent)
        sealed = [(codec.seal(FRAMES, body), peer) for codec in due]
        udp.send_all(opened, sealed)
        sent += len(sealed)
        if len(received) < BATCH:
            sleep(max(udp.SHORTEST_SLEEP_S, min(50 / traffic.out_per_s, 0.01)))
    pipe.send((process_time() - began_cpu) / elapsed)


def bare_loop_cores(traffic: Traffic, seconds: float) -> float:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    body, codecs = bytes(traffic.in_size - SEALED_OVERHEAD), _codecs(traffic.players)
    choose = random.Random(1).choice
    opened: socket.socket
    with open_sockets("127.0.0.1", 0)[0] as opened:
        arguments = theirs, opened.getsockname(), traffic, seconds
        loop = context.Process(target=_move, args=arguments, daemon=True)
        loop.start()
        address, began, sent = ours.recv(), perf_counter(), 0
        while (elapsed := perf_counter() - began) < seconds:
            udp.drain(opened, 4 * BATCH)
            while sent < elapsed * traffic.in_per_s:
                udp.send(opened, choose(codecs).seal(INPUT, body), address)
                sent += 1
            sleep(udp.SHORTEST_SLEEP_S)
        cores: float = ours.recv()
        loop.join()
    return cores
