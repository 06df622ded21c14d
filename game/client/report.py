"""The report that `join --report` writes. It watches a client from outside, as a test would."""

import math
from collections.abc import Sequence

from game.client.client import Client
from game.client.sync.command_queue import IssuedCommand
from game.client.sync.match_stream import MatchStream


class ClientReport:
    """Times the commands and frames of a client's latest match."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._restart(None)
        client.after_pump.append(self._sample)

    def _restart(self, stream: MatchStream | None) -> None:
        self.latencies_s: list[float] = []  # from issuing each command to receiving its frame
        self.longest_wait_s = 0.0  # between two new frames
        self._stream, self._first, self._tick, self._frame_at = stream, 0, 0, 0.0
        self._in_flight: list[IssuedCommand] = []

    def _sample(self) -> None:
        if self._client.match is None:
            return
        stream, now = self._client.match.stream, self._client.connection.clock.now
        if stream is not self._stream:
            self._restart(stream)
        if stream.newest_tick > self._tick:
            if self._tick > stream.start.tick:
                self.longest_wait_s = max(self.longest_wait_s, now - self._frame_at)
            self._tick, self._frame_at = stream.newest_tick, now
        for command in self._in_flight[: stream.commands.first - self._first]:
            self.latencies_s.append(now - command.at)
        self._first, self._in_flight = stream.commands.first, list(stream.commands.in_flight)

    def summary(self) -> dict[str, object]:
        client, match, latencies_s = self._client, self._client.match, self.latencies_s
        return {
            "seat": match.seat if match else None,
            "tick": match.tick if match else 0,
            "hash": match.state_hash().hex() if match else None,
            "winner": match.winner if match else None,
            "desyncs": client.desyncs,
            "commands_sent": len(latencies_s) + len(self._in_flight),
            "commands_applied": len(latencies_s),
            "latency_ms": spread(latencies_s, 1000),
            "longest_wait_ms": round(1000 * self.longest_wait_s, 1),
            "bytes_up": client.stats.bytes_up,
            "bytes_down": client.stats.bytes_down,
        }


def percentile(values: Sequence[float], percent: float) -> float:
    """By nearest rank, and 0 for no values."""
    return sorted(values)[max(math.ceil(len(values) * percent / 100), 1) - 1] if values else 0.0


def spread(values: Sequence[float], scale: float = 1.0) -> dict[str, float]:
    return {f"p{p}": round(scale * percentile(values, p), 1) for p in (50, 99)}
