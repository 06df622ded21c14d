"""Draws the tutorial's instruction, and points at what it is about."""

from game.logic.model.scene import HeroScene
from game.logic.rules import tooltips
from game.logic.state.slots import shown_ability
from game.render import palette
from game.ui.keys import SLOT_CONTROLS
from game.ui.match.hud.instructions import Bindings
from game.ui.match.hud.waypoint import point_at_hud, point_at_map
from game.ui.match.panels.shop.window import shop_box
from game.ui.match.panels.tutorial.guide import DONE, TutorialGuide
from game.ui.match.panels.tutorial.steps import STEPS, Instruction
from game.ui.match.renderer import MatchRenderer
from game.ui.match.toolkit.canvas import LINE_SPACING, HudCanvas
from game.ui.match.toolkit.hit_regions import UiAction, UiActionKind

_PLACE = 8, 150, 540  # left, top and width. The lane runs from bottom left to top right
_WIDTH_UNDER_SHOP = 760
_PAD, _SIZE, _HEADING = 18, 22, 50


def instruction_text(
    renderer: MatchRenderer, instruction: Instruction, hero: HeroScene, bindings: Bindings
) -> str:
    rules, language, values = renderer.rules, bindings.settings.language, {}
    if instruction.slot is not None:
        values["key"] = bindings.labels[SLOT_CONTROLS[instruction.slot]]
        ability = shown_ability(rules, hero, instruction.slot).key
        values["ability"] = tooltips.name(rules, ability, language)
    if instruction.item:
        values["item"] = tooltips.name(rules, instruction.item, language)
    return bindings.instruction(f"tutorial.{instruction.key}", **values)


def draw_tutorial(
    renderer: MatchRenderer,
    guide: TutorialGuide,
    hero: HeroScene,
    bindings: Bindings,
    shop_open: bool,
    now_s: float,
) -> None:
    """Call it after the HUD and the shop are drawn, since it points at their hit regions."""
    canvas, instruction = renderer.canvas, guide.instruction
    if instruction is None:
        return
    if instruction.place and not shop_open:
        point_at_map(canvas, renderer.camera, renderer.minimap, instruction.place, now_s)
    rects = {region.left: region.rect for region in canvas.regions}  # the topmost of each
    if button := next((it for it in instruction.buttons if it in rects), None):
        point_at_hud(canvas, rects[button], now_s)
    words = instruction_text(renderer, instruction, hero, bindings)
    left, top, width = _under_shop(canvas) if shop_open else _PLACE
    height = (
        _HEADING + len(canvas.lines(words, _SIZE, width - 2 * _PAD)) * _SIZE * LINE_SPACING + 12
    )
    shown = guide.index, guide.step, words, instruction.score, instruction == DONE
    canvas.card((left, top, width, height), _paint_card, *shown)


def _under_shop(canvas: HudCanvas) -> tuple[float, float, float]:
    _, top, _, height = shop_box(canvas)
    return (canvas.width - _WIDTH_UNDER_SHOP) / 2, top + height + 4, _WIDTH_UNDER_SHOP


def _paint_card(
    card: HudCanvas, index: int, step: str, words: str, score: tuple[int, int] | None, done: bool
) -> None:
    colour = palette.GOOD if done else palette.GOLD
    card.plate(card.whole, colour, alpha=250)
    card.region(card.whole, solid=False)
    title = card.tr(f"tutorial_step.{step}")
    right = _PAD + card.text(title, _PAD, 22, 18, colour, bold=True)
    if done:
        card.glyph("check", right + 18, 22, 20)
    elif score:
        card.text("{} / {}".format(*score), right + 14, 22, 18, bold=True)
    pitch = (card.width - 2 * _PAD + 4) / len(STEPS)
    for number in range(len(STEPS)):
        reached = colour if number == index else palette.TRIM
        ink = reached if number <= index else palette.PANEL_LIGHT
        card.fill((_PAD + number * pitch, 41, pitch - 4, 4), ink)
    card.paragraph(words, _PAD, _HEADING + 2, _SIZE, card.width - 2 * _PAD, palette.TEXT)
    skips = [("skip_all", UiActionKind.SKIP_TUTORIAL), ("skip_step", UiActionKind.SKIP_STEP)]
    for place, (label, kind) in enumerate(skips[: 1 if index == len(STEPS) - 1 else 2], 1):
        box = (card.width - _PAD + 6 - place * 122, 9, 116, 26)
        card.button(box, card.tr(f"tutorial.{label}"), UiAction(kind), 14)
