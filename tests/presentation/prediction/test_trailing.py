"""What sets trailing states apart from rollback. Their common rules are in test_rollback.py."""

from typing import get_args

import pytest

from game.client.link_model import Conditions
from game.logic.model.commands import Command, CommandKind
from game.presentation.prediction.modes import PredictMode
from game.presentation.prediction.trailing import MARGIN_MM
from game.protocol import wire
from game.protocol.limits import SyncScheme
from tests.network import start_match
from tests.presentation.watching import duel, on_mid_lane, watch, world_of
from tools.simnet.headless_viewer import HeadlessViewer
from tools.simnet.network import VirtualNetwork


def test_a_small_error_is_left_alone_and_a_large_one_is_repaired():
    viewer = watch(Conditions(delay_ms=150), predict=PredictMode.TRAILING)
    enemy = duel(viewer, 7000)
    repairs, (x, y) = viewer.costs.repairs, on_mid_lane(3000)

    def drawn_after_a_shift(mm):
        world_of(viewer).heroes[5].x = x + mm
        viewer.wait(1.5)
        return next(unit.x for unit in viewer.view.units if unit.id == enemy.id)

    assert (drawn_after_a_shift(MARGIN_MM - 10), viewer.costs.repairs) == (x, repairs)
    assert drawn_after_a_shift(MARGIN_MM + 10) == x + MARGIN_MM + 10
    assert (viewer.costs.repairs, enemy.y) == (repairs + 1, y)


def test_the_own_commands_run_on_their_true_ticks_and_need_no_repair():
    viewer = watch(Conditions(delay_ms=100), predict=PredictMode.TRAILING)
    duel(viewer, 30_000)
    repairs = viewer.costs.repairs
    for along_mm in (-9000, -5000, -7000):
        viewer.frame(Command(CommandKind.MOVE, *on_mid_lane(along_mm)))
        viewer.wait(0.51)
    assert viewer.costs.repairs <= repairs + 1


@pytest.mark.parametrize("sync", ["optimistic", "strict"])
def test_the_leader_runs_a_team_mates_command_before_its_frame_has_come(sync):
    network = VirtualNetwork()
    mine, _, mate = start_match(
        network, 3, Conditions(delay_ms=100 * (sync != "strict")), sync=sync
    )
    viewer = HeadlessViewer(mine, PredictMode.TRAILING)
    viewer.wait(1.5)
    mine.client.simulation.sync.next_frame = lambda: None
    mine.client.simulation.heard.by_tick.clear()
    mate.client.issue(Command(CommandKind.MOVE, 64_000, 64_000), network.now)
    mate.pump()
    viewer.wait(0.4)
    assert viewer.view.units[1].x > world_of(viewer).heroes[1].x


@pytest.mark.parametrize("sync", get_args(SyncScheme))
def test_only_an_optimistic_room_forwards_and_only_while_a_player_asks(sync):
    network = VirtualNetwork()
    asker, other, sender = start_match(network, 3, sync=sync)
    forwarded = []
    network.taps.append(
        lambda data, to, up: forwarded.append(to) if data[0] == wire.OPEN_FRAME and not up else None
    )
    asker.runs_logic = other.runs_logic = sender.runs_logic = False
    asker.client.connection.send_datagram(wire.OPEN_FRAME, b"")
    for wait_s in (0.4, wire.FORWARDING_LEASE_S):
        network.run(wait_s)
        sender.client.issue(Command(CommandKind.STOP), network.now)
        sender.pump()
    network.run(0.3)
    assert forwarded == [asker.address] * (sync == "optimistic")
