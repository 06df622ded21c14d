"""The lab's buttons and sliders. They are described anew whenever what they show may change."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from game.render import palette
from game.render.camera import Pixel
from game.render.palette import Colour
from game.ui.match.panels.inspector.plot import plot
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.canvas import LIT_FILL, Box, HudCanvas
from game.ui.match.toolkit.hit_regions import Tip

_TEXT = 14
_SPACING = 4


class LabButton(NamedTuple):
    key: str
    label: str
    action: Callable[[], object] | None  # None is disabled
    lit: bool = False
    tip: str = ""
    ink: Colour = palette.TEXT
    box: Box = (0, 0, 0, 0)


class LabSlider(NamedTuple):
    key: str
    label: str
    reading: str
    share: float
    on_drag: Callable[[float], object]  # with the share under the mouse
    tip: str
    box: Box


LabWidget = LabButton | LabSlider


def in_a_row(canvas: HudCanvas, box: Box, buttons: Sequence[LabButton]) -> list[LabButton]:
    """Fills the box, and gives a longer label more of it."""
    x, y, width, height = box
    widths = [canvas.measure(button.label, _TEXT, True) for button in buttons]
    spare, placed = (width + _SPACING - sum(widths)) / len(buttons), []
    for button, own in zip(buttons, widths, strict=True):
        placed.append(button._replace(box=(x, y, own + spare - _SPACING, height)))
        x += own + spare
    return placed


def widget_at(canvas: HudCanvas, widgets: Sequence[LabWidget], pixel: Pixel) -> LabWidget | None:
    x, y = pixel[0] / canvas.scale, pixel[1] / canvas.scale
    for widget in widgets:
        left, top, width, height = widget.box
        if top <= y < top + height and left <= x < left + width:
            return widget
    return None


def drag(canvas: HudCanvas, slider: LabSlider, pixel: Pixel) -> None:
    rect = canvas.rect(slider.box).inflate(-canvas.px(12), 0)
    slider.on_drag(min(max((pixel[0] - rect.x) / rect.width, 0), 1))


def paint_as_image(card: HudCanvas, paint: Callable[..., None], *shown: object) -> None:
    """For a card of many items that seldom changes: it then costs a frame one opaque blit."""
    with plot(card, card.whole, palette.BACKDROP) as area:
        paint(area, *shown)


def draw_panel(
    canvas: HudCanvas,
    box: Box,
    widgets: tuple[LabWidget, ...],
    paint: Callable[..., None],
    *shown: object,
) -> None:
    """`paint(card, *shown)` with the widgets on it."""
    canvas.card(box, paint_as_image, _paint_panel, box, widgets, paint, shown)


def draw_hovered(canvas: HudCanvas, widget: LabWidget) -> None:
    if isinstance(widget, LabButton) and widget.action:
        canvas.shade(widget.box, palette.WHITE, 28)
    if widget.tip:
        canvas.region(widget.box, tip=Tip(note=widget.tip))


def _paint_panel(
    card: HudCanvas,
    box: Box,
    widgets: tuple[LabWidget, ...],
    paint: Callable[..., None],
    shown: tuple[object, ...],
) -> None:
    paint(card, *shown)
    for widget in widgets:
        x, y, width, height = widget.box
        place = x - box[0], y - box[1], width, height
        if isinstance(widget, LabButton):
            enabled = widget.action is not None
            card.card(place, _paint_button, widget.label, widget.lit, enabled, widget.ink)
        else:
            card.card(place, _paint_slider, widget.label, widget.reading, widget.share)


def _paint_button(card: HudCanvas, label: str, lit: bool, enabled: bool, ink: Colour) -> None:
    edge = palette.GOLD if lit else palette.BORDER if enabled else palette.PANEL_LIGHT
    fill = LIT_FILL if lit else palette.PANEL_LIGHT
    card.plate(card.whole, edge, fill, 255 if enabled else 120)
    ink = ink if enabled else palette.BORDER
    size = _TEXT + (card.height > 32)
    card.label(label, card.width / 2, card.height / 2, size, ink, width=card.width - 6)


def _paint_slider(card: HudCanvas, label: str, reading: str, share: float) -> None:
    x = 4 + card.text(label, 4, 8, _TEXT, palette.TEXT_DIM)
    card.text(reading, x + 8, 8, _TEXT, bold=True)
    y, length = card.height - 7, card.width - 12
    card.fill((6, y - 2, length, 4), skin.NIGHT)
    card.fill((6, y - 2, length * share, 4), palette.TRIM)
    card.disc(6 + length * share, y, 12, palette.GOLD)
