from tools.scenarios.aim_duel import AimDuel


def outcomes(lag_compensation_ms):
    duel = AimDuel(("mobile", "mobile"), lag_compensation_ms)
    return [duel.shoot() for _ in range(8)]


def test_with_lag_compensation_every_true_shot_hits_and_some_hit_a_target_that_was_clear():
    assert any(shot.true and not shot.hit for shot in outcomes(0))
    compensated = outcomes(250)
    assert all(shot.hit == shot.true for shot in compensated)
    assert any(shot.hit and shot.clear for shot in compensated)
