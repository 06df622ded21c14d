"""Whether a hero may cast. The logic, the bots, prediction and the HUD all call these functions.

They take plain values that both a `Hero` and a scene can supply. A reason is returned as the key
of its text in the HUD's `hud_refusal` table.
"""

from typing import Final

from game.logic.combat.targeting import AnyUnit
from game.logic.model.commands import Slot
from game.logic.model.geometry import Point, approach, toward, within
from game.logic.model.scene import FORCED_ORDER, Action, Status, UnitKind
from game.logic.rules.abilities import Ability
from game.logic.rules.values import ticks

_BEYOND_CLEANSE: Final = Status.AIRBORNE.value | Status.INVULNERABLE.value
_CREATURES: Final = (UnitKind.HERO, UnitKind.MINION, UnitKind.MONSTER, UnitKind.SUMMON)


def cast_refusal(alive: bool, rank: int, wait_ticks: float, mana: int, cost: int) -> str | None:
    """Why a cast command is dropped, or None. `wait_ticks` is what is left of the cooldown."""
    if not alive:
        return "dead"
    if not rank:
        return "not_learned"
    if wait_ticks > 0:
        return "cooldown"
    return "mana" if mana < cost else None


def cooldown_ticks(ability: Ability, slot: int, rank: int, reduction_percent: int) -> int:
    """Cooldown reduction shortens a hero's own four abilities, and no spell."""
    return ability.cooldown_ticks(rank, reduction_percent if slot <= Slot.R else 0)


def charges_left(ability: Ability, full_tick: int, whole_ticks: int, tick: int) -> int:
    """`whole_ticks` is the time that one charge takes to return."""
    spent = -((tick - full_tick) // max(whole_ticks, 1))
    return min(max(ability.charges - spent, 0), ability.charges)


def after_charge(
    ability: Ability, full_tick: int, old_whole_ticks: int, whole_ticks: int, tick: int
) -> tuple[int, int]:
    """The ready tick and the full tick once a charge is spent. Charges return one at a time."""
    waiting, part_ticks = divmod(max(full_tick - tick, 0), max(old_whole_ticks, 1))
    left_ticks = (waiting + 1) * whole_ticks + min(part_ticks, whole_ticks)
    full_tick = tick + min(left_ticks, ability.charges * whole_ticks)
    next_charge_tick = full_tick - (ability.charges - 1) * whole_ticks
    return max(tick + ticks(ability.charge_gap_ms), next_charge_tick), full_tick


def full_range(ability: Ability, caster: Point, facing: Point, aim: Point) -> Point:
    """The end of the ability's range, in the direction of its aim."""
    if aim == caster:
        aim = caster[0] + facing[0], caster[1] + facing[1]
    return toward(caster, aim, ability.range_mm)


def aim_point(ability: Ability, caster: Point, facing: Point, clicked: Point) -> Point:
    """Where a cast that needs no unit is aimed."""
    if ability.aim == "direction":
        return full_range(ability, caster, facing, clicked)
    return approach(caster, clicked, ability.range_mm)


def blocking_status(ability: Ability, slot: int, status: int) -> str | None:
    """The crowd control that keeps an accepted cast waiting, or None. `status` is Status bits."""
    if not status or (ability.cleanses and not status & _BEYOND_CLEANSE):
        return None
    if status & (Status.STUNNED | Status.AIRBORNE):
        return "stunned"
    if status & FORCED_ORDER:
        return "taunted" if status & Status.TAUNTED else "feared"
    if status & Status.SILENCED and slot != Slot.SPELL and slot < Slot.ITEM:
        return "silenced"
    return "rooted" if status & Status.ROOTED and ability.moves_caster else None


def is_cast_target(ability: Ability, team: int, unit: AnyUnit, attackable: bool) -> bool:
    """Whether an ability that needs a unit takes this one, given whether an attack would."""
    if ability.aim == "ally":
        return unit.kind is UnitKind.HERO and unit.team == team and unit.action is not Action.DEAD
    if ability.heroes_only:
        return attackable and unit.kind is UnitKind.HERO
    return attackable and unit.kind in _CREATURES


def in_cast_range(ability: Ability, caster: Point, target: AnyUnit, slack_mm: int = 0) -> bool:
    """Range is measured from the caster's centre to the target's edge."""
    return within(caster, (target.x, target.y), ability.range_mm + target.radius + slack_mm)
