"""The optional Prometheus endpoint. It holds totals only, so no name of a room or player."""

from collections.abc import Callable, Iterator

from prometheus_client import CollectorRegistry, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.metrics_core import Metric
from prometheus_client.registry import Collector

from game.errors import LanestepError
from game.protocol.address import HostPort, parse_listen_address
from server.io.status import RelayStatus

LATE_BUCKETS_MS = (*range(1, 11), 15, 20, 30, 50, 100, 200, 500)


class _StatusCollector(Collector):
    def __init__(self, latest: Callable[[], RelayStatus]) -> None:
        self._latest = latest

    def collect(self) -> Iterator[Metric]:
        status = self._latest()
        yield GaugeMetricFamily("lanestep_rooms", "Open rooms.", status.room_count)
        yield GaugeMetricFamily(
            "lanestep_connections", "Players and spectators.", status.connections
        )
        yield GaugeMetricFamily("lanestep_clock_seconds", "When these were read.", status.at_s)
        yield CounterMetricFamily("lanestep_cpu_seconds", "CPU time of the relay.", status.cpu_s)
        yield CounterMetricFamily("lanestep_datagrams_in", "Received.", status.datagrams_in)
        yield CounterMetricFamily("lanestep_datagrams_out", "Sent.", status.datagrams_out)
        late = status.late_ms
        buckets = [
            (str(bound / 1000), sum(count for ms, count in late.items() if ms <= bound))
            for bound in LATE_BUCKETS_MS
        ]
        yield HistogramMetricFamily(
            "lanestep_frame_late_seconds",
            "How long after its time a frame closed, rounded up to a millisecond.",
            buckets=[*buckets, ("+Inf", late.total())],
            sum_value=sum(ms * count for ms, count in late.items()) / 1000,
        )


def serve_metrics(where: str, latest: Callable[[], RelayStatus]) -> HostPort:
    """A bare port means loopback."""
    address = parse_listen_address(where, "127.0.0.1")
    registry = CollectorRegistry()
    registry.register(_StatusCollector(latest))
    try:
        start_http_server(address.port, address.host, registry)
    except OSError as error:
        raise LanestepError(f"cannot serve metrics on TCP {address}: {error.strerror}") from error
    return address
