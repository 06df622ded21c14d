import pytest

from game.presentation.damage_meter import COMBO_GAP_TICKS, DamageMeter
from game.version import TICK_RATE


def measured(*hits):
    meter = DamageMeter()
    for tick, amount in hits:
        meter.add(tick, amount)
    return meter.readout


@pytest.mark.parametrize("count", [2, 3, 20])
def test_steady_attacks_give_their_true_rate_however_few(count):
    assert measured(*((2 * TICK_RATE * n, 100) for n in range(count))) == (100, 100 * count, 50)


def test_what_lands_together_is_one_hit_and_a_burst_counts_as_a_second():
    assert measured((5, 70), (7, 100), (7, 30)) == (130, 200, 200)


def test_a_pause_starts_a_new_combo():
    assert measured((0, 70), (COMBO_GAP_TICKS, 10)).combo == 80
    assert measured((0, 70), (COMBO_GAP_TICKS + 1, 10)) == (10, 10, 10)
