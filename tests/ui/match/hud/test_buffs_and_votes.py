"""Buffs and the surrender vote, which the HUD reads from the scene alone."""

from game.logic.model.scene import BuffScene
from game.logic.rules.schema import SuddenDeath
from game.logic.scene_builder import build_scene
from game.logic.state.structs import Buff, BuffKind
from game.ui.match.toolkit.hit_regions import UiActionKind
from tests.logic.arena import Arena
from tests.ui.match.hud.test_hud import read  # noqa: F401


def test_the_scene_has_a_buffs_stacks_and_its_end():
    arena = Arena("ursk", gap=1500)
    arena.attack(arena.foe)
    while len(arena.hits(arena.foe)) < 3:
        arena.run(1)
    hero = build_scene(arena.world, ()).heroes[0]
    assert hero.buffs == (BuffScene("ursk_p", 3, arena.world.tick + 60),)


def test_the_bar_shows_a_buffs_stacks_and_its_seconds_left(start_playing, read):  # noqa: F811
    me = start_playing("ursk")
    assert not {"3", "57"} & set(read(me))
    tick = me.world.tick
    me.hero.buffs.append(Buff("ursk_p", BuffKind.BOOST, me.hero.id, tick, tick + 57 * 15, 3))
    me.skip(0.2)
    assert {"3", "57"} <= set(read(me))


def test_a_menu_that_never_saw_the_failed_vote_knows_when_the_next_may_start(
    start_playing,
    read,  # noqa: F811
):
    me = start_playing()
    team = me.world.teams[0]
    team.next_vote_tick = 0
    me.skip(0.2)
    me.press("ESCAPE")
    assert me.region(UiActionKind.VOTE, 1)
    me.press("ESCAPE")
    team.next_vote_tick = 7 * 900
    me.skip(0.5)
    me.press("ESCAPE")
    assert "Surrender (from 7:00)" in read(me)
    assert me.region(UiActionKind.VOTE, 1) is None


def test_sudden_death_is_announced(start_playing, monkeypatch):
    me = start_playing()
    start_ms = (me.world.tick + 3) * 1000 // 15
    monkeypatch.setattr(me.world.rules, "sudden_death", SuddenDeath(start_ms))
    me.wait(0.6)
    headlines = [one.headline for one in me.renderer.kill_feed.announcements]
    assert "Sudden death: both cores drain!" in headlines


def test_a_player_who_has_voted_is_offered_no_second_vote(start_playing):
    me = start_playing()
    team, tick = me.world.teams[0], me.world.tick
    me.world.heroes[1].left_tick = tick
    team.next_vote_tick, team.vote_end_tick, team.votes = 0, tick + 450, [(0, True)]
    me.skip(0.2)
    me.press("ESCAPE")
    assert me.screen.view.teams[0].surrender_voters == (0, 1)
    assert me.region(UiActionKind.VOTE, 1) is None
