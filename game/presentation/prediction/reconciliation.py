"""The own hero under state sync: client-side prediction with server reconciliation.

Each update says which commands it holds. `extrapolation` runs the others again on top of it, each
on the tick that it is stamped for. Since that tick is known, more can be predicted than under
lockstep: mana and cooldowns, dashes and blinks, and hits that cannot be dodged.
"""

import math

from game.logic.model.commands import Command
from game.logic.model.scene import (
    AbilityScene,
    Action,
    Event,
    EventKind,
    HeroScene,
    Scene,
    Status,
    UnitScene,
    replace_hero,
)
from game.logic.state.slots import shown_ability
from game.presentation.prediction.early_hits import MAX_ROUND_TRIP_MS, EarlyHits, sure_hit
from game.presentation.prediction.event_dedup import EventDeduplicator
from game.presentation.prediction.extrapolation import own_unit
from game.presentation.prediction.interface import PredictionContext, Predictor
from game.presentation.prediction.local_hero import LocalHeroPredictor, TopPace
from game.presentation.view import View
from game.version import TICK_S

_INTERRUPTED = Status.STUNNED | Status.AIRBORNE | Status.TAUNTED | Status.FEARED
_LEAD_SLACK_TICKS = 0.25  # so that a lead near a whole number does not make the timers flicker


class ReconcilingPredictor:
    """The `Predictor` of the `presentation` and `warp` modes when there is no world."""

    def __init__(
        self, context: PredictionContext, previous: Predictor | None, pace: TopPace | None = None
    ) -> None:
        inner = previous._local if isinstance(previous, ReconcilingPredictor) else None
        self._local: LocalHeroPredictor = LocalHeroPredictor(context, inner, pace, jumps=True)
        self._context, self._rules, self._seat = context, context.source.rules, context.seat
        self._hits, self._events = EarlyHits(), EventDeduplicator()
        self._cast_names: list[tuple[int, str]] = []  # since the last view, each with its slot
        self._lead_ticks = 0  # of the own hero's clock over the playout clock
        self._leaving = False

    def on_scene(self, scene: Scene) -> None:
        self._local.on_scene(scene)
        unit = own_unit(scene, self._seat)
        if unit.action is Action.DEAD or unit.status & _INTERRUPTED:
            self._hits.interrupt()

    def on_command(self, command: Command, now_s: float) -> None:
        before, clock = self._local.windup, self._command_tick(now_s)
        self._local.on_command(command, now_s)
        self._hits.on_command(command, math.ceil(clock))
        windup, hero = self._local.windup, self._local.hero
        if windup is None or windup is before or self._leaving:
            return
        if windup.action is not Action.ATTACK:
            self._cast_names.append(
                (command.slot, shown_ability(self._rules, hero, command.slot).key)
            )
        busy = hero.held_until_tick > math.ceil(clock) or (before and before.action is Action.CAST)
        if busy or self._context.delay.round_trip_ms >= MAX_ROUND_TRIP_MS:
            return
        if hit := sure_hit(self._rules, hero, command, math.ceil(clock) + windup.length_ticks):
            self._hits.hits.append(hit)
            windup.early_strike_tick = round(self._context.buffer.tick + hit.strike_tick - clock)

    def view(self, tick: float, elapsed_s: float, leaving: bool) -> View:
        jump, self._leaving = self._local.jump, leaving
        view, now_s = self._local.view(tick, elapsed_s, leaving), self._context.buffer.now
        own = next(unit for unit in view.units if unit.seat == self._seat)
        clock = self._command_tick(now_s)
        effects, predicted = self._hits.update(view, own, clock, elapsed_s / TICK_S)
        predicted += [_own_event(EventKind.CAST, own, *cast) for cast in self._cast_names]
        self._cast_names = []
        begun = self._local.jump
        if begun and not begun.step_mm and (jump is None or begun.follows(jump)):
            left = own._replace(x=begun.origin[0], y=begun.origin[1])
            predicted.append(_own_event(EventKind.TELEPORT, left, 0, begun.key))
        hero = self._on_playout_clock(
            self._local.hero, self._context.delay.acting_tick(now_s) - tick
        )
        return view._replace(
            effects=effects,
            events=tuple(self._events.filter(view.events, predicted, tick)),
            heroes=replace_hero(view.heroes, hero),
        )

    def can_hand_over(self) -> bool:
        return not self._events.unconfirmed

    def _command_tick(self, now_s: float) -> float:
        return self._context.source.command_tick(now_s) or 0

    def _on_playout_clock(self, hero: HeroScene, lead_ticks: float) -> HeroScene:
        """The HUD counts by the playout clock, but a key works as soon as its stamp would."""
        if not -_LEAD_SLACK_TICKS < lead_ticks - self._lead_ticks < 1 + _LEAD_SLACK_TICKS:
            self._lead_ticks = max(int(lead_ticks), 0)
        abilities = [_earlier(state, self._lead_ticks) for state in hero.abilities]
        return hero._replace(abilities=tuple(abilities))


def _earlier(state: AbilityScene, by_ticks: int) -> AbilityScene:
    return state._replace(
        ready_tick=state.ready_tick - by_ticks,
        full_tick=state.full_tick and state.full_tick - by_ticks,
        recast_end_tick=state.recast_end_tick and state.recast_end_tick - by_ticks,
    )


def _own_event(what: EventKind, own: UnitScene, amount: int, name: str) -> Event:
    return Event(what, own.id, own.id, own.x, own.y, amount, name, own.seen_by)
