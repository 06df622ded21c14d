"""The benchmark measures the real thing. How fast that is, is not a test's business."""

from game.logic.rules import load_rules
from game.logic.tick import SYSTEMS
from tools.bench.logic import time_crowding, time_systems


def test_every_system_is_timed_and_memory_is_sampled_each_minute():
    figures = time_systems(load_rules(), 1, 900)
    assert list(figures["systems_us"]) == [system.__name__ for system in SYSTEMS]
    assert set(figures["client_us"]) == {"scene", "snapshot", "hash", "restore"}
    assert len(figures["memory_blocks"]) == 1


def test_the_crowded_match_has_about_ten_times_the_minions():
    usual, crowded = time_crowding(load_rules(), 1, 550)["minions"]
    assert 8 < crowded / usual <= 10
