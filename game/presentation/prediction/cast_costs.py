"""What an unconfirmed cast will do to the own hero's mana and slots, as `casting` does it."""

from game.logic.combat.cast_rules import after_charge, cooldown_ticks
from game.logic.model.commands import Slot
from game.logic.model.scene import AbilityScene, HeroScene
from game.logic.rules import Rules
from game.logic.rules.abilities import Ability, Recast, Transform
from game.logic.rules.values import ticks


def after_cast(rules: Rules, hero: HeroScene, ability: Ability, slot: int, tick: int) -> HeroScene:
    """For a wind-up that begins on that tick."""
    state, states = hero.abilities[slot], list(hero.abilities)
    mana = hero.mana - state.mana_cost
    if not isinstance(ability, Recast):
        state = _cooling_down(state, ability, slot, hero.stats.cooldown_percent, tick)
    if ability.toggle_ms:
        state = state._replace(on=not state.on, mana_cost=ability.cost(state.rank) * state.on)
    states[slot] = state
    hero = hero._replace(mana=mana, abilities=tuple(states), casting=ability.key)
    return after_windup(rules, hero, ability, slot, tick + ability.windup_ticks)


def after_windup(
    rules: Rules, hero: HeroScene, ability: Ability, slot: int, tick: int
) -> HeroScene:
    """For one that ends on that tick. Where a skillshot anchors a recast is the logic's to say."""
    states = list(hero.abilities)
    if isinstance(ability, Recast):
        states[slot] = _closed(states[slot], rules.kits[hero.form or hero.hero][slot])
    if ability.recast and ability.recast.aim != "anchor":
        states[slot] = _opened(states[slot], ability.recast, tick)
    hero = hero._replace(abilities=tuple(states))
    return _transformed(rules, hero, ability.transform, tick) if ability.transform else hero


def _cooling_down(
    state: AbilityScene, ability: Ability, slot: int, reduction_percent: int, tick: int
) -> AbilityScene:
    whole = cooldown_ticks(ability, slot, state.rank, reduction_percent)
    ready, full = tick + whole, state.full_tick
    if ability.charges:
        ready, full = after_charge(ability, full, state.cooldown_ticks, whole, tick)
    return state._replace(ready_tick=ready, full_tick=full, cooldown_ticks=whole)


def _opened(state: AbilityScene, recast: Recast, tick: int) -> AbilityScene:
    return state._replace(
        ready_tick=tick + recast.cooldown_ticks(state.rank),
        full_tick=state.ready_tick,
        mana_cost=recast.cost(state.rank),
        recast=recast.key,
        recast_end_tick=tick + ticks(recast.window_ms),
    )


def _closed(state: AbilityScene, first: Ability) -> AbilityScene:
    if not state.recast:
        return state
    ready, cost = state.full_tick, first.cost(state.rank)
    return state._replace(
        ready_tick=ready, full_tick=0, mana_cost=cost, recast="", recast_end_tick=0
    )


def _transformed(rules: Rules, hero: HeroScene, step: Transform, tick: int) -> HeroScene:
    second = rules.heroes[hero.hero].form
    form = second.key if second and not hero.form else ""
    states = list(hero.abilities)
    for slot, ability in enumerate(rules.kits[form or hero.hero][: Slot.R]):
        state = states[slot]
        if step.resets_cooldowns:
            state = _closed(state, ability)
            state = state._replace(ready_tick=min(state.ready_tick, tick), full_tick=0)
        keeps_cost = state.recast or state.on
        states[slot] = state if keeps_cost else state._replace(mana_cost=ability.cost(state.rank))
    return hero._replace(form=form, abilities=tuple(states))
