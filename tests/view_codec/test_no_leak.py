"""What fog hides must make no difference to the bytes that a team is sent."""

import random

import pytest

from game.logic.model.commands import CommandKind, Slot
from game.logic.model.geometry import within
from game.logic.model.scene import Action, Event, EventKind, Shape
from game.logic.model.team_view import team_view
from game.logic.scene_builder import build_scene
from game.logic.state.snapshot import copy_world
from game.logic.state.stats import refresh
from game.logic.state.structs import Missile
from game.logic.systems.vision import teams_seeing
from game.view_codec.encoder import ViewEncoder
from tests.logic.arena import BUSH, Arena, at
from tests.view_codec.matches import STRETCHES, stretch


def updates(rules, scenes, team):
    encoder = ViewEncoder(rules, team)
    return [encoder.encode(team_view(scene, team)) for scene in scenes] + [encoder.full_view()]


def with_hidden_state_changed(world, events, team, rng):
    """The scene of a world that differs in everything that the team must not know."""
    world, own_bit, enemy_bit = copy_world(world), 1 << team, 2 >> team
    hidden = [unit for unit in world.units.values() if not unit.seen_by & own_bit]
    hidden_ids = [unit.id for unit in hidden]

    def anywhere():
        return world.rules.terrain.nearest_open((rng.randrange(128_000), rng.randrange(128_000)))

    def other_if_hidden(unit_id, seen_ids=()):
        return (
            rng.choice(hidden_ids) if unit_id in hidden_ids and unit_id not in seen_ids else unit_id
        )

    for unit in world.units.values():
        unit.seen_by = unit.seen_by & own_bit | enemy_bit * rng.randrange(2)
        unit.target = other_if_hidden(unit.target)
        if unit.team != team:
            unit.route = unit.route and (anywhere(), anywhere())
            unit.facing = unit.facing[0] * 2, unit.facing[1] * 2  # its waypoint is further off
            if not unit.action and unit.strike_tick < world.tick - 5:  # when it last fought
                unit.action_tick = unit.strike_tick = rng.randrange(world.tick - 5)
    for unit in hidden:
        (unit.x, unit.y), unit.facing = anywhere(), anywhere()
        unit.health, unit.step_mm, unit.buffs = rng.randint(1, 99), rng.randint(1, 400), []
    for hero in world.heroes[5 - 5 * team :][:5]:
        hero.gold, hero.gold_earned, hero.experience, hero.hero_damage = rng.sample(range(9000), 4)
        hero.damage_taken, hero.healing, hero.tower_damage, hero.vision_score = rng.sample(
            range(9000), 4
        )
        hero.ready_ticks = [rng.randrange(30_000) for _ in hero.ready_ticks]
        hero.full_ticks = [rng.randrange(30_000) for _ in hero.full_ticks]
        hero.toggles = {rng.randrange(4): world.tick}
        for window in hero.recasts:
            window.end_tick += 0 if window.id else rng.randrange(30)  # an anchor is in plain sight
        hero.ranks[:4] = rng.sample(hero.ranks[:4], 4)
        if not hero.action and hero.strike_tick < world.tick - 5:
            hero.slot, hero.target = rng.randrange(7), rng.randrange(11)
        if hero.id in hidden_ids:
            hero.level, hero.last_hits, hero.mana = rng.sample(range(1, 15), 3)
            hero.items = rng.sample(world.rules.item_keys, 6)
            refresh(world.rules, hero)
    for effect in (*world.missiles, *world.zones):
        effect.id += rng.randrange(1000)
    for missile in world.missiles:
        if missile.source in hidden_ids and missile.team != team:
            missile.start_tick -= rng.randrange(9)
        missile.source = other_if_hidden(missile.source)
        if missile.target in hidden_ids:
            missile.to = anywhere()
    if not teams_seeing(world, *(place := anywhere())) & own_bit:
        shot = Missile(1, "tower", 1 - team, hidden_ids[0], *place, anywhere(), 500, world.tick)
        world.missiles.insert(rng.randint(0, len(world.missiles)), shot)
    enemy = world.teams[1 - team]
    enemy.vision = rng.randbytes(len(enemy.vision))
    enemy.votes, enemy.vote_end_tick = [(5 - 5 * team, True)], world.tick + 100
    enemy.next_vote_tick = rng.randrange(30_000)

    seen = [event for event in events if event.seen_by & own_bit]
    subjects = {it.source if it.what is EventKind.ATTACK else it.target for it in seen}
    changed = [
        it._replace(source=other_if_hidden(it.source, subjects), seen_by=it.seen_by ^ enemy_bit)
        if it.what not in (EventKind.HERO_KILL, EventKind.BOSS_KILL)
        and not subjects & {*hidden_ids}
        else it
        for it in seen
    ]
    fight = Event(EventKind.MAGIC_DAMAGE, *rng.sample(hidden_ids, 2), *anywhere(), 9, "", enemy_bit)
    changed.insert(rng.randint(0, len(changed)), fight)
    return build_scene(world, changed)


@pytest.mark.parametrize("team", [0, 1])
@pytest.mark.parametrize(("kind", "seed"), STRETCHES)
def test_changing_anything_hidden_leaves_every_byte_the_same(kind, seed, team):
    rng, ticks = random.Random(seed), stretch(kind, seed)
    rules, scenes = ticks[0][0].rules, [scene for _, scene in ticks]
    others = [with_hidden_state_changed(world, it.events, team, rng) for world, it in ticks]
    assert updates(rules, others, team) == updates(rules, scenes, team)
    assert all(other != scene for other, scene in zip(others, scenes, strict=True))


def test_a_fight_in_the_fog_changes_no_byte_even_of_the_waves_that_spawn_after_it():
    def match(fights):
        arena = Arena(foe="wren", waves=True)
        arena.world.tick = arena.world.rules.waves.first_ms * 15 // 1000 - 60
        wolf = arena.monster("wolf")
        arena.put(arena.foe, wolf.x + 3000, wolf.y)
        if fights:
            arena.attack(wolf, arena.foe).run(30, watch=True)
            arena.cast(Slot.Q, arena.foe, x=wolf.x, y=wolf.y)
            wolf.health = 1
        arena.run(100 - len(arena.scenes), watch=True)
        assert arena.world.minions and wolf.alive != fights
        return updates(arena.world.rules, arena.scenes, 0)

    assert match(fights=True) == match(fights=False)


def test_where_an_enemy_walks_to_is_not_sent_before_it_turns():
    def match(goal_mm):
        arena = Arena(gap=2000)
        arena.send(arena.foe, CommandKind.MOVE, **at(goal_mm)).run(10, watch=True)
        return updates(arena.world.rules, arena.scenes, 0)

    assert match(6000) == match(9000)


def test_a_shot_from_the_fog_does_not_tell_where_it_was_fired():
    arena = Arena(foe="wren")
    arena.world.missiles.append(Missile(1, "wren", 1, 6, *at(3000).values(), (0, 64_000), 900, -4))
    (shot,) = team_view(build_scene(arena.world, ()), 0).effects
    assert (shot.shape, shot.source, shot.start_tick, shot.end_tick) == (Shape.MISSILE, 0, 0, 0)
    assert within((shot.x, shot.y), (shot.to_x, shot.to_y), 900)


def test_nothing_that_follows_a_blink_into_a_bush_tells_where_it_ended():
    arena = Arena()
    arena.place(arena.hero, BUSH[0] + 6000, BUSH[1])
    foe = arena.place(arena.foe, BUSH[0] + 3500, BUSH[1])
    arena.cast(Slot.BLINK, foe, **at(*BUSH)).run(1, watch=True)
    (scene,) = arena.scenes
    burn = Event(EventKind.MAGIC_DAMAGE, 1, foe.id, foe.x, foe.y, 9, "", 0b11)
    view = team_view(scene._replace(events=(*scene.events, burn)), 0)
    assert [(it.what, it.target) for it in view.events] == [
        (EventKind.CAST, foe.id),
        (EventKind.TELEPORT, foe.id),
    ]
    assert all((it.x, it.y) != (foe.x, foe.y) for it in (*view.events, *view.units))


@pytest.mark.parametrize("team", [0, 1])
@pytest.mark.parametrize(("kind", "seed"), STRETCHES)
def test_a_view_holds_all_that_is_seen_and_tells_dying_from_leaving_sight(kind, seed, team):
    before = set()
    for world, scene in stretch(kind, seed):
        view = team_view(scene, team)
        assert team_view(view, team) == view
        seen = [(unit.id, unit.x, unit.health) for unit in scene.units if unit.seen_by >> team & 1]
        assert [(unit.id, unit.x, unit.health) for unit in view.units] == seen
        assert view.heroes[5 * team :][:5] == scene.heroes[5 * team :][:5]
        assert view.teams[team] == scene.teams[team]
        for shown, hero in zip(view.heroes, scene.heroes, strict=True):
            assert (shown.kills, shown.respawn_tick) == (hero.kills, hero.respawn_tick)
        living = {unit.id for unit in view.units if unit.action is not Action.DEAD}
        died = {it for it in before if it not in world.units or not world.units[it].alive}
        assert died == {it.target for it in view.events if it.what is EventKind.DEATH} & before
        before = living


def test_the_end_of_the_match_shows_the_whole_scoreboard():
    _, scene = stretch("bots", 1)[-1]
    for shown, hero in zip(
        team_view(scene._replace(winner=1), 0).heroes, scene.heroes, strict=True
    ):
        for field in ("level", "items", "last_hits", "gold_earned", "hero_damage"):
            assert getattr(shown, field) == getattr(hero, field)
