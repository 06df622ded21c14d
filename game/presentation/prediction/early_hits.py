"""Hit prediction: an attack or a cast that cannot be dodged lands without waiting for the server.

Its missile and its impact are shown on the own hero's clock. Damage, health and deaths are always
the server's. The longer the round trip, the likelier a hit that never happened, hence the limit.
"""

from dataclasses import dataclass

from game.logic.combat.attacks import missile_step_mm
from game.logic.combat.targeting import can_attack
from game.logic.model.commands import Command, CommandKind
from game.logic.model.geometry import approach, within
from game.logic.model.scene import (
    Action,
    EffectScene,
    Event,
    EventKind,
    HeroScene,
    Shape,
    UnitScene,
)
from game.logic.model.team_view import view_effect_id
from game.logic.rules import Rules
from game.logic.rules.abilities import Homing, Target
from game.logic.state.slots import shown_ability
from game.presentation.view import View
from game.version import TICK_RATE

MAX_ROUND_TRIP_MS = 220  # as in Overwatch
_EARLIEST_TICKS, _LATEST_TICKS = -1, 4  # the true missile leaves this near to the predicted one
_KEPT_TICKS = 5 * TICK_RATE  # longer than any missile flies


@dataclass(slots=True)
class SureHit:
    """One attack or cast, from its command until its true missile is gone."""

    name: str
    is_attack: bool
    target: int
    step_mm: int  # of its missile; 0 if it has none
    strike_tick: int
    struck: bool = False
    missile: EffectScene | None = None


def sure_hit(rules: Rules, hero: HeroScene, command: Command, strike_tick: int) -> SureHit | None:
    """For a command that starts a wind-up. None unless it then hits one chosen unit."""
    if command.kind is CommandKind.ATTACK:
        key = hero.form or hero.hero
        return SureHit(key, True, command.target, missile_step_mm(rules.weapons[key]), strike_tick)
    ability = shown_ability(rules, hero, command.slot)
    step = ability.steps[0]
    if isinstance(step, Homing) and not step.blast_mm:
        step_mm = step.speed_mm_s // TICK_RATE
    elif isinstance(step, Target):
        step_mm = 0
    else:
        return None
    return (
        SureHit(ability.key, False, command.target, step_mm, strike_tick)
        if command.target
        else None
    )


class EarlyHits:
    """Draws the sure hits ahead of time, and hides their true missiles."""

    def __init__(self) -> None:
        self.hits: list[SureHit] = []

    def on_command(self, command: Command, tick: int) -> None:
        """Any other order that runs by then cancels an attack's wind-up."""
        if command.kind in (CommandKind.LEARN, CommandKind.BUY, CommandKind.SELL):
            return
        kept = command.target if command.kind is CommandKind.ATTACK else 0
        self.hits = [
            hit
            for hit in self.hits
            if hit.struck or not hit.is_attack or hit.target == kept or hit.strike_tick < tick
        ]

    def interrupt(self) -> None:
        self.hits = [hit for hit in self.hits if hit.struck]

    def update(
        self, view: View, own: UnitScene, command_tick: float, elapsed_ticks: float
    ) -> tuple[tuple[EffectScene, ...], list[Event]]:
        """The effects to draw, and the events that are now predicted."""
        self.hits = [hit for hit in self.hits if view.tick < hit.strike_tick + _KEPT_TICKS]
        if not self.hits:
            return view.effects, []
        living = {unit.id: unit for unit in view.units if unit.action is not Action.DEAD}
        landed = {it[1:3] + it[6:7] for it in view.events if it.what is EventKind.IMPACT}
        events: list[Event] = []
        for hit in self.hits:
            target = living.get(hit.target)
            due = not hit.struck and command_tick >= hit.strike_tick
            hit.struck |= due
            missed = target and target.team != own.team and not can_attack(own, target)
            if target is None or missed or (not due and (own.id, hit.target, hit.name) in landed):
                hit.missile = None
            elif due:
                events += _strike(hit, own, target)
            elif hit.missile:
                events += _fly(hit, hit.missile, target, elapsed_ticks)
        true = [it for it in view.effects if it.source != own.id or not self._is_drawn_early(it)]
        return (*true, *[hit.missile for hit in self.hits if hit.missile]), events

    def _is_drawn_early(self, effect: EffectScene) -> bool:
        return any(
            (hit.name, hit.target) == (effect.art, effect.target)
            and _EARLIEST_TICKS <= effect.start_tick - hit.strike_tick <= _LATEST_TICKS
            for hit in self.hits
        )


def _strike(hit: SureHit, own: UnitScene, target: UnitScene) -> list[Event]:
    tick, seen_by = hit.strike_tick, own.seen_by
    attack = Event(EventKind.ATTACK, own.id, target.id, own.x, own.y, 0, hit.name, seen_by)
    events = [attack] if hit.is_attack else []
    if not hit.step_mm:
        return [*events, _impact(own.id, hit.name, target)]
    key = view_effect_id(hit.name, own.id, target.id, tick, tick)
    head = key, hit.name, Shape.MISSILE, own.team, own.id, own.x, own.y, target.x, target.y, 0
    hit.missile = EffectScene(
        *head, tick, tick, tick + _KEPT_TICKS, seen_by, target.id, hit.step_mm
    )
    return events


def _fly(hit: SureHit, missile: EffectScene, target: UnitScene, ticks: float) -> list[Event]:
    to = target.x, target.y
    x, y = approach((missile.x, missile.y), to, round(hit.step_mm * ticks))
    if within((x, y), to, target.radius):
        hit.missile = None
        return [_impact(missile.source, hit.name, target)]
    hit.missile = missile._replace(x=x, y=y, to_x=target.x, to_y=target.y)
    return []


def _impact(source: int, name: str, target: UnitScene) -> Event:
    return Event(EventKind.IMPACT, source, target.id, target.x, target.y, 0, name, target.seen_by)
