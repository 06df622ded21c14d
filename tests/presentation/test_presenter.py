import itertools

import pytest

from game.client.link_model import PROFILES
from game.logic.model.scene import Action
from game.logic.model.team_view import team_view
from game.logic.rules import load_rules
from game.logic.scene_builder import build_scene
from game.presentation.interpolation import interpolate
from game.presentation.prediction.modes import PredictMode
from tests.network import enter, settle, start_match
from tools.simnet.headless_viewer import HeadlessViewer
from tools.simnet.network import VirtualNetwork
from tools.simnet.traffic import seat_all
from tools.simulate import play_match


@pytest.fixture(scope="module")
def scene():
    return build_scene(play_match(load_rules(), 1, 900), [])


def moved(scene, dx, **changes):
    units = tuple(unit._replace(x=unit.x + dx, **changes) for unit in scene.units)
    heroes = tuple(hero._replace(route=()) for hero in scene.heroes)
    return scene._replace(tick=scene.tick + 1, units=units, heroes=heroes)


@pytest.mark.parametrize(("share", "dx"), [(0, 0), (0.25, 50), (1, 200), (1.5, 300)])
def test_units_move_evenly_between_scenes_and_on_past_the_last(scene, share, dx):
    view = interpolate(scene, moved(scene, 200, action=Action.RUN), scene.tick + share)
    assert [unit.x for unit in view.units] == [unit.x + dx for unit in scene.units]


def test_a_hero_whose_route_is_known_is_extrapolated_as_the_next_scene_will_have_it(scene):
    later = moved(scene, 200, action=Action.RUN)
    goal = later.units[0].x + 10, later.units[0].y
    later = later._replace(heroes=(later.heroes[0]._replace(route=(goal,)), *later.heroes[1:]))
    assert interpolate(scene, later, scene.tick + 1.5).units[0].x == goal[0] - 5


@pytest.mark.parametrize(("whole_steps_left", "dx"), [(0, 900), (1, 1350)])
def test_a_dash_is_not_carried_on_past_its_last_whole_step(scene, whole_steps_left, dx):
    later = moved(scene, 900, action=Action.DASH, strike_tick=scene.tick + 2 + whole_steps_left)
    assert interpolate(scene, later, scene.tick + 1.5).units[0].x == scene.units[0].x + dx


def test_a_unit_that_has_stopped_is_not_carried_on_past_the_last_scene(scene):
    later = moved(scene, 200, action=Action.IDLE)
    assert interpolate(scene, later, scene.tick + 1.5).units == later.units


@pytest.mark.parametrize(
    ("before", "dx", "after"),
    [
        (Action.ATTACK, 200, Action.RUN),
        (Action.CAST, 1200, Action.DASH),
        (Action.RUN, 0, Action.ATTACK),
    ],
)
def test_the_pose_between_two_ticks_fits_the_motion(scene, before, dx, after):
    earlier = moved(scene, 0, action=before)
    view = interpolate(earlier, moved(earlier, dx, action=after), earlier.tick + 0.3)
    assert {unit.action for unit in view.units} == {after}


def test_a_blink_is_not_drawn_as_a_slide(scene):
    view = interpolate(scene, moved(scene, 4000, action=Action.IDLE), scene.tick + 0.5)
    assert view.units == scene.units


def test_a_unit_that_slips_into_the_fog_does_not_show_where_it_went(scene):
    earlier, later = team_view(scene, 0), team_view(moved(scene, 200, seen_by=0b10), 0)
    assert interpolate(earlier, later, scene.tick + 0.9).units == earlier.units


def test_a_player_is_shown_every_seen_event_once_in_order_and_nothing_hidden():
    (node,) = seat_all(VirtualNetwork(), [PROFILES["awful"]])
    viewer, happened = HeadlessViewer(node, PredictMode.PRESENTATION), []
    viewer.wait(1)
    node.client.after_tick.append(
        lambda match: happened.extend((match.world.tick, event) for event in match.world.events)
    )
    viewer.wait(50)
    views = [view for _, view in viewer.views[70:]]
    shown = [(it.what, it.x, it.y, it.amount) for view in views for it in view.events]
    passed = [event for tick, event in happened if tick <= views[-1].tick]
    seen = [(it.what, it.x, it.y, it.amount) for it in passed if it.seen_by & 1]
    assert len(passed) > len(seen) > 40
    assert shown == seen
    assert all(thing.seen_by & 1 for view in views for thing in view.units + view.effects)
    assert all(a.tick <= b.tick for a, b in itertools.pairwise(views))


def test_fast_forward_shows_nothing_and_the_first_view_after_it_says_that_time_jumped():
    node, _ = seat_all(VirtualNetwork(), [PROFILES["lan"]] * 2)
    viewer = HeadlessViewer(node, PredictMode.PRESENTATION)
    viewer.wait(20)
    node.network.run(30)  # the window is frozen
    node.tick_cost_s, before = 0.001, len(viewer.views)
    viewer.wait(2)
    first, *rest = (view for _, view in viewer.views[before:] if view.tick > 700)
    assert first.jumped
    assert not first.events
    assert not any(view.jumped for view in rest)


def test_headless_either_team_any_frame_rate_or_prediction_all_have_the_same_hashes():
    network = VirtualNetwork()
    nodes = start_match(network, 3, "wifi", autoplay=True)
    eye = enter(network, "Eye", spectate=True)
    fast, slow = (
        HeadlessViewer(nodes[0], PredictMode.PRESENTATION),
        HeadlessViewer(nodes[1], PredictMode.OFF),
    )
    spectator = HeadlessViewer(eye, PredictMode.PRESENTATION)
    for frame in range(900):
        fast.frame()
        if frame % 7 == 0:
            spectator.presenter.vision = (None, 0, 1)[frame % 3]
            slow.frame()
            spectator.frame()
    assert {view.team for _, view in spectator.views} == {None, 0, 1}
    for node in (*nodes, eye):
        node.paced = False
    assert len(settle(network, [*nodes, eye])) == 1
    assert nodes[0].client.desyncs == 0
