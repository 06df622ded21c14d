"""Graphs of the last half minute of the link. Green is good for play, amber is felt, red hurts."""

from collections import deque
from typing import NamedTuple

from game.client.link_stats import LinkStats
from game.render import palette
from game.render.palette import Colour, mix
from game.ui.match.panels.inspector.plot import plot
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.canvas import RIGHT, HudCanvas

SAMPLE_S, SHOWN_S, _GRID_S = 0.25, 30, 10
_RATE_SAMPLES = 4  # traffic is averaged over a second, or single datagrams would show as spikes
_GRAPH, _PLOT, _AXIS = 74, 32, 12
GRAPHS_HEIGHT = 4 * _GRAPH + _AXIS
_UP, _DOWN = palette.MAGIC, palette.TEAM_LIGHT[0]  # neither good nor bad
_UNITS = {"round_trip": " ms", "loss": "%", "delay": " ms", "traffic": " kB/s"}
_SHADES = {
    colour: mix(skin.NIGHT, colour, 0.25)
    for colour in (_UP, _DOWN, palette.GOOD, palette.WARNING, palette.DANGER)
}


class LinkSample(NamedTuple):
    at_s: float
    rtt_ms: float
    loss_percent: float
    delay_ms: float
    up_kb_s: float
    down_kb_s: float


class Thresholds(NamedTuple):
    """From which values a measurement is amber, and red."""

    felt: float
    bad: float

    def colour(self, value: float) -> Colour:
        if value >= self.bad:
            return palette.DANGER
        return palette.WARNING if value >= self.felt else palette.GOOD


RTT_MS = Thresholds(80, 180)  # the relay marks a player as lagging from 180 too
LOSS_PERCENT = Thresholds(1, 10)
DELAY_MS = Thresholds(110, 200)  # interpolation alone needs a tick, 67 ms


class LinkHistory:
    """It samples while the panel is closed too, so that a lag spike can be looked at afterwards."""

    def __init__(self) -> None:
        self.samples: deque[LinkSample] = deque(maxlen=round(SHOWN_S / SAMPLE_S))
        self._totals: deque[tuple[float, int, int]] = deque(maxlen=_RATE_SAMPLES)

    def sample(self, stats: LinkStats, delay_ms: float, now_s: float) -> None:
        if self._totals and now_s - self._totals[-1][0] < SAMPLE_S:
            return
        if self._totals:
            then_s, up, down = self._totals[0]
            per_s = 1000 * (now_s - then_s)
            rates = (stats.bytes_up - up) / per_s, (stats.bytes_down - down) / per_s
            self.samples.append(LinkSample(now_s, stats.rtt_ms, 100 * stats.loss, delay_ms, *rates))
        self._totals.append((now_s, stats.bytes_up, stats.bytes_down))


def paint_graphs(card: HudCanvas, samples: tuple[LinkSample, ...]) -> None:
    times, rtt, loss, delay, up, down = zip(*samples, strict=True)
    edges = [max(card.width * (1 - (times[-1] - at) / SHOWN_S), 0) for at in times]
    spans = list(zip([max(edges[0] - 3, 0), *edges], edges, strict=False))
    for index, (key, values, reading, ceiling, thresholds) in enumerate(
        (
            ("round_trip", rtt, f"{rtt[-1]:.0f} ms", 100, RTT_MS),
            ("loss", loss, f"{loss[-1]:.1f}%", 5, LOSS_PERCENT),
            ("delay", delay, f"{delay[-1]:.0f} ms", 100, DELAY_MS),
        )
    ):
        top, colours = index * _GRAPH, [thresholds.colour(value) for value in values]
        card.text(reading, card.width, top + 9, 15, colours[-1], RIGHT, bold=True)
        _paint_graph(card, top, key, spans, ceiling, [(values, colours)])
    top = 3 * _GRAPH
    width = card.text(f"↓ {down[-1]:.1f} kB/s", card.width, top + 9, 15, _DOWN, RIGHT, bold=True)
    card.text(f"↑ {up[-1]:.1f}", card.width - width - 10, top + 9, 15, _UP, RIGHT, bold=True)
    curves = [(down, [_DOWN] * len(down)), (up, [_UP] * len(up))]
    _paint_graph(card, top, "traffic", spans, 2, curves)
    for ago_s in range(0, SHOWN_S + 1, _GRID_S):
        label = card.tr("inspector.ago", seconds=ago_s) if ago_s else card.tr("inspector.now")
        share = 1 - ago_s / SHOWN_S
        card.text(label, card.width * share, card.height - 8, 12, palette.TEXT_DIM, share)


def _paint_graph(
    card: HudCanvas,
    top: float,
    key: str,
    spans: list[tuple[float, float]],
    ceiling: float,
    curves: list[tuple[tuple[float, ...], list[Colour]]],
) -> None:
    card.text(card.tr(f"inspector.{key}"), 0, top + 9, 14, bold=True)
    about = card.tr(f"inspector.about_{key}")
    card.text(about, 0, top + 26, 13, palette.TEXT_DIM, width=card.width)
    while ceiling < max(max(values) for values, _ in curves):
        ceiling *= 2
    top += _GRAPH - _PLOT - 5
    with plot(card, (0, top, card.width, _PLOT)) as area:
        for values, colours in curves:
            for (left, right), value, colour in zip(spans, values, colours, strict=True):
                height = 2 + (_PLOT - 2) * value / ceiling
                box = left, _PLOT - height, right - left + 1
                area.fill((*box, height + 1), _SHADES[colour])
                area.fill((*box, 2), colour)
        for ago_s in range(_GRID_S, SHOWN_S, _GRID_S):
            area.fill((card.width * (1 - ago_s / SHOWN_S), 0, 1, _PLOT), palette.BORDER)
    card.text(f"{ceiling:g}{_UNITS[key]}", 3, top + 8, 12, palette.TEXT_DIM, outline=True)
