"""The same room over KCP, for comparison: a reliable stream that resends on timeouts and gaps.

KCP gets every advantage: no-delay mode, its shortest interval, resending after one skipped
acknowledgement, no congestion control, wide windows, and a flush after every write and read.
It can have ours too: repeats, and an anti-replay window that drops them before KCP answers each.
"""

import random
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from game.client.link_model import Conditions, SimulatedLink
from game.logic.model.commands import Command, encode
from game.protocol.datagram import TAG_SIZE
from game.protocol.log import Entry, LogReader, pack_frame
from game.version import SEATS, TICK_S
from tools.output import needs
from tools.simnet.network import VirtualClock
from tools.simnet.traffic import keep_busy

INTERVAL_MS = 10


class Repeats(NamedTuple):
    """What is done around KCP to each of its datagrams."""

    copies: int = 1
    deduplicated: bool = False


class _KcpEnd:
    def __init__(
        self,
        timeline: VirtualClock,
        out: SimulatedLink,
        repeats: Repeats,
        hear: Callable[[bytes], None],
    ) -> None:
        self.other = self
        self.bytes_sent = 0
        self._timeline, self._out, self._repeats, self._hear = timeline, out, repeats, hear
        self._kcp = needs("kcp").KCP(1, 1200, True, INTERVAL_MS, 1, True, 1024, 1024)
        self._kcp.include_outbound_handler(self._transmit)

    def write(self, message: bytes) -> None:
        self._kcp.enqueue(message)
        self.flush()

    def flush(self) -> None:
        self._kcp.update(int(self._timeline.now * 1000))
        self._kcp.flush()

    def _transmit(self, _: object, data: bytes) -> None:
        size, (copies, deduplicated) = len(data) + TAG_SIZE, self._repeats
        self.bytes_sent += copies * size
        arrivals = [
            at for _ in range(copies) for at in self._out.arrivals(size, self._timeline.now)
        ]
        for at in sorted(arrivals)[: 1 if deduplicated else None]:
            self._timeline.at(at, partial(self.other._receive, data))

    def _receive(self, data: bytes) -> None:
        self._kcp.update(int(self._timeline.now * 1000))
        self._kcp.receive(data)
        for message in self._kcp.get_all_received():
            self._hear(bytes(message))
        self._kcp.flush()


class KcpRoom(VirtualClock):
    def __init__(self, link: Conditions, seed: int, repeats: Repeats) -> None:
        super().__init__()
        self._repeats = repeats
        self.latencies_s: list[float] = []
        self.relay_ends: list[_KcpEnd] = []
        self.client_ends: list[_KcpEnd] = []
        self._open: list[Entry] = []
        for seat in range(SEATS):
            self._connect(seat, link, random.Random(f"{seed} {seat}"))
        self._close_frame()
        self._tick_ends()

    def _connect(self, seat: int, link: Conditions, rng: random.Random) -> None:
        issued_at: deque[float] = deque()

        def issue(command: Command) -> None:
            issued_at.append(self.now)
            client.write(encode(command, 0))

        def hear_frame(frame: bytes) -> None:
            for who, _ in LogReader().read(frame, len(frame)) or ():
                if who == seat:
                    self.latencies_s.append(self.now - issued_at.popleft())

        up, down = (SimulatedLink(link, rng.getrandbits(32)) for _ in range(2))
        client = _KcpEnd(self, up, self._repeats, hear_frame)
        relay = _KcpEnd(
            self, down, self._repeats, lambda command: self._open.append((seat, command))
        )
        client.other, relay.other = relay, client
        self.client_ends.append(client)
        self.relay_ends.append(relay)
        keep_busy(self, rng, issue)

    def _close_frame(self) -> None:
        frame, self._open = pack_frame(self._open), []
        for end in self.relay_ends:
            end.write(frame)
        self.at(self.now + TICK_S, self._close_frame)

    def _tick_ends(self) -> None:
        for end in self.relay_ends + self.client_ends:
            end.flush()
        self.at(self.now + INTERVAL_MS / 1000, self._tick_ends)
