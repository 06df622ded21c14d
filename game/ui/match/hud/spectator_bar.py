"""A spectator's choice of vision and camera."""

from game.logic.model.scene import NEUTRAL
from game.protocol.messages import MemberInfo, RoomState
from game.render import palette
from game.ui.match.hud.minimap import SIDE
from game.ui.match.toolkit.canvas import HudCanvas
from game.ui.match.toolkit.hit_regions import Tip, UiAction, UiActionKind

VISIONS = {0: "common.team_0", None: "hud.both", 1: "common.team_1"}


def draw_spectator_bar(
    canvas: HudCanvas, vision: int | None, following: bool, directed: bool
) -> None:
    box = (canvas.width - 340, canvas.height - SIDE - 134, 332, 110)
    canvas.card(box, _paint_spectator_bar, vision, following, directed)


def draw_spectator_limit(canvas: HudCanvas, room: RoomState, me: MemberInfo) -> None:
    """Under state sync, says what the spectator is held to."""
    if me.view is not None:
        words = canvas.tr(f"state_sync.sees_{me.view}")
    else:
        key = "state_sync.waiting" if me.wants_seat else "state_sync.delayed"
        words = canvas.tr(key, seconds=room.spectator_delay_s)
    canvas.card((canvas.width - 340, canvas.height - SIDE - 200, 332, 60), _paint_limit, words)


def _paint_limit(card: HudCanvas, words: str) -> None:
    card.panel(card.whole, palette.BORDER)
    card.paragraph(words, 14, 10, 14, 306, palette.WARNING)


def _paint_spectator_bar(
    card: HudCanvas, vision: int | None, following: bool, directed: bool
) -> None:
    card.panel(card.whole, palette.BORDER)
    card.glyph("eye", 24, 28, 22)
    for index, (team, words) in enumerate(VISIONS.items()):
        action = UiAction(UiActionKind.VISION, NEUTRAL if team is None else team)
        box = (44 + index * 94, 12, 90, 34)
        card.button(box, card.tr(words), action, 15, lit=team == vision)
    director, free = UiAction(UiActionKind.DIRECTOR), UiAction(UiActionKind.FREE_CAMERA)
    card.button((12, 60, 153, 38), card.tr("hud.director"), director, 15, lit=directed)
    box = (169, 60, 153, 38)
    card.button(box, card.tr("hud.free_camera"), free, 15, lit=not (following or directed))
    card.region(box, free, tip=Tip(note=card.tr("hud.spectating")))
