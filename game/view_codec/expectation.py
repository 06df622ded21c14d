"""What both ends expect of a tick, from the view before it and from where the units now are.

These repeat the logic's common cases. They need not be right: whatever differs is sent.
"""

from collections.abc import Iterable, Sequence

from game.logic.combat.attacks import missile_step_mm
from game.logic.model.geometry import approach, toward, within
from game.logic.model.scene import (
    Action,
    EffectScene,
    Event,
    EventKind,
    Scene,
    Shape,
    TeamScene,
    UnitScene,
    arrival_tick,
)
from game.logic.model.team_view import view_effect_id
from game.logic.rules import Rules
from game.logic.systems.vision import FOG_PERIOD_TICKS, vision_map

_MISSILE, _ATTACKING, _DEAD, _ATTACK = Shape.MISSILE, Action.ATTACK, Action.DEAD, EventKind.ATTACK
_new = tuple.__new__


Hit = tuple[int, int, str]  # the source, target and name of an attack or a missile that is due


class Expectation:
    """The hits and effects that should follow from one view."""

    def __init__(
        self, before: Scene, earlier: dict[int, UnitScene], now: dict[int, UnitScene]
    ) -> None:
        self.before, self.earlier, self.now = before, earlier, now  # the units, by id
        self.arriving: list[Hit] = []  # missiles that reach their targets
        self.effects = [it for effect in before.effects if (it := self._advance(effect))]

    def striking(self) -> list[Hit]:
        """The attacks whose wind-ups end."""
        tick = self.before.tick + 1
        return [
            (unit.id, unit.target, unit.art)
            for unit in self.before.units
            if unit.strike_tick == tick and unit.action is _ATTACKING
        ]

    def launch(self, events: Iterable[Event], steps_mm: dict[str, int], team: int | None) -> None:
        """Add the missiles of ranged attacks. `steps_mm` is their speed, by the attacker's art."""
        for what, source, target, x, y, _, art, seen_by in events:
            if what is _ATTACK and art in steps_mm and source in self.now and target in self.now:
                tick, side, to = self.before.tick + 1, self.now[source].team, self.now[target]
                if team is None:
                    key = max([effect.id for effect in self.effects], default=0) + 1
                else:
                    key = view_effect_id(art, source, target, tick, tick)
                head = key, art, _MISSILE, side, source, x, y, to.x, to.y, 0
                fired = _new(EffectScene, (*head, tick, tick, 1, seen_by, target, steps_mm[art]))
                if missile := self._advance(fired):
                    self.effects.append(missile)

    def _advance(self, effect: EffectScene) -> EffectScene | None:
        """The effect one tick later, or None if it ends."""
        (
            key,
            art,
            shape,
            side,
            source,
            x,
            y,
            to_x,
            to_y,
            radius,
            start,
            strike,
            end,
            seen_by,
            target,
            step,
        ) = effect
        tick, here, to = self.before.tick + 1, (x, y), (to_x, to_y)
        if shape is not _MISSILE or step <= 0:
            if tick >= end - (key < 0):
                return None
            was, caster = self.earlier.get(source), self.now.get(source)
            if was and caster and key >= 0 and here == to == (was.x, was.y):
                return effect._replace(x=caster.x, y=caster.y, to_x=caster.x, to_y=caster.y)
            return effect
        if target:
            unit = self.now.get(target) or self.earlier.get(target)
            if unit is None:
                return None
            to = unit.x, unit.y
            if within(here, to, step + unit.radius):
                self.arriving.append((source, target, art))
                return None
            if target not in self.now:
                return None
            here = toward(here, to, step)
        elif not end:  # from a hidden caster, so it shows only its next step
            here, to = to, (2 * to_x - x, 2 * to_y - y)
        elif (here := approach(here, to, step)) == to:
            return None
        end = end and arrival_tick(tick, here, to, step)
        head = key, art, shape, side, source, here[0], here[1], to[0], to[1], radius
        return _new(EffectScene, (*head, start, strike, end, seen_by, target, step))


def missile_steps_mm(rules: Rules) -> dict[str, int]:
    """How far the missile of each ranged attacker flies in a tick, by its art."""
    weapons = rules.weapons | {"tower": rules.weapons["tower_outer"]}
    return {art: missile_step_mm(it) for art, it in weapons.items() if it.missile_mm_s}


def expected_teams(
    rules: Rules, team: int | None, before: Scene, units: Sequence[UnitScene]
) -> tuple[TeamScene, ...]:
    """As before, except that the vision map follows from where the team's units are."""
    if (before.tick + 1) % FOG_PERIOD_TICKS and before.units:
        return before.teams
    teams = list(before.teams)
    for side in (0, 1) if team is None else (team,):
        teams[side] = teams[side]._replace(vision=vision_map(rules, units, side))
    return tuple(teams)
