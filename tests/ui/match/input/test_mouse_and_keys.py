import math

import pygame
import pytest

from assets import ASSETS
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.scene import Action, UnitKind
from game.logic.rules import load_rules
from game.ui.keys import Control, ControlScheme
from game.ui.match.input.cursors import Cursor
from game.ui.match.toolkit.hit_regions import UiActionKind
from game.ui.view_queries import find_unit
from tests.ui.match.driver import RIGHT

ENEMY, ALLY = 6, 1


def kinds(commands):
    return [command.kind for command in commands]


def test_a_right_click_moves_the_hero_in_the_same_frame_even_on_an_awful_link(start_in_lane):
    me = start_in_lane(link="awful")
    me.skip(3)
    before = find_unit(me.screen.view, me.hero.id)
    me.click(me.beside(3000, -3000), RIGHT)
    assert find_unit(me.screen.view, me.hero.id).x > before.x
    me.skip(2.5)
    assert math.dist((me.hero.x, me.hero.y), (64_000, 64_000)) < 60


def test_a_right_click_on_an_enemy_attacks_it_and_the_cursor_says_so_first(start_in_lane):
    me = start_in_lane()
    foe = me.bring(ENEMY)
    me.point(me.pixel_of(foe))
    controls = me.screen.controls
    assert controls.cursor(controls.pointer()) is Cursor.ATTACK
    me.click(me.pixel_of(foe), RIGHT)
    assert me.commands() == [Command(CommandKind.ATTACK, target=foe.id)]


def test_a_held_button_steers_with_a_few_commands_a_second(start_in_lane):
    me = start_in_lane()
    me.point(me.beside(4000, -4000))
    me.button(RIGHT, True)
    me.wait(2)
    me.button(RIGHT, False)
    moves = me.commands()
    assert set(kinds(moves)) == {CommandKind.MOVE}
    assert 7 <= len(moves) <= 11
    assert moves[-1].x - moves[0].x > 4000
    me.wait(0.5)
    assert me.commands() == []


def test_steering_across_the_minimap_does_not_send_the_hero_across_the_map(start_in_lane):
    me = start_in_lane()
    me.point(me.beside(4000, 0))
    me.button(RIGHT, True)
    me.point(me.renderer.minimap.to_screen((10_000, 10_000)))
    me.wait(0.6)
    assert all(move.x > 61_000 for move in me.commands())


def test_a_right_click_on_the_minimap_goes_there(start_playing):
    me = start_playing()
    me.click(me.renderer.minimap.to_screen((64_000, 64_000)), RIGHT)
    (move,) = me.commands()
    assert move.kind == CommandKind.MOVE
    assert math.dist((move.x, move.y), (64_000, 64_000)) < 1000


def test_a_click_on_the_hud_never_reaches_the_battlefield(start_playing):
    me = start_playing()
    me.click(me.region(UiActionKind.CAST, Slot.Q).rect.move(0, 45).center, RIGHT)
    assert me.commands() == []


@pytest.mark.parametrize(
    "action",
    [(UiActionKind.FOLLOW, 6), (UiActionKind.BUY_RECOMMENDED,), (UiActionKind.LEARN, Slot.Q)],
)
def test_a_right_click_passes_through_what_floats_over_the_field(start_playing, action):
    me = start_playing()
    me.click(me.region(*action).rect.center, RIGHT)
    assert kinds(me.commands()) == [CommandKind.MOVE]


def test_attack_move_and_stop(start_in_lane):
    me = start_in_lane()
    me.press("A")
    me.click(me.beside(3000, -3000))
    me.press("S")
    assert kinds(me.commands()) == [CommandKind.ATTACK_MOVE, CommandKind.STOP]


def test_an_ability_is_aimed_while_held_and_cast_on_release(start_in_lane):
    me = start_in_lane()
    me.hold("Q")
    me.point(me.beside(0, -5000))
    aim, _ = me.screen.hero_input.aim(me.screen.controls.pointer())
    assert aim.range_mm == me.client.rules.heroes["ignis"].q.range_mm
    assert me.commands() == []
    me.release("Q")
    assert find_unit(me.screen.view, me.hero.id).action == Action.CAST
    (cast,) = me.commands()
    assert (cast.kind, cast.slot) == (CommandKind.CAST, Slot.Q)
    assert math.dist((cast.x, cast.y), (61_000, 62_000)) < 60


def test_an_area_before_a_dash_is_previewed_around_the_hero(start_in_lane, monkeypatch):
    me, skate = start_in_lane(), load_rules(ASSETS / "new_mod").heroes["sleet"].e
    me.hold("Q")
    me.point(me.beside(0, -5000))
    monkeypatch.setattr(me.screen.hero_input, "ability", lambda _: skate)
    aim, _ = me.screen.hero_input.aim(me.screen.controls.pointer())
    assert (aim.cursor, aim.radius_mm) == ((me.hero.x, me.hero.y), 2200)


def test_quick_cast_needs_no_release(start_in_lane):
    me = start_in_lane(quick_cast=True)
    me.hold("W")
    assert [command.slot for command in me.commands()] == [Slot.W]
    me.release("W")
    assert me.commands() == []


def test_a_right_click_cancels_the_aim_and_moves_nobody(start_in_lane):
    me = start_in_lane()
    me.hold("Q")
    me.click(me.beside(2000, 0), RIGHT)
    me.release("Q")
    assert me.commands() == []


def test_an_ability_can_be_cast_with_the_mouse_alone(start_in_lane):
    me = start_in_lane()
    me.click_on(UiActionKind.CAST, Slot.R)
    me.click(me.beside(3000, -3000))
    assert [(command.kind, command.slot) for command in me.commands()] == [
        (CommandKind.CAST, Slot.R)
    ]


@pytest.mark.parametrize("hero", ["brannoch", "morrow", "kaida", "ursk", "vesper"])
@pytest.mark.parametrize("other_half", [False, True])
def test_every_ability_of_every_hero_is_cast_by_its_key(start_in_lane, hero, other_half):
    others = {"brannoch": "ignis", "morrow": "wren", "kaida": "bolt", "ursk": "lumi"}
    me = start_in_lane(others.get(hero, "thorn") if other_half else hero)
    for slot, key in enumerate("QWERDF"):
        me.hero.x, me.hero.y, me.hero.mana = 61_000, 67_000, me.hero.max_mana
        foe = me.bring(ENEMY, 2500)
        foe.health = foe.max_health
        me.point(me.pixel_of(foe))
        me.press(key)
        me.network.run(1)
        assert me.hero.ready_ticks[slot] > 0, key


def test_a_cast_on_an_ally_takes_the_one_pointed_at_or_else_the_caster(start_in_lane):
    me = start_in_lane("lumi")
    friend = me.bring(ALLY)
    me.point(me.pixel_of(friend))
    me.press("W")
    me.point(me.beside(-6000, -3000))
    me.press("E")
    assert [command.target for command in me.commands()] == [friend.id, me.hero.id]


def test_each_refusal_says_why_and_sends_nothing(start_playing):
    me = start_playing("vesper")
    me.press("Q")
    assert me.refusal == "not_learned"
    me.learn_everything()
    me.press("R")
    assert me.refusal == "no_target"
    me.hero.mana = 0
    me.skip(0.1)
    me.press("Q")
    assert me.refusal == "mana"
    me.hero.ready_ticks[Slot.Q] = me.world.tick + 100
    me.skip(0.1)
    me.press("Q")
    assert me.refusal == "cooldown"
    assert me.commands() == []


def test_a_tower_whose_turn_has_not_come_says_so(start_playing):
    me = start_playing()
    place = me.client.rules.terrain.towers[1][1][1]
    me.hero.x, me.hero.y = place[0] - 3000, place[1]
    me.skip(0.3)
    tower = next(unit for unit in me.screen.view.units if (unit.x, unit.y) == place)
    me.click(me.pixel_of(tower), RIGHT)
    assert me.refusal == "protected"


@pytest.mark.parametrize("modifier", ["LCTRL", "RCTRL"])
def test_ctrl_spends_a_skill_point(start_playing, modifier):
    me = start_playing()
    me.hold(modifier)
    me.press("R")
    assert me.refusal == "level"
    me.press("W")
    assert me.commands() == [Command(CommandKind.LEARN, slot=Slot.W)]


def test_the_plus_button_spends_it_too_and_then_goes(start_playing):
    me = start_playing()
    assert me.region(UiActionKind.LEARN, Slot.R) is None
    me.click_on(UiActionKind.LEARN, Slot.E)
    me.skip(0.2)
    assert me.hero.ranks[:4] == [0, 0, 1, 0]
    assert me.region(UiActionKind.LEARN, Slot.Q) is None


def test_recall_is_not_broken_by_a_button_that_is_still_held(start_in_lane):
    me = start_in_lane()
    me.point(me.beside(3000, -3000))
    me.button(RIGHT, True)
    me.press("B")
    me.point(me.beside(-3000, 3000))
    me.wait(0.6)
    assert me.hero.action == Action.RECALL


def test_keys_go_by_position_on_azerty(start_in_lane):
    me = start_in_lane()
    me.press("Q", printed=pygame.K_a)
    assert [(command.kind, command.slot) for command in me.commands()] == [
        (CommandKind.CAST, Slot.Q)
    ]


def test_a_rebound_key_works_at_once_and_shows_on_the_bar(start_in_lane):
    me = start_in_lane()
    me.choose(rebound={ControlScheme.MOUSE: {Control.ABILITY_1: "1"}})
    me.press("Q")
    me.press("1")
    assert [command.slot for command in me.commands()] == [Slot.Q]
    assert me.renderer.labels[Control.ABILITY_1] == "1"


def test_losing_focus_releases_everything_and_casts_nothing(start_in_lane):
    me = start_in_lane()
    me.point(me.beside(3000, -3000))
    me.button(RIGHT, True)
    for key in ("Q", "LALT", "TAB"):
        me.hold(key)
    me.commands()
    # SDL reports the releases first, in the same batch as the loss of focus.
    for key in ("Q", "LALT", "TAB"):
        me.key(key, False)
    me.post(pygame.WINDOWFOCUSLOST)
    me.wait(0.6)
    assert me.commands() == []
    assert me.screen.controls.held == set()


def test_the_camera_locks_scrolls_and_centres(start_in_lane):
    me = start_in_lane()
    edge = (me.app.window.size[0] - 1, 200)
    me.point(edge)
    me.wait(0.2)
    assert me.camera.x == me.hero.x
    me.press("Y")
    me.wait(0.2)
    assert me.camera.x > me.hero.x + 5000
    me.point((300, 200))
    me.hold("SPACE")
    assert me.camera.x == me.hero.x
    me.release("SPACE")
    me.hold("LEFT")
    assert me.camera.x < me.hero.x


def test_a_drag_on_the_minimap_looks_there_until_it_ends(start_playing):
    me = start_playing()
    me.point(me.renderer.minimap.to_screen((30_000, 30_000)))
    me.button(1, True)
    me.point(me.renderer.minimap.to_screen((90_000, 50_000)))
    assert math.dist((me.camera.x, me.camera.y), (90_000, 50_000)) < 1000
    me.button(1, False)
    assert me.camera.x == me.hero.x


@pytest.mark.parametrize("size", [(1280, 720), (1280, 1024), (2560, 1080), (3840, 2160)])
def test_the_hud_fits_and_clicks_hit_what_is_under_the_cursor(start_playing, size):
    me = start_playing()
    me.app.window.size = size
    me.wait(0.1)
    window = pygame.Rect((0, 0), size)
    me.press("F3")
    me.press("P")
    canvas = me.renderer.canvas
    for region in canvas.regions:
        if region.left:
            assert window.contains(region.rect), region
    me.press("P")
    for region in canvas.regions:
        if region.left:
            assert canvas.region_at(region.rect.center).left == region.left, "it is covered"
    me.click_on(UiActionKind.LEARN, Slot.W)
    me.click(me.beside(4000, -2000), RIGHT)
    goal = (me.hero.x + 4000, me.hero.y - 2000)
    learn, move = me.commands()
    assert learn == Command(CommandKind.LEARN, slot=Slot.W)
    assert math.dist((move.x, move.y), goal) < 300


def test_while_its_key_is_held_the_cursor_takes_heroes_only(start_in_lane):
    me = start_in_lane()
    tower = next(it for it in me.world.structures if (it.kind, it.team) == (UnitKind.TOWER, 0))
    me.hero.x, me.hero.y = tower.x - 1000, tower.y + 3000
    me.skip(0.6)
    foe = me.bring(ENEMY, 5000)
    me.point(me.pixel_of(tower))
    controls = me.screen.controls
    assert controls.pointer().unit.id == tower.id
    me.hold("GRAVE")
    assert controls.cursor(controls.pointer()) is Cursor.HEROES_ONLY
    me.click(me.pixel_of(tower), RIGHT)
    me.click(me.pixel_of(foe), RIGHT)
    assert [(it.kind, it.target) for it in me.commands()] == [
        (CommandKind.MOVE, 0),
        (CommandKind.ATTACK, foe.id),
    ]
    me.release("GRAVE")
    me.point(me.pixel_of(tower))
    assert controls.pointer().unit.id == tower.id
