"""The guessed picture at 60 frames a second, through the real client and relay."""

import itertools
import math
from collections import Counter

import pytest

from game.client.link_model import PROFILES, Conditions
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.scene import Action, Event, EventKind
from game.logic.model.team_view import team_view
from game.logic.rules import load_rules
from game.logic.state.snapshot import copy_world, world_hash
from game.logic.systems.apply_commands import apply_command
from game.presentation.prediction.event_dedup import TIMEOUT_TICKS, EventDeduplicator
from game.presentation.prediction.modes import PredictMode
from game.presentation.prediction.whole_world import MAX_AHEAD_TICKS, WholeWorldPredictor
from tests.network import settle, start_match
from tests.presentation.watching import (
    duel,
    events_since,
    learned,
    on_mid_lane,
    own_frames,
    places,
    steps_of,
    up_the_lane,
    watch,
    world_of,
)
from tools.scenarios.feel import measure
from tools.scenarios.online_fight import OnlineFight
from tools.simnet.headless_viewer import HeadlessViewer
from tools.simnet.network import VirtualNetwork

HURTS = EventKind.PHYSICAL_DAMAGE, EventKind.MAGIC_DAMAGE
FIREBALL = Command(CommandKind.CAST, *on_mid_lane(9000), slot=Slot.Q)

BOTH = pytest.mark.parametrize("predict", [PredictMode.ROLLBACK, PredictMode.TRAILING])


def witch(link=None, predict=PredictMode.ROLLBACK, apart_mm=7000):
    """Ignis with her fireball, and an enemy in its way."""
    viewer = watch(link or Conditions(delay_ms=150), "ignis", predict)
    learned(viewer, Slot.Q)
    return viewer, duel(viewer, apart_mm)


def fireballs(viewer, first):
    played = events_since(viewer, first, EventKind.CAST, EventKind.IMPACT)
    return [event.what for _, event in played if event.name == "ignis_q"]


def frames_to_hit(link, predict):
    viewer, _ = witch(link, predict)
    first = len(viewer.views)
    own_frames(viewer, 2, FIREBALL)
    return events_since(viewer, first, *HURTS)[0][0]


def test_a_hit_shows_as_soon_as_with_no_network_at_all():
    far, near = Conditions(delay_ms=150), Conditions()
    assert frames_to_hit(far, PredictMode.ROLLBACK) <= frames_to_hit(near, PredictMode.OFF)
    assert (
        frames_to_hit(far, PredictMode.ROLLBACK) < frames_to_hit(far, PredictMode.PRESENTATION) - 17
    )


def test_the_pose_and_the_cooldown_answer_on_the_next_frame():
    viewer, _ = witch()
    viewer.frame(FIREBALL)
    assert viewer.hero.action is Action.CAST
    assert viewer.view.heroes[0].abilities[Slot.Q].ready_tick > viewer.view.tick
    assert world_of(viewer).heroes[0].ready_ticks[Slot.Q] == 0


@pytest.mark.parametrize("profile", ["lan", "awful"])
def test_a_run_starts_at_once_and_never_slides_back_or_races(profile):
    figures, _ = measure(profile, PredictMode.ROLLBACK, seconds=25, seed=3)
    assert figures["first_motion_frames"]["max"] <= 2
    assert figures["backward_frames"] == 0
    assert figures["top_speed"] <= 1.55


def test_a_prediction_that_holds_is_not_run_again():
    viewer, _ = witch()
    before, run_again = viewer.predictions.copy(), viewer.costs.ticks_run_again
    viewer.wait(0.15)
    assert list(viewer.predictions - before) == [True]
    assert viewer.costs.ticks_run_again == run_again


def test_a_wrong_guess_about_an_enemy_is_blended_away():
    viewer, enemy = witch()
    first = len(viewer.views)
    for along_mm in (9000, -9000, 9000, 3000):
        apply_command(world_of(viewer), enemy, Command(CommandKind.MOVE, *on_mid_lane(along_mm)))
        viewer.wait(0.6)
    viewer.wait(2)
    drawn = [u for _, view in viewer.views[first:] for u in view.units if u.id == enemy.id]
    assert max(steps_of(drawn)) < 400  # each turn puts the guess about 2.5 m out
    assert (drawn[-1].x, drawn[-1].y) == (enemy.x, enemy.y)


@BOTH
def test_a_killing_blow_shows_at_once_but_the_death_waits_for_its_frame(predict):
    viewer, enemy = witch(predict=predict)
    enemy.health, first = 1, len(viewer.views)
    viewer.frame(FIREBALL)
    while enemy.alive:
        shown = next(unit for unit in viewer.view.units if unit.id == enemy.id)
        assert shown.health > 0 == viewer.view.teams[0].kills
        assert not events_since(viewer, first, EventKind.DEATH, EventKind.GOLD)
        viewer.frame()
    viewer.wait(1)
    hit, death = events_since(viewer, first, *HURTS, EventKind.DEATH)
    assert death[0] - hit[0] >= (15 if predict is PredictMode.ROLLBACK else 11)
    assert viewer.view.teams[0].kills == 1


@BOTH
def test_the_result_waits_for_its_frame_and_the_clock_runs_on_after_it(predict):
    viewer = watch(Conditions(delay_ms=150), "wren", predict)
    world = world_of(viewer)
    hero, core = world.heroes[0], world.structures[1]
    hero.x, hero.y = world.rules.terrain.nearest_open((core.x - 3000, core.y + 3000))
    core.health, core.vulnerable = 1, True
    viewer.frame(Command(CommandKind.ATTACK, target=core.id))
    while world.winner is None:
        assert viewer.view.winner is None
        viewer.frame()
    viewer.wait(2)
    assert viewer.view.winner == 0
    assert viewer.view.tick > world.tick + 25
    assert len(events_since(viewer, 0, EventKind.VICTORY)) == 1


def test_in_an_outage_it_runs_ahead_to_its_limit_and_holds():
    viewer = watch(PROFILES["lan"], predict=PredictMode.ROLLBACK)
    viewer.node.unplugged = True
    drawn = places(viewer, 1.5, Command(CommandKind.MOVE, *up_the_lane(viewer)))
    assert viewer.view.tick == pytest.approx(world_of(viewer).tick + MAX_AHEAD_TICKS)
    assert drawn[0] != drawn[-20] == drawn[-1]


def test_switching_modes_in_mid_run_never_turns_the_clock_back_or_repeats_an_event():
    viewer, _ = witch()
    first = len(viewer.views)
    own_frames(viewer, 0.1, FIREBALL)
    viewer.frame(Command(CommandKind.MOVE, *on_mid_lane(-12_000)))
    for predict in (
        PredictMode.OFF,
        PredictMode.ROLLBACK,
        PredictMode.WARP,
        PredictMode.TRAILING,
        PredictMode.PRESENTATION,
        PredictMode.ROLLBACK,
        PredictMode.TRAILING,
        PredictMode.OFF,
    ):
        viewer.presenter.predict = predict
        viewer.wait(1.2)
        assert isinstance(viewer.presenter.predictor, WholeWorldPredictor) == predict.needs_world
    views = [view for _, view in viewer.views[first:]]
    assert all(a.tick <= b.tick for a, b in itertools.pairwise(views))
    assert fireballs(viewer, first) == [EventKind.CAST, EventKind.IMPACT]
    assert max(steps_of([view.units[0] for view in views])) < 250


@BOTH
def test_it_follows_a_world_that_a_resync_has_swapped(predict):
    viewer, _ = witch(predict=predict)
    match = viewer.node.client.match
    match.world = copy_world(match.world)
    match.world.heroes[0].x, match.world.heroes[0].y = goal = on_mid_lane(-6000)
    drawn = places(viewer, 1.5)
    assert drawn[-1] == goal
    assert max(itertools.starmap(math.dist, itertools.pairwise(drawn))) < 500


@BOTH
def test_in_a_team_fight_every_event_plays_once_and_fog_hides_what_it_should(predict):
    fight = OnlineFight(load_rules(), 2, "awful", predict)
    client, happened, shown = fight.viewer.node.client, [], []
    client.after_tick.append(lambda it: happened.extend(team_view(it.scene(it.tick), 0).events))
    for view in fight.views(8, 60):
        world = client.match.world
        assert all(world.units[unit.id].seen_by & 1 for unit in view.units)
        assert view.teams[0].vision == world.teams[0].vision
        shown += view.events
    assert fight.viewer.predictions[False] > fight.viewer.predictions[True] / 2

    def tally(events, what):
        return Counter((e.source, e.target, e.name) for e in events if e.what is what)

    assert tally(shown, EventKind.DEATH) == tally(happened, EventKind.DEATH) != Counter()
    for what in (EventKind.CAST, EventKind.ATTACK, EventKind.IMPACT):
        true, played = tally(happened, what), tally(shown, what)
        assert not true - played
        # The rest were guessed wrongly, or their frames have yet to come.
        assert (played - true).total() < 0.15 * true.total()


@pytest.mark.parametrize("sync", ["optimistic", "pipelined"])
def test_clients_in_all_modes_share_a_room_and_confirm_the_same_hashes(sync):
    network = VirtualNetwork()
    nodes = start_match(network, len(PredictMode), "mobile", autoplay=True, sync=sync)
    viewers = [HeadlessViewer(*pair) for pair in zip(nodes, PredictMode, strict=True)]
    hashes = [{} for _ in nodes]
    for node, by_tick in zip(nodes, hashes, strict=True):
        node.client.after_tick.append(
            lambda match, by_tick=by_tick: by_tick.update(
                {match.world.tick: world_hash(match.world)}
            )
        )
    for _ in range(200):  # until heroes turn enough for trailing states to repair
        for viewer in viewers:
            viewer.frame()
    common = set.intersection(*map(set, hashes))
    assert len(common) > 150
    assert all(len({by_tick[tick] for by_tick in hashes}) == 1 for tick in common)
    assert all(viewer.costs.repairs > 0 for viewer in viewers[-2:])
    for node in nodes:
        node.paced = False
    assert len(settle(network, nodes)) == 1
    assert not any(node.client.desyncs for node in nodes)


def blow(amount, what=EventKind.PHYSICAL_DAMAGE):
    return Event(what, 1, 6, amount, 0, amount, "", 0b11)


def test_a_blow_is_played_once_though_its_tick_place_amount_and_luck_change():
    dedup = EventDeduplicator()
    assert dedup.filter([], [blow(50)], 10) == [blow(50)]
    assert dedup.filter([], [], 11) == []
    assert dedup.filter([], [blow(60), blow(70)], 12) == [blow(70)]
    assert dedup.filter([blow(99, EventKind.CRITICAL_DAMAGE)], [blow(70)], 13) == []
    assert dedup.filter([blow(70), blow(80)], [], 14) == [blow(80)]


def test_a_blow_that_never_came_does_not_swallow_a_much_later_one():
    dedup = EventDeduplicator()
    dedup.filter([], [blow(50)], 10)
    dedup.filter([], [], 11 + TIMEOUT_TICKS)
    assert dedup.filter([blow(50)], [], 12 + TIMEOUT_TICKS) == [blow(50)]
