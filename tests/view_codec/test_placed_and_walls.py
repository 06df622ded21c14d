"""Summons, traps, wards and walls obey fog, and survive every encoding of a match."""

import random
from functools import cache

import pytest

from game.client.state.view_world import ViewWorld
from game.logic.model.commands import CommandKind, Slot
from game.logic.model.scene import TRAPS_AND_WARDS, Shape, UnitKind
from game.logic.model.team_view import team_view
from game.logic.scene_builder import SceneBuilder, build_scene
from game.logic.state.snapshot import restore, take_snapshot
from game.logic.tick import step
from game.replay.track import OpenChunk, pack_chunk
from game.view_codec.decoder import ViewDecoder
from game.view_codec.encoder import ViewEncoder
from tests.logic.arena import X, Y, at
from tests.logic.brawl import SEEDS, create_brawl, random_frame
from tests.logic.placer import BOX, SUMMON, TRAP, TRUE_SIGHT, WARD, PlacerArena
from tests.view_codec.test_no_leak import updates


@pytest.mark.parametrize("seed", [*SEEDS, 100, 101])
def test_what_the_enemy_places_unseen_changes_no_byte_even_of_what_is_seen_later(seed):
    def match(secrets):
        rng = random.Random(seed)
        arena = PlacerArena(TRAP, WARD, [SUMMON, BOX], TRUE_SIGHT, gap=25_000, waves=True)
        arena.world.tick = arena.world.rules.waves.first_ms * 15 // 1000 - 50
        foe = arena.foe
        for _ in range(secrets):
            slot = Slot(rng.randrange(4))
            # Traps and wards go right beside our hero, and walls and summons under fog.
            x = rng.randint(22_000, 30_000) if slot == Slot.E else rng.randint(-4000, -2000)
            arena.cast(slot, foe, **at(x, rng.randint(-3000, 3000)))
            arena.run(rng.randint(1, 3), watch=True)
        assert bool(arena.world.placed) == bool(secrets)
        arena.run(45 - len(arena.scenes), watch=True)
        arena.cast(Slot.W, **at(1000, 1000)).run(1, watch=True)  # our own ward,
        arena.cast(Slot.W, foe, **at(5000)).run(1, watch=True)  # and one of theirs that we find
        arena.send(arena.hero, CommandKind.MOVE, **at(5000)).run(25, watch=True)
        arena.cast(Slot.R).run(6, watch=True)
        view = team_view(arena.scenes[-1], 0)
        assert [it.team for it in view.units if it.kind is UnitKind.WARD] == [0, 1]
        assert arena.world.minions
        return updates(arena.world.rules, arena.scenes, 0)

    assert match(secrets=14) == match(secrets=0)


def test_a_team_is_not_told_that_its_ward_has_been_found_nor_how_long_the_enemys_lasts():
    arenas = [PlacerArena(WARD, TRUE_SIGHT, gap=14_000) for _ in range(2)]
    for found, arena in enumerate(arenas):
        ward = arena.put_down(Slot.Q, 9000)
        arena.run(3, watch=True)
        ward.seen_by |= found << 1
    kept, found = (build_scene(arena.world, ()) for arena in arenas)
    assert team_view(kept, 0) == team_view(found, 0) and team_view(found, 0).heroes[0].placed
    theirs = team_view(found, 1)
    assert theirs.units[-1].kind is UnitKind.WARD and not theirs.heroes[0].placed


def test_a_route_does_not_bend_for_a_wall_that_its_team_cannot_see():
    arena = PlacerArena(BOX, gap=40_000)
    arena.cast(Slot.Q, arena.foe, **at(25_000)).send(arena.hero, CommandKind.MOVE, **at(35_000))
    for scene in arena.run(95, watch=True).scenes:
        view = team_view(scene, 0)
        walls = [effect for effect in view.effects if effect.shape is Shape.WALL]
        assert len({wall.id for wall in walls}) in (0, 3)
        assert walls or view.heroes[0].route == ((X + 35_000, Y),)
    assert not team_view(arena.scenes[20], 0).effects and len(view.heroes[0].route) > 1


@cache
def fight(seed):
    """Of the three heroes who place things: bots on one side, and random commands on both."""
    world = create_brawl(seed, range(5, 10), keys=[*["melis", "tansy", "quill"] * 3, "kaida"])
    rng, builder, scenes = random.Random(seed), SceneBuilder(), []
    for tick in range(120):
        frame = random_frame(world, rng)
        twin = restore(world.rules, take_snapshot(world)) if tick % 20 == 19 else None
        scenes.append(builder.build(world, step(world, frame)))
        if twin:
            assert build_scene(twin, step(twin, frame)) == scenes[-1]
            assert take_snapshot(twin) == take_snapshot(world)
    assert {UnitKind.SUMMON, UnitKind.TRAP} <= {it.kind for scene in scenes for it in scene.units}
    assert any(it.shape is Shape.WALL for scene in scenes for it in scene.effects)
    return world.rules, scenes


@pytest.mark.parametrize("team", [0, 1])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_fight_is_decoded_exactly_and_holds_no_enemy_trap_without_true_sight(seed, team):
    rules, scenes = fight(seed)
    encoder, decoder = ViewEncoder(rules, team), ViewDecoder(rules, team)
    autoplay = ViewWorld(rules, team_view(scenes[0], team), team)
    swept = False
    for view in (team_view(scene, team) for scene in scenes):
        assert decoder.decode(encoder.encode(view)) == view == team_view(view, team)
        swept |= any("seers_lens" in unit.buffs for unit in view.units if unit.team == team)
        assert swept or all(it.team == team for it in view.units if it.kind in TRAPS_AND_WARDS)
        placed = [unit.id for unit in view.units if unit.kind >= UnitKind.SUMMON]
        assert [unit.id for unit in autoplay.update(view).placed] == placed


def test_a_replays_track_holds_them():
    _, scenes = fight(0)
    opened = OpenChunk(pack_chunk(scenes))
    assert [opened.scene(scene.tick) for scene in scenes] == scenes
