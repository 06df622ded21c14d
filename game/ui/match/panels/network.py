"""The F3 panel: graphs of the connection, and switches for prediction and a simulated link."""

from collections import deque
from typing import NamedTuple

import pygame

from game.client.link_model import FAULT_PROFILES, GRADED_PROFILES
from game.client.link_stats import LinkStats
from game.presentation.prediction.modes import PredictMode
from game.render import palette
from game.render.palette import Colour
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.canvas import RIGHT, HudCanvas
from game.ui.match.toolkit.hit_regions import Tip, UiAction, UiActionKind

SAMPLE_S = 0.25
SAMPLES = 120
WIDTH = 380
_RATE_SAMPLES = 4  # traffic is averaged over a second, or single datagrams would show as spikes
_GRAPH = 74
_ROW = 34  # from one row of switches to the next
_Choice = tuple[str, str, str]  # a switch's value, label and tooltip


class Sample(NamedTuple):
    rtt_ms: float
    loss_percent: float
    delay_ms: float
    up_kb_s: float
    down_kb_s: float


class NetworkPanel:
    """It samples while closed too, so that a lag spike is still in the graph when it opens."""

    def __init__(self) -> None:
        self.open = False
        self.samples: deque[Sample] = deque(maxlen=SAMPLES)
        self._totals: deque[tuple[float, int, int]] = deque(maxlen=_RATE_SAMPLES)

    def sample(self, stats: LinkStats, delay_ms: float, now_s: float) -> None:
        if self._totals and now_s - self._totals[-1][0] < SAMPLE_S:
            return
        if self._totals:
            then_s, up, down = self._totals[0]
            per_s = 1000 * (now_s - then_s)
            rates = (stats.bytes_up - up) / per_s, (stats.bytes_down - down) / per_s
            self.samples.append(Sample(stats.rtt_ms, 100 * stats.loss, delay_ms, *rates))
        self._totals.append((now_s, stats.bytes_up, stats.bytes_down))

    def draw(self, canvas: HudCanvas, predict: PredictMode | None, profile: str | None) -> None:
        """None leaves out that row of switches."""
        rows = sum(switch is not None for switch in (predict, profile))
        graphs = 44 + 4 * _GRAPH
        height = graphs + 6 + 58 * rows + 22 * (predict is not None) + _ROW * (profile is not None)
        canvas.card((8, 94, WIDTH, height), _paint_switches, graphs, predict, profile)
        if self.samples:
            canvas.card((20, 132, WIDTH - 24, 4 * _GRAPH), _paint_graphs, tuple(self.samples))


def _paint_switches(
    card: HudCanvas, top: float, predict: PredictMode | None, profile: str | None
) -> None:
    card.panel(card.whole, palette.BORDER, 232)
    card.text(card.tr("hud_net.title"), 12, 21, 16, palette.TRIM, bold=True)
    card.button((WIDTH - 38, 8, 28, 26), "×", UiAction(UiActionKind.NETWORK_PANEL), 18)
    if predict is not None:
        modes = [(mode.value, mode.value, card.tr(f"hud_predict.{mode}")) for mode in PredictMode]
        _paint_title(card, top, "prediction")
        _paint_row(card, top, UiActionKind.PREDICT, modes, predict.value)
        card.text(card.tr("hud_net.ghost"), 12, top + 66, 14, palette.TEXT_DIM, width=WIDTH - 24)
        top += 80
    if profile is not None:
        links = [("", card.tr("hud_net.direct"), "")]
        for name, link in GRADED_PROFILES.items():
            figures = {"delay": link.delay_ms, "jitter": link.jitter_ms, "loss": link.loss_percent}
            links.append((name, name, card.tr("hud_net.link", **figures)))
        faults = [(name, name, card.tr(f"hud_net.{name}")) for name in FAULT_PROFILES]
        _paint_title(card, top, "profile")
        _paint_row(card, top, UiActionKind.IMPAIR, links, profile)
        _paint_row(card, top + _ROW, UiActionKind.IMPAIR, faults, profile)


def _paint_title(card: HudCanvas, top: float, title: str) -> None:
    card.text(card.tr(f"hud_net.{title}"), 12, top + 10, 14, palette.TEXT_DIM)


def _paint_row(
    card: HudCanvas, top: float, kind: UiActionKind, choices: list[_Choice], chosen: str
) -> None:
    widths = [card.measure(label, 14, True) for _, label, _ in choices]
    left, spare = 12.0, (WIDTH - 20 - sum(widths)) / len(choices)
    for (name, label, note), width in zip(choices, widths, strict=True):
        box, action = (left, top + 22, width + spare - 4, 30), UiAction(kind, name=name)
        left += width + spare
        card.button(box, label, action, 14, lit=name == chosen)
        if note:
            card.region(box, action, tip=Tip(note=note))


def _paint_graphs(card: HudCanvas, samples: tuple[Sample, ...]) -> None:
    rtt, loss, delay, up, down = zip(*samples, strict=True)
    traffic = f"↑ {up[-1]:.1f}  ↓ {down[-1]:.1f} kB/s"
    graphs = (
        ("round_trip", f"{rtt[-1]:.0f} ms", 50, ((rtt, palette.GOOD),)),
        ("loss", f"{loss[-1]:.1f}%", 5, ((loss, palette.DANGER),)),
        ("delay", f"{delay[-1]:.0f} ms", 100, ((delay, palette.WARNING),)),
        ("traffic", traffic, 2, ((up, palette.MAGIC), (down, palette.TEAM_LIGHT[0]))),
    )
    for index, (title, reading, ceiling, curves) in enumerate(graphs):
        top = index * _GRAPH
        while ceiling < max(max(values) for values, _ in curves):
            ceiling *= 2
        card.text(card.tr(f"hud_net.{title}"), 0, top + 10, 14, palette.TEXT_DIM)
        card.text(reading, card.width, top + 10, 14, curves[-1][1], RIGHT, bold=True)
        plot = card.rect((0, top + 22, card.width, _GRAPH - 28))
        card.frame.fill(plot, skin.NIGHT)
        card.frame.fill((*plot.midleft, plot.width, 1), palette.PANEL_LIGHT)
        card.text(str(ceiling), 3, top + 30, 12, palette.TEXT_DIM)
        for values, colour in curves:
            _paint_curve(card, plot.inflate(-2, -4), values, ceiling, colour)


def _paint_curve(
    card: HudCanvas, plot: pygame.Rect, values: tuple[float, ...], ceiling: float, colour: Colour
) -> None:
    step = plot.width / (SAMPLES - 1)
    points = [
        (plot.right - age * step, plot.bottom - plot.height * value / ceiling)
        for age, value in enumerate(reversed(values))
    ]
    card.frame.line(points, colour, card.px(1.6))
