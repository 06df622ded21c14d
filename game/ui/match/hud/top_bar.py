"""The top of the HUD: both teams, the score, the clock, the own record and the selected unit."""

from game.logic.model.commands import Slot
from game.logic.model.scene import HeroScene, UnitKind, UnitScene
from game.logic.rules import tooltips
from game.render import palette
from game.render.palette import Colour
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.canvas import LEFT, RIGHT, Box, HudCanvas, HudFrame
from game.ui.match.toolkit.hit_regions import Tip, UiAction, UiActionKind
from game.ui.view_queries import find_hero, hero_art, place_in_team, respawn_s, score_texts, team_of
from game.version import TEAM_SIZE

_PITCH = 50
_SCORE_WIDTH = 212


def teams_box(canvas: HudCanvas) -> Box:
    width = _SCORE_WIDTH + 2 * TEAM_SIZE * _PITCH + 12
    return (canvas.width - width) / 2, 0, width, 63


def draw_teams(hud: HudFrame, followed: int | None, clock: str) -> None:
    canvas, rules, view, names = hud
    middle = canvas.width / 2
    scores = tuple((team.kills, team.towers) for team in view.teams)
    canvas.card((middle - _SCORE_WIDTH / 2, 0, _SCORE_WIDTH, 54), _paint_score, scores, clock)
    units = {unit.id: unit for unit in view.units if unit.kind == UnitKind.HERO}
    for hero in view.heroes:
        team, place, size = place_in_team(view, hero)
        first = _SCORE_WIDTH / 2 + 6 if team else -_SCORE_WIDTH / 2 - 4 - size * _PITCH
        x = middle + first + place * _PITCH
        dead_s = respawn_s(hero, view)
        allied = view.team in (None, team)  # only their ultimates and mana have a place here
        ultimate = hero.abilities[Slot.R] if allied else None
        ready = bool(ultimate and ultimate.rank and ultimate.ready_tick <= view.tick)
        who = (hero.seat, hero_art(rules, hero.hero), names[hero.seat])
        canvas.card((x, 3, 48, 48), _paint_member, *who, dead_s, ready, hero.seat == followed)
        unit = units.get(hero.unit)
        if unit and not dead_s:
            colour = palette.HEALTH if hero.seat == view.seat else palette.TEAM[team]
            health = round(unit.health / unit.max_health, 2)
            mana = round(hero.mana / max(hero.max_mana, 1), 1) if allied else None
            canvas.card((x + 2, 51, 44, 12), _paint_vitals, colour, health, mana)


def _paint_score(card: HudCanvas, scores: tuple[tuple[int, int], ...], clock: str) -> None:
    card.plate((0, -20, card.width, card.height + 20))
    middle = card.width / 2
    card.glyph("sword", middle, 17, 20)
    card.label(clock, middle, 40, 16)
    for team, (kills, towers) in enumerate(scores):
        side = 1 if team else -1
        colour = palette.TEAM_LIGHT[team]
        align = LEFT if team else RIGHT
        card.text(str(kills), middle + side * 20, 17, 22, colour, align, bold=True)
        card.centred(skin.tinted("tower", card.px(20), palette.TEAM[team]), middle + side * 84, 17)
        card.label(str(towers), middle + side * 84, 39, 14, colour)


def _paint_member(
    card: HudCanvas, seat: int, art: str, name: str, dead_s: int, ultimate: bool, followed: bool
) -> None:
    card.disc(24, 24, 48, palette.GOLD if followed else skin.NIGHT)
    card.face(art, team_of(seat), 24, 24, 44, grey=dead_s > 0)
    if dead_s:
        card.label(str(dead_s), 24, 24, 18, outline=True)
    if ultimate:
        card.disc(40, 8, 14, skin.NIGHT)
        card.disc(40, 8, 10, palette.GOOD)
    note = card.tr("hud.ultimate_ready", name=name) if ultimate else name
    card.region(card.whole, UiAction(UiActionKind.FOLLOW, seat), tip=Tip(note=note), solid=False)


def _paint_vitals(card: HudCanvas, colour: Colour, health: float, mana: float | None) -> None:
    card.bar((0, 0, card.width, 7), health, colour)
    if mana is not None:
        card.bar((0, 6, card.width, 5), mana, palette.MANA)


def draw_record(canvas: HudCanvas, hero: HeroScene) -> None:
    record, last_hits, _, _ = score_texts(hero)
    canvas.card((canvas.width - 214, 0, 214, 34), _paint_record, record, last_hits)


def _paint_record(card: HudCanvas, record: str, last_hits: str) -> None:
    card.plate((0, -20, card.width + 20, card.height + 20), palette.BORDER, alpha=225)
    card.glyph("sword", 22, 16, 18)
    card.text(record, 38, 16, 16, bold=True)
    card.region((0, 0, 140, 34), tip=Tip(note=card.tr("hud.record")))
    card.glyph("minion", 158, 16, 18)
    card.text(last_hits, 173, 16, 16, bold=True)
    card.region((140, 0, 74, 34), tip=Tip(note=card.tr("hud.last_hits")))


def draw_selected(hud: HudFrame, unit: UnitScene) -> None:
    canvas, rules, view, names = hud
    hero = find_hero(view, unit.id)
    name = names[hero.seat] if hero else tooltips.name(rules, unit.art, canvas.language)
    level, items = (hero.level, hero.items) if hero else (0, ())
    who, health = (unit.art, unit.team, name, level), (unit.health, unit.max_health)
    canvas.card((8, 8, 270, 78), _paint_selected, who, health, items)


def _paint_selected(
    card: HudCanvas, who: tuple[str, int, str, int], health: tuple[int, int], items: tuple[str, ...]
) -> None:
    art, team, name, level = who
    card.panel(card.whole, palette.BORDER, 225)
    card.face(art, team, 39, 39, 62)
    top = 0 if items else 12
    card.text(name, 78, top + 16, 14, palette.TEAM_LIGHT[team], bold=True, width=180)
    card.bar((78, top + 26, 182, 19), health[0] / max(health[1], 1), palette.TEAM_DARK[team])
    card.label("{} / {}".format(*health), 169, top + 35.5, 16, palette.WHITE, outline=True)
    if level:
        card.disc(60, 60, 22, palette.BACKDROP)
        card.label(str(level), 60, 60, 14)
    for index, item in enumerate(items):
        card.item_slot(item, 78 + index * 27, 47, 25)
