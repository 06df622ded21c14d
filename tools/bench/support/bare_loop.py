"""What moving datagrams costs with no relay at all: the floor that `bench relay` compares with."""

import multiprocessing
import socket
from multiprocessing.connection import Connection
from time import perf_counter, process_time, sleep

from game.io import udp
from game.protocol.address import Address
from server.io.loop import BATCH
from server.io.sockets import open_sockets

UP, DOWN = bytes(30), bytes(70)  # about the sizes of a match's datagrams on a clean link


def _move(pipe: Connection, peer: Address, out_per_s: float, seconds: float) -> None:
    (opened,) = open_sockets("127.0.0.1", 0)
    pipe.send(opened.getsockname())
    began, began_cpu, sent = perf_counter(), process_time(), 0
    while (elapsed := perf_counter() - began) < seconds:
        received = len(udp.drain(opened, BATCH))
        due = round(elapsed * out_per_s) - sent
        udp.send_all(opened, [(DOWN, peer)] * due)
        sent += due
        if received < BATCH:
            sleep(max(udp.SHORTEST_SLEEP_S, min(50 / out_per_s, 0.01)))
    pipe.send((process_time() - began_cpu) / elapsed)


def bare_loop_cores(in_per_s: float, out_per_s: float, seconds: float) -> float:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    opened: socket.socket
    with open_sockets("127.0.0.1", 0)[0] as opened:
        arguments = theirs, opened.getsockname(), out_per_s, seconds
        loop = context.Process(target=_move, args=arguments, daemon=True)
        loop.start()
        address, began, sent = ours.recv(), perf_counter(), 0
        while (elapsed := perf_counter() - began) < seconds:
            udp.drain(opened, 4 * BATCH)
            while sent < elapsed * in_per_s:
                udp.send(opened, UP, address)
                sent += 1
            sleep(udp.SHORTEST_SLEEP_S)
        cores: float = ours.recv()
        loop.join()
    return cores
