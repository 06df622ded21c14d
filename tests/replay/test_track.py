import random
import time
import zlib

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from game.errors import LanestepError
from game.logic.model.scene import EventKind, UnitKind
from game.logic.rules import load_rules
from game.logic.scene_builder import build_scene
from game.logic.tick import step
from game.presentation.interpolation import interpolate
from game.presentation.replay_player import ReplayPlayer
from game.replay.columns import pack_column, unpack_column
from game.replay.format import load_replay, pack_replay, parse_replay
from game.replay.old_rules import rules_to_show
from game.replay.replay_source import ReplaySource
from game.replay.resimulate import Resimulation
from game.replay.track import CHUNK_TICKS, OpenChunk, pack_chunk
from tests.logic.brawl import create_brawl
from tests.replay.recording import TICKS, InlineTrack, finished_bytes, unfinished_bytes


@pytest.fixture(scope="module")
def fight():
    world = create_brawl(2, bots=range(10))
    return [build_scene(world, step(world, ())) for _ in range(CHUNK_TICKS)]


@pytest.fixture(scope="module")
def straight():
    resimulation = Resimulation(parse_replay(finished_bytes()), "a test")
    return [build_scene(resimulation.world, events) for events in resimulation.ticks()]


@pytest.fixture
def playback(finished):
    return ReplayPlayer(ReplaySource(load_replay(finished), finished))


def play(playback, seconds, fps=50):
    return [playback.view(frame / fps) for frame in range(round(seconds * fps) + 2)]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.integers(-(2**61), 2**61) | st.integers(-300, 300)))
def test_any_column_round_trips(values):
    assert unpack_column(pack_column(np.array(values, np.int64)), len(values)).tolist() == values


def test_a_fights_scenes_come_back_exactly_and_small(fight):
    chunk = pack_chunk(fight)
    opened = OpenChunk(chunk)
    assert opened.scene(fight[0].tick).units[0].kind is UnitKind.HERO
    assert [opened.scene(scene.tick) for scene in fight] == fight
    assert len(chunk.packed) * 120 < 4.5e6, "twenty minutes of this, and the log, must fit 5 MB"


def test_kills_towers_and_bosses_are_marked_for_the_team_that_gained(fight):
    event = next(event for scene in fight for event in scene.events)
    events = (
        event._replace(what=EventKind.HERO_KILL, target=fight[0].heroes[7].unit),
        event._replace(what=EventKind.STRUCTURE_FALL, amount=0),
        event._replace(what=EventKind.BOSS_KILL, amount=0),
    )
    moments = pack_chunk([fight[0]._replace(events=events)]).moments
    assert [(it.what, it.team) for it in moments] == [("kill", 0), ("tower", 1), ("boss", 0)]


def test_a_track_from_before_the_scene_gained_and_lost_fields_still_opens(fight):
    chunk = pack_chunk(fight[:5])
    tables = msgspec.msgpack.decode(zlib.decompress(chunk.packed))
    units, heroes = tables["units"]["fields"], tables["heroes"]["fields"]
    units["since_removed"] = units.pop("shield")
    del units["buffs"], tables["effects"]
    for stats in heroes["stats"][1]:
        stats["since_removed"] = stats.pop("health")
    tables["units"]["fields"] = dict(reversed(units.items()))
    older = replace(chunk, packed=zlib.compress(msgspec.msgpack.encode(tables)))
    scene = fight[4]
    assert OpenChunk(older).scene(scene.tick) == scene._replace(
        units=tuple(unit._replace(shield=0, buffs=()) for unit in scene.units),
        heroes=tuple(it._replace(stats=it.stats._replace(health=0)) for it in scene.heroes),
        effects=(),
    )


def test_rules_of_another_schema_keep_their_map_and_names():
    old = msgspec.msgpack.decode(load_rules().packed)
    old["match"]["waves"]["since_removed"] = 1
    del old["match"]["economy"]["starting_gold"]
    old["map"]["bushes"] = old["map"]["bushes"][:1]
    retired = old["heroes"]["retired"] = old["heroes"].pop("wren")
    retired["name"]["en"], retired["q"]["steps"] = "Old Timer", [{"do": "since_removed"}]
    rules, exact = rules_to_show(msgspec.msgpack.encode(old))
    assert not exact
    assert (rules.heroes["retired"].name.en, rules.kits["retired"][0].key) == (
        "Old Timer",
        "wren_q",
    )
    assert len(rules.files.map.bushes) == 1
    with pytest.raises(LanestepError, match="rules cannot be read"):
        rules_to_show(b"\xc1")


def test_any_order_of_seeks_shows_the_scenes_of_straight_playback(playback, straight):
    for tick in [*random.Random(3).choices(range(TICKS + 1), k=40), TICKS, 0, 149, 150]:
        playback.seek(tick)
        expected = interpolate(straight[tick], straight[min(tick + 1, TICKS)], tick)
        assert playback.view(0)._replace(jumped=False) == expected


@pytest.mark.parametrize(("notches", "speed"), [(-9, 0.25), (0, 1), (9, 32)])
def test_each_speed_passes_its_ticks_and_tells_every_event_once(playback, straight, notches, speed):
    playback.change_speed(notches)
    playback.seek(10)
    views = play(playback, 0.7)
    assert views[-1].tick == pytest.approx(10 + 0.72 * 15 * speed)
    passed = straight[11 : int(views[-1].tick) + 1]
    assert [e for view in views for e in view.events] == [e for it in passed for e in it.events]


def test_pause_single_steps_and_starting_over(playback):
    playback.seek(200)
    playback.toggle()
    assert {view.tick for view in play(playback, 0.1)} == {200}
    for ticks, lands in ((1, 201), (-1, 200), (-1, 199)):
        playback.step(ticks)
        view = playback.view(1)
        assert (view.tick, view.jumped) == (lands, ticks < 0)
    playback.seek(10**6)
    assert (playback.tick, playback.at_end) == (TICKS, True)
    playback.toggle()
    assert (playback.tick, playback.paused) == (0, False)


def test_a_teams_vision_hides_the_other_teams_heroes(playback):
    for vision, seats in ((0, range(5)), (1, range(5, 10)), (None, range(10))):
        playback.vision = vision
        assert {unit.seat for unit in playback.view(0).units} == {-1, *seats}


def test_a_child_makes_the_rest_of_a_track_and_leaves_the_file_as_it_is(home, straight):
    path = home / "bare.replay"
    replay = parse_replay(unfinished_bytes())
    replay.track = InlineTrack(replay).exchange(replay.log[:130])
    path.write_bytes(content := pack_replay(replay))
    source = ReplaySource(load_replay(path), path)
    assert (source.last_tick, source.scene(119)) == (TICKS, straight[119])
    deadline = time.monotonic() + 60
    while source.indexing and time.monotonic() < deadline:
        time.sleep(0.05)
    source.check()
    assert [source.scene(tick) for tick in (0, 333, TICKS)] == [
        straight[i] for i in (0, 333, TICKS)
    ]
    assert path.read_bytes() == content
