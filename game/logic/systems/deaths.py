"""Deaths, their gold and experience rewards, and hero respawns."""

from game.logic.combat.actions import end_forced_move, interrupt
from game.logic.combat.attacks import art_of
from game.logic.combat.buffs import grant_blessing
from game.logic.combat.casting import end_toggles_and_recasts
from game.logic.combat.targeting import in_circle
from game.logic.model.scene import Action, Event, EventKind, UnitKind
from game.logic.rules import Rules
from game.logic.rules.values import ticks
from game.logic.state.stats import refresh
from game.logic.state.structs import Order
from game.logic.state.units import NEVER, Hero, Minion, Monster, Placed, Structure, Unit
from game.logic.state.world import EVERYONE, World
from game.logic.systems.placed import remove_placed
from game.logic.systems.progression import earn, gain_experience
from game.logic.systems.towers import expose_next
from game.logic.systems.vision_score import WARD_KILL_SCORE
from game.version import SEATS


def resolve_deaths(world: World) -> None:
    """All die before any reward is paid, so two heroes who kill each other are treated alike."""
    if not world.dying:
        return
    dying = [(unit, _credited(world, killer)) for unit, killer in world.dying]
    world.dying = []
    bounties = [_bounty(world.rules, unit) if isinstance(unit, Hero) else 0 for unit, _ in dying]
    for unit, killer in dying:
        _kill(world, unit, killer)
    for (unit, killer), bounty in zip(dying, bounties, strict=True):
        if isinstance(unit, Hero):
            _reward_hero_kill(world, unit, killer, bounty)
        elif isinstance(unit, Structure):
            _reward_structure_kill(world, unit, killer)
        elif isinstance(unit, Placed):
            _reward_placed_kill(world, unit, world.hero(killer))
        else:
            _reward_creep_kill(world, unit, world.hero(killer))
    for unit, _ in dying:
        if isinstance(unit, Hero):
            unit.streak, unit.assist_ticks = 0, [NEVER] * SEATS
    world.minions = [minion for minion in world.minions if minion.alive]


def revive(world: World) -> None:
    for hero in world.heroes:
        if not hero.alive and hero.respawn_tick <= world.tick:
            hero.alive, hero.respawn_tick, hero.action = True, 0, Action.IDLE
            hero.x, hero.y = world.rules.terrain.spawn_points[hero.seat]
            hero.health, hero.mana = hero.max_health, hero.max_mana
            hero.seen_by = 1 << hero.team
            world.report(EventKind.RESPAWN, 0, hero)


def _credited(world: World, killer: int) -> int:
    unit = world.units.get(killer)
    return unit.owner if unit is not None and unit.owner else killer


def _kill(world: World, unit: Unit, killer: int) -> None:
    rules = world.rules
    interrupt(world, unit)
    if unit.forced_move is not None:
        end_forced_move(world, unit)
    unit.alive, unit.health, unit.buffs = False, 0, []
    unit.action, unit.last_action, unit.action_tick = Action.DEAD, Action.IDLE, world.tick
    unit.route, unit.push, unit.target, unit.forced_order = (), None, 0, None
    unit.stunned_until = unit.airborne_until = unit.rooted_until = unit.silenced_until = 0
    unit.revealed_until = 0
    refresh(rules, unit)
    world.report(EventKind.DEATH, killer, unit, 0, art_of(unit))
    if isinstance(unit, Minion):
        del world.units[unit.id]
        world.grid.remove(unit)
    elif isinstance(unit, Placed):
        remove_placed(world, unit)
    elif isinstance(unit, Monster):
        unit.respawn_tick = world.tick + ticks(rules.monsters[unit.key].respawn_ms)
    elif isinstance(unit, Hero):
        wait_ms = rules.levels.respawn_ms + rules.levels.respawn_per_level_ms * (unit.level - 1)
        unit.respawn_tick = world.tick + ticks(wait_ms)
        unit.order, unit.queued_cast, unit.offence_tick = Order.IDLE, None, NEVER
        unit.deaths += 1
        end_toggles_and_recasts(unit)


def _bounty(rules: Rules, hero: Hero) -> int:
    economy = rules.economy
    streak_gold = max(hero.streak - 1, 0) * economy.streak_gold
    return economy.kill_gold + min(streak_gold, economy.max_streak_gold)


def _reward_hero_kill(world: World, victim: Hero, last_hitter: int, bounty: int) -> None:
    economy = world.rules.economy
    since = world.tick - ticks(economy.assist_ms)
    enemies = [hero for hero in world.heroes if hero.team != victim.team]
    involved = [hero for hero in enemies if victim.assist_ticks[hero.seat] >= since]
    if not involved:
        world.announce(EventKind.HERO_KILL, 0, victim.id)
        return
    # If a tower or a minion struck last, the kill goes to the hero who last affected the victim.
    killer = max(involved, key=lambda h: (h.id == last_hitter, victim.assist_ticks[h.seat]))
    helpers = [
        hero
        for hero in enemies
        if hero is not killer
        and max(victim.assist_ticks[hero.seat], killer.assist_ticks[hero.seat]) >= since
    ]
    killer.kills += 1
    killer.streak += 1
    world.teams[killer.team].kills += 1
    world.announce(EventKind.HERO_KILL, killer.id, victim.id, killer.streak)
    earn(world, killer, bounty, victim)
    for hero in helpers:
        hero.assists += 1
        earn(world, hero, bounty * economy.assist_percent // (100 * len(helpers)), victim)
    experience = economy.kill_experience + economy.kill_experience_per_level * victim.level
    for hero in (killer, *helpers):
        gain_experience(world, hero, _share(world.rules, experience, 1 + len(helpers)))


def _reward_structure_kill(world: World, structure: Structure, killer: int) -> None:
    x, y, art = structure.x, structure.y, art_of(structure)
    world.events.append(
        Event(EventKind.STRUCTURE_FALL, killer, structure.id, x, y, structure.team, art, EVERYONE)
    )
    if structure.kind is UnitKind.TOWER:
        world.teams[1 - structure.team].towers += 1
        expose_next(world, structure)
        _reward_team(world, 1 - structure.team, structure)


def _reward_creep_kill(world: World, unit: Unit, killer: Hero | None) -> None:
    rules, reward = world.rules, world.rules.unit_specs[unit.key]
    if killer is not None:
        killer.last_hits += 1
    if isinstance(unit, Monster):
        if killer is None:
            return
        spec, team = rules.monsters[unit.key], killer.team
        if spec.blessing:
            grant_blessing(world, killer, spec.blessing, spec.boss)
        if spec.boss:
            world.announce(EventKind.BOSS_KILL, killer.id, unit.id, team, unit.key)
            _reward_team(world, team, unit)
            return
    else:
        team = 1 - unit.team
    near = in_circle(world.heroes, (unit.x, unit.y), rules.economy.share_mm)
    earners = {hero.id for hero in near if hero.team == team and hero.alive}
    sharers = [hero for hero in world.heroes if hero is killer or hero.id in earners]
    for hero in sharers:
        bonus = reward.gold * rules.economy.last_hit_percent // 100 if hero is killer else 0
        gold = _share(rules, reward.gold, len(sharers))
        earn(world, hero, gold + bonus if hero is killer else _after_cut(world, hero, gold), unit)
        gain_experience(world, hero, _share(rules, reward.experience, len(sharers)))


def _reward_placed_kill(world: World, unit: Placed, killer: Hero | None) -> None:
    if killer is not None and killer.team != unit.team:
        earn(world, killer, world.rules.unit_specs[unit.key].gold, unit)
        if unit.kind is UnitKind.WARD:
            killer.vision_score += WARD_KILL_SCORE


def _reward_team(world: World, team: int, fallen: Unit) -> None:
    reward = world.rules.unit_specs[fallen.key]
    for hero in world.heroes:
        if hero.team == team:
            earn(world, hero, reward.gold, fallen)
            gain_experience(world, hero, reward.experience)


def _after_cut(world: World, hero: Hero, gold: int) -> int:
    """A bystander is a hero who has not attacked or cast for as long as an assist lasts."""
    economy = world.rules.economy
    if world.tick - hero.action_tick <= ticks(economy.assist_ms):
        return gold
    return gold * (100 - economy.bystander_cut_percent) // 100


def _share(rules: Rules, amount: int, sharers: int) -> int:
    return amount * (100 + rules.economy.share_bonus_percent * (sharers - 1)) // (100 * sharers)
