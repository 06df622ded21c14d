"""A simulation worker as the real process that it is."""

from game.logic.rules import load_rules
from game.protocol.log import Header, SeatHeader
from game.version import LOGIC_VERSION
from server.io.supervisor import WORKER, Supervisor
from server.log.frame_log import FrameLog
from server.simulation.messages import WorkerKeyframe
from server.simulation.pool import SimulationSession, WorkerPool
from tests.processes import wait_until


def test_a_killed_worker_is_replaced_by_one_that_goes_on_from_its_keyframe(request):
    pool, frames, answers = WorkerPool(1), FrameLog([False] * 10), []
    supervisor = Supervisor(WORKER, pool.workers[0], None)
    request.addfinalizer(supervisor.stop)
    frames.reload(bytearray(100))
    header = Header(
        b"id", 3, (SeatHeader("", ""),) * 10, "easy", LOGIC_VERSION, load_rules().digest
    )
    session = SimulationSession(pool, "room", header, frames, (0, 1), None, 0, answers.append)

    def run_until(tick):
        wait_until(
            lambda: supervisor.deliver_answers() or session.run_until(tick) or session.tick == tick
        )

    run_until(40)
    first = supervisor.process
    supervisor.kill()
    run_until(70)
    assert supervisor.process is not first
    assert [it.keyframe[0].tick for it in answers if type(it) is WorkerKeyframe] == [30, 60]
