"""Changes an inventory slot together with the ability slot of its active."""

from game.logic.combat.actions import interrupt
from game.logic.model.commands import Slot
from game.logic.state.units import Hero
from game.logic.state.world import World


def set_item(world: World, hero: Hero, index: int, key: str) -> None:
    """A cooldown belongs to the item, so selling it and buying it again does not reset it."""
    old, slot = hero.items[index], Slot.ITEM + index
    if old == key:
        return
    _cancel_casts(world, hero, slot)
    if old and hero.ready_ticks[slot] > world.tick:
        hero.item_ready[old] = hero.ready_ticks[slot]
    active = world.rules.abilities.get(key)
    hero.items[index], hero.ranks[slot] = key, int(active is not None)
    hero.item_counts[index] = int(bool(key))
    hero.ready_ticks[slot] = hero.item_ready.pop(key, 0)
    hero.cooldown_ticks[slot] = active.cooldown_ticks(1) if active and hero.ready_ticks[slot] else 0


def set_trinket(world: World, hero: Hero, key: str) -> None:
    """All trinkets share one cooldown."""
    _cancel_casts(world, hero, Slot.TRINKET)
    hero.trinket = key


def use_up(world: World, hero: Hero, slot: int) -> None:
    """After a cast from that slot, take one from its stack if it has one."""
    index = slot - Slot.ITEM
    if 0 <= index < len(hero.items) and world.rules.items[hero.items[index]].stack:
        hero.item_counts[index] -= 1
        if hero.item_counts[index] <= 0:
            set_item(world, hero, index, "")


def _cancel_casts(world: World, hero: Hero, slot: int) -> None:
    if hero.cast is not None and hero.slot == slot:
        interrupt(world, hero)
    if hero.queued_slot == slot:
        hero.queued_cast = None
