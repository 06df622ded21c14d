"""Areas on the ground: a warning, then one or more pulses."""

from game.logic.combat.damage import send_effects
from game.logic.combat.lag_compensation import rewound_victims
from game.logic.combat.targeting import on_line, victims_near
from game.logic.model.geometry import distance, in_cone
from game.logic.model.scene import Shape
from game.logic.rules.abilities import Area
from game.logic.rules.values import ticks
from game.logic.state.structs import Zone
from game.logic.state.units import Hero, Unit
from game.logic.state.world import World
from game.logic.systems.vision import report_impact


def pulse_zones(world: World) -> None:
    world.zones = [zone for zone in world.zones if _advance(world, zone)]


def area_of(world: World, zone: Zone) -> Area:
    area = world.rules.steps[zone.cast.key][zone.step]
    assert isinstance(area, Area)
    return area


def _advance(world: World, zone: Zone) -> bool:
    area = area_of(world, zone)
    if area.at == "following" and zone.shape is Shape.CIRCLE:
        hero = world.by_seat[zone.cast.source - 1]
        if not hero.alive:
            return False
        zone.x, zone.y = zone.to = hero.x, hero.y
    pulse, remainder = divmod(world.tick - zone.strike_tick, ticks(area.period_ms))
    if not remainder and 0 <= pulse < area.pulses:
        if not area.unseen:
            report_impact(world, zone.cast, zone.x, zone.y, zone.radius)
        for unit in _inside(world, zone, area):
            send_effects(world, zone.cast, area.effects, world.units[unit.id])
    return world.tick < zone.end_tick


def _inside(world: World, zone: Zone, area: Area) -> list[Unit]:
    origin = zone.x, zone.y
    reach_mm = distance(origin, zone.to) + zone.radius
    if area.affects == "allies":
        near: list[Unit] = [
            u for u in world.grid.near(zone.team, *origin, reach_mm) if isinstance(u, Hero)
        ]
    elif world.tick == zone.strike_tick:  # only the first pulse was aimed
        near = rewound_victims(world, zone.cast, zone.team, origin, reach_mm)
    else:
        near = victims_near(world, zone.team, *origin, reach_mm)
    if zone.shape is Shape.LINE:
        return on_line(near, origin, zone.to, zone.radius)
    if zone.shape is Shape.CONE:
        return [u for u in near if in_cone((u.x, u.y), origin, zone.to, zone.radius, u.radius)]
    return near
