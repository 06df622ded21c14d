"""The most valuable player of a finished match."""

from collections.abc import Callable
from fractions import Fraction

from game.logic.model.scene import HeroScene
from game.presentation.view import View
from game.version import TEAM_SIZE

# What counts, and its weight. Tanking, healing and scouting count, so any role can win it.
_WEIGHTS: tuple[tuple[Callable[[HeroScene], int], int], ...] = (
    (lambda hero: 2 * hero.kills + hero.assists, 6),
    (lambda hero: hero.hero_damage, 4),
    (lambda hero: hero.totals.tower_damage, 3),
    (lambda hero: hero.totals.damage_taken, 2),
    (lambda hero: hero.totals.healing, 2),
    (lambda hero: hero.totals.vision_score, 1),
    (lambda hero: hero.deaths, -3),
)


def most_valuable(view: View) -> HeroScene:
    """The winner with the largest weighted share of the team's totals.

    It is exact, and a tie goes by the unit's id, so a mirrored view names the same hero.
    """
    winners = [hero for hero in view.heroes if hero.seat // TEAM_SIZE == view.winner]

    def score(hero: HeroScene) -> Fraction:
        shares = (
            Fraction(weight * figure(hero), max(sum(map(figure, winners)), 1))
            for figure, weight in _WEIGHTS
        )
        return sum(shares, Fraction())

    return max(winners, key=lambda hero: (score(hero), -hero.unit))
