"""The proxy's sockets: one that clients send to, and one toward the relay for each client."""

import select
import socket
from collections.abc import Callable
from time import perf_counter

from game.io import udp
from game.protocol.address import Address
from tools.netem.proxy import Proxy

REPORT_S = 0.5
ANY_SIZE = 65535


def serve(proxy: Proxy, front: socket.socket, target: Address, report: Callable[[], None]) -> None:
    backs: dict[Address, socket.socket] = {}
    owners: dict[socket.socket, Address | None] = {front: None}

    def back_of(client: Address) -> socket.socket:
        if client not in backs:
            backs[client] = udp.udp_socket(target)
            backs[client].bind(("", 0))
            owners[backs[client]] = client
        return backs[client]

    started, report_at = perf_counter(), 0.0
    while True:
        udp.wait(list(owners), min(proxy.due, report_at) - (perf_counter() - started))
        now = perf_counter() - started
        for source in select.select(list(owners), [], [], 0)[0]:
            for data, sender in udp.drain(source, size=ANY_SIZE):
                proxy.receive(owners[source] or sender, source is front, data, now)
        for delivery in proxy.deliveries(now):
            if delivery.up:
                udp.send(back_of(delivery.client), delivery.data, target)
            else:
                udp.send(front, delivery.data, delivery.client)
        if now >= report_at:
            report_at = now + REPORT_S
            report()
            for client in proxy.forget_idle(now):
                if back := backs.pop(client, None):
                    del owners[back]
                    back.close()
