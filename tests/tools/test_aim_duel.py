import pytest

from tools.scenarios.aim_duel import AimDuel

MOST_SHOTS = 30  # to wait for one of a kind


def shots(duel, count):
    return (duel.shoot() for _ in range(count))


def test_without_lag_compensation_a_true_shot_can_miss():
    duel = AimDuel(("mobile", "lan"), 0)
    assert any(shot.true and not shot.hit for shot in shots(duel, MOST_SHOTS))


@pytest.mark.parametrize("sync", ["optimistic", "state"])
def test_with_it_the_true_shots_hit_and_so_do_some_that_a_dodger_saw_miss(sync):
    duel = AimDuel(("mobile", "mobile"), 250, sync=sync)
    assert {shot.hit for shot in shots(duel, 6) if shot.true} == {True}
    duel.dodger.dodges = True
    assert any(shot.hit and shot.clear for shot in shots(duel, MOST_SHOTS))
