"""Says when a bot stands in for an idle player: to them in a banner, and to all in the chat."""

from collections.abc import Iterator

from game.render import palette
from game.ui.match.toolkit.canvas import HudCanvas, HudFrame
from game.ui.view_queries import own_hero


class IdleNotices:
    def __init__(self) -> None:
        self._idle: set[int] | None = None  # seats

    def update(self, hud: HudFrame) -> Iterator[str]:
        """The chat's new lines. The relay announces a player who leaves."""
        before, self._idle = self._idle, {hero.seat for hero in hud.view.heroes if hero.idle}
        if before is None:
            return  # the relay has said whom the match starts without
        for hero in hud.view.heroes:
            if hero.idle and hero.seat not in before:
                yield hud.canvas.tr("hud_idle.began", name=hud.names[hero.seat])
            elif hero.seat in before and not hero.bot:
                yield hud.canvas.tr("hud_idle.ended", name=hud.names[hero.seat])

    def draw(self, hud: HudFrame) -> None:
        canvas, hero = hud.canvas, own_hero(hud.view)
        if hero and hero.idle and hud.view.winner is None:
            canvas.card((canvas.width / 2 - 380, canvas.height - 340, 760, 48), _paint_banner)


def _paint_banner(card: HudCanvas) -> None:
    card.ribbon(card.whole, palette.WARNING, 230)
    card.label(card.tr("hud_idle.own"), card.width / 2, 24, 20, palette.WARNING)
