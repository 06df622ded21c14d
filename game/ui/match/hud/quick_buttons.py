"""The small buttons beside the minimap, and the frame rate and ping under the own record."""

from collections.abc import Mapping

from game.render import palette
from game.ui.keys import Control
from game.ui.match.hud.minimap import SIDE
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.canvas import RIGHT, HudCanvas
from game.ui.match.toolkit.hit_regions import Tip, UiAction, UiActionKind

CORNER_WIDTH = SIDE + 50  # of the minimap and these buttons
SLOW_MS = 150  # a longer round trip is shown as a warning


def draw_quick_buttons(
    canvas: HudCanvas, fps: float, rtt_ms: float, locked: bool | None, labels: Mapping[Control, str]
) -> None:
    """`locked` is None for a spectator, whose camera has no lock."""
    canvas.card((canvas.width - 168, 36, 160, 22), _paint_rates, round(fps), round(rtt_ms))
    keys = tuple(labels[control] for control in (Control.MENU, Control.CHAT, Control.CAMERA_LOCK))
    box = (canvas.width - CORNER_WIDTH + 4, canvas.height - 100, 32, 100)
    canvas.card(box, _paint_buttons, locked, keys)


def _paint_rates(card: HudCanvas, fps: int, rtt_ms: int) -> None:
    colour = palette.WARNING if rtt_ms > SLOW_MS else palette.TEXT
    card.text(f"{rtt_ms} ms", 160, 11, 14, colour, RIGHT, outline=True)
    card.text(f"{fps} fps", 98, 11, 14, palette.TEXT, RIGHT, outline=True)


def _paint_buttons(card: HudCanvas, locked: bool | None, keys: tuple[str, ...]) -> None:
    buttons = [("menu", UiActionKind.MENU), ("chat", UiActionKind.CHAT)]
    if locked is not None:
        buttons.append(("lock", UiActionKind.CAMERA_LOCK))
    for index, (what, kind) in enumerate(buttons):
        y = 67 - index * 33
        card.plate((0, y, 32, 31), palette.GOLD if what == "lock" and locked else palette.BORDER)
        if what == "menu":
            for line in range(3):
                card.fill((9, y + 9 + 5.5 * line, 14, 2), palette.TEXT)
        else:
            colour = palette.TEXT_DIM if what == "lock" and not locked else palette.WHITE
            card.centred(skin.tinted(what, card.px(20), colour), 16, y + 15)
        note = card.tr(f"hud.{what}_button", key=keys[index])
        card.region((0, y, 32, 31), UiAction(kind), tip=Tip(note=note))
