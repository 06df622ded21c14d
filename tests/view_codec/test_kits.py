"""Marks, taunts, fears, charges, recasts, toggles and forms survive every encoding of a match."""

import random
from functools import cache

import pytest

from game.client.state.view_world import ViewWorld
from game.logic.combat.damage import send_effects
from game.logic.model.commands import Command, CommandKind, Slot, encode
from game.logic.model.scene import Status, UnitKind
from game.logic.model.team_view import team_view
from game.logic.scene_builder import SceneBuilder, build_scene
from game.logic.state.slots import ability_of
from game.logic.state.snapshot import restore, take_snapshot
from game.logic.state.structs import Cast
from game.logic.tick import step
from game.replay.track import OpenChunk, pack_chunk
from game.view_codec.bits import MalformedUpdate
from game.view_codec.decoder import ViewDecoder
from game.view_codec.encoder import ViewEncoder
from game.view_codec.validate import check_view
from tests.logic.brawl import SEEDS, create_brawl, random_frame

HEROES = [
    "nettle",
    "haywick",
    "jory",
    "orla",
    "tambor",
    "zuri",
    "cirrus",
    "orla",
    "cirrus",
    "haywick",
]


@cache
def fight(seed):
    """Each scene, and the keys in each hero's slots. Bots and random commands play together."""
    world = create_brawl(seed, keys=HEROES)
    world.cooldowns_on = seed % 2 == 0
    rng, builder, scenes, slots = random.Random(seed), SceneBuilder(), [], []
    for tick in range(150):
        frame = opening(world, tick) if tick < 12 else random_frame(world, rng)
        twin = restore(world.rules, take_snapshot(world)) if tick % 25 == 24 else None
        scenes.append(builder.build(world, step(world, frame)))
        slots.append([own_keys(world, hero) for hero in world.heroes])
        if twin:
            assert build_scene(twin, step(twin, frame)) == scenes[-1]
    return world.rules, scenes, slots


def opening(world, tick):
    """Each mechanic once, so that no test depends on what the bots choose. Then they take over."""
    nettle, haywick, victim = world.heroes[0], world.heroes[1], world.heroes[7]
    if tick == 0:
        casts = (3, Slot.E), (4, Slot.E), (5, Slot.W), (6, Slot.R)
        return [(n, encode(Command(CommandKind.CAST, slot=it), world.tick)) for n, it in casts]
    if tick in (7, 9):
        for hero, key in (
            (haywick, "haywick_w" if tick == 7 else "haywick_r"),
            (nettle, "nettle_p"),
        ):
            cast = Cast(key, hero.id, 1, 0, 0)
            send_effects(world, cast, world.rules.steps[key][0].effects, victim)
    return [(seat, False) for seat in range(10) if tick == 11]


def own_keys(world, hero):
    return [ability_of(world.rules, hero, slot).key for slot in range(Slot.R + 1)]


def test_the_opening_has_every_mechanic():
    scenes = fight(0)[1][:12]
    heroes = [it for scene in scenes for it in scene.units if it.kind is UnitKind.HERO]
    states = [it for scene in scenes for hero in scene.heroes for it in hero.abilities]
    for status in (Status.TAUNTED, Status.FEARED, Status.INVULNERABLE):
        assert any(it.status & status for it in heroes), status
    assert any(it.marks for it in heroes) and any(it.art == "cirrus_ram" for it in heroes)
    assert any(it.on for it in states) and any(it.recast for it in states)


@pytest.mark.parametrize("team", [0, 1])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_fight_is_decoded_exactly_and_autoplay_knows_what_each_slot_holds(seed, team):
    rules, scenes, slots = fight(seed)
    encoder, decoder = ViewEncoder(rules, team), ViewDecoder(rules, team)
    autoplay, own = (
        ViewWorld(rules, team_view(scenes[0], team), team),
        slice(team * 5, team * 5 + 5),
    )
    for scene, keys in zip(scenes, slots, strict=True):
        view = team_view(scene, team)
        assert decoder.decode(encoder.encode(view)) == view == team_view(view, team)
        world = autoplay.update(view)
        assert [own_keys(world, hero) for hero in world.heroes[own]] == keys[own]


def test_a_replays_track_holds_them():
    scenes = fight(0)[1]
    opened = OpenChunk(pack_chunk(scenes))
    assert [opened.scene(scene.tick) for scene in scenes] == scenes


def test_a_view_with_another_heros_form_or_recast_is_refused():
    rules, (scene, *_), _ = fight(0)
    nettle, *others = scene.heroes
    recast = nettle.abilities[0]._replace(recast="orla_q2")
    for changes in ({"form": "cirrus_ram"}, {"abilities": (recast, *nettle.abilities[1:])}):
        with pytest.raises(MalformedUpdate):
            check_view(rules, scene._replace(heroes=(nettle._replace(**changes), *others)), None)
