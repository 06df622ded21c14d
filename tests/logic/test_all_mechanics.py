"""Random commands with every hero, spell and active, checked through snapshots and the codec."""

import random
from functools import cache

import pytest
from msgspec.structs import replace

from game.logic.combat.inventory import set_item
from game.logic.model.commands import Command, CommandKind, PracticeAction, Slot, encode
from game.logic.model.scene import EventKind
from game.logic.model.team_view import team_view
from game.logic.rules import Rules, load_rules
from game.logic.scene_builder import SceneBuilder, build_scene
from game.logic.state.snapshot import restore, take_snapshot
from game.logic.state.stats import refresh
from game.logic.tick import step
from game.view_codec.decoder import ViewDecoder
from game.view_codec.encoder import ViewEncoder
from tests.logic.brawl import SEEDS, create_brawl, random_frame

TICKS = 240


@cache
def classic_with_practice_commands():
    rules = Rules(load_rules().files, terrain=load_rules().terrain)
    rules.mode = replace(rules.mode, practice=True)
    return rules


def armed_brawl(seed, half):
    """Half of all heroes, who share out every active."""
    rules = classic_with_practice_commands()
    keys = random.Random(seed).sample(sorted(rules.heroes), len(rules.heroes))
    world = create_brawl(seed, rules=rules, keys=(keys * 2)[10 * half :][:10])
    actives = [key for key, item in rules.items.items() if item.active and not item.trinket]
    for hero in world.heroes:
        for index in range(5):
            set_item(world, hero, index, actives[(hero.seat * 5 + index) % len(actives)])
        hero.trinket = rules.trinkets[hero.seat % len(rules.trinkets)]
        refresh(rules, hero)
    return world


def wild_frame(world, rng):
    """Everyone casts at someone near. Now and then one pings, or uses a Practice command."""
    frame = random_frame(world, rng)
    for hero in rng.sample(world.heroes, 5):
        aim = rng.choice([*world.heroes, *world.placed])
        slot = rng.randrange(4) if rng.random() < 0.6 else rng.choice([*range(4, 6), *range(7, 14)])
        command = Command(CommandKind.CAST, aim.x, aim.y, aim.id, slot)
        if rng.random() < 0.02:
            command = Command(CommandKind.PING, aim.x, aim.y, slot=rng.randrange(6))
        elif rng.random() < 0.02:
            action = rng.choice([*PracticeAction, PracticeAction.COOLDOWNS])
            amount = rng.randrange(2 if action is PracticeAction.COOLDOWNS else 20)
            command = Command(CommandKind.PRACTICE, target=amount, slot=action)
        frame.append((hero.seat, encode(command, world.tick)))
        if hero.skill_points:
            learn = Command(CommandKind.LEARN, slot=rng.randint(Slot.Q, Slot.R))
            frame.append((hero.seat, encode(learn, world.tick)))
    if rng.random() < 0.05:
        frame.append((rng.randrange(10), rng.random() < 0.5))
    return frame


@pytest.mark.parametrize("half", [0, 1])
@pytest.mark.parametrize("seed", SEEDS[::2])
def test_every_state_restores_and_plays_on_alike_and_every_view_is_decoded_exactly(seed, half):
    world, rng, builder = armed_brawl(seed, half), random.Random(seed), SceneBuilder()
    rules, cast = world.rules, set()
    codecs = [(ViewEncoder(rules, team), ViewDecoder(rules, team)) for team in (0, 1)]
    for tick in range(TICKS):
        if tick % 6 == 0:
            twin = restore(rules, take_snapshot(world))
        frame = wild_frame(world, rng)
        scene, twin_events = builder.build(world, step(world, frame)), step(twin, frame)
        if tick % 6 == 5:
            assert take_snapshot(twin) == take_snapshot(world)
            assert build_scene(twin, twin_events) == scene
        for team, (encoder, decoder) in enumerate(codecs):
            view = team_view(scene, team)
            assert decoder.decode(encoder.encode(view)) == view
        cast |= {event.name for event in scene.events if event.what is EventKind.CAST}
    assert len(cast & set(rules.items)) >= 8 and len(cast) >= 45
