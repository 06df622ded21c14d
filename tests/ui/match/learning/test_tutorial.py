"""The tutorial, followed by a scripted newcomer on the virtual clock."""

import math
from unittest.mock import Mock

import pytest

from game.logic.model.commands import Slot
from game.logic.rules import load_rules
from game.render.draw_list import DrawList
from game.ui.keys import DEFAULT_KEYS, Control, ControlScheme
from game.ui.match.hud.instructions import Bindings
from game.ui.match.hud.waypoint import point_at_map
from game.ui.match.panels.tutorial.steps import LAST_HITS, STEPS
from game.ui.match.toolkit.hit_regions import UiActionKind
from game.ui.settings import Settings
from game.ui.texts import LANGUAGE_NAMES, catalogue
from game.version import TICK_RATE
from tests.ui.match.learning.newcomer import Newcomer

REBOUND = {ControlScheme.WASD: {Control.UP: "I", Control.SHOP: "O", Control.ABILITY_1: "U"}}


@pytest.fixture
def start(start_alone, monkeypatch):
    def start_(gamepad=False, **details):
        me = start_alone("tutorial", **details)
        return me, Newcomer(me, monkeypatch, gamepad), me.panels.tutorial

    return start_


def skip_to(me, step):
    while me.panels.tutorial.step != step:
        me.click_on(UiActionKind.SKIP_STEP)


@pytest.mark.parametrize(
    "player",
    [{}, {"scheme": ControlScheme.WASD, "rebound": REBOUND, "quick_cast": True}, {"gamepad": True}],
    ids=["mouse", "rebound wasd", "gamepad"],
)
def test_a_newcomer_finishes_within_five_minutes_by_the_instructions_alone(start, player):
    me, newcomer, guide = start(hints_seen=frozenset(), **player)
    steps, hints = [], set()
    newcomer.follow(lambda: steps.append(guide.step) or hints.add(me.panels.hints.current))
    assert (me.world.winner, list(dict.fromkeys(steps))) == (0, list(STEPS))
    assert me.world.tick < 300 * TICK_RATE
    assert me.hero.last_hits >= LAST_HITS
    assert me.hero.gold_earned < 4500, "only what two items cost is given"
    assert me.hero.tower_damage > 0
    assert hints == {""}
    assert me.app.settings.hints_seen >= {"move", "learn", "cast", "buy", "last_hit", "recall"}


def test_nothing_advances_and_no_minion_comes_while_the_player_does_nothing(start):
    me, _, guide = start()
    me.skip(40)
    assert (guide.step, me.world.minions, me.hero.bot) == ("move", [], False)


def test_a_hero_that_strikes_by_itself_has_not_learned_to_attack(start):
    me, _, guide = start()
    me.hero.x, me.hero.y = me.world.rules.mode.dummy[0] - 3000, me.world.rules.mode.dummy[1]
    skip_to(me, "attack")
    for _ in range(12):
        me.frame(0.4)
    assert me.hero.hero_damage > 0
    assert (guide.step, guide.instruction.score) == ("attack", (0, 3))


def test_a_wrong_ability_no_mana_no_gold_a_wrong_item_and_a_death_stop_nobody(start):
    me, newcomer, guide = start()
    me.click_on(UiActionKind.LEARN, Slot.W)
    newcomer.follow(lambda: guide.step == "cast", 30)
    me.hero.mana = me.hero.gold = 0
    newcomer.follow(lambda: guide.instruction.key == "buy", 15)
    me.skip(0.5)
    me.click(me.region(UiActionKind.INSPECT, name="wand").rect.center, 3)
    newcomer.follow(lambda: guide.step == "buy", 5)
    assert "wand" in me.hero.items
    me.hero.x, me.hero.y = me.world.rules.terrain.fountains[1]
    newcomer.follow(lambda: guide.step == "last_hit", 60)
    assert me.hero.deaths == 1
    assert any("You died" in words for words in newcomer.read)


def test_steps_that_were_done_early_are_not_asked_for(start):
    me, newcomer, guide = start()
    me.click_on(UiActionKind.LEARN, Slot.Q)
    me.hero.gold = 5000
    for key in "PGGP":
        me.press(key)
        me.wait(0.4)
    newcomer.follow(lambda: guide.step == "lane", 40)
    assert not any("shop" in words or "learn" in words for words in newcomer.read)


def test_enemy_minions_cannot_win(start):
    me, _, _ = start()
    skip_to(me, "lane")
    me.network.run(18)
    tower = next(it for it in me.world.structures[2:] if it.team == 0 and it.vulnerable)
    tower.health = tower.max_health // 3
    for minion in me.world.minions:
        if minion.team == 1:
            minion.x, minion.y = tower.x + 3000, tower.y - 3000
            me.world.grid.place(minion)
    me.wait(1.5)
    assert (me.world.minions, me.world.waves_on, tower.alive) == ([], True, True)


@pytest.mark.parametrize("hero", load_rules().heroes)
def test_every_hero_has_an_ability_to_teach(start, hero):
    me, newcomer, guide = start(hero=hero)
    me.hero.x, me.hero.y = me.world.rules.mode.dummy[0] - 5000, me.world.rules.mode.dummy[1]
    skip_to(me, "learn")
    newcomer.follow(lambda: guide.step == "shop", 20)


def test_the_card_and_arrows_draw_and_the_whole_can_be_skipped(
    start_alone, assert_draws_twice_alike
):
    me = start_alone("tutorial", painted=True, language="zh", hud_scale=120)
    assert_draws_twice_alike(me.app)
    skip_to(me, "shop")
    me.press("P")
    me.wait(0.4)
    skip = me.region(UiActionKind.SKIP_TUTORIAL).rect
    assert me.app.window.get_surface().get_rect().contains(skip)
    assert not skip.colliderect(me.region(UiActionKind.BUY, name="swift_boots").rect)
    me.click(skip.center)
    assert me.exits == ["result"]


def test_a_place_under_a_button_gets_no_ring_to_click(start_alone):
    me = start_alone("tutorial")
    canvas, camera = me.renderer.canvas, me.camera

    def has_ring(pixel):
        canvas.frame = frame = Mock(wraps=DrawList(camera.size))
        point_at_map(canvas, camera, me.renderer.minimap, camera.to_world(*pixel), 0)
        return any(math.dist(it.args[0], pixel) < 2 for it in frame.ring.call_args_list)

    x, y = me.region(UiActionKind.LEARN).rect.midtop
    assert has_ring((x, y - 20))
    assert not has_ring((x, y + 2))


@pytest.mark.parametrize("language", LANGUAGE_NAMES)
@pytest.mark.parametrize("scheme", ControlScheme)
@pytest.mark.parametrize("on_gamepad", [False, True])
def test_every_instruction_has_words_for_every_device(language, scheme, on_gamepad):
    bindings = Bindings(
        Settings(language=language, scheme=scheme), on_gamepad, DEFAULT_KEYS[scheme]
    )
    for key in catalogue(language):
        if key.startswith(("tutorial.", "hud_hint.")):
            for variant in ("_mouse", "_wasd", "_gamepad", "_quick_cast"):
                key = key.removesuffix(variant)
            words = bindings.instruction(key, key="Q", ability="", item="")
            assert not (on_gamepad and "right click" in words.lower())
