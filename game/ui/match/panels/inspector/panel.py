"""The inspector's panel, and its switches for prediction and a simulated link."""

from collections.abc import Sequence
from itertools import islice

from game.client.client import Client
from game.client.link_model import FAULT_PROFILES, GRADED_PROFILES
from game.client.match_trace import Agreement, MatchTrace
from game.presentation.mirror import Perspective
from game.presentation.prediction.modes import PredictMode
from game.render import palette
from game.ui.match.hud.hero_bar import HEIGHT as BAR_HEIGHT
from game.ui.match.panels.inspector.graphs import GRAPHS_HEIGHT, LinkHistory, paint_graphs
from game.ui.match.panels.inspector.hash_light import paint_hash
from game.ui.match.panels.inspector.tick_strip import (
    SHOWN_TICKS,
    StripRow,
    paint_tick_strip,
    strip_height,
)
from game.ui.match.toolkit.canvas import Box, HudCanvas
from game.ui.match.toolkit.hit_regions import Tip, UiAction, UiActionKind
from game.ui.view_queries import team_of

_LEFT, _TOP, _WIDTH, _PAD = 8, 94, 420, 12
_INNER = _WIDTH - 2 * _PAD
_TITLE, _HASH, _PREDICTION, _PROFILES = 42, 46, 72, 94
_GAP = 8  # above the hero's bar
_ROW = 32  # from one row of switches to the next
_Choice = tuple[str, str, str]  # a switch's value, label and tooltip


class Inspector:
    """Shows what the client's `MatchTrace` and `LinkStats` hold."""

    def __init__(self, client: Client, perspective: Perspective) -> None:
        self.open = False
        self.history = LinkHistory()
        self._client, self._perspective = client, perspective
        self._canvas: HudCanvas | None = None

    @property
    def free_left(self) -> float:
        """Where another panel at the left edge may begin."""
        return _LEFT + (_WIDTH + 4) * self.open

    def update(self, delay_ms: float, now_s: float) -> None:
        self.history.sample(self._client.stats, delay_ms, now_s)
        if match := self._client.match:
            match.trace.compares = self.open

    def draw(self, hud: HudCanvas, predict: PredictMode | None, profile: str) -> Box:
        """Returns the place that it took. A spectator has no `predict`."""
        match, names = self._client.match, self._client.names
        assert match
        trace, shown_seat = match.trace, self._perspective.seat
        rows = (
            StripRow(team_of(shown_seat(seat)), seat, it) for seat, it in enumerate(names) if it
        )
        players = tuple(sorted(rows))
        if match.world is None:  # under state sync nobody else's commands arrive
            players = tuple(player for player in players if player.seat == match.seat)
        strip = strip_height(len(players))
        switches = _TITLE + strip + _HASH + GRAPHS_HEIGHT
        height = switches + _PREDICTION * (predict is not None) + _PROFILES
        has_world = match.world is not None
        room = match.header.sync, match.header.lag_compensation_ms
        shown = *room, switches, predict, has_world, profile
        canvas = self._canvas_above_bar(hud, height)
        size = canvas.scale / hud.scale
        canvas.card((_LEFT, _TOP / size, _WIDTH, height), _paint_panel, *shown)
        x, y = _LEFT + _PAD, _TOP / size + _TITLE
        ticks = tuple(islice(trace.ticks, max(len(trace.ticks) - SHOWN_TICKS, 0), None))
        canvas.card((x, y, _INNER, strip), paint_tick_strip, ticks, players, match.seat)
        verdict = canvas.tr("inspector.hash_of_view")
        if has_world:
            verdict = _verdict(canvas, trace, names, match.seat)
        hashed = trace.hash_tick, trace.hash, trace.agreement, verdict
        canvas.card((x, y + strip, _INNER, _HASH), _paint_hash_row, *hashed)
        if samples := tuple(self.history.samples):
            canvas.card((x, y + strip + _HASH, _INNER, GRAPHS_HEIGHT), paint_graphs, samples)
        hud.regions += canvas.regions
        return _LEFT * size, _TOP, _WIDTH * size, height * size

    def _canvas_above_bar(self, hud: HudCanvas, height: float) -> HudCanvas:
        """At a large HUD scale the panel is drawn smaller than the rest, or it would not fit."""
        scale = hud.scale * min((hud.height - BAR_HEIGHT - _TOP - _GAP) / height, 1)
        canvas = self._canvas
        if canvas is None or (canvas.scale, canvas.language) != (scale, hud.language):
            canvas = self._canvas = HudCanvas(hud.frame.size, scale, hud.language)
        canvas.begin(hud.frame)
        return canvas


def _verdict(canvas: HudCanvas, trace: MatchTrace, names: Sequence[str], seat: int | None) -> str:
    if seat is None:
        return canvas.tr("inspector.hash_spectator")
    if (votes := trace.comparison) is None:
        return canvas.tr("inspector.hash_asking")
    concerned = ", ".join(names[other] for other in votes.different or votes.same)
    return canvas.tr(f"inspector.hash_{trace.agreement}", names=concerned)


def _paint_hash_row(
    card: HudCanvas, tick: int, state_hash: bytes, agreement: Agreement, verdict: str
) -> None:
    width = card.text(card.tr("inspector.hash"), 0, 13, 14, bold=True)
    paint_hash(card, width + 10, 13, tick, state_hash, agreement)
    card.text(verdict, 0, 31, 13, palette.TEXT_DIM, width=card.width)


def _paint_panel(
    card: HudCanvas,
    sync: str,
    lag_compensation_ms: int,
    top: float,
    predict: PredictMode | None,
    has_world: bool,
    profile: str,
) -> None:
    card.panel(card.whole, palette.BORDER, 232)
    x = _PAD + card.text(card.tr("inspector.title"), _PAD, 21, 16, palette.TRIM, bold=True) + 14
    key = "sync.button_lag" if lag_compensation_ms else "sync.button"
    scheme = card.tr(key, name=card.tr(f"sync.{sync}"), ms=lag_compensation_ms)
    width = card.text(scheme, x, 21, 15, width=_WIDTH - 44 - x)
    card.region((x, 8, width, 26), tip=Tip(note=card.tr(f"sync.about_{sync}")))
    card.button((_WIDTH - 38, 8, 28, 26), "×", UiAction(UiActionKind.NETWORK_PANEL), 18)
    if predict is not None:
        usable = (mode for mode in PredictMode if mode.in_use(has_world) is mode)
        modes = [(mode.value, mode.value, card.tr(f"hud_predict.{mode}")) for mode in usable]
        _paint_title(card, top, "prediction")
        _paint_row(card, top, UiActionKind.PREDICT, modes, predict.in_use(has_world).value)
        card.text(card.tr("inspector.ghost"), _PAD, top + 63, 13, palette.TEXT_DIM, width=_INNER)
        top += _PREDICTION
    links = [("", card.tr("inspector.direct"), "")]
    for name, link in GRADED_PROFILES.items():
        figures = {"delay": link.delay_ms, "jitter": link.jitter_ms, "loss": link.loss_percent}
        links.append((name, name, card.tr("inspector.link", **figures)))
    faults = [(name, name, card.tr(f"inspector.{name}")) for name in FAULT_PROFILES]
    _paint_title(card, top, "profile")
    _paint_row(card, top, UiActionKind.IMPAIR, links, profile)
    _paint_row(card, top + _ROW, UiActionKind.IMPAIR, faults, profile)


def _paint_title(card: HudCanvas, top: float, title: str) -> None:
    card.text(card.tr(f"inspector.{title}"), _PAD, top + 12, 14, bold=True)


def _paint_row(
    card: HudCanvas, top: float, kind: UiActionKind, choices: list[_Choice], chosen: str
) -> None:
    widths = [card.measure(label, 14, True) for _, label, _ in choices]
    left, spare = float(_PAD), (_INNER + 4 - sum(widths)) / len(choices)
    for (name, label, note), width in zip(choices, widths, strict=True):
        box, action = (left, top + 24, width + spare - 4, 28), UiAction(kind, name=name)
        left += width + spare
        card.button(box, label, action, 14, lit=name == chosen)
        if note:
            card.region(box, action, tip=Tip(note=note))
