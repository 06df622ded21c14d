"""Hints in a match. Each shows when it is useful, until it is carried out or dismissed."""

from collections.abc import Callable

from msgspec.structs import replace

from game.logic.combat.targeting import can_attack
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.geometry import within
from game.logic.model.scene import HeroScene, UnitKind, UnitScene
from game.presentation.view import View
from game.render import palette
from game.ui.app import App
from game.ui.match.hud.instructions import Bindings
from game.ui.match.hud.minimap import SIDE
from game.ui.match.toolkit.canvas import LINE_SPACING, RIGHT, HudCanvas
from game.ui.match.toolkit.hit_regions import UiAction, UiActionKind

READ_S = 14.0  # a hint that stayed this long has been read
_WIDTH, _SIZE = 330, 16


def _enemy_near(view: View, me: UnitScene, kind: UnitKind, reach_mm: int) -> bool:
    return any(
        unit.kind == kind
        and can_attack(me, unit)
        and within((me.x, me.y), (unit.x, unit.y), reach_mm)
        for unit in view.units
    )


# In order of urgency: when each hint applies.
HINTS: dict[str, Callable[[View, HeroScene, UnitScene], bool]] = {
    "move": lambda view, hero, me: True,
    "learn": lambda view, hero, me: hero.skill_points > 0,
    "buy": lambda view, hero, me: not any(hero.items),
    "recall": lambda view, hero, me: (
        hero.abilities[Slot.RECALL].rank > 0 and 0 < me.health < me.max_health / 3
    ),
    "tower": lambda view, hero, me: _enemy_near(view, me, UnitKind.TOWER, 12_000),
    "goal": lambda view, hero, me: True,
    "cast": lambda view, hero, me: _enemy_near(view, me, UnitKind.HERO, 10_000),
    "last_hit": lambda view, hero, me: _enemy_near(view, me, UnitKind.MINION, 9000),
    "camera": lambda view, hero, me: hero.level > 2,
}


class Hints:
    def __init__(self, app: App) -> None:
        self._app = app
        self.current = ""
        self._since_s = 0.0
        self._words = ""
        self._worded: tuple[str, Bindings] | None = None

    def done(self, *hints: str) -> None:
        settings = self._app.settings
        if not settings.hints_seen.issuperset(hints):
            self._app.apply(replace(settings, hints_seen=settings.hints_seen.union(hints)))
        if self.current in hints:
            self.current = ""

    def withdraw(self) -> None:
        """The hint does not count as read, and returns when it next applies."""
        self.current = ""

    def on_command(self, command: Command) -> None:
        """A hint is done once the player issues the command that it is named after."""
        recall = command.kind == CommandKind.CAST and command.slot == Slot.RECALL
        if (hint := "recall" if recall else command.kind.name.lower()) in HINTS:
            self.done(hint)

    def update(self, view: View, hero: HeroScene, me: UnitScene, now_s: float) -> None:
        if self.current and now_s - self._since_s > READ_S:
            self.done(self.current)
        if not self.current:
            unseen = (hint for hint in HINTS if hint not in self._app.settings.hints_seen)
            self.current = next((hint for hint in unseen if HINTS[hint](view, hero, me)), "")
            self._since_s = now_s

    def draw(self, canvas: HudCanvas, bindings: Bindings, now_s: float) -> None:
        if not self.current:
            return
        if (self.current, bindings) != self._worded:
            self._worded = self.current, bindings
            self._words = bindings.instruction(f"hud_hint.{self.current}")
        words = self._words
        height = 76 + len(canvas.lines(words, _SIZE, _WIDTH - 32)) * _SIZE * LINE_SPACING
        box = (canvas.width - _WIDTH - 8, canvas.height - SIDE - 24 - height, _WIDTH, height)
        canvas.card(box, _paint_hint, words, alpha=(now_s - self._since_s) * 4)


def _paint_hint(card: HudCanvas, words: str) -> None:
    card.plate(card.whole, palette.GOLD)
    card.region(card.whole, solid=False)
    card.text(card.tr("hud_hint.title"), 16, 22, 16, palette.GOLD, bold=True)
    card.button((_WIDTH - 38, 9, 28, 26), "×", UiAction(UiActionKind.DISMISS_HINT), 18)
    bottom = card.paragraph(words, 16, 40, _SIZE, _WIDTH - 32, palette.TEXT)
    label = card.tr("hud_hint.no_more")
    width = card.text(label, _WIDTH - 16, bottom + 17, 14, palette.TEXT_DIM, RIGHT)
    box = (_WIDTH - 22 - width, bottom + 5, width + 12, 24)
    card.region(box, UiAction(UiActionKind.DISMISS_ALL_HINTS))
