"""Says why an item is recommended."""

from game.logic.rules import Rules, tooltips
from game.logic.systems.threats import TeamThreat
from game.ui.match.toolkit.canvas import HudCanvas


def reason_text(canvas: HudCanvas, rules: Rules, against: TeamThreat) -> str:
    names = [tooltips.name(rules, hero, canvas.language) for hero in against.heroes]
    heroes = (
        canvas.tr("hud_threat.both", first=names[0], second=names[1]) if names[1:] else names[0]
    )
    return canvas.tr(f"hud_threat.{against.threat}", heroes=heroes)
