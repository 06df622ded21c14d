"""What the decoder gives is exactly what the encoder was given."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.logic.model.scene import Event, EventKind
from game.logic.model.team_view import team_view
from game.logic.rules import load_rules
from game.logic.scene_builder import build_scene
from game.replay.schema_evolution import named
from game.view_codec.bits import BitReader, BitWriter
from game.view_codec.decoder import MalformedUpdate, ViewDecoder
from game.view_codec.encoder import ViewEncoder
from game.view_codec.huffman import trained_code
from tests.logic.arena import Arena
from tests.view_codec.matches import STRETCHES, stretch


def views_of(kind, seed, team):
    return [team_view(scene, team) for _, scene in stretch(kind, seed)]


def codec(team, rules=None):
    return ViewEncoder(rules or load_rules(), team), ViewDecoder(rules or load_rules(), team)


@pytest.mark.parametrize("team", [0, 1, None])
@pytest.mark.parametrize(("kind", "seed"), STRETCHES)
def test_every_view_is_decoded_exactly_and_from_a_full_view_at_any_tick(kind, seed, team):
    encoder, decoder = codec(team)
    for view in views_of(kind, seed, team):
        assert decoder.decode(encoder.encode(view)) == view
        if view.tick % 37 == 0:
            decoder = codec(team)[1]
            assert named(decoder.decode(encoder.full_view())) == named(view)  # enums, not numbers


@pytest.mark.parametrize(("kind", "seed"), STRETCHES)
def test_a_builder_that_reuses_parts_gives_the_scenes_of_a_new_one(kind, seed):
    for world, scene in stretch(kind, seed):
        assert build_scene(world, scene.events) == scene


def test_a_new_encoder_continues_the_stream_after_two_views():
    views, (first, _), (second, _) = views_of("bots", 1, 0)[:40], codec(0), codec(0)
    updates = [first.encode(view) for view in views]
    assert [second.encode(view) for view in views[20:]][2:] == updates[22:]


@pytest.mark.parametrize(("kind", "mean_bytes"), [("bots", 40), ("brawl", 70)])
def test_updates_are_small(kind, mean_bytes):
    encoder, _ = codec(0)
    _, *sizes = [len(encoder.encode(view)) for view in views_of(kind, 1, 0)]
    assert sum(sizes) < mean_bytes * len(sizes)
    assert max(sizes) < 400


@pytest.mark.parametrize("team", [0, None])
def test_it_stays_exact_when_the_logic_does_nothing_that_it_expects(team):
    """Each view is from a random moment of either match."""
    rng, (encoder, decoder) = random.Random(1), codec(team)
    views = views_of("bots", 1, team) + views_of("brawl", 1, team)
    for tick in range(5000, 5030):
        view = rng.choice(views)._replace(tick=tick, events=rng.choice(views).events[::-1])
        assert decoder.decode(encoder.encode(view)) == view


def test_other_rules_and_a_finished_match_are_decoded_exactly():
    arena = Arena("wren", gap=3000).run(1, watch=True)
    arena.attack(arena.foe).run(20, watch=True)
    arena.world.teams[0].votes, arena.world.teams[0].vote_end_tick = [(0, True), (1, False)], 500
    arena.run(1, watch=True).world.winner = 1
    encoder, decoder = codec(0, arena.world.rules)
    for scene in arena.run(3, watch=True).scenes:
        assert decoder.decode(encoder.encode(team_view(scene, 0))) == team_view(scene, 0)


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(st.integers(-(2**61), 2**61), min_size=1), st.sampled_from(["unit.gap", "unseen"]))
def test_a_code_writes_numbers_that_it_was_never_trained_on(numbers, context):
    out, code = BitWriter(), trained_code(context)
    out.put("".join(code[number] for number in numbers))
    bits = BitReader(out.to_bytes())
    assert [code.read(bits) for _ in numbers] == numbers
    bits.expect_end()


def test_a_cut_or_lengthened_update_is_refused_and_changes_nothing():
    encoder, decoder = codec(0)
    views = views_of("brawl", 1, 0)[50:54]
    full, *deltas = [encoder.encode(view) for view in views]
    with pytest.raises(MalformedUpdate, match="no full view"):
        decoder.decode(deltas[0])
    decoder.decode(full)
    for delta, view in zip(deltas, views[1:], strict=True):
        for bad in (*[delta[:length] for length in range(len(delta))], delta + b"\0", full[:-9]):
            with pytest.raises(MalformedUpdate):
                decoder.decode(bad)
        assert decoder.decode(delta) == view


@pytest.mark.parametrize(
    "spoil",
    [
        lambda view: view._replace(units=view.units[1:]),
        lambda view: view._replace(units=(view.units[0]._replace(slot=15), *view.units[1:])),
        lambda view: view._replace(units=(*view.units[:-1], view.units[-1]._replace(max_health=0))),
        lambda view: view._replace(heroes=view.heroes[1:]),
        lambda view: view._replace(heroes=(view.heroes[0]._replace(hero="core"), *view.heroes[1:])),
        lambda view: view._replace(teams=view.teams[::-1]),
        lambda view: view._replace(events=(Event(EventKind.WAVE, 0, 0, 0, 0, 1, "", 1),) * 9000),
    ],
)
def test_a_view_that_the_screen_could_not_use_is_refused(spoil):
    encoder, decoder = codec(0)
    with pytest.raises(MalformedUpdate):
        decoder.decode(encoder.encode(spoil(views_of("bots", 1, 0)[0])))
