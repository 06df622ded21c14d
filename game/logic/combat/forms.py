"""The `transform` step. A buff holds the second form, and `refresh` derives the rest from it."""

from game.logic.combat.recasts import end_recast
from game.logic.model.commands import Slot
from game.logic.rules.abilities import Transform
from game.logic.rules.values import ticks
from game.logic.state.stats import refresh
from game.logic.state.structs import Buff, BuffKind, Cast
from game.logic.state.units import Hero
from game.logic.state.world import World


def transform(world: World, hero: Hero, cast: Cast, step: Transform) -> None:
    """It acts at once, so a cast that was queued during the wind-up is the new form's."""
    if hero.form:
        hero.buffs = [buff for buff in hero.buffs if buff.kind is not BuffKind.FORM]
    else:
        end_tick = world.tick + ticks(step.duration_ms)
        hero.buffs.append(Buff(cast.key, BuffKind.FORM, hero.id, world.tick, end_tick))
    refresh(world.rules, hero)
    if step.resets_cooldowns:
        for slot in range(Slot.R):
            end_recast(hero, slot)
            hero.ready_ticks[slot], hero.full_ticks[slot] = (
                min(hero.ready_ticks[slot], world.tick),
                0,
            )
