"""Boosts, shields, slows, burns, marks, stealth and the like: what stays on a unit for a while."""

from game.logic.combat.damage import defence, mitigated
from game.logic.model.scene import EventKind
from game.logic.rules.values import ticks
from game.logic.state.stats import refresh, refresh_and_fill, refresh_speed
from game.logic.state.structs import Buff, BuffKind
from game.logic.state.units import Hero, Unit
from game.logic.state.world import PendingDamage, World
from game.version import TICK_RATE


def add_buff(world: World, unit: Unit, buff: Buff, max_stacks: int = 1) -> None:
    """Add a buff, or renew one of the same key and kind. A renewed burn keeps its timing."""
    for old in unit.buffs:
        if old.key == buff.key and old.kind is buff.kind:
            if buff.kind is BuffKind.BOOST:
                amount = min(old.amount + 1, max_stacks)
            elif buff.kind is BuffKind.MARK:
                if old.source != buff.source:
                    continue
                amount = max(min(old.amount + buff.amount, max_stacks), old.amount)
            else:
                amount = max(old.amount, buff.amount)
            changed = amount != old.amount or buff.stats != old.stats
            old.source, old.amount, old.stats = buff.source, amount, buff.stats
            old.end_tick, old.indirect = max(old.end_tick, buff.end_tick), buff.indirect
            break
    else:
        unit.buffs.append(buff)
        changed = True
    if changed and buff.kind is BuffKind.BOOST:
        refresh_and_fill(world.rules, unit)
    elif changed and (buff.kind is BuffKind.SLOW or buff.kind is BuffKind.UNTARGETABLE):
        refresh_speed(world.rules, unit)


def grant_blessing(world: World, killer: Hero, key: str, whole_team: bool) -> None:
    blessing = world.rules.blessings[key]
    until = world.tick + ticks(blessing.duration_ms)
    for hero in world.heroes:
        if hero.alive and (hero is killer or (whole_team and hero.team == killer.team)):
            buff = Buff(key, BuffKind.BOOST, killer.id, world.tick, until, 1, blessing.stats)
            add_buff(world, hero, buff)
    if blessing.minion_percent:
        team = world.teams[killer.team]
        team.minion_percent, team.blessed_until = blessing.minion_percent, until


def age_buffs(world: World) -> None:
    tick = world.tick
    # No effect takes on a structure.
    for units in (world.heroes, world.monsters, world.minions, world.placed):
        for unit in units:
            if unit.buffs:
                _age(world, unit, tick)


def _age(world: World, unit: Unit, tick: int) -> None:
    ended = stats_change = False
    for buff in unit.buffs:
        if (tick - buff.start_tick) % TICK_RATE == 0 and buff.kind is BuffKind.BURN:
            resistance = defence(world.hero(buff.source), unit, False)
            amount, what = mitigated(buff.amount, resistance), EventKind.MAGIC_DAMAGE
            burn = PendingDamage(buff.source, unit, amount, what, buff.key, "", buff.indirect)
            world.pending_damage.append(burn)
        if buff.end_tick <= tick:
            ended = True
            stats_change |= buff.kind is BuffKind.BOOST or buff.kind is BuffKind.FORM
    if ended:
        unit.buffs = [buff for buff in unit.buffs if buff.end_tick > tick]
        if stats_change:
            refresh(world.rules, unit)
        else:
            refresh_speed(world.rules, unit)


def absorb(unit: Unit, amount: int) -> int:
    """Spend shields on damage, oldest first, and return what is left of it."""
    for buff in [buff for buff in unit.buffs if buff.kind is BuffKind.SHIELD]:
        if buff.amount > amount:
            buff.amount -= amount
            return 0
        amount -= buff.amount
        unit.buffs.remove(buff)
    return amount
