"""The match screen under state sync."""

from game.protocol.messages import ShareView
from game.ui.match.toolkit.hit_regions import UiActionKind
from tests.network import enter, start_match
from tests.ui.match.driver import MatchDriver


def test_a_player_lets_a_latecomer_in_from_the_menu(start_playing, network):
    driver = start_playing(players=2, sync="state")
    late = enter(network, "Late").client
    driver.press("ESCAPE")
    driver.wait(0.2)
    driver.click_on(UiActionKind.SHARE_VIEW, late.me.id)
    driver.wait(0.3)
    assert late.match.seat == 1


def test_a_spectator_with_one_teams_view_can_follow_an_enemy_but_not_see_through_their_eyes(
    open_window, network
):
    _, ember = start_match(network, 2, sync="state")
    coach = enter(network, "Coach", spectate=True)
    ember.client.send(ShareView(coach.client.me.id))
    network.run(0.5)
    driver = MatchDriver(open_window(), network, coach)
    driver.wait_until_live()
    driver.renderer.followed, driver.presenter.vision = 0, 0
    driver.wait(0.2)
    assert driver.screen.view.team == 1
    assert driver.renderer.shown_hero(driver.screen.view) is None
