"""The loading screen, shown while images are prepared or the client catches up."""

from game.render import icons, palette
from game.ui.match.toolkit.canvas import CENTRE, HudCanvas, HudFrame
from game.ui.match.toolkit.hit_regions import UiAction, UiActionKind
from game.ui.view_queries import hero_art, place_in_team

_CARD = (184, 236)
_PITCH = 200


def draw_catching_up(canvas: HudCanvas, share: float) -> None:
    x, y = canvas.width / 2, canvas.height / 2

    canvas.glyph("logo", x, y - 30, 130)
    canvas.label(canvas.tr("hud_link.catching_up"), x, y + 72, 26, palette.TRIM)
    _draw_progress(canvas, y + 104, share, canvas.tr("hud_link.catching_up_detail"))


def draw_loading(hud: HudFrame, share: float) -> None:
    canvas, rules, view, names = hud
    x, y = canvas.width / 2, canvas.height / 2 - 80

    canvas.glyph("logo", x, y, 84)
    for hero in view.heroes:
        team, place, size = place_in_team(view, hero)
        left = x + (place - (size - 1) / 2) * _PITCH - _CARD[0] / 2
        top = y + 52 if team else y - 52 - _CARD[1]
        title = rules.heroes[hero.hero].title.say(canvas.language)
        shown = (hero_art(rules, hero.hero), team, names[hero.seat], title)
        canvas.card((left, top, *_CARD), _paint_hero, *shown, hero.seat == view.seat)
    _draw_progress(canvas, y + 324, share, canvas.tr("hud_link.loading_detail"))


def _paint_hero(card: HudCanvas, art: str, team: int, name: str, title: str, own: bool) -> None:
    fill = palette.mix(palette.PANEL, palette.TEAM_DARK[team], 0.3)
    card.plate(card.whole, palette.GOLD if own else palette.TEAM[team], fill, 255)
    card.centred(icons.portrait(art, card.px(168), team), 92, 92)
    card.label(name, 92, 195, 18, palette.GOLD if own else palette.TEXT, width=170)
    card.text(title, 92, 218, 14, palette.TEXT_DIM, CENTRE, width=170)


def _draw_progress(canvas: HudCanvas, top: float, share: float, detail: str) -> None:
    x = canvas.width / 2
    canvas.plate((x - 306, top, 612, 30))
    canvas.bar((x - 300, top + 6, 600, 18), share, palette.TEAM[0])
    canvas.label(f"{share:.0%}", x, top + 15, 14, outline=True)
    canvas.text(detail, x, top + 56, 16, palette.TEXT_DIM, CENTRE)
    box = (x - 90, top + 82, 180, 40)
    canvas.button(box, canvas.tr("hud_menu.leave"), UiAction(UiActionKind.LEAVE))
