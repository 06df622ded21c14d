"""The lobby's row of spells, of which a player takes one beside Blink."""

from collections.abc import Callable
from functools import partial

from game.logic.rules import Rules, tooltips
from game.render import palette
from game.ui.canvas import LINE_SPACING
from game.ui.keys import Control, key_label
from game.ui.screens.page import Page

_LEFT, _TOP, _WIDTH = 346, 576, 230


def spell_of(rules: Rules, picked: str) -> str:
    """The spell that a match would give for that pick."""
    return picked if picked in rules.spells else rules.spells[0]


def compose_spells(page: Page, rules: Rules, picked: str, choose: Callable[[str], None]) -> None:
    canvas, settings, chosen = page.canvas, page.app.settings, spell_of(rules, picked)
    name, key = tooltips.name(rules, chosen, settings.language), settings.keys[Control.SPELL]
    words = page.app.text("lobby.spell", key=key_label(key), spell=name)
    canvas.text(words, (_LEFT, _TOP - 13), 14, palette.TRIM, width=_WIDTH)
    pitch = min(46, _WIDTH / len(rules.spells))
    side = pitch - 6
    for index, spell in enumerate(rules.spells):
        box = (_LEFT + index * pitch, _TOP, side, side)
        canvas.icon(spell, (box[0] + side / 2, _TOP + side / 2), side)
        if spell != chosen:
            canvas.plate(box, palette.BACKDROP, 110, radius=1)
        action = partial(choose, spell)
        page.widgets.button(f"spell.{spell}", box, "", action, "tile", selected=spell == chosen)
        if page.widgets.hovers(box):
            _explain(page, rules, spell)


def _explain(page: Page, rules: Rules, spell: str) -> None:
    """Above the row, and clear of the abilities' buttons, which are drawn over all else."""
    canvas, language, width = page.canvas, page.app.settings.language, _WIDTH + 8
    lines = canvas.lines(tooltips.tooltip(rules, spell, language), 14, width - 24)[:9]
    height = 58 + len(lines) * 14 * LINE_SPACING
    left, top = _LEFT + 8, _TOP - 26 - height
    canvas.plate((_LEFT - 4, top, width, height), palette.INK, 245, palette.TRIM)
    name = tooltips.name(rules, spell, language)
    canvas.text(name, (left, top + 19), 17, palette.GOLD, bold=True, width=width - 24)
    cost = tooltips.cost_line(rules, spell, language)
    canvas.text(cost, (left, top + 40), 13, palette.TEAM_LIGHT[0], width=width - 24)
    canvas.paragraph("\n".join(lines), (left, top + 61), width - 24, 14, palette.TEXT)
